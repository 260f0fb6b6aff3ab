// A replay's progress, kept so that the next reader need not start at the first line.
// It lives under the DSH home, where neither a cloned repository nor a sandboxed agent can put one.
import { basename, dirname, join } from 'node:path'
import { realpathSync } from 'node:fs'
import { digest } from '../../base/digest.ts'
import type { Stamp } from '../../base/file-stamp.ts'
import { Cache } from '../cache.ts'
import { cacheFolder } from '../home.ts'
import { REPLAY_MODULE, type Progress } from './replay.ts'

interface FoldCache {
  progress: Progress
  /** The journal as it was when every byte of it was checked. While that holds, none needs reading. */
  stamp: Stamp | undefined
}

const caches = new Cache<FoldCache>(REPLAY_MODULE)

export const foldCachePath = (journalPath: string): string =>
  join(cacheFolder(), digest(join(realpathSync.native(dirname(journalPath)), basename(journalPath))))

export const readFoldCache = (journalPath: string): FoldCache | undefined => caches.read(foldCachePath(journalPath))

export const writeFoldCache = (journalPath: string, folded: FoldCache): void =>
  caches.write(foldCachePath(journalPath), folded)
