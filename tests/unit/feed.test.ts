import { appendFileSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { growJournal } from '../../harness/journals.ts'
import type { Event } from '../../src/engine/events.ts'
import { Chronicle } from '../../src/engine/views/live/timeline.ts'
import { Feed } from '../../src/actions/route/feed.ts'
import { Journal } from '../../src/store/journal/journal.ts'
import { encodeLine } from '../../src/store/journal/line.ts'
import { redactOutput } from '../../src/base/redact.ts'
import { recorded } from './records.ts'

const say = (text: string): Event[] => [{ type: 'message-sent', from: 'the lead', to: 'm1', inbox: 'm1', text }]

function followed() {
  const records = recorded()
  const journal = new Journal(records.file)
  const feed = new Feed({ folder: records.folder, journal, health: { driven: true, skippedLines: [] } })
  const poll = async (since = 0) => {
    journal.refresh()
    await feed.catchUp()
    return feed.view(since)
  }
  const said = async (since?: number) =>
    (await poll(since)).events.flatMap(({ what, text }) => (what === 'message-sent' ? text : []))
  return { ...records, journal, feed, poll, said }
}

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

test('100,000 events are read in slices, and leave a small answer with the rare ones still in it', async () => {
  const { driver, file, feed, journal, poll, said } = followed()
  driver.commit(() => say('at the very start'))
  const { eventCount } = await poll()
  growJournal(file, 100_000)
  journal.refresh()

  let [turns, isRead] = [0, false]
  void feed.catchUp().finally(() => (isRead = true))
  while (!(await setImmediate(isRead))) turns++
  expect(turns).toBeGreaterThan(10)
  const live = await poll()
  expect(live.eventCount).toBe(eventCount + 100_000)
  expect(JSON.stringify(live).length).toBeLessThan(150_000)
  expect(await said()).toEqual(['at the very start'])
  expect((await poll(live.cursor)).events).toEqual([])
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
