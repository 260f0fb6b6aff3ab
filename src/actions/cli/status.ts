// Scripts and shell prompts poll `status`, and loading the engine takes longer than starting Node. So the last answer
// is kept, and repeated for as long as nothing that it depends on has changed. Nothing here may import the engine's rules.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { isSettledStamp, isUnchanged, stampOf, type Stamp } from '../../base/file-stamp.ts'
import { Cache } from '../../store/cache.ts'
import { IF_PRESENT } from '../../store/files.ts'
import { runsElsewhere } from '../../store/liveness.ts'
import { SavedFolder } from '../../store/saved-content.ts'
import type { Request, Status } from './views.ts'

const answers = new Cache<Status & { stamp: Stamp }>(import.meta.url)

export async function status(request: Request): Promise<void> {
  const { folder, json, follow } = request
  if (follow) return (await import('./views.ts')).watchStatus(request)
  const stats = statSync(folder.journalPath, IF_PRESENT)
  const stamp = stats && isSettledStamp(stats, Date.now()) ? stampOf(stats) : undefined
  const saved = stamp && SavedFolder.of(folder)
  const path = saved?.isFor(folder) ? join(saved.path, json ? 'status-json' : 'status-text') : undefined
  const last = path === undefined ? undefined : answers.read(path)
  if (last && isUnchanged(last.stamp, stamp) && runsElsewhere(last.driver) === last.driven)
    return console.log(last.text)
  const answer = (await import('./views.ts')).statusOf(request)
  console.log(answer.text)
  if (path !== undefined && stamp) answers.write(path, { ...answer, stamp })
}
