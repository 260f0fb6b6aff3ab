// Frees the DSH home of what campaigns that are long over no longer need.
import { rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { namesIn, timeOf } from './files.ts'
import { cacheFolder } from './home.ts'
import { Journal } from './journal/journal.ts'
import { SavedFolder } from './saved-content.ts'

export const KEPT_DAYS = 30
const DAY_MS = 86_400_000
/** Work that was taken out of the workspace, as plain files. It may be the only copy. */
const NEVER_PRUNED = new Set(['shelves', 'restores'])

const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true })

/** Whether the campaign has been over, and out of its workspace, since before this time. */
function isDisused(saved: SavedFolder, since: number): boolean {
  const { spare, workspaces, lastUsed, isArchived } = saved
  if (workspaces.length === 0 || lastUsed > since) return false
  // Until it is archived, even a complete campaign can be undone.
  if (saved.isHeldBeyond()) return false
  return isArchived || Journal.read(spare.journalPath).state?.ended !== undefined
}

async function prune({ path, spare }: SavedFolder): Promise<void> {
  const doomed = namesIn(path).flatMap((name) => (NEVER_PRUNED.has(name) ? [] : join(path, name)))
  // The marks go last, so that pruning that was cut off is taken up again.
  for (const each of [...doomed.filter((other) => other !== spare.path), spare.path]) await remove(each)
  if (namesIn(path).length === 0) await remove(path)
}

/** Returns the ids of the campaigns that it pruned. */
export async function pruneSaved(): Promise<string[]> {
  const since = Date.now() - KEPT_DAYS * DAY_MS
  const caches = cacheFolder()
  for (const path of namesIn(caches).map((name) => join(caches, name))) if (timeOf(path) < since) await remove(path)
  const pruned: string[] = []
  for (const saved of SavedFolder.all()) {
    if (!isDisused(saved, since)) continue
    await prune(saved)
    pruned.push(basename(saved.path))
  }
  return pruned
}
