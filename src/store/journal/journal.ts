// events.jsonl, and the state that it folds to. Writers take no lock: each appends a line naming the head that it saw,
// and only the first line to name a head counts.
import { closeSync, constants, copyFileSync, existsSync, fdatasync, fstatSync, openSync, rmSync } from 'node:fs'
import { statSync, writeFileSync, writeSync, type Stats } from 'node:fs'
import { promisify } from 'node:util'
import type { Event } from '../../engine/events.ts'
import { renamePatiently, writeAtomically } from '../../base/atomic-write.ts'
import { messageOf, type Refusal } from '../../base/refusal.ts'
import { isSettledStamp, isUnchanged, stampOf } from '../../base/file-stamp.ts'
import type { State } from '../../engine/state.ts'
import { damagedCopyPath, IF_PRESENT, PRIVATE } from '../files.ts'
import { encodeLine } from './line.ts'
import { SpareWriter } from './spare-copy.ts'
import { damaged, Replay, replayAll, type Custody, type Progress } from './replay.ts'
import { readFoldCache, writeFoldCache } from './fold-cache.ts'

const MAX_RACES = 1_000
/** Folding this much, or checksumming this much, takes about as long as writing the fold cache. */
const WORTH_CACHING = { folded: 64 << 10, checksummed: 64 << 20 }

export class Journal {
  readonly path: string
  private held: Replay | WeakRef<Replay> | undefined
  private seen: Stats | undefined
  private lost: Refusal | undefined
  /** It has taken growth for appending, without looking at what came before. */
  private unchecked = false
  /** How many bytes the fold cache covers. */
  private cachedSize = 0
  private appendFd: number | undefined
  private spare: SpareWriter | undefined
  private readonly driverId: string | undefined
  private readonly isAtWork: () => boolean

  /** While the journal names `driverId` as its driver, and that is at work, only this object's own lines count. */
  constructor(path: string, driverId?: string, isAtWork = (): boolean => true) {
    this.path = path
    this.driverId = driverId
    this.isAtWork = isAtWork
  }

  /** A journal that has caught up with its file. */
  static read(path: string): Journal {
    const journal = new Journal(path)
    journal.refresh()
    return journal
  }

  get state(): State | undefined {
    return this.replay?.progress.state
  }

  get damage(): Refusal | undefined {
    return this.lost ?? this.replay?.damage
  }

  get headId(): string | null {
    return this.replay?.progress.head.id ?? null
  }

  get skippedLines(): number[] {
    return [...(this.replay?.progress.skipped ?? [])]
  }

  get progress(): Readonly<Progress> | undefined {
    return this.replay?.progress
  }

  /** Why the spare has fallen behind, if it has. */
  get spareFault(): unknown {
    return this.spare?.fault
  }

  /** Whether `refresh` has something to read. Costs one stat. */
  get isStale(): boolean {
    if (!this.seen && !this.held && !existsSync(this.path)) return false
    try {
      // By path, since an open descriptor cannot see its file being replaced.
      return !isUnchanged(statSync(this.path, IF_PRESENT), this.seen) || (this.lost !== undefined && !this.driving)
    } catch {
      return true
    }
  }

  private get replay(): Replay | undefined {
    if (this.held instanceof WeakRef && !this.held.deref()) {
      this.forget()
      this.refresh()
    }
    return this.held instanceof WeakRef ? this.held.deref() : this.held
  }

  private get driving(): boolean {
    if (this.driverId === undefined || !this.isAtWork()) return false
    return this.state?.driver?.id === this.driverId && !this.state.ended
  }

  /** Catches up with the file, and says whether it had changed. Costs one stat when it has not. */
  refresh(): boolean {
    if (!this.isStale) return false
    try {
      this.load(statSync(this.path, IF_PRESENT))
      if (this.replay?.intruded && !this.damage) this.append([{ type: 'lines-overruled' }])
    } catch (error) {
      this.lost = unusable(error)
    }
    return true
  }

  /** Reads every line afresh, whatever the fold cache says, and replaces that. Not for a driver. */
  verify(): void {
    this.forget()
    try {
      this.load(statSync(this.path, IF_PRESENT), { afresh: true })
    } catch (error) {
      this.lost = unusable(error)
    }
  }

