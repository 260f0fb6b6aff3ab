// Git's rules for a workspace, which need not be a repository or its root, and may hold others. Git says where the
// rules are and what is tracked. Patterns are matched here, since a guard must judge a file before it exists and
// cannot start a process for each.
import { readFileSync, statSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { isUnchanged } from '../base/file-stamp.ts'
import { ancestorsOf } from '../base/paths.ts'
import type { Setup } from './git.ts'
import { lstatIfPresent, relativeWithin } from './paths.ts'
import { nearestTop, Repository, type TrackedPaths } from './repository.ts'

/** One ignore file, and how to turn a workspace path into one relative to it. */
interface Layer {
  patterns: Ignore
  prefix: string
  skip: number
}

/** A repository, and how much of a workspace path leads to the folder where it is asked. */
export interface Keeper {
  repository: Repository
  skip: number
  /** False where git has no answer, or its answer does not count. */
  hasSay: boolean
  ignoreCase: boolean
  /** Read at first need, and then no more for the rest of a walk. */
  paths?: TrackedPaths
}

/** What is in force inside one folder. */
export interface FolderRules {
  /** Strongest first. */
  layers: Layer[]
  /** Innermost first. */
  keepers: [Keeper, ...Keeper[]]
}

/** An ignore file that is not in the workspace's own folders. */
interface OuterFile {
  file: string
  prefix: string
}

export class IgnoreRules {
  private readonly root: string
  private readonly foldCase: boolean
  private readonly outer: Repository
  private readonly nested = new Map<string, Repository>()
  private readonly files = new Map<string, { stats: Stats; patterns: Ignore }>()
  private outside: { setup: Setup | undefined; files: OuterFile[]; hasSay: boolean } | undefined

  constructor(root: string, foldCase: boolean) {
    this.root = root
    this.foldCase = foldCase
    this.outer = new Repository(root, foldCase)
  }

  /** The folders of the repositories that have been met, the workspace's own first. */
  get repositories(): string[] {
    return ['', ...[...this.nested].flatMap(([folder, repository]) => (repository.setup() ? folder : []))]
  }

  /** Brings git's answers up to date, so that a walk need not stall the host for them. */
  async refresh(): Promise<void> {
    for (const repository of [this.outer, ...this.nested.values()]) await repository.refresh()
  }

  atRoot(): FolderRules {
    const setup = this.outer.setup()
    const ignoreCase = setup?.ignoreCase ?? this.foldCase
    if (!this.outside || this.outside.setup !== setup) this.outside = { setup, ...this.outsideOf(setup, ignoreCase) }
    const { files, hasSay } = this.outside
    const keeper = { repository: this.outer, skip: 0, hasSay, ignoreCase }
    return this.enter('', { layers: this.layersOf(files, 0, ignoreCase), keepers: [keeper] })
  }

  /** The rules inside a folder that is not ignored, given those around it. */
  enter(folder: string, around: FolderRules): FolderRules {
    const layers = around.layers.map((layer) => passing(layer, folder))
    const patterns = this.load(`${this.root}/${folder}/.gitignore`, around.keepers[0].ignoreCase, lstatIfPresent)
    if (patterns) layers.unshift({ patterns, prefix: '', skip: folder === '' ? 0 : folder.length + 1 })
    return { layers, keepers: around.keepers }
  }

  /** The same for a folder that holds a `.git`. The patterns around a repository do not reach into it. */
  enterRepository(folder: string, around: FolderRules): FolderRules {
    const repository = this.nested.get(folder) ?? new Repository(join(this.root, folder), this.foldCase)
    this.nested.set(folder, repository)
    const setup = repository.setup()
    if (setup?.top !== repository.folder) return this.enter(folder, around)
    const [skip, ignoreCase] = [folder.length + 1, setup.ignoreCase]
    const files = setup.excludes.map((file) => ({ file, prefix: '' }))
    const keeper = { repository, skip, hasSay: true, ignoreCase }
    return this.enter(folder, { layers: this.layersOf(files, skip, ignoreCase), keepers: [keeper, ...around.keepers] })
  }

  /** The enclosing repository's ignore files, strongest first. */
  private outsideOf(setup: Setup | undefined, ignoreCase: boolean): { files: OuterFile[]; hasSay: boolean } {
    // Git may be missing, or refuse a repository that belongs to another user.
    const top = setup?.top ?? nearestTop(this.root)
    const way = top === undefined ? undefined : relativeWithin(top, this.root)
    if (top === undefined || way === undefined) return { files: [], hasSay: false }
    const excludes = setup?.excludes ?? [join(top, '.git', 'info', 'exclude')]
    let rules = excludes.map((file) => ({ file, from: 0 }))
    const filesFor = (folder: string): OuterFile[] =>
      rules.map(({ file, from }) => ({ file, prefix: folder === '' ? '' : `${folder}/`.slice(from) }))
    for (const above of way === '' ? [] : ancestorsOf(way)) {
      const from = above === '' ? 0 : above.length + 1
      rules = [{ file: join(top, above, '.gitignore'), from }, ...rules]
      const layers = this.layersOf(filesFor(above), 0, ignoreCase).map((layer) => passing(layer, ''))
      // A repository that ignores the whole workspace, as a home folder's often does, has no say in it.
      if (matches(layers, way.slice(from).split('/', 1).join(), true)) return { files: [], hasSay: false }
    }
    return { files: filesFor(way), hasSay: setup !== undefined }
  }

  private layersOf(files: OuterFile[], skip: number, ignoreCase: boolean): Layer[] {
    return files.flatMap(({ file, prefix }) => {
      const patterns = this.load(file, ignoreCase, statIfPresent)
      return patterns ? { patterns, prefix, skip } : []
    })
  }

  /** Git follows a symlink to its own files of patterns, but not to a .gitignore in the tree. */
  private load(file: string, ignoreCase: boolean, stat: typeof lstatIfPresent): Ignore | undefined {
    const stats = stat(file)
    if (!stats?.isFile()) return undefined
    const name = `${ignoreCase}${file}`
    const cached = this.files.get(name)
    if (cached && isUnchanged(cached.stats, stats)) return cached.patterns
    const patterns = ignore({ ignorecase: ignoreCase, allowRelativePaths: true }).add(textOf(file))
    this.files.set(name, { stats, patterns })
    return patterns
  }
}

/** Whether the patterns exclude an entry directly inside the folder that the layers belong to. */
export function matches(layers: Layer[], path: string, isFolder: boolean): boolean {
  for (const { patterns, prefix, skip } of layers) {
    const { ignored, unignored } = patterns.test(`${prefix}${path.slice(skip)}${isFolder ? '/' : ''}`)
    if (ignored || unignored) return ignored
  }
  return false
}

const pathsOf = (keeper: Keeper): TrackedPaths => (keeper.paths ??= keeper.repository.tracked())

export const tracks = ({ keepers }: FolderRules, path: string): boolean =>
  keepers.some((keeper) => pathsOf(keeper).has(path.slice(keeper.skip)))

export const tracksBelow = ({ keepers }: FolderRules, folder: string): boolean =>
  keepers.some((keeper) => pathsOf(keeper).hasBelow(folder.slice(keeper.skip)))

const opened = new WeakMap<Ignore, Ignore[]>()

/**
 * A layer for use inside a folder that is not ignored. The matcher excludes all below a folder that its own patterns
 * exclude, but in git a stronger file can take that folder back, and then only patterns that match further in count.
 */
function passing(layer: Layer, folder: string): Layer {
  const way = folder.length < layer.skip || folder === '' ? layer.prefix : `${layer.prefix}${folder.slice(layer.skip)}/`
  if (way === '' || !layer.patterns.test(way).ignored) return layer
  const depth = way.split('/').length - 1
  const byDepth = opened.get(layer.patterns) ?? []
  opened.set(layer.patterns, byDepth)
  const folders = Array.from({ length: depth }, (_, above) => `!/${'*/'.repeat(above + 1)}`)
  byDepth[depth] ??= ignore({ allowRelativePaths: true }).add(layer.patterns).add(folders)
  return { ...layer, patterns: byDepth[depth] }
}

/** Git passes over a file of patterns that it cannot read. */
function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

const statIfPresent = (file: string): Stats | undefined => orNothing(() => statSync(file, { throwIfNoEntry: false }))
const textOf = (file: string): string => orNothing(() => readFileSync(file, 'utf8')) ?? ''
