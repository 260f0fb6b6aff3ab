import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { ancestorsOf, pathKey, STATE_FOLDER } from '../base/paths.ts'
import { Refusal } from '../base/refusal.ts'
import { parseJson } from '../base/validation.ts'
import { eachPaced } from '../base/yielding.ts'
import type { Version } from '../engine/events.ts'
import type { PathSet } from '../engine/files/path-set.ts'
import { ContentStore, writePrivately } from './content.ts'
import { dirtyFiles } from './git.ts'
import { IgnoreRules } from './ignore.ts'
import { realPath } from './paths.ts'
import { walk, type Listing } from './walk.ts'

export interface Scan {
  files: Map<string, string>
  ignored: string[]
  /** Paths, in the places that were read, that may differ from the snapshot. All others there do not. */
  differing: string[]
}

export interface Snapshot extends Scan {
  /** Files with the user's uncommitted changes. */
  dirty: Set<string>
}

const paths = z.array(z.string())
const savedSnapshot = z.object({ files: z.array(z.tuple([z.string(), z.string()])), ignored: paths, dirty: paths })

/** No later reading of the tree could give it back, so it is kept twice. */
const copiesIn = (savedFolder: string): string[] =>
  ['snapshot.json', 'approved-tree.json'].map((name) => join(savedFolder, name))

export const hasSnapshot = (savedFolder: string): boolean => copiesIn(savedFolder).some((path) => existsSync(path))

/** The user's files: what they hold now, and what they held at approval. */
export class Tree {
  readonly root: string
  readonly savedFolder: string
  readonly content: ContentStore
  readonly rules: IgnoreRules
  private readonly foldCase: boolean
  private readonly saves: boolean
  private byPlace: Map<string, string[]> | undefined
  private atApproval: Snapshot | undefined

  constructor(root: string, savedFolder: string, foldCase: boolean, { saves } = { saves: true }) {
    this.root = root
    this.savedFolder = savedFolder
    this.foldCase = foldCase
    this.saves = saves
    this.content = new ContentStore(join(savedFolder, 'objects'), saves)
    this.rules = new IgnoreRules(root, foldCase)
  }

  get snapshot(): Snapshot {
    return (this.atApproval ??= this.readSnapshot())
  }

  get snapshotTime(): number {
    return Math.min(...copiesIn(this.savedFolder).map((path) => (existsSync(path) ? statSync(path).mtimeMs : Infinity)))
  }

  /** Reads the whole tree afresh, as a candidate for the snapshot. */
  async survey(declared: Iterable<string>): Promise<Snapshot> {
    const [scan, dirty] = await Promise.all([this.read(declared, new Set(), []), dirtyFiles(this.root)])
    return { ...scan, dirty: new Set(dirty) }
  }

  keepSnapshot(scan: Snapshot): void {
    const text = JSON.stringify({ files: [...scan.files], ignored: scan.ignored, dirty: [...scan.dirty] })
    for (const path of copiesIn(this.savedFolder)) writePrivately(path, text)
    this.atApproval = scan
  }

  /**
   * The tree now. What was tracked stays tracked and what was ignored stays ignored, so an edit to .gitignore cannot
   * make a file look added or deleted.
   */
  async scan(declared: Iterable<string>, checkpointed: Iterable<string>, within?: string[]): Promise<Scan> {
    const { files: original, ignored } = this.snapshot
    const expected = within ? await this.originalsIn(within) : [...original.keys()]
    const scan = await this.read(declared, new Set(ignored), [...expected, ...checkpointed], within)
    const differing: string[] = []
    await eachPaced(scan.files, ([path, version]) => original.get(path) !== version && differing.push(path))
    await eachPaced(expected, (path) => !scan.files.has(path) && differing.push(path))
    return { ...scan, differing }
  }

  /** From the first copy that can be read, which also replaces the other. */
  private readSnapshot(): Snapshot {
    const copies = copiesIn(this.savedFolder).map((path) => ({
      path,
      text: existsSync(path) ? readFileSync(path, 'utf8') : '',
    }))
    for (const { text } of copies) {
      const saved = savedSnapshot.safeParse(parseJson(text)).data
      if (!saved) continue
      for (const copy of copies) if (this.saves && copy.text !== text) writePrivately(copy.path, text)
      return { files: new Map(saved.files), ignored: saved.ignored, differing: [], dirty: new Set(saved.dirty) }
    }
    throw new Refusal(
      'SNAPSHOT_MISSING',
      `Both copies of the snapshot taken at approval, in ${this.savedFolder}, are lost or damaged.`,
      'Run /teamwork-end confirm and start anew; your files stay as they are.',
    )
  }

  /** The snapshot's files at or below these keys. */
  private async originalsIn(places: string[]): Promise<string[]> {
    if (!this.byPlace) {
      const byPlace = new Map<string, string[]>()
      await eachPaced(this.snapshot.files.keys(), (path) => {
        const key = pathKey(path, this.foldCase)
        for (const place of [...ancestorsOf(key), key]) if (!byPlace.get(place)?.push(path)) byPlace.set(place, [path])
      })
      this.byPlace = byPlace
    }
    return [...new Set(places.flatMap((place) => this.byPlace?.get(place) ?? []))]
  }

  /** Names only, for the places given. */
  list(declared: Iterable<string>, within: string[]): Promise<Listing> {
    const { root, foldCase, rules } = this
    return walk({ root, foldCase, rules, declared, excluded: new Set(this.snapshot.ignored), within })
  }

  /** Whether a scan would list this file, be it there yet or not. */
  guards(path: string, declared: Iterable<string> | PathSet): boolean {
    const { files, ignored } = this.snapshot
    if (files.has(path)) return true
    if (path === '.git' || path.split('/').includes(STATE_FOLDER) || `/${path}`.includes('/.git/')) return false
    const keys = new Set(declared instanceof Map ? declared.keys() : (declared as Iterable<string>))
    const way = [...ancestorsOf(path).slice(1), path]
    const isIgnored = (place: string): boolean => ignored.includes(place) || this.rules.ignores(place, place !== path)
    const outermost = way.findIndex(isIgnored)
    return outermost === -1 || way.slice(outermost).some((place) => keys.has(pathKey(place, this.foldCase)))
  }

  capture(path: string): Version {
    return this.content.capture(`${this.root}/${path}`)
  }

  /** False where a folder on the way has become a symlink, so that the path now names some other file. */
  isDirect(path: string): boolean {
    const folder = dirname(join(this.root, path))
    return pathKey(realPath(folder), this.foldCase) === pathKey(folder, this.foldCase)
  }

  private async read(
    declared: Iterable<string>,
    excluded: Set<string>,
    tracked: string[],
    within?: string[],
  ): Promise<Scan> {
    const { root, foldCase, rules } = this
    const listing = await walk({ root, foldCase, rules, declared, excluded, within })
    const ignored = new Set(listing.ignored)
    const hidden = (path: string): boolean => ignored.has(path) || ancestorsOf(path).some((above) => ignored.has(above))
    const files = new Map<string, string>()
    const record = (path: string): void => {
      const version = this.capture(path)
      if (version !== null) files.set(path, version)
    }
    await eachPaced(listing.files, record)
    await eachPaced(tracked, (path) => {
      if (!files.has(path) && hidden(path)) record(path)
    })
    return { files, ignored: listing.ignored, differing: [] }
  }
}
