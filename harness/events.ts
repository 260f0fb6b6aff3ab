import { existsSync, readFileSync } from 'node:fs'
import type { Event } from '../src/engine/events.ts'
import { StateFolder } from '../src/store/folder.ts'
import { decodeLine, lineSchema } from '../src/store/line.ts'

/** Every event written to a workspace's journal so far. */
export function eventsIn(workspace: string): Event[] {
  const { journalPath } = new StateFolder(workspace)
  const lines = existsSync(journalPath) ? readFileSync(journalPath, 'utf8').split('\n') : []
  return lines.flatMap((text) => lineSchema.safeParse(decodeLine(text)?.fields).data?.events ?? [])
}
