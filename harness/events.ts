import { existsSync, readFileSync } from 'node:fs'
import type { Event } from '../src/engine/events.ts'
import { StateFolder } from '../src/store/folder.ts'
import { decodeLine, lineSchema, type Line } from '../src/store/journal/line.ts'

function linesIn(workspace: string): Line[] {
  const { journalPath } = new StateFolder(workspace)
  const texts = existsSync(journalPath) ? readFileSync(journalPath, 'utf8').split('\n') : []
  return texts.flatMap((text) => lineSchema.safeParse(decodeLine(text)?.fields).data ?? [])
}

/** Every event written to a workspace's journal so far. */
export const eventsIn = (workspace: string): Event[] => linesIn(workspace).flatMap(({ events }) => events)

export function timedEventsIn(workspace: string): (Event & { at: number })[] {
  return linesIn(workspace).flatMap(({ at, events }) => events.map((event) => ({ ...event, at: Date.parse(at) })))
}
