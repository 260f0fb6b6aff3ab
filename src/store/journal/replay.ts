// From a journal's bytes to its state: which lines count, which are skipped, and what is damage. It never writes.
import { crc32 } from 'node:zlib'
import { STATE_FOLDER } from '../../base/paths.ts'
import { messageOf, Refusal } from '../../base/refusal.ts'
import { fold } from '../../engine/fold.ts'
import type { State } from '../../engine/state.ts'
import { chunksOf, NEWLINE, stretchesOf, textsOf } from '../files.ts'
import { decodeLine, FORMAT, parseLine, type Decoded, type Head, type Line } from './line.ts'

/** All the code that decides what a journal folds to is imported from here. */
export const REPLAY_MODULE = import.meta.url

export function damaged(cause: string, remedy = 'repair it with dsh-teamwork doctor'): Refusal {
  return new Refusal(
    'STATE_DAMAGED',
    `${STATE_FOLDER}/events.jsonl ${cause}, so writes and spawns are refused; reading still works.`,
    `The owner can ${remedy}, or archive the campaign with /teamwork-end confirm.`,
  )
}

/** The history that a driving host vouches for. */
export interface Custody {
  /** The last line that it wrote or accepted; null for a writer that is not driving. */
  anchor: string | null
  /** The line that it has just appended. */
  own?: string
}

/** How far a replay has got. Plain data, from which another can carry on. */
export interface Progress {
  state: State | undefined
  head: Head
  /** The number of the head's line in the file. */
  headLine: number
  events: number
  skipped: Set<number>
  /** Line id to the only line allowed to follow it. */
  overrules: Map<string | null, string>
  /** The whole lines read, and where they end. */
  lineCount: number
  offset: number
  /** The bytes read, an unfinished last line included, and their CRC. */
  size: number
  checksum: number
}

export function noProgress(overrules: Progress['overrules'] = new Map()): Progress {
  const counts = { headLine: 0, events: 0, lineCount: 0, offset: 0, size: 0, checksum: 0 }
  return { state: undefined, head: { seq: 0, id: null }, skipped: new Set(), overrules, ...counts }
}

export function checksumOf(...parts: Iterable<Buffer>[]): number {
  let checksum = 0
  for (const chunks of parts) for (const chunk of chunks) checksum = crc32(chunk, checksum)
  return checksum
}

/** Folds the lines that form an unbroken chain, and accounts for the others. */
export class Replay {
  readonly progress: Progress
  damage: Refusal | undefined
  /** Another process wrote behind the driver's back, and the driver has not overruled it yet. */
  intruded = false
  /** An overrule turned up that voids lines already folded. */
  outdated = false
  /** The driver has ignored an overrule that other readers would follow. */
  disputed = false
  /** Whether the line named by `custody.own` won its place in the chain. */
  ownAccepted = false
  anchorSeen = false
  private custody: Custody | undefined

  constructor(progress: Progress) {
    this.progress = progress
  }

  /** Whether the file still begins with the bytes that were read. Far cheaper than folding them again. */
  matches(fd: number, size: number): boolean {
    return size >= this.progress.size && checksumOf(chunksOf(fd, 0, this.progress.size)) === this.progress.checksum
  }

  /** Reads on from where it stopped. An unfinished last line is read again next time. */
  read(fd: number, size: number, custody: Custody | undefined): void {
    const { progress } = this
    const anchorSeen = progress.head.id !== null && progress.head.id === custody?.anchor
    Object.assign(this, { custody, ownAccepted: false, anchorSeen })
    for (const stretch of stretchesOf(fd, progress.offset, size)) {
      const whole = stretch.at(-1) === NEWLINE
      this.count(stretch.subarray(progress.size - progress.offset))
      for (const text of textsOf(stretch)) this.take(text, whole ? ++progress.lineCount : progress.lineCount + 1)
      if (whole) progress.offset += stretch.length
    }
  }

  /** Takes in a line that this process appended at a known place, without reading it back. */
  acceptOwn(line: Line, bytes: Buffer): void {
    const { progress } = this
    this.count(bytes)
    progress.offset = progress.size
    progress.lineCount += 2
    if (isOverrule(line)) progress.overrules.set(line.prev, line.id)
    this.accept(line, progress.lineCount)
    this.intruded = false
  }

  private count(bytes: Buffer): void {
    if (bytes.length === 0) return
    this.progress.size += bytes.length
    this.progress.checksum = crc32(bytes, this.progress.checksum)
  }

