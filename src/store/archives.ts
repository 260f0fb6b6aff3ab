// The campaigns that were archived in a state folder.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../base/validation.ts'
import type { Archived } from '../engine/views/live/types.ts'
import { IF_PRESENT, reading } from './files.ts'
import { StateFolder } from './folder.ts'
import { noProgress, Replay } from './journal/replay.ts'

const HISTORY = 'history'
const LISTED = 30
const SLICE_BYTES = 1 << 17
const label = z.object({ objective: z.string(), phase: z.string() })

/** Changes whenever a campaign is archived. */
export function historyStamp(folder: StateFolder): number | undefined {
  return statSync(join(folder.path, HISTORY), IF_PRESENT)?.mtimeMs
}

function archivesIn(folder: StateFolder): string[] {
  if (historyStamp(folder) === undefined) return []
  const entries = readdirSync(join(folder.path, HISTORY), { withFileTypes: true })
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).toSorted()
}

/** The name is looked up among those that exist, so it cannot be a path. */
export function archivedFolder(folder: StateFolder, name: string): StateFolder | undefined {
  return archivesIn(folder).includes(name) ? new StateFolder(join(folder.path, HISTORY), name) : undefined
}

/** Folds an archived journal, which has no fold cache, a slice at each step. The last replay yielded is the whole. */
export function* replayInSlices({ journalPath }: StateFolder): Generator<Replay> {
  if (!statSync(journalPath, IF_PRESENT)?.isFile()) return
  yield* reading(journalPath, function* (fd, size) {
    let replay = new Replay(noProgress())
    for (let end = 0; end < size;) {
      end = Math.min(size, end + SLICE_BYTES)
      replay.read(fd, end, undefined)
      if (replay.outdated) [replay, end] = [new Replay(noProgress(replay.progress.overrules)), 0]
      yield replay
    }
  })
}

/** Newest first, labelled from each one's view, since replaying them all would be slow. */
export function historyOf(folder: StateFolder): Archived[] {
  return archivesIn(folder)
    .slice(-LISTED)
    .toReversed()
    .map((name) => {
      const view = join(folder.path, HISTORY, name, 'campaign.json')
      const text = statSync(view, IF_PRESENT)?.isFile() ? readFileSync(view, 'utf8') : ''
      return { name, objective: '', phase: '', ...label.safeParse(parseJson(text)).data }
    })
}
