import { isAbsolute } from 'node:path'
import { nativeSpelling } from '../base/windows-paths.ts'
import type { Analysis, Outcome } from './analysis.ts'
import type { Entry, Kind, Place } from './disk.ts'
import { baseName, isKnown, under, UNKNOWN, unknownOutput, type Output } from './text.ts'

const MAX_PATH_LENGTH = 4_096
const MAX_WALKED = 10_000
const MAX_NAMED_COPIES = 2_000
const DEVICE = /^(\/dev\/(?!shm\/)|\/proc\/self\/fd\/)/

export interface Walked {
  /** From the start of the walk; '' for the start itself. */
  relative: string
  entry: Entry
  depth: number
}

export interface CopyOptions {
  recursive?: boolean
  keepExisting?: boolean
  /** Replace a link at the destination instead of writing through it. */
  replacing?: boolean
}

/** What a program can do to files, from one working directory. Both shells and every program go through here. */
export class Site {
  readonly analysis: Analysis<Site>
  readonly cwd: string
  /** Variables that a child process would see, beyond the host's own. */
  readonly environment: () => ReadonlyMap<string, string>

  constructor(analysis: Analysis<Site>, cwd: string, environment: () => ReadonlyMap<string, string>) {
    this.analysis = analysis
    this.cwd = cwd
    this.environment = environment
  }

  at(folder: string): Site {
    return new Site(this.analysis, this.locate(folder)?.path ?? UNKNOWN, this.environment)
  }

  withVariables(more: [string, string][]): Site {
    return more.length === 0 ? this : new Site(this.analysis, this.cwd, () => new Map([...this.environment(), ...more]))
  }

  opaque(): void {
    this.analysis.opaque()
  }

  run(argv: string[], input: Output = unknownOutput): Outcome {
    return this.analysis.interpreters.program(this, argv, input)
  }

  runBash(script: string, args: string[] = [], input: Output = unknownOutput): Outcome {
    return this.analysis.interpreters.bash(this, script, args, input)
  }

  /** Undefined if the path cannot be known. */
  locate(written: string, follow = true): Place | undefined {
    const path = process.platform === 'win32' ? nativeSpelling(written) : written
    const absolute = isAbsolute(path) ? path : `${this.cwd}/${path}`
    this.analysis.spend(1 + absolute.length / 64)
    if (!isKnown(absolute) || absolute.length > MAX_PATH_LENGTH) return undefined
    return this.analysis.disk.locate(absolute, follow)
  }

  kind(path: string, follow = true): Kind | undefined {
    return path === '' ? undefined : this.locate(path, follow)?.entry?.kind
  }

  /** Whether something is there, or undefined if that cannot be told, as after a command that may have made it. */
  exists(path: string, kind?: Kind): boolean | undefined {
    const place = this.locate(path, kind !== 'link')
    if (!place || this.analysis.found.opaque) return undefined
    return path !== '' && place.entry !== undefined && (kind ?? place.entry.kind) === place.entry.kind
  }

  /** Notes that a file's content is taken in, and returns a way to get it. */
  read(path: string): Output {
    const place = this.locate(path)
    if (place?.entry?.kind === 'file') this.analysis.reads.add(place.path)
    return () => (this.analysis.found.opaque ? UNKNOWN : this.analysis.made(this.analysis.disk.text(place?.entry)))
  }

  /** Writes through a symlink, as a redirect does. */
  write(path: string): void {
    this.put(path, true, 'file')
  }

  /** Writes a manifest as a package manager does, adding to what is there. */
  manage(path: string): void {
    const real = this.locate(path)?.path ?? ''
    const byHand = this.analysis.writes.has(real) && !this.analysis.writes.get(real)?.managed
    this.write(path)
    const write = this.analysis.writes.get(real)
    if (write && !byHand) write.managed = true
  }

  /** Writes a file, and returns a way to say what it now holds, for later steps that read or run it. */
  open(path: string, appends = false): (content: Output) => void {
    const place = this.target(path, true)
    const earlier = place?.entry
    const entry = this.putAt(place, 'file')
    const kept = (): string => (appends && earlier ? this.analysis.disk.text(earlier) : '')
    return (content) => {
      if (entry && this.analysis.doubt === 0) entry.content = () => this.analysis.nested(() => kept() + content())
    }
  }

  /**
   * The text of a script that this same command wrote. One that was already on disk is left to the check after the
   * call, as it can change before it runs.
   */
  script(path: string): string {
    return this.analysis.made(this.locate(path)?.entry?.content?.() ?? UNKNOWN)
  }

  /** Puts a new file in the path's place, as `sed -i` and `mv` do. */
  replace(path: string): void {
    this.put(path, false, 'file')
  }