  private take(text: string, number: number): void {
    if (text.trim() === '') return
    const { state, skipped } = this.progress
    const decoded = decodeLine(text)
    if (decoded && !state && !this.damage) this.damage = formatProblem(decoded, number)
    if (!decoded?.intact) return void skipped.add(number)
    if (skipped.size > 0) skipped.delete(number)
    try {
      const line = parseLine(decoded.fields)
      if (line) this.consider(line, number)
      else this.damage ??= unknownEvent(number)
    } catch (error) {
      this.damage ??= damaged(`contradicts itself on line ${number} (${messageOf(error)})`)
    }
  }

  private consider(line: Line, number: number): void {
    const { head, overrules } = this.progress
    const overruling = isOverrule(line)
    const follows = line.prev === head.id
    if (overruling && !overrules.has(line.prev)) {
      if (this.anchorSeen && line.id !== this.custody?.own) this.disputed = true
      else {
        overrules.set(line.prev, line.id)
        this.outdated ||= !follows || this.damage !== undefined
      }
    }
    if (this.damage || isVoid(line, this.progress)) return
    // A line that lost a race names a head that had already been followed.
    if (!follows && line.seq <= head.seq) return
    if (this.anchorSeen && !this.mayFollowAnchor(line, overruling)) this.intruded = true
    else if (follows) this.accept(line, number)
    else this.damage = this.gapBefore(number)
  }

  private gapBefore(number: number): Refusal {
    const { skipped, headLine } = this.progress
    const suspect = [...skipped].find((each) => each > headLine)
    return damaged(
      suspect === undefined
        ? `has lost a line before line ${number}`
        : `is damaged on line ${suspect}, which breaks its chain before line ${number}`,
    )
  }

  private mayFollowAnchor(line: Line, overruling: boolean): boolean {
    if (line.id === this.custody?.own && overruling) this.intruded = false
    if (this.intruded || line.prev !== this.progress.head.id) return false
    // Giving up or pausing grants nothing, so the owner may do it from anywhere.
    const givesUp = line.events.every(
      (event) =>
        event.type === 'campaign-paused' ||
        event.type === 'milestone-paused' ||
        (event.type === 'campaign-ended' && event.ending === 'aborted'),
    )
    return givesUp || line.id === this.custody?.own
  }

  private accept(line: Line, number: number): void {
    const { progress } = this
    for (const event of line.events) progress.state = fold(progress.state, event)
    progress.head = { seq: line.seq, id: line.id }
    progress.headLine = number
    progress.events += line.events.length
    this.ownAccepted ||= line.id === this.custody?.own
    this.anchorSeen ||= line.id === this.custody?.anchor
  }
}

export const isOverrule = ({ events }: Line): boolean => events[0]?.type === 'lines-overruled'

/** Whether the driver has said that another line follows the head. */
export const isVoid = ({ id }: Line, { head, overrules }: Pick<Progress, 'head' | 'overrules'>): boolean =>
  overrules.size > 0 && (overrules.get(head.id) ?? id) !== id

/** Folds a whole file, and again whenever an overrule voids what was folded. */
export function replayAll(fd: number, size: number, custody?: Custody, overrules?: Progress['overrules']): Replay {
  const replay = new Replay(noProgress(overrules))
  replay.read(fd, size, custody)
  if (replay.outdated) return replayAll(fd, size, custody, replay.progress.overrules)
  if (!replay.progress.state) replay.damage ??= damaged('has no readable first line (line 1 must be UTF-8 JSON)')
  return replay
}

export const unknownEvent = (number: number): Refusal =>
  damaged(
    `has an event that this version does not know on line ${number}`,
    'install the version of dsh-teamwork that wrote it',
  )

function formatProblem({ fields: { format, seq }, intact }: Decoded, number: number): Refusal | undefined {
  if (format === FORMAT) return undefined
  if (format === undefined && typeof seq === 'number' && (seq > 1 || !intact))
    return damaged(intact ? `has lost its first line, before line ${number}` : `is damaged on line ${number}`)
  return new Refusal(
    'UNKNOWN_FORMAT',
    `${STATE_FOLDER}/events.jsonl is in format ${JSON.stringify(format) ?? '(none stated)'}, and this version of ` +
      `dsh-teamwork reads format ${FORMAT}. It was left untouched, and writes are refused meanwhile.`,
    `Install the version that wrote it, or move ${STATE_FOLDER}/ out of the workspace.`,
  )
}
