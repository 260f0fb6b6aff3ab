import {
  closeSync,
  copyFileSync,
  renameSync,
  constants,
  existsSync,
  fdatasync,
  fstatSync,
  openSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import type { Stats } from 'node:fs'
import { promisify } from 'node:util'
import type { Event } from '../engine/events.ts'
import { messageOf, type Refusal } from '../engine/refusal.ts'
import type { State } from '../engine/state.ts'
import { encodeLine } from './line.ts'
import { damaged, Replay, type Custody } from './replay.ts'

const MAX_RACES = 1_000
const IF_PRESENT = { throwIfNoEntry: false } as const

/**
 * events.jsonl, and the state that it folds to. Writers take no lock: each appends a line naming the head that it saw,
 * and only the first line to name a head counts.
 */
export class Journal {
  readonly path: string
  private replay: Replay | undefined
  private seen: Stats | undefined
  private lost: Refusal | undefined
  private appendFd: number | undefined
  private mirror: { path: string; fd: number } | undefined
  private readonly driverId: string | undefined

  /** While the journal names `driverId` as its driver, only this object's own lines count. */
  constructor(path: string, driverId?: string) {
    this.path = path
    this.driverId = driverId
  }

  get state(): State | undefined {
    return this.replay?.state
  }

  get damage(): Refusal | undefined {
    return this.lost ?? this.replay?.damage
  }

  get headId(): string | null {
    return this.replay?.head.id ?? null
  }

  get skippedLines(): number[] {
    return [...(this.replay?.skipped ?? [])]
  }

  private get driving(): boolean {
    return this.driverId !== undefined && this.state?.driver?.id === this.driverId && !this.state.ended
  }

  /** Catches up with the file, and says whether it had changed. Costs one stat when it has not. */
  refresh(): boolean {
    if (!this.seen && !this.replay && !existsSync(this.path)) return false
    try {
      // By path, since an open descriptor cannot see its file being replaced.
      const stats = statSync(this.path, IF_PRESENT)
      const { seen } = this
      if (stats?.ino === seen?.ino && stats?.size === seen?.size && stats?.mtimeMs === seen?.mtimeMs) {
        if (!this.lost || this.driving) return false
      }
      this.load(stats)
      if (this.replay?.intruded && !this.damage) this.append([{ type: 'lines-overruled' }])
    } catch (error) {
      this.lost = damaged(`cannot be used (${messageOf(error)})`)
    }
    return true
  }

  /** Starts a journal. False if another process has just done so. */
  create(events: Event[]): boolean {
    const { text } = encodeLine({ seq: 0, id: null }, events)
    try {
      writeFileSync(this.path, `${text}\n`, { flag: 'wx' })
      return true
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false
      throw error
    } finally {
      this.refresh()
    }
  }

  /** Records what `decide` returns for the latest state, deciding again whenever another writer came first. */
  commit(decide: (state: State) => Event[], refresh: () => unknown = () => this.refresh()): Event[] {
    for (let race = 0; race < MAX_RACES; race++) {
      refresh()
      if (this.damage) throw this.damage
      if (!this.state) throw damaged('is gone')
      const events = decide(this.state)
      if (events.length === 0 || this.append(events)) return events
    }
    throw damaged('is being written to without pause by another process')
  }

  /** Keeps a second copy at `path`, out of the workspace, until `close`. */
  keepCopy(path: string): void {
    if (this.mirror) closeSync(this.mirror.fd)
    this.mirror = undefined
    copyFileSync(this.path, path)
    this.mirror = { path, fd: openSync(path, 'a') }
  }

  /** Puts the copy in the place of a journal that was damaged or deleted. The damaged one is kept beside it. */
  restore(): void {
    if (!this.mirror) return
    if (existsSync(this.path)) renameSync(this.path, `${this.path}.damaged-${Date.now()}`)
    copyFileSync(this.mirror.path, this.path)
    this.refresh()
  }

  /** Only power loss needs this, so callers batch it. */
  async syncToDisk(): Promise<void> {
    if (this.appendFd !== undefined) await promisify(fdatasync)(this.appendFd)
  }

  close(): void {
    if (this.mirror) closeSync(this.mirror.fd)
    this.mirror = undefined
    this.closeFile()
  }

  private closeFile(): void {
    if (this.appendFd !== undefined) closeSync(this.appendFd)
    this.appendFd = undefined
  }

  /** Drops everything remembered, so that the next refresh takes the folder as it finds it. */
  forget(): void {
    this.close()
    this.replay = this.seen = this.lost = undefined
  }

  private append(events: Event[]): boolean {
    const { replay, seen } = this
    if (!replay || !seen) return false
    const { line, text } = encodeLine(replay.head, events)
    // The leading newline keeps a torn write by anyone else from swallowing this line.
    const bytes = Buffer.from(`\n${text}\n`)
    const fd = (this.appendFd ??= openSync(this.path, constants.O_RDWR | constants.O_APPEND))
    const written = writeSync(fd, bytes)
    const stats = fstatSync(fd)
    if (written === bytes.length && stats.size === seen.size + written && stats.ino === seen.ino) {
      replay.acceptOwn(line, stats.size)
      if (this.mirror) writeSync(this.mirror.fd, bytes)
      this.seen = stats
      return true
    }
    this.load(statSync(this.path, IF_PRESENT), line.id)
    const accepted = this.replay?.ownAccepted === true && !this.damage
    if (this.replay?.intruded && !this.damage) this.append([{ type: 'lines-overruled' }])
    return accepted
  }

  private load(stats: Stats | undefined, own?: string): void {
    const replaced = stats?.ino !== this.seen?.ino
    if (this.driving && replaced && this.appendFd !== undefined) {
      // An owner on another host ends the campaign and then archives it: the last word is in the file we hold.
      const last = replayAll(this.appendFd, { anchor: this.replay?.head.id ?? null })
      if (last.state?.ended) this.replay = last
    }
    const grown = !replaced && (stats?.size ?? 0) > (this.seen?.size ?? 0)
    if (replaced) this.closeFile()
    this.seen = stats
    this.lost = undefined
    if (stats) this.read(grown, own)
    else if (this.driving) this.lost = damaged('was deleted while the campaign ran')
    else this.replay = undefined
  }

  private read(grown: boolean, own: string | undefined): void {
    const fd = openSync(this.path, 'r')
    try {
      if (this.driving) {
        const replay = replayAll(fd, { anchor: this.replay?.head.id ?? null, own })
        if (replay.anchorSeen) this.replay = replay
        else this.lost = replay.damage ?? damaged('lost events while the campaign ran')
        if (this.mirror && !this.damage) this.keepCopy(this.mirror.path)
        return
      }
      const custody = own === undefined ? undefined : { anchor: null, own }
      const { replay } = this
      if (grown && replay && !replay.damage) {
        const skippedBefore = replay.skipped.size
        replay.follow(custody)
        replay.read(fd)
        if (!replay.damage && !replay.outdated && replay.skipped.size <= skippedBefore) return
      }
      this.replay = replayAll(fd, custody)
    } finally {
      closeSync(fd)
    }
  }
}

function replayAll(fd: number, custody: Custody | undefined, overrules?: Replay['overrules']): Replay {
  const replay = new Replay(custody, overrules)
  replay.read(fd)
  if (replay.outdated) return replayAll(fd, custody, replay.overrules)
  if (!replay.state) replay.damage ??= damaged('has no readable first line (it must be UTF-8 JSON)')
  return replay
}