  /** Starts a journal. False if another process has just done so. */
  create(events: Event[]): boolean {
    const { text } = encodeLine({ seq: 0, id: null }, events)
    try {
      writeFileSync(this.path, `${text}\n`, { flag: 'wx', ...PRIVATE })
      return true
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false
      // A full disk still takes the empty file, which would pass for a damaged campaign.
      if (existsSync(this.path)) rmSync(this.path)
      throw error
    } finally {
      this.refresh()
    }
  }

  /** Records what `decide` returns for the latest state, deciding again whenever another writer came first. */
  commit(decide: (state: State) => Event[], refresh: () => unknown = () => this.refresh()): Event[] {
    for (let race = 0; race < MAX_RACES; race++) {
      refresh()
      // A host may be about to vouch for this history, and to copy it over the spare.
      if (this.unchecked && this.driverId !== undefined) this.load(this.seen)
      if (this.damage) throw this.damage
      if (!this.state) throw damaged('is gone')
      const events = decide(this.state)
      if (events.length === 0 || this.append(events)) return events
    }
    throw damaged('is being written to without pause by another process', 'stop that process')
  }

  /** Adds a last line to the file that it holds open, wherever that has gone, and to the spare. */
  signOff(events: Event[]): void {
    const { replay, appendFd } = this
    if (!replay) return
    const { line, text } = encodeLine(replay.progress.head, events)
    const bytes = Buffer.from(`\n${text}\n`)
    replay.acceptOwn(line, bytes)
    this.spare?.add(bytes)
    try {
      if (appendFd !== undefined) writeSync(appendFd, bytes)
    } finally {
      this.closeSpare()
    }
  }

  /** Keeps the spare at `path`, out of the workspace, until `close`. */
  keepSpare(path: string): void {
    this.closeSpare()
    this.openFile()
    if (this.progress) this.spare = SpareWriter.of(this.path, this.progress, path)
  }

  /** Adds what is written from now on to the spare that a driver left at `path`, until `close`. */
  extendSpare(path: string): void {
    this.closeSpare()
    this.spare = new SpareWriter(path, this.progress?.size)
  }

  /** Puts the spare in the place of a journal that was damaged or deleted. The damaged one is kept beside it. */
  restore(): void {
    if (!this.spare) return
    const spare = this.spare.path
    writeAtomically(this.path, (draft) => {
      copyFileSync(spare, draft)
      if (existsSync(this.path)) renamePatiently(this.path, damagedCopyPath(this.path))
    })
    this.refresh()
  }

  /** Only power loss needs this, so callers batch it. */
  async syncToDisk(): Promise<void> {
    if (this.appendFd !== undefined) await promisify(fdatasync)(this.appendFd)
  }

  /** Saves the next reader the lines since the fold was last cached, if there are enough of them. */
  saveFoldCache(): void {
    if ((this.progress?.size ?? 0) - this.cachedSize >= WORTH_CACHING.folded) this.cacheFold()
  }

  close(): void {
    this.closeSpare()
    this.closeFile()
  }

  /** Drops everything remembered, so that the next refresh takes the folder as it finds it. */
  forget(): void {
    this.close()
    this.held = this.seen = this.lost = undefined
  }

  private closeSpare(): void {
    this.spare?.close()
    this.spare = undefined
  }

  private openFile(): number {
    return (this.appendFd ??= openSync(this.path, constants.O_RDWR | constants.O_APPEND))
  }

  private closeFile(): void {
    if (this.appendFd !== undefined) closeSync(this.appendFd)
    this.appendFd = undefined
  }

  /** A host outlives its campaigns, so it lets the memory of an ended one go, and reads it again if asked. */
  private hold(replay: Replay): void {
    const { state } = replay.progress
    const isOver = this.driverId !== undefined && state?.ended !== undefined && state.driver?.id !== this.driverId
    this.held = isOver ? new WeakRef(replay) : replay
  }

  private cacheFold(checked?: Stats): void {
    const { replay } = this
    if (!replay || this.damage || replay.intruded || replay.disputed) return
    this.cachedSize = replay.progress.size
    writeFoldCache(this.path, { progress: replay.progress, stamp: checked && stampOf(checked) })
  }

