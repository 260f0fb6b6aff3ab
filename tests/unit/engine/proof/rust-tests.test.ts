import { expect, test } from 'vitest'
import { rustTests, withTestModules } from '../../../../src/engine/proof/rust-tests.ts'
import { afterEdit, found, type Edit } from './changes.ts'
import { RUST } from './samples.ts'

const example = (fence: string, body: string) => `/// \`\`\`${fence}\n/// ${body}\n/// \`\`\`\nfn a() {}`

test.each([
  ['product code', 'src/a.rs', 'fn a() { b(); }', []],
  ['a file of tests', 'src/tests.rs', 'fn a() { b(); }', ['fn a ( )', 'b ( )']],
  ['an integration test', 'tests/a.rs', 'fn a() { b(); }', ['fn a ( )', 'b ( )']],
  ['a test among product code', 'src/a.rs', 'fn a() {}\n#[test]\nfn t() { b(); }', ['# [ test ] fn t ( )', 'b ( )']],
  ['an example that asserts', 'src/a.rs', example('', 'assert!(a);'), ['assert ! ( a )']],
  ['an example with a hidden line', 'src/a.rs', example('rust,edition2021', '# assert!(a);'), ['assert ! ( a )']],
  ['an example that asserts nothing', 'src/a.rs', example('', 'a();'), []],
  ['an example that is not run', 'src/a.rs', example('rust,ignore', 'assert!(a);'), []],
  [
    'an example after one that is not run',
    'src/a.rs',
    `${example('text', 'assert!(a);')}\n${example('', 'assert!(b);')}`,
    ['assert ! ( b )'],
  ],
])('the tests in %s', (_what, path, source, tests) => {
  expect(rustTests(source, path).map(({ code }) => code)).toEqual(tests)
})

const module = (body: string, name = 'tests') => `#[cfg(test)]\nmod ${name} {\n  ${body}\n}`

test.each([
  ['takes the place of its namesake', `a\n${module('x')}\nb`, module('y'), `a\n${module('y')}\nb`],
  ['comes last if it has none', 'a', `b\n${module('y')}`, `a\n${module('y')}\n`],
  ['goes if the other version lacks it', `a\n${module('x')}`, 'b', 'a\n'],
  ['may be only declared', 'a', '#[cfg(test)] mod more;', 'a\n#[cfg(test)] mod more;\n'],
  ['ends at no brace in a literal or a comment', `${module(`'}' "\n}" r#"}"# // }\n fn f<'a>() {}`)}b`, '', 'b'],
  ['is none in a comment', '// #[cfg(test)] mod a;', '', '// #[cfg(test)] mod a;'],
])('a test module %s', (_rule, code, tests, result) => {
  expect(withTestModules(code, tests)).toBe(result)
})

test.each<Edit>([
  ['a doc example expects something else', RUST, '(2), 3', '(2), 2'],
  ['a doc example is ignored', RUST, '```', '```ignore'],
  ['a doc example is only compiled', RUST, '```', '```no_run'],
])('the owner is asked when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toMatchObject([{ path: given.path }])
})

test.each<Edit>([
  ['the prose of a doc comment changes', RUST, 'Adds.', 'Adds one.'],
  ['the product code changes', RUST, 'a + 1', '1 + a'],
  ['a doc example gains an assertion', RUST, '/// assert_eq', '/// assert_eq!(add(0), 1);\n$&'],
])('nothing is lost when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toEqual([])
})

test('a string of several lines neither hides a gutted test nor raises an alarm', () => {
  const usage = "const USAGE: &str = \"\nusage [x\n\";\nfn name<'a>(text: &'a str) -> char { '{' }\n"
  const tested = (body: string) => module(`#[test]\n  fn adds() {\n    ${body}\n  }`)
  const whole = tested('assert_eq!(a(), 1);')
  expect(found([['src/lib.rs', usage + whole, usage + tested('a();')]])).toHaveLength(1)
  expect(found([['src/lib.rs', whole, usage + whole]])).toEqual([])
})
