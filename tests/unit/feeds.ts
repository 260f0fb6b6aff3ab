// A recorded campaign, followed as the panel follows it.
import { Feed } from '../../src/actions/route/feed.ts'
import type { Event } from '../../src/engine/events.ts'
import { Journal } from '../../src/store/journal/journal.ts'
import { recorded } from './records.ts'

export const say = (text: string): Event[] => [{ type: 'message-sent', from: 'the lead', to: 'm1', inbox: 'm1', text }]

export function followed() {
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
