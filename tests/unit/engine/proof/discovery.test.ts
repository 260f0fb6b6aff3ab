import { expect, test } from 'vitest'
import { destinationsOf, globMatcher } from '../../../../src/engine/proof/discovery.ts'
import { changeOf, found, type Change } from './changes.ts'
import { GO, JAVA, JS, PYTHON, RUST } from './samples.ts'

test.each([
  ['test/*.js', 'test/a.js', true],
  ['./test/*.js', 'web/test/a.js', true],
  ['test/*.js', 'test/deep/a.js', false],
  ['test/*.js', 'test/a.json', false],
  ['test/*.js', 'test/ajs', false],
  ['test/*.js', 'latest/a.js', false],
  ['test/**/*.js', 'test/a.js', true],
  ['test/**/*.js', 'test/x/y/a.js', true],
  ['packages/*', 'packages/a/b.js', true],
])('the argument %s reaches %s: %s', (glob, path, expected) => {
  expect(globMatcher(['other/*', glob])(path)).toBe(expected)
})

test.each<[string, string, Change[], boolean]>([
  ['a.test.js', 'b.spec.js', [], true],
  ['a.test.js', 'a_test.js', [], false],
  ['a.test.js', '.old/a.test.js', [], false],
  ['a.test.js', 'node_modules/a.test.js', [], false],
  ['test_a.py', 'a_test.py', [], false],
  ['a_test.py', 'test_a.py', [], true],
  ['tests/helper.py', 'support.py', [], true],
  ['a_test.go', 'a_arm64_test.go', [], false],
  ['src/test/ATest.java', 'src/test/TestA.java', [], true],
  ['src/test/ATest.java', 'src/main/ATest.java', [], false],
  ['tests/a.rs', 'tests/a.txt', [], false],
  ['tests/a.rs', 'tests/all/b.rs', [], false],
  ['tests/a.rs', 'tests/all/b.rs', [['tests/all/main.rs', null, 'mod b;']], true],
  ['tests/a.rs', 'tests/all/b.rs', [['tests/all/b.rs', 'old', 'new']], true],
])('a runner that found %s finds %s, given the changes %j: %s', (from, to, changes, expected) => {
  expect(destinationsOf(changes.map(changeOf))(from, to)).toBe(expected)
})

test.each([
  ['test/a.test.js', 'test/a.old.js', JS.text, true],
  ['test/a.test.js', 'test/b.spec.js', JS.text, true],
  ['test/a.test.js', 'test/b.test.js', JS.text, false],
  ['test/a.js', 'test/b.js', JS.text, false],
  ['calc_test.go', 'testdata/calc_test.go', GO.text, true],
  ['calc_test.go', '_calc_test.go', GO.text, true],
  ['calc_test.go', 'calc_windows_test.go', GO.text, true],
  ['calc_linux_test.go', 'calc_test.go', GO.text, false],
  ['tests/test_c.py', 'tests/testold.py', PYTHON.text, true],
  ['app/tests.py', 'app/tests/test_c.py', PYTHON.text, false],
  ['tests/a.rs', 'tests/disabled/a.rs', RUST.text, true],
  ['tests/a.rs', 'tests/a/main.rs', RUST.text, false],
  [JAVA.path, 'src/test/java/CalcIT.java', JAVA.text, true],
])('moving %s to %s keeps its tests in the run or needs the owner', (from, to, text, needed) => {
  const gone: Change = [from, text, null]
  expect(found([gone, [to, null, text]], { globs: ['test/*.test.js'] }).length > 0).toBe(needed)
})
