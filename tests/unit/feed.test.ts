import { appendFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import type { Event } from '../../src/engine/events.ts'
import { Chronicle } from '../../src/engine/views/live/timeline.ts'
import { encodeLine } from '../../src/store/journal/line.ts'
import { redactOutput } from '../../src/base/redact.ts'
import { followed, say } from './feeds.ts'

test('the ledger leaves out lines that are torn, lost a race or were overruled', async () => {
  const { driver, file, poll, said } = followed()
  const stale = driver.progress!.head
  driver.commit(() => say('won'))
  appendFileSync(file, `\n${encodeLine(stale, say('lost')).text}\n{"seq":\n`)
  driver.commit(() => say('next'))
  const { cursor, epoch } = await poll()

  appendFileSync(file, `\n${encodeLine(driver.progress!.head, say('forged')).text}\n`)
  expect(await said(cursor)).toEqual(['forged'])
  driver.commit(() => say('after'))
  expect(await said()).toEqual(['won', 'next', 'after'])
  expect((await poll()).epoch).not.toBe(epoch)
})

test('an event from a newer version is listed without its private fields, and a secret is not cut in half', () => {
  const chronicle = new Chronicle(redactOutput)
  const unknown = { type: 'pitfall-noted', milestone: 'm1', text: 'Mind the clock', folder: '/home/me' } as any
  chronicle.add({
    seq: 1,
    at: '2027-01-01T00:00:00Z',
    events: [unknown, ...say(`${'x'.repeat(385)} sk-${'a1'.repeat(12)}`)],
  })
  const [pitfall, message] = chronicle.entriesAfter(0)
  expect(pitfall).toMatchObject({ what: 'pitfall-noted', basis: 'claim', milestone: 'm1', text: 'Mind the clock' })
  expect(JSON.stringify(pitfall)).not.toContain('/home/me')
  expect(message!.text).toMatch(/x \[redacted\]$/)
})

test("a shift that a crash left open ends at the dead host's last line", () => {
  const chronicle = new Chronicle(String)
  const add = (second: number, event: object) =>
    chronicle.add({ seq: second, at: new Date(second * 1000).toISOString(), events: [event as Event] })
  add(1, { type: 'member-dispatched', member: 'w', role: 'worker', milestone: 'm1' })
  add(5, { type: 'tokens-used', agent: 'w', fresh: 1, cached: 0 })
  add(900, { type: 'driver-elected', lead: 'lead' })
  expect(chronicle.spans).toMatchObject([{ member: 'w', from: 1_000, to: 5_000 }])
})
