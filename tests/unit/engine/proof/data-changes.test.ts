import { expect, test } from 'vitest'
import { dataLoss } from '../../../../src/engine/proof/data-changes.ts'
import { afterEdit, type Edit } from './changes.ts'

test.each([
  ['tests/a.csv', null, 'a', []],
  ['tests/a.csv', 'a', 'b\na', []],
  ['tests/a.csv', 'a', 'b', ['-a', '+b']],
  ['tests/a.csv', 'a', null, ['-a']],
  ['tests/a.stdout', 'a', 'a\nb', ['+b']],
  ['tests/want.txt', 'a\nb', 'b\na', ['-a', '-b', '+b', '+a']],
  ['tests/a.json', '{"a":[1]}', '{"a":[1,2],"b":3}', []],
  ['tests/a.json', '{"a":[1,2]}', '{"a":[1]}', ['-{"a":[1,2]}', '+{"a":[1]}']],
  ['tests/a.json', '[1]', '{"0":1}', ['-[1]', '+{"0":1}']],
  ['tests/a.json5', '{\na: 1\n}', '{\na: 1,\nb: 2\n}', []],
])('%s going from %j to %j loses %j', (path, before, after, lines) => {
  expect(dataLoss({ path, before, after }).flatMap((each) => each.lines)).toEqual(lines)
})

const GOLDEN = { path: 'testdata/out.golden', text: 'a\nb\n' }
const SNAPSHOT = { path: '__snapshots__/a.test.js.snap', text: 'exports[`a 1`] = `\n1,\n`;\n' }
const USERS = { path: 'tests/fixtures/users.json', text: '[\n{"a":1}\n]' }

test.each<Edit>([
  ['an expected output gains a line', GOLDEN, 'b', 'warning\nb'],
  ['an expected output is reordered', GOLDEN, 'a\nb', 'b\na'],
  ['a snapshot gains a line', SNAPSHOT, '1,', '1,\n2,'],
  ['a value in a fixture changes', USERS, '1', '2'],
])('the owner is asked when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toMatchObject([{ path: given.path }])
})

test.each<Edit>([
  ['only a line ending changes', GOLDEN, '\n', '\r\n'],
  ['a new snapshot is added', SNAPSHOT, ';\n', '$&\nexports[`b 1`] = `2`;\n'],
  ['a fixture gains an item', USERS, '}', '},\n{"a":2}'],
])('nothing is lost when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toEqual([])
})
