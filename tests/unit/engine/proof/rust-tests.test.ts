import { expect, test } from 'vitest'
import { rustTests, undeclaredModules } from '../../../../src/engine/proof/rust-tests.ts'
import { afterEdit, changeOf, type Change, type Edit } from './changes.ts'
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

const DECLARED = '#[cfg(test)]\nmod more;'

test.each<[string, number, Change[]]>([
  ['its declaration stays', 0, [['src/lib.rs', DECLARED, DECLARED]]],
  ['its declaration goes', 1, [['src/lib.rs', DECLARED, '']]],
  [
    'its file goes too',
    0,
    [
      ['src/lib.rs', DECLARED, ''],
      ['src/more/mod.rs', '', null],
    ],
  ],
  [
    'the file that declares it moves',
    0,
    [
      ['src/a.rs', DECLARED, null],
      ['src/a/mod.rs', null, DECLARED],
    ],
  ],
])('when %s, %i test modules are left unbuilt', (_when, count, changes) => {
  const files = changes.map(changeOf).map((change) => ({
    ...change,
    old: rustTests(change.before ?? '', change.path),
    now: rustTests(change.after ?? '', change.path),
  }))
  expect(undeclaredModules(files).size).toBe(count)
})

test.each<Edit>([
  ['a test module is no longer declared', RUST, '#[cfg(test)]\nmod more;\n', ''],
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
