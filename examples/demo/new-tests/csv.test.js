import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseCsv } from '../src/csv.js'

test('a quoted field may hold commas and doubled quotes', () => {
  assert.deepEqual(parseCsv('payee,note,amount\n"Smith, ""Jo""",,4'), [{ payee: 'Smith, "Jo"', note: '', amount: '4' }])
})
