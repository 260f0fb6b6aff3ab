// Tells a reader when to look at the journal again. It reads nothing itself.
import { basename } from 'node:path'
import type { StateFolder } from '../folder.ts'

/**
 * Calls back when the journal may have changed; it is a hint, and the journal's own stat decides. Returns the stop.
 * By default it looks ten times a second: a writer told of each of its own lines would pay more for that than for its hooks.
 */
export async function followJournal(
  folder: StateFolder,
  onChange: () => void,
  backend: 'polling' | 'auto' = 'polling',
): Promise<() => Promise<void>> {
  const { watch } = await import('chokidar')
  const watched = new Set([basename(folder.path), basename(folder.journalPath)])
  const watcher = watch(folder.path, {
    backend,
    depth: 0,
    ignoreInitial: true,
    ignored: (path) => !watched.has(basename(path)),
  })
  // A failed watch is one more reason to look, and 'ready' covers what happened while it started.
  watcher.on('all', onChange).on('ready', onChange).on('error', onChange)
  return () => watcher.close()
}
