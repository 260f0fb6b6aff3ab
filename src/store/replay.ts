import { readSync } from 'node:fs'
import { fold } from '../engine/fold.ts'
import { STATE_FOLDER } from '../engine/patterns.ts'
import { messageOf, Refusal } from '../engine/refusal.ts'
import type { State } from '../engine/state.ts'
import { decodeLine, FORMAT, lineSchema, type Head, type Line } from './line.ts'

const CHUNK_BYTES = 1 << 20
const NEWLINE = 0x0a
const utf8 = new TextDecoder()

export function damaged(cause: string): Refusal {
  return new Refusal(
    'STATE_DAMAGED',
    `${STATE_FOLDER}/events.jsonl ${cause}, so writes and spawns are refused; reading still works.`,
    'The owner can put the file back as it was, or archive the campaign with /teamwork-end confirm.',
  )
}

/** The history that a driving host vouches for. */
export interface Custody {
  /** The last line that it wrote or accepted; null for a writer that is not driving. */
  anchor: string | null
  /** The line that it has just appended. */
  own?: string
}

/** Folds the lines that form an unbroken chain, and accounts for the others. */
export class Replay {
  state: State | undefined
  head: Head = { seq: 0, id: null }
  damage: Refusal | undefined
  readonly skipped = new Set<number>()
  /** Another process wrote behind the driver's back, and the driver has not overruled it yet. */
  intruded = false
  /** An overrule turned up that voids lines already folded. */
  outdated = false
  /** Whether the line named by `custody.own` won its place in the chain. */
  ownAccepted = false
  anchorSeen = false
  /** Line id to the only line allowed to follow it. */
  readonly overrules: Map<string | null, string>
  private custody: Custody | undefined
  private offset = 0
  private lineCount = 0
  private guarding = false

  constructor(custody?: Custody, overrules = new Map<string | null, string>()) {
    this.custody = custody
    this.overrules = overrules
  }

  /** Starts a new stretch of reading under other terms. */
  follow(custody: Custody | undefined): void {
    Object.assign(this, { custody, ownAccepted: false, anchorSeen: false, guarding: false })
  }

  /** Reads on from where it stopped. An unfinished last line is read again next time. */
  read(fd: number): void {
    let pending: Buffer[] = []
    for (let position = this.offset; ;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
      const chunk = buffer.subarray(0, readSync(fd, buffer, 0, CHUNK_BYTES, position))
      if (chunk.length === 0) break
      const end = chunk.lastIndexOf(NEWLINE)
      if (end !== -1) {
        const whole = utf8.decode(Buffer.concat([...pending, chunk.subarray(0, end)]))
        for (const text of whole.split('\n')) this.take(text, ++this.lineCount)
        this.offset = position + end + 1
        pending = []
      }
      pending.push(chunk.subarray(end + 1))
      position += chunk.length
    }
    this.take(utf8.decode(Buffer.concat(pending)), this.lineCount + 1)
  }

  /** Takes in a line that this process appended at a known place, without reading it back. */
  acceptOwn(line: Line, size: number): void {
    this.offset = size
    this.lineCount += 2
    this.accept(line)
    this.intruded = false
  }

  private take(text: string, number: number): void {
    if (text.trim() === '') return
    const decoded = decodeLine(text)
    if (decoded && !this.state && !this.damage) this.damage = formatProblem(decoded.fields)
    if (!decoded?.intact) return void this.skipped.add(number)
    this.skipped.delete(number)
    try {
      const parsed = lineSchema.safeParse(decoded.fields)
      if (parsed.success) this.consider(parsed.data, number)
      else this.damage ??= damaged(`has an event that this version does not know on line ${number}`)
    } catch (error) {
      this.damage ??= damaged(`contradicts itself on line ${number} (${messageOf(error)})`)
    }
  }

  private consider(line: Line, number: number): void {
    const overruling = line.events[0]?.type === 'lines-overruled'
    const follows = line.prev === this.head.id
    if (overruling && !this.overrules.has(line.prev) && (!this.guarding || line.id === this.custody?.own)) {
      this.overrules.set(line.prev, line.id)
      this.outdated ||= !follows || this.damage !== undefined
    }
    if (this.damage || (this.overrules.get(this.head.id) ?? line.id) !== line.id) return
    // A line that lost a race names a head that had already been followed.
    if (!follows && line.seq <= this.head.seq) return
    if (this.guarding && !this.mayFollowAnchor(line, overruling)) this.intruded = true
    else if (follows) this.accept(line)
    else
      this.damage = damaged(
        `is missing line ${this.head.seq + 1} of its chain, or had it edited, before line ${number}`,
      )
  }

  private mayFollowAnchor(line: Line, overruling: boolean): boolean {
    if (line.id === this.custody?.own && overruling) this.intruded = false
    if (this.intruded || line.prev !== this.head.id) return false
    // Giving up or pausing grants nothing, so the owner may do it from anywhere.
    const givesUp = line.events.every(
      (event) =>
        event.type === 'campaign-paused' ||
        event.type === 'milestone-paused' ||
        (event.type === 'campaign-ended' && event.ending === 'aborted'),
    )
    return givesUp || line.id === this.custody?.own
  }

  private accept(line: Line): void {
    for (const event of line.events) this.state = fold(this.state, event)
    this.head = { seq: line.seq, id: line.id }
    this.ownAccepted ||= line.id === this.custody?.own
    this.anchorSeen ||= line.id === this.custody?.anchor
    this.guarding = this.anchorSeen && this.custody !== undefined
  }
}

function formatProblem({ format, seq }: Record<string, unknown>): Refusal | undefined {
  if (format === FORMAT) return undefined
  if (format === undefined && typeof seq === 'number' && seq > 1) return damaged('has lost its first line')
  return new Refusal(
    'UNKNOWN_FORMAT',
    `${STATE_FOLDER}/events.jsonl is in format ${JSON.stringify(format) ?? '(none stated)'}, and this version of ` +
      `dsh-teamwork reads format ${FORMAT}. It was left untouched, and writes are refused meanwhile.`,
    `Install the version that wrote it, or move ${STATE_FOLDER}/ out of the workspace.`,
  )
}
