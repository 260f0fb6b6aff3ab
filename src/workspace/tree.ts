// The user's files: what they hold now, and what they held at approval. What was guarded then stays guarded and what
// was ignored stays ignored, so an edit to .gitignore cannot make a file look added or deleted.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { ancestorsOf, pathKey } from '../base/paths.ts'
import { Place } from '../base/place.ts'
import { Refusal } from '../base/refusal.ts'
import { parseJson } from '../base/validation.ts'
import { eachPaced } from '../base/yielding.ts'
import type { Version } from '../engine/events.ts'
import type { PathSet } from '../engine/files/path-set.ts'
import { ContentStore, writePrivately } from './content.ts'
import { dirtyFiles } from './git.ts'
import { IgnoreRules } from './ignore.ts'
import { realPath } from './paths.ts'
import { keysOf, Scope, type Declared, type ScopeOptions } from './scope.ts'
import { Settled } from './settled.ts'
import { walk, walkConfirmed, walkNow, type Listing } from './walk.ts'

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
const savedSnapshot = z.object({
  files: z.array(z.tuple([z.string(), z.string()])),
  ignored: paths,
  dirty: paths,
  /** Absent where the snapshot was taken without the ignored files that git tracks. */
  holdsTracked: z.boolean().default(false),
})

/** No later reading of the tree could give it back, so it is kept twice. */
const copiesIn = (savedFolder: string): string[] =>
  ['snapshot.json', 'approved-tree.json'].map((name) => join(savedFolder, name))

export const hasSnapshot = (savedFolder: string): boolean => copiesIn(savedFolder).some((path) => existsSync(path))

export class Tree {
  readonly root: string
  readonly place: Place
  readonly savedFolder: string
  readonly content: ContentStore
  private rules: IgnoreRules
  private readonly foldCase: boolean
  private readonly saves: boolean
  private byPlace: Map<string, string[]> | undefined
  private atApproval: Snapshot | undefined
  private lacksTracked = false
  private settled: Settled | undefined

  constructor(root: string, savedFolder: string, foldCase: boolean, { saves } = { saves: true }) {
    this.root = root
    this.place = new Place(root)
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
    const { root, foldCase } = this
    // The owner may have changed git's configuration since an earlier try.
    const rules = (this.rules = new IgnoreRules(root, foldCase))
    const listing = await walkConfirmed({ root, foldCase, rules, declared: [...declared], settled: new Settled() })
    const [files, dirty] = await Promise.all([this.versionsOf(listing.files), dirtyIn(root, rules.repositories)])
    return { files, ignored: listing.ignored, differing: [], dirty }
  }

  keepSnapshot(scan: Snapshot): void {
    this.save(scan)
    this.settled = undefined
  }

  private save(scan: Snapshot): void {
    const { files, ignored, dirty } = scan
    const text = JSON.stringify({ files: [...files], ignored, dirty: [...dirty], holdsTracked: true })
    if (this.saves) for (const path of copiesIn(this.savedFolder)) writePrivately(path, text)
    this.atApproval = scan
    this.lacksTracked = false
    this.byPlace = undefined
  }

  /** The tree now. The `checkpointed` files stay guarded from here on, like those of the snapshot. */
  async scan(declared: Iterable<string>, checkpointed: Iterable<string>, within?: string[]): Promise<Scan> {
    const listing = await walk({ ...this.scopeOf(declared, checkpointed), within })
    const original = this.snapshot.files
    const differing: string[] = []
    let originalsMet = 0
    const files = await this.versionsOf(listing.files, (path, version) => {
      const before = original.get(path)
      if (before !== undefined) originalsMet++
      if (before !== version) differing.push(path)
    })
    if (originalsMet < original.size) {
      const expected = within ? await this.originalsIn(within) : original.keys()
      await eachPaced(expected, (path) => !files.has(path) && differing.push(path))
    }
    return { files, ignored: listing.ignored, differing }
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
      this.lacksTracked = !saved.holdsTracked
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
    return walk({ ...this.scopeOf(declared), within })
  }

  /** Whether a scan would list this file, be it there yet or not. */
  guards(path: string, declared: Iterable<string> | PathSet): boolean {
    if (this.snapshot.files.has(path) && !this.lacksTracked) return true
    const standing = new Scope(this.scopeOf(declared)).standingOf(path, false)
    return standing === 'open' || standing === 'declared'
  }

  /** What decides which files a scan lists. */
  scopeOf(named: Declared, checkpointed: Iterable<string> = []): ScopeOptions {
    const { root, foldCase, rules, snapshot } = this
    const settled = (this.settled ??= new Settled(snapshot.files, snapshot.ignored))
    for (const path of checkpointed) settled.keep(path)
    const scope = { root, foldCase, rules, declared: keysOf(named), settled }
    if (this.lacksTracked) this.takeInTracked(scope)
    return scope
  }

  capture(path: string): Version {
    return this.content.capture(`${this.root}/${path}`)
  }

  /** False where a folder on the way has become a symlink, so that the path now names some other file. */
  isDirect(path: string): boolean {
    const folder = dirname(join(this.root, path))
    return pathKey(realPath(folder), this.foldCase) === pathKey(folder, this.foldCase)
  }

  /** Adds to the snapshot the files that only git's tracking guards, as they are now: nothing earlier is known. */
  private takeInTracked(scope: ScopeOptions): void {
    const untracked = new Scope({ ...scope, tracking: false })
    const { files, ignored, dirty } = this.snapshot
    for (const path of walkNow(scope).files) {
      const version = files.has(path) || untracked.standingOf(path, false) !== 'ignored' ? null : this.capture(path)
      if (version === null) continue
      files.set(path, version)
      scope.settled.keep(path)
    }
    this.save({ files, ignored: ignored.filter((path) => !files.has(path)), differing: [], dirty })
  }

  private async versionsOf(
    listed: string[],
    visit?: (path: string, version: string) => void,
  ): Promise<Map<string, string>> {
    const files = new Map<string, string>()
    await eachPaced(listed, (path) => {
      const version = this.capture(path)
      if (version === null) return
      files.set(path, version)
      visit?.(path, version)
    })
    return files
  }
}

/** A repository does not report the changes in one that lies inside it. */
async function dirtyIn(root: string, repositories: string[]): Promise<Set<string>> {
  const dirty = new Set<string>()
  for (const folder of repositories)
    for (const path of await dirtyFiles(join(root, folder))) dirty.add(folder === '' ? path : `${folder}/${path}`)
  return dirty
}
