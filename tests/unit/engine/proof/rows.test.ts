import { expect, test } from 'vitest'
import { changedRows, loss, rowsOf, surplus } from '../../../../src/engine/proof/rows.ts'

test.each([
  [null, []],
  [' a \r\n\n\tb\n', ['a', 'b']],
])('the text %j has the rows %j', (text, rows) => {
  expect(rowsOf(text)).toEqual(rows)
})

test.each([
  [['a', 'b'], ['b', 'a'], []],
  [['a', 'a'], ['a'], ['a']],
  [['a', 'a'], ['a', 'a', 'b'], []],
  [['a'], [], ['a']],
])('%j exceeds %j by %j', (rows, others, left) => {
  expect(surplus(rows, others)).toEqual(left)
})

test.each([
  ['a\nb', 'b\n  a', []],
  ['a\nb', 'a\nc', [['-b', '+c']]],
  [null, 'a', [['+a']]],
  ['a', null, [['-a']]],
])('going from %j to %j shows %j', (before, after, shown) => {
  expect(loss('f', 'Edited', changedRows(before, after))).toEqual(
    shown.map((lines) => ({ path: 'f', what: 'Edited', lines })),
  )
})
