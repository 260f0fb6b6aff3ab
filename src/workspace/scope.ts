// Which files are guarded. A walk and a question about one path take the same steps, so they cannot disagree.
import { existsSync } from 'node:fs'
import { ancestorsOf, pathKey, STATE_FOLDER } from '../base/paths.ts'
import { matches, tracks, tracksBelow, type FolderRules, type IgnoreRules } from './ignore.ts'
import type { Settled } from './settled.ts'

/** Installed and generated, whether or not the folder has a .gitignore to say so. */
const ALWAYS_IGNORED = new Set(['node_modules', '__pycache__', '.pytest_cache', '.venv', '.DS_Store'])
/** DSH's file tools write here first. A walk that meets one has only caught a write halfway. */
const STAGING_FOLDER = /^\..*\.\d+\.[\da-f-]{36}\.tmpdir$/s

/** Keys of the paths that the plan names. A PathSet will do. */
export type Declared = Iterable<string> | ReadonlyMap<string, unknown>

export interface ScopeOptions {
  root: string
  foldCase: boolean
  rules: IgnoreRules
  declared: Declared
  settled: Settled
  /** False to judge as if git tracked nothing. */
  tracking?: boolean
  /** Has the last word on whether the patterns exclude an entry. */
  overrule?(folder: Folder, path: string, guess: boolean): boolean
}

/** In an ignored folder only some files are guarded; in an ignored one that the plan names, all are. */
type Zone = 'open' | 'ignored' | 'declared'

/** A folder that has been entered. */
export interface Folder {
  path: string
  zone: Zone
  rules: FolderRules
}

/** `ignored` holds nothing that is guarded, and `leads` is an ignored folder that may. `unseen` is no user's file. */
export type Standing = Zone | 'leads' | 'unseen'

type Keys = ReadonlySet<string> | ReadonlyMap<string, unknown>

const isKeyed = (declared: Declared): declared is Keys => declared instanceof Map || declared instanceof Set

/** In a form that can be read more than once. */
export const keysOf = (declared: Declared): Keys => (isKeyed(declared) ? declared : new Set(declared))

export class Scope {
  private readonly options: ScopeOptions
  private readonly declared: Keys
  private aboveDeclared: Set<string> | undefined

  constructor(options: ScopeOptions) {
    this.options = options
    this.declared = keysOf(options.declared)
  }

  top(): Folder {
    return { path: '', zone: 'open', rules: this.options.rules.atRoot() }
  }

  /** Goes from a folder into one inside it, whose standing is given. */
  enter(parent: Folder, path: string, standing: Standing, holdsGit: boolean): Folder {
    const { rules, settled } = this.options
    if (standing === 'open') {
      const inside = holdsGit ? rules.enterRepository(path, parent.rules) : rules.enter(path, parent.rules)
      return { path, zone: 'open', rules: inside }
    }
    if (standing === 'declared') return { path, zone: 'declared', rules: parent.rules }
    if (!holdsGit || !tracks(parent.rules, path)) return { path, zone: 'ignored', rules: parent.rules }
    // A submodule is tracked, so no pattern around it counts.
    const staysIgnored = [...ancestorsOf(path), path].some((place) => settled.ignores(place))
    return { path, zone: staysIgnored ? 'ignored' : 'open', rules: rules.enterRepository(path, parent.rules) }
  }

  standingIn(folder: Folder, name: string, path: string, isFolder: boolean): Standing {
    if (name === STATE_FOLDER || (isFolder && STAGING_FOLDER.test(name))) return 'unseen'
    // A submodule's .git is a file that ties it to its repository, and is kept like any other.
    if (name === '.git' && (isFolder || folder.path === '')) return folder.path === '' ? 'unseen' : 'ignored'
    if (folder.zone === 'declared') return 'declared'
    const { settled, foldCase, tracking = true } = this.options
    if (!isFolder && settled.keeps(path)) return 'open'
    if (folder.zone === 'open' && !this.isExcluded(folder, name, path, isFolder)) return 'open'
    const key = pathKey(path, foldCase)
    if (this.declared.has(key)) return 'declared'
    if (!isFolder) return tracking && tracks(folder.rules, path) ? 'open' : 'ignored'
    this.aboveDeclared ??= new Set([...this.declared.keys()].flatMap(ancestorsOf))
    const leads = settled.keepsBelow(path) || this.aboveDeclared.has(key)
    if (leads) return 'leads'
    return tracking && (tracks(folder.rules, path) || tracksBelow(folder.rules, path)) ? 'leads' : 'ignored'
  }

  /** The standing that a walk would give this path, be it there or not. */
  standingOf(path: string, isFolder: boolean): Standing {
    let folder = this.top()
    for (let start = 0; ;) {
      const end = path.indexOf('/', start)
      if (end === -1) return this.standingIn(folder, path.slice(start), path, isFolder)
      const above = path.slice(0, end)
      const standing = this.standingIn(folder, path.slice(start, end), above, true)
      if (standing === 'ignored' || standing === 'unseen') return standing
      folder = this.enter(folder, above, standing, existsSync(`${this.options.root}/${above}/.git`))
      start = end + 1
    }
  }

  private isExcluded(folder: Folder, name: string, path: string, isFolder: boolean): boolean {
    const { settled, overrule } = this.options
    if (ALWAYS_IGNORED.has(name) || settled.ignores(path)) return true
    // Git is not asked about the many files for which its answer would not matter.
    if (overrule && !isFolder && tracks(folder.rules, path)) return false
    const guess = matches(folder.rules.layers, path, isFolder)
    return overrule ? overrule(folder, path, guess) : guess
  }
}
