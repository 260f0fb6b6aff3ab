import { basename } from 'node:path'
import type { StateFolder } from './folder.ts'

/** Calls back when the journal may have changed; it is a hint, and the journal's own stat decides. Returns the stop. */
export async function followJournal(folder: StateFolder, onChange: () => void): Promise<() => Promise<void>> {
  const { watch } = await import('chokidar')
  const watched = new Set([basename(folder.path), basename(folder.journalPath)])
  const watcher = watch(folder.path, { depth: 0, ignoreInitial: true, ignored: (path) => !watched.has(basename(path)) })
  // A failed watch is one more reason to look, and 'ready' covers what happened while it started.
  watcher.on('all', onChange).on('ready', onChange).on('error', onChange)
  return () => watcher.close()
}
