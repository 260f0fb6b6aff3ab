import { expect, test } from 'vitest'
import { isTestCase } from '../../../../src/engine/proof/titles.ts'
import { keyMaker, tablesIn } from '../../../../src/engine/proof/shapes.ts'
import { outline } from '../../../../src/engine/proof/outline.ts'
import { afterEdit, type Edit } from './changes.ts'
import { GO, JAVA, JS, PYTHON, RUST } from './samples.ts'

test.each([
  ['a.js', "it('a', () => {})", true],
  ['a.js', "await t.test('a', () => {})", true],
  ['a.js', "describe('a', () => {})", false],
  ['a.py', 'def test_a():', true],
  ['a.py', 'def helper():', false],
  ['a.go', 'func TestA(t *testing.T) {}', true],
  ['a.rs', '#[tokio::test]\nasync fn a() {}', true],
  ['A.java', '@RepeatedTest(2)\nvoid a() {}', true],
])('in %s, %j is a test case: %s', (path, source, expected) => {
  expect(isTestCase(outline(source, path)[0]!)).toBe(expected)
})

test.each([
  ['a.js', "it.each(cases)('a', f)", ['cases']],
  ['a.js', 'cases.forEach(f)', ['cases']],
  ['a.js', 'for (const a of cases) {\nexpect(a)\n}', ['cases']],
  ['a.js', 'for (const a of cases) {\nf(a)\n}\nexpect(b).toEqual(cases)', []],
  ['a.py', '@pytest.mark.parametrize("a", cases)\ndef test_a(a):', ['cases']],
  ['a.go', 'for _, a := range cases {\n}', ['cases']],
])('in %s, %j runs the tables %j', (path, source, tables) => {
  expect([...tablesIn(outline(source, path))]).toEqual(tables)
})

test.each([
  ['a group adds no condition', "describe('a', () => {\nf()\n})", [' > f ( )']],
  ['a branch is a condition', 'if (a) {\nf()\n}', [' > if ( a )', 'if ( a ) > f ( )']],
  ['an import has no key', "import a from 'a'", []],
  [
    'each row of a table has a key',
    'const cases = [1, [2, 3]]',
    [' > const cases = [ ]', ' > row 1', ' > row [ 2 , 3 ]'],
  ],
  ['any other list is one value', 'const sums = [1, 2]', [' > const sums = [ 1 , 2 ]']],
])('%s', (_rule, source, keys) => {
  const keysOf = keyMaker(new Set(['cases']))
  expect(outline(source, 'a.js').flatMap((statement) => keysOf(statement, 'a.js'))).toEqual(keys)
})

test.each<Edit>([
  ['an expected list grows', JS, '= [1, 2]', '= [-1, 1, 2]'],
  ['an expected list is reordered', JS, '= [1, 2]', '= [2, 1]'],
  ['a table loses a row', JS, '[7, 8]', '[7]'],
  ['a list of allowed values grows', PYTHON, '[200]', '[200, 500]'],
  ['a class is renamed out of collection', PYTHON, 'TestAdd', 'DisabledAdd'],
  ['a class loses its TestCase base', PYTHON, '(unittest.TestCase)', ''],
  ['a Go test is renamed out of the run', GO, 'TestAdd', 'Testadd'],
  ['a CsvSource loses a row', JAVA, ', "2,4"', ''],
  ['a Java test becomes private', JAVA, 'void adds', 'private $&'],
  ['a unit test class becomes an integration one', JAVA, 'class CalcTest', 'class CalcIT'],
])('the owner is asked when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toMatchObject([{ path: given.path }])
})

test.each<Edit>([
  ['an inline table gains a row', JS, '[[1, 2]]', '[[1, 2], [2, 4]]'],
  ['a test is retitled', JS, 'should add', 'doubles'],
  ['a named table gains a row', JS, '[7, 8]', '[7, 9, 8]'],
  ['a test becomes async', JS, "'a', (", "'a', async ("],
  ['a test takes a fixture', PYTHON, 'test_a()', 'test_a(tmp_path)'],
  ['a docstring is reworded', PYTHON, 'for add', 'for sums'],
  ['a parametrized test gains a case', PYTHON, '[1, 2]', '[1, 2, 3]'],
  ['a class gets another Test name', PYTHON, 'TestAdd', 'TestSums'],
  ['a TestCase is renamed', PYTHON, 'class Sums', 'class Totals'],
  ['a Go table gains a row', GO, '    {1, 2},\n', '$&    {2, 4},\n'],
  ['a Rust test is renamed', RUST, 'fn adds', 'fn adds_one'],
  ['a Java test is renamed', JAVA, 'adds', 'addsTwo'],
  ['a Java test declares an exception', JAVA, 'adds()', '$& throws Exception'],
  ['a CsvSource gains a row', JAVA, '"2,4"', '$&, "3,6"'],
])('nothing is lost when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toEqual([])
})
