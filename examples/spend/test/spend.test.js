import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseCsv } from '../src/csv.js'
import { report } from '../src/report.js'

test('a statement is totalled to the cent', () => {
  const rows = parseCsv('date,payee,amount\n2026-01-01,A,0.10\n2026-01-02,B,0.20\n')
  assert.match(report(rows), /Total: \$0\.30$/)
})