  private append(events: Event[]): boolean {
    const { replay } = this
    if (!replay) return false
    const { line, text } = encodeLine(replay.progress.head, events)
    // The leading newline keeps a torn write by anyone else from swallowing this line.
    const bytes = Buffer.from(`\n${text}\n`)
    const fd = this.openFile()
    const written = writeSync(fd, bytes)
    const stats = fstatSync(fd)
    if (written === bytes.length && stats.size === replay.progress.size + written && stats.ino === this.seen?.ino) {
      replay.acceptOwn(line, bytes)
      this.hold(replay)
      this.spare?.add(bytes)
      this.seen = stats
      return true
    }
    this.load(statSync(this.path, IF_PRESENT), { own: line.id })
    const accepted = this.replay?.ownAccepted === true && !this.damage
    if (this.replay?.intruded && !this.damage) this.append([{ type: 'lines-overruled' }])
    return accepted
  }

  private load(stats: Stats | undefined, { own, afresh }: { own?: string; afresh?: boolean } = {}): void {
    if (this.held instanceof WeakRef) this.held = this.held.deref()
    const replaced = stats?.ino !== this.seen?.ino
    if (this.driving && replaced && this.appendFd !== undefined) {
      // An owner on another host ends the campaign and then archives it: the last word is in the file we hold.
      const last = replayAll(this.appendFd, fstatSync(this.appendFd).size, { anchor: this.headId })
      if (last.progress.state?.ended) this.held = last
    }
    const grown = !replaced && (stats?.size ?? 0) > (this.seen?.size ?? 0)
    if (replaced) this.closeFile()
    this.seen = stats
    this.lost = undefined
    if (!stats) {
      if (this.driving) this.lost = damaged('was deleted while the campaign ran')
      else this.held = undefined
      return
    }
    const fd = openSync(this.path, 'r')
    try {
      const custody = { anchor: this.driving ? this.headId : null, own }
      if (this.readOn(fd, stats, custody, grown)) return
      if (this.driving) this.reread(fd, stats, custody)
      // Another's fold cache may already hold the line whose fate is in question.
      else this.open(fd, stats, custody, !afresh && own === undefined)
    } finally {
      closeSync(fd)
    }
  }

  /** Folds only what was appended. False if more than that may have happened. */
  private readOn(fd: number, { size }: Stats, custody: Custody, grown: boolean): boolean {
    const { replay } = this
    if (!replay || replay.damage) return false
    // A follower sees growth all the time, so it checks the rest only when the new part looks wrong.
    this.unchecked = grown && !this.driving
    if (!this.unchecked && !replay.matches(fd, size)) return false
    const skippedBefore = replay.progress.skipped.size
    replay.read(fd, size, custody)
    const looksWrong = replay.damage !== undefined || replay.progress.skipped.size > skippedBefore
    if (replay.outdated || (this.unchecked && looksWrong && !replay.matches(fd, size))) return false
    this.hold(replay)
    if (!replay.damage) this.spare?.catchUp(this.path, size)
    return true
  }

  /** The driver's file was rewritten, which is harmless only if all that it vouches for is still there. */
  private reread(fd: number, { size }: Stats, custody: Custody): void {
    const replay = replayAll(fd, size, custody)
    if (replay.anchorSeen) this.hold(replay)
    else this.lost = replay.damage ?? damaged('lost events while the campaign ran')
    if (this.spare && !this.damage) this.keepSpare(this.spare.path)
  }

  private open(fd: number, stats: Stats, custody: Custody, fromCache: boolean): void {
    const { size } = stats
    const settled = isSettledStamp(stats, Date.now())
    const cached = fromCache && size >= WORTH_CACHING.folded ? readFoldCache(this.path) : undefined
    const untouched = isUnchanged(cached?.stamp, stats)
    const saved = cached && new Replay(cached.progress)
    const resumed = untouched || saved?.matches(fd, size) ? saved : undefined
    const covered = resumed?.progress.size ?? 0
    resumed?.read(fd, size, custody)
    const replay = resumed && !resumed.outdated ? resumed : replayAll(fd, size, custody, resumed?.progress.overrules)
    this.hold(replay)
    this.closeSpare()
    this.unchecked = false
    this.cachedSize = replay === resumed ? covered : 0
    const worthStamping = settled && !untouched && size >= WORTH_CACHING.checksummed
    if (worthStamping || size - this.cachedSize >= WORTH_CACHING.folded) this.cacheFold(settled ? stats : undefined)
  }
}

const unusable = (error: unknown): Refusal => damaged(`cannot be used (${messageOf(error)})`, 'remove that cause')
