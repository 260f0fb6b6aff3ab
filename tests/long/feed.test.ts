import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { growJournal } from '../../harness/journals.ts'
import { followed, say } from '../unit/feeds.ts'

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
