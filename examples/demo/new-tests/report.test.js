import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseCsv } from '../src/csv.js'
import { report } from '../src/report.js'

test('each month has a line, in order', () => {
  const rows = parseCsv('date,payee,amount\n2026-02-01,"Refund, shoes",-60\n2026-01-03,Rent,1250')
  assert.equal(report(rows), '2026-01: $1,250.00\n2026-02: -$60.00\nTotal: $1,190.00')
})