  link(path: string, target: string): void {
    if (!isKnown(target)) this.opaque()
    this.put(path, false, 'link', target)
  }

  /** Changes everything under a folder, or the one file. */
  writeAll(path: string): void {
    const place = this.target(path, true)
    if (place) this.note(place, place.entry?.kind === 'folder')
  }

  /** Puts files that cannot be named into a folder. If it holds nothing yet, naming the folder overstates nothing. */
  fill(folder: string): void {
    this.opaque()
    const place = this.locate(folder)
    if (!place || (place.entry && this.analysis.disk.list(place.entry).length > 0)) return
    this.makeFolder(folder)
    this.writeAll(folder)
  }

  makeFolder(path: string): void {
    const place = this.locate(path)
    if (!place || place.entry) return
    this.analysis.willAffect()
    this.analysis.disk.make(place, 'folder')
  }

  remove(path: string, recursive = false): void {
    const place = this.target(path, false)
    if (!place) return
    const { analysis } = this
    const folder = place.entry?.kind === 'folder'
    if (folder && !recursive && analysis.disk.list(place.entry as Entry).length > 0) return
    // A temporary file that is gone again by the end is nobody's concern.
    if (!folder && analysis.writes.get(place.path)?.fresh && analysis.doubt === 0) analysis.writes.delete(place.path)
    else if (!folder || recursive) this.note(place, folder)
    analysis.disk.remove(place)
  }

  /** Where `source` lands when `destination` may be a folder. */
  into(source: string, destination: string): string {
    const isFolder = destination.endsWith('/') || this.kind(destination) === 'folder'
    return isFolder ? under(destination, baseName(source)) : destination
  }

  copy(source: string, destination: string, { recursive, keepExisting, replacing }: CopyOptions = {}): void {
    const from = this.locate(source, !recursive || !replacing)
    const put = (path: string, entry: Entry | undefined): void => {
      if (keepExisting && this.kind(path, false) && !this.analysis.found.opaque) return
      if (entry?.kind === 'link') this.link(path, this.analysis.disk.targetOf(entry))
      else this.put(path, !replacing, 'file')
    }
    if (!from && recursive) this.opaque()
    if (from?.entry?.kind !== 'folder') return put(destination, from?.entry)
    if (!recursive) return
    const contents = this.walk(source)
    if (!contents || contents.length > MAX_NAMED_COPIES) {
      this.makeFolder(destination)
      return this.writeAll(destination)
    }
    for (const { relative, entry } of contents) {
      if (entry.kind === 'folder') this.makeFolder(under(destination, relative))
      else put(under(destination, relative), entry)
    }
  }

  move(source: string, destination: string): void {
    const [from, to] = [this.locate(source, false), this.locate(destination, false)]
    if (from && from.path === to?.path) return
    this.copy(source, destination, { recursive: true, replacing: true })
    this.remove(source, true)
  }

  /** Everything from a path down, parents first; undefined if it is unknown or too much. `enter` can prune. */
  walk(path: string, enter: (walked: Walked) => boolean = () => true, follow = true): Walked[] | undefined {
    const place = this.locate(path, follow)
    if (!place) return undefined
    const all: Walked[] = []
    const todo: Walked[] = place.entry ? [{ relative: '', entry: place.entry, depth: 0 }] : []
    for (let walked = todo.pop(); walked; walked = todo.pop()) {
      if (all.push(walked) > MAX_WALKED) return undefined
      this.analysis.spend(1)
      if (!enter(walked)) continue
      for (const [name, entry] of this.analysis.disk.list(walked.entry).toReversed()) {
        todo.push({ relative: under(walked.relative, name), entry, depth: walked.depth + 1 })
      }
    }
    return all
  }

  private put(path: string, follow: boolean, kind: Kind, target?: string): void {
    this.putAt(this.target(path, follow), kind, target)
  }

  private putAt(place: Place | undefined, kind: Kind, target?: string): Entry | undefined {
    if (!place || place.entry?.kind === 'folder') return undefined
    this.note(place, false)
    return this.analysis.disk.make(place, kind, target)
  }

  private target(path: string, follow: boolean): Place | undefined {
    if (path === '' || DEVICE.test(path)) return undefined
    const place = this.locate(path, follow)
    if (place) this.analysis.willAffect()
    else this.opaque()
    return place
  }

  private note(place: Place, folder: boolean): void {
    const { writes } = this.analysis
    const earlier = writes.get(place.path)
    writes.set(place.path, { folder: folder || (earlier?.folder ?? false), fresh: earlier?.fresh ?? !place.entry })
  }
}
