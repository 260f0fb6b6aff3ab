// The calls that may have changed files, and when they ran. It is kept on the disk too, since a host that is killed
// leaves changes that only this can tell from the owner's.
import { closeSync, existsSync, ftruncateSync, futimesSync, openSync, readFileSync, statSync, writeSync } from 'node:fs'
import { z } from 'zod'
import type { Frozen } from '../../base/frozen.ts'
import { parseJson } from '../../base/validation.ts'
import { suspect, type Suspect, type Version } from '../../engine/events.ts'

/** A job that lasts longer is a server or a watcher. */
const BRIEF_JOB_MS = 60_000
/** While a call runs, the log's time of change says that its host is alive. */
const PULSE_MS = 10_000
/** A command can outlive its host. */
const ORPHAN_MS = 60_000

/** A call that could not be read in advance. */
export interface OpaqueCall {
  readonly id: number
  readonly suspect: Suspect
  readonly onlyTests: boolean
  readonly started: number
  ended?: number
  /** The call has returned, and left a job in the background. */
  background?: boolean
  /** It did not end by itself: its host died, or it was stopped as a server or a watcher is. */
  cutOff?: boolean
  /** The files have been looked at since it ended. */
  swept?: boolean
  /** The files that changed while it ran, where it was the only suspect or the file was new. */
  readonly wrote: Set<string>
}

/** A call that names its files, with what they held when it began. */
export interface Writing {
  readonly writer: Suspect
  readonly files: readonly (readonly [string, Version])[]
}

const entrySchema = z.union([
  z.object({ id: z.number(), suspect, onlyTests: z.boolean(), started: z.number() }),
  z.object({ id: z.number(), ended: z.number(), background: z.boolean().optional() }),
  z.object({ writer: suspect.nullable(), files: z.array(z.tuple([z.string(), z.string().nullable()])) }),
])
type Entry = Frozen<z.infer<typeof entrySchema>> | Writing | NoWriting

type NoWriting = Omit<Writing, 'writer'> & { readonly writer: null }

export class CallLog {
  /** The last call to name each file under the previous host, and what the file held then. */
  readonly interrupted = new Map<string, { suspect: Suspect; before: Version }>()
  /** Since the last walk of the whole tree. */
  private calls: OpaqueCall[] = []
  private descriptor: number | undefined
  private count = 0
  private readonly pulse: NodeJS.Timeout

  constructor(path: string) {
    for (const line of existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []) {
      const entry = entrySchema.safeParse(parseJson(line)).data
      if (entry) this.recall(entry)
    }
    for (const call of this.calls.filter(({ ended }) => ended === undefined)) {
      call.cutOff = true
      call.ended = Math.min(Date.now(), statSync(path).mtimeMs + ORPHAN_MS)
    }
    this.descriptor = openSync(path, 'a', 0o600)
    writeSync(this.descriptor, '\n')
    this.pulse = setInterval(() => this.beat(), PULSE_MS).unref()
  }

  /** Those that are running, or have ended since the files were last looked at. */
  get recent(): OpaqueCall[] {
    return this.calls.filter(({ swept }) => !swept)
  }

  get all(): readonly OpaqueCall[] {
    return this.calls
  }

  get jobs(): OpaqueCall[] {
    return this.calls.filter(({ background, ended }) => background && ended === undefined)
  }

  begin(who: Suspect, onlyTests: boolean): OpaqueCall {
    const entry = { id: ++this.count, suspect: who, onlyTests, started: Date.now() }
    const call = { ...entry, wrote: new Set<string>() }
    this.append(entry)
    this.calls.push(call)
    return call
  }

  /** The files have been looked at since these ended. */
  markSwept(calls: OpaqueCall[]): void {
    for (const call of calls) {
      call.swept = true
      this.append({ id: call.id, ended: call.ended ?? Date.now(), background: call.background })
    }
  }

  /** Before a call that names its files. With no writer, it is over and has changed none of them. */
  noteWriting(writing: Writing | NoWriting): void {
    this.append(writing)
  }

  /** The whole tree has been looked at since these ended. `writing` is what calls are still at work on. */
  forget(calls: readonly OpaqueCall[], writing: Iterable<Writing>): void {
    this.calls = this.calls.filter((call) => !calls.includes(call))
    this.interrupted.clear()
    if (this.descriptor !== undefined) ftruncateSync(this.descriptor)
    for (const { id, suspect: who, onlyTests, started } of this.calls)
      this.append({ id, suspect: who, onlyTests, started })
    for (const each of writing) this.append(each)
  }

  close(): void {
    clearInterval(this.pulse)
    if (this.descriptor !== undefined) closeSync(this.descriptor)
    this.descriptor = undefined
  }

  private beat(): void {
    if (this.descriptor === undefined || this.calls.every(({ ended }) => ended !== undefined)) return
    try {
      futimesSync(this.descriptor, new Date(), new Date())
    } catch {
      // Some file systems refuse it, and a timer has nobody to tell.
    }
  }

  private append(entry: Entry): void {
    if (this.descriptor !== undefined) writeSync(this.descriptor, `${JSON.stringify(entry)}\n`)
  }

  private recall(entry: Entry): void {
    if ('writer' in entry) {
      for (const [path, before] of entry.files) {
        if (entry.writer) this.interrupted.set(path, { suspect: entry.writer, before })
        else this.interrupted.delete(path)
      }
    } else if ('started' in entry) {
      this.calls.push({ ...entry, wrote: new Set() })
      this.count = Math.max(this.count, entry.id)
    } else {
      const call = this.calls.find(({ id }) => id === entry.id)
      if (!call) return
      call.ended = entry.ended
      call.background = entry.background
      call.swept = true
    }
  }
}

/** A job that may yet turn out to be brief. */
export const isYoungJob = ({ background = false, ended, started }: OpaqueCall): boolean =>
  background && ended === undefined && Date.now() - started < BRIEF_JOB_MS

export function isLasting({ background = false, cutOff = false, started, ended = Infinity }: OpaqueCall): boolean {
  return cutOff || (background && ended - started > BRIEF_JOB_MS)
}
