// Hears from the system which paths have been touched. It is only a hint, which lets a change be looked at before the
// next one hides it; whatever it misses, the next walk of the tree finds.
import { utimes, watch, type FSWatcher } from 'node:fs'
import { join } from 'node:path'
import { isWithin } from '../base/paths.ts'

/** Linux watches one folder at a time, and the user's other programs draw on the same limit. */
const MAX_FOLDERS = 8_000
/** Linux drops news once 16,384 pieces are waiting, and Node does not say so. */
const FLOOD = 4_000
const WATCHES_TREES = process.platform === 'darwin' || process.platform === 'win32'

export class FolderWatch {
  /** Every folder that it was given is watched. */
  isWhole = true
  private readonly root: string
  private readonly watchers = new Map<string, FSWatcher>()
  private touched = new Set<string>()
  private heardSinceTake = 0
  private hasHeard = false
  private isClosed = false

  constructor(root: string) {
    this.root = root
  }

  get hasNews(): boolean {
    return this.touched.size > 0
  }

  /** Nothing can have been missed. Other systems are late with their news, and some network folders give none. */
  get hearsAll(): boolean {
    return process.platform === 'linux' && this.isWhole && this.hasHeard && !this.isFlooded
  }

  /** So much has been heard since the last `take` that some of it may have been dropped. */
  get isFlooded(): boolean {
    return this.heardSinceTake >= FLOOD
  }

  /** The paths touched since the last call. */
  take(): Set<string> {
    const { touched } = this
    this.touched = new Set()
    this.heardSinceTake = 0
    return touched
  }

  /** Touches an entry of the top folder that is the caller's own, to learn whether news arrives at all. */
  probe(name: string): void {
    utimes(join(this.root, name), new Date(), new Date(), () => undefined)
  }

  /** Has a path looked at again. */
  keep(path: string): void {
    this.touched.add(path)
  }

  add(folder: string): void {
    if (this.isClosed || this.watchers.has(folder) || (WATCHES_TREES && folder !== '')) return
    if (this.watchers.size >= MAX_FOLDERS) return void (this.isWhole = false)
    try {
      const options = { persistent: false, recursive: WATCHES_TREES }
      const watcher = watch(join(this.root, folder), options, (_kind, name) => {
        this.hasHeard = true
        this.heardSinceTake++
        if (name !== null) this.touched.add((folder === '' ? name : `${folder}/${name}`).replaceAll('\\', '/'))
      })
      watcher.on('error', () => (this.isWhole = false))
      this.watchers.set(folder, watcher)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.isWhole = false
    }
  }

  /** A folder that was removed or replaced is no longer the one that was watched. Returns whether it was one. */
  drop(folder: string): boolean {
    if (!this.watchers.has(folder)) return false
    for (const [path, watcher] of this.watchers) {
      if (!isWithin(folder, path)) continue
      watcher.close()
      this.watchers.delete(path)
    }
    return true
  }

  close(): void {
    this.isClosed = true
    this.drop('')
  }
}
