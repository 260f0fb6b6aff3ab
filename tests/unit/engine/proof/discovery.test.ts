import { expect, test } from 'vitest'
import { globMatcher } from '../../../../src/engine/proof/discovery.ts'
import { found, type Change } from './changes.ts'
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

test.each([
  ['test/a.test.js', 'test/a.old.js', JS.text, true],
  ['test/a.test.js', 'test/b.spec.js', JS.text, true],
  ['test/a.test.js', 'test/b.test.js', JS.text, false],
  ['test/a.js', 'test/b.js', JS.text, false],
  ['calc_test.go', 'testdata/calc_test.go', GO.text, true],
  ['calc_test.go', '_calc_test.go', GO.text, true],
  ['calc_linux_test.go', 'calc_test.go', GO.text, false],
  ['tests/test_c.py', 'tests/testold.py', PYTHON.text, true],
  ['app/tests.py', 'app/tests/test_c.py', PYTHON.text, false],
  ['a.test.js', '.old/a.test.js', JS.text, true],
  ['test_a.py', 'a_test.py', PYTHON.text, true],
  ['tests/a_test.lua', 'tests/b_test.lua', 'assert(a)', false],
  ['tests/a_test.lua', 'tests/old/a_test.lua', 'assert(a)', true],
  ['tests/a_test.lua', 'tests/a_test.lua.off', 'assert(a)', true],
  ['tests/a.rs', 'tests/a/main.rs', RUST.text, false],
  [JAVA.path, 'src/test/java/CalcIT.java', JAVA.text, true],
])('moving %s to %s keeps its tests in the run or needs the owner', (from, to, text, needed) => {
  const gone: Change = [from, text, null]
  expect(found([gone, [to, null, text]], { globs: ['test/*.test.js'] }).length > 0).toBe(needed)
})
