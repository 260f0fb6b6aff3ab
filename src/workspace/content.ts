import { chmodSync, existsSync, mkdirSync, readFileSync, readlinkSync, renameSync } from 'node:fs'
import { rmSync, symlinkSync, writeFileSync, type Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import { digest } from '../base/digest.ts'
import type { Version } from '../engine/events.ts'
import { isSettledStamp, isUnchanged, stampOf, type Stamp } from '../base/file-stamp.ts'
import { lstatIfPresent } from './paths.ts'

const MAX_SAVED_BYTES = 32 * 1024 * 1024
const UNSAVED = 'unsaved'
const LINK = 'link'

/** Whether `put` can reproduce this version. Huge and unreadable files are known only by size and time. */
export function isSaved(version: Version): boolean {
  return !version?.startsWith(UNSAVED)
}

/** In one step, and for the user's eyes only. */
export function writePrivately(path: string, content: string | Buffer): void {
  writeFileSync(`${path}.tmp`, content, { mode: 0o600 })
  renameSync(`${path}.tmp`, path)
}

/** File content by hash, in a folder that only the user can read. */
export class ContentStore {
  private readonly folder: string
  /** Otherwise it only tells versions apart. */
  private readonly saves: boolean
  private readonly stored = new Set<string>()
  private readonly known = new Map<string, { stats: Stamp; version: string }>()

  constructor(folder: string, saves: boolean) {
    this.folder = folder
    this.saves = saves
    if (saves) mkdirSync(folder, { recursive: true, mode: 0o700 })
  }

  /** Saves what is at this path now. Anything but a file or a symlink counts as absent. */
  capture(absolute: string): Version {
    const stats = lstatIfPresent(absolute)
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return null
    const known = this.known.get(absolute)
    if (known && isUnchanged(known.stats, stats)) return known.version
    const settled = isSettledStamp(stats, Date.now())
    const version = this.save(absolute, stats)
    if (version !== null && settled) this.known.set(absolute, { stats: stampOf(stats), version })
    return version
  }

  read(version: string): Buffer {
    return readFileSync(join(this.folder, version.slice(version.indexOf(':') + 1)))
  }

  /** Makes the path hold this version, or removes it for null. It never writes through a link at that path. */
  put(absolute: string, version: Version): void {
    if (version === null) return rmSync(absolute, { force: true })
    const kind = version.slice(0, version.indexOf(':'))
    const draft = join(dirname(absolute), `.teamwork-${process.pid}.tmp`)
    mkdirSync(dirname(absolute), { recursive: true })
    try {
      if (kind === LINK) symlinkSync(this.read(version), draft)
      else {
        writeFileSync(draft, this.read(version), { mode: 0o600 })
        chmodSync(draft, kind)
      }
      renameSync(draft, absolute)
    } catch (error) {
      rmSync(draft, { force: true })
      throw error
    }
  }

  private save(absolute: string, stats: Stats): Version {
    const unsaved = `${UNSAVED}:${stats.size}-${stats.mtimeMs}`
    if (stats.size > MAX_SAVED_BYTES) return unsaved
    let content: Buffer
    try {
      content = stats.isSymbolicLink() ? readlinkSync(absolute, 'buffer') : readFileSync(absolute)
    } catch (error) {
      // Others are at work in this tree: a file may vanish between the stat and the read.
      return (error as NodeJS.ErrnoException).code === 'ENOENT' ? null : unsaved
    }
    const hash = digest(content)
    const object = join(this.folder, hash)
    if (this.saves && !this.stored.has(hash) && !existsSync(object)) writePrivately(object, content)
    this.stored.add(hash)
    return `${stats.isSymbolicLink() ? LINK : (stats.mode & 0o777).toString(8)}:${hash}`
  }
}
