// File content by hash, in a folder that only the user can read. A version is `<mode>:<hash>`.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { rmSync, symlinkSync, writeFileSync, type Stats } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { writeAtomically } from '../base/atomic-write.ts'
import { digest } from '../base/digest.ts'
import { isSettledStamp, isUnchanged, stampOf, type Stamp } from '../base/file-stamp.ts'
import type { Version } from '../engine/events.ts'
import { linkTypeOf, lstatIfPresent } from './paths.ts'

const MAX_SAVED_BYTES = 32 * 1024 * 1024
const UNSAVED = 'unsaved'
const LINK = 'link'
const WRITE_LATER = { ms: 250, bytes: 256 * 1024 }

export const modeOf = (version: string): string => version.slice(0, version.indexOf(':'))
export const hashOf = (version: string): string => version.slice(version.indexOf(':') + 1)
export const isLink = (version: Version): boolean => version !== null && modeOf(version) === LINK

/** Whether this version was ever stored. Huge and unreadable files are known only by size and time. */
export function isSaved(version: Version): boolean {
  return !version?.startsWith(UNSAVED)
}

/** In one step, and for the user's eyes only. */
export function writePrivately(path: string, content: string | Buffer): void {
  writeAtomically(path, content, { mode: 0o600, draft: `${path}.tmp` })
}

export class ContentStore {
  /** What has been stored since the caller last set this back. */
  bytesWritten = 0
  private readonly folder: string
  /** Otherwise it only tells versions apart. */
  private readonly saves: boolean
  private readonly stored = new Set<string>()
  private readonly unwritten = new Map<string, Buffer>()
  private writing: NodeJS.Timeout | undefined
  /** The version last found at each path, with its stamp once the clock has moved past that. */
  private readonly latest = new Map<string, { version: string; stamp: Stamp | undefined }>()
  /** Hashes that a path held once, and has since been found without. */
  private readonly superseded = new Set<string>()

  constructor(folder: string, saves: boolean) {
    this.folder = folder
    this.saves = saves
    if (saves) mkdirSync(folder, { recursive: true, mode: 0o700 })
  }

  /**
   * Saves what is at this path now. Anything but a file or a symlink counts as absent. With `later`, a small file is
   * held in memory for a moment first, which is safe while the path itself still holds it.
   */
  capture(absolute: string, when: 'now' | 'later' = 'now'): Version {
    const stats = lstatIfPresent(absolute)
    const last = this.latest.get(absolute)
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return this.note(absolute, null, undefined)
    if (last?.stamp && isUnchanged(last.stamp, stats)) {
      if (this.unwritten.size > 0 && when === 'now') this.write(hashOf(last.version))
      return last.version
    }
    const stamp = isSettledStamp(stats, Date.now()) ? stampOf(stats) : undefined
    return this.note(absolute, this.save(absolute, stats, when), stamp)
  }

  /** Stores content that no file holds yet. */
  add(content: Buffer, mode: string, when: 'now' | 'later' = 'now'): string {
    const hash = digest(content)
    if (this.saves && !this.stored.has(hash)) {
      this.unwritten.set(hash, content)
      if (when === 'now' || content.length > WRITE_LATER.bytes) this.write(hash)
      else this.writing ??= setTimeout(() => this.flushQuietly(), WRITE_LATER.ms).unref()
    }
    return `${mode}:${hash}`
  }

  /** Whether `read` and `put` can reproduce this version. */
  has(version: Version): boolean {
    if (version === null) return true
    const hash = hashOf(version)
    return (
      isSaved(version) && (this.stored.has(hash) || this.unwritten.has(hash) || existsSync(join(this.folder, hash)))
    )
  }

  read(version: string): Buffer {
    return this.unwritten.get(hashOf(version)) ?? readFileSync(join(this.folder, hashOf(version)))
  }

  /** Makes the path hold this version, or removes it for null. It never writes through a link at that path. */
  put(absolute: string, version: Version): void {
    if (version === null) return rmSync(absolute, { force: true })
    // Named after its file, so that finishing a move that was cut off also clears what that left.
    const draft = join(dirname(absolute), `.teamwork-${digest(basename(absolute)).slice(0, 8)}.tmp`)
    mkdirSync(dirname(absolute), { recursive: true })
    rmSync(draft, { force: true })
    writeAtomically(absolute, () => this.make(draft, version), { draft })
  }

  flush(): void {
    clearTimeout(this.writing)
    this.writing = undefined
    for (const hash of this.unwritten.keys()) this.write(hash)
  }

  sizeOf(hash: string): number {
    return this.unwritten.get(hash)?.length ?? lstatIfPresent(join(this.folder, hash))?.size ?? 0
  }

  /** The hashes of everything that is stored. */
  all(): string[] {
    this.flush()
    return readdirSync(this.folder)
  }

  /** The hashes that files have moved on from, and that none of them holds now. */
  passed(): string[] {
    const current = new Set([...this.latest.values()].map(({ version }) => hashOf(version)))
    return [...this.superseded].filter((hash) => !current.has(hash))
  }

  remove(hash: string): void {
    for (const hashes of [this.stored, this.unwritten, this.superseded]) hashes.delete(hash)
    rmSync(join(this.folder, hash), { force: true })
  }

  private make(path: string, version: string): void {
    const content = this.read(version)
    if (isLink(version)) return symlinkSync(content, path, linkTypeOf(resolve(dirname(path), content.toString())))
    writeFileSync(path, content, { mode: 0o600 })
    chmodSync(path, modeOf(version))
  }

  private note(absolute: string, version: Version, stamp: Stamp | undefined): Version {
    const earlier = this.latest.get(absolute)?.version
    if (earlier !== undefined && earlier !== version && isSaved(earlier)) this.superseded.add(hashOf(earlier))
    if (version === null) this.latest.delete(absolute)
    else this.latest.set(absolute, { version, stamp })
    return version
  }

  private save(absolute: string, stats: Stats, when: 'now' | 'later'): Version {
    const unsaved = `${UNSAVED}:${stats.size}-${stats.mtimeMs}`
    if (stats.size > MAX_SAVED_BYTES) return unsaved
    let content: Buffer
    try {
      content = stats.isSymbolicLink() ? readlinkSync(absolute, 'buffer') : readFileSync(absolute)
    } catch (error) {
      // Others are at work in this tree: a file may vanish between the stat and the read.
      return (error as NodeJS.ErrnoException).code === 'ENOENT' ? null : unsaved
    }
    return this.add(content, stats.isSymbolicLink() ? LINK : (stats.mode & 0o777).toString(8), when)
  }

  private write(hash: string): void {
    const content = this.unwritten.get(hash)
    if (!content) return
    const object = join(this.folder, hash)
    if (!existsSync(object)) {
      writePrivately(object, content)
      this.bytesWritten += content.length
    }
    this.unwritten.delete(hash)
    this.stored.add(hash)
  }

  private flushQuietly(): void {
    try {
      this.flush()
    } catch {
      // It stays in memory, and whoever next needs it on the disk gets the error.
    }
  }
}
