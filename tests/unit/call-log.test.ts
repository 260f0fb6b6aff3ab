import { mkdtempSync, rmSync, utimesSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { CallLog } from '../../src/runtime/authorship/call-log.ts'

test('a call that a kill cut off is no suspect for what changed hours later', () => {
  const folder = mkdtempSync(join(tmpdir(), 'call-log-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const path = join(folder, 'calls.jsonl')
  const killed = new CallLog(path)
  killed.begin({ agent: 'w', role: 'worker', milestone: 'a', tool: 'bash' }, false)
  killed.close()
  const died = new Date(Date.now() - 3_600_000)
  utimesSync(path, died, died)

  const next = new CallLog(path)
  next.close()
  expect(next.all).toMatchObject([{ cutOff: true, ended: expect.closeTo(died.getTime() + 60_000, -1) }])
})
