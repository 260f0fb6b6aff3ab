import { existsSync, readFileSync, statSync, type Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { ancestorsOf } from '../base/paths.ts'
import { relativeWithin } from './paths.ts'

// Installed and generated, whether or not the folder has a .gitignore to say so.
const ALWAYS_IGNORED = new Set(['node_modules', '__pycache__', '.pytest_cache', '.venv', '.DS_Store'])

/** One ignore file, and how to turn a workspace path into one relative to it. */
export interface IgnoreLayer {
  rules: Ignore
  prefix: string
  skip: number
}

/** Git's ignore rules for a workspace, which need not be a repository or its root. */
export class IgnoreRules {
  private readonly root: string
  private readonly foldCase: boolean
  private readonly files = new Map<string, { stats: Stats; rules: Ignore }>()
  private readonly outerFiles: { file: string; prefix: string }[]

  constructor(root: string, foldCase: boolean) {
    this.root = root
    this.foldCase = foldCase
    // A repository that ignores the whole workspace, as a home folder's often does, has no say in it.
    this.outerFiles = outerIgnoreFiles(root).filter(({ file, prefix }) => !prefix || !this.load(file)?.ignores(prefix))
  }

  /** The layers in force inside `folder`, given those of its parent. */
  enter(folder: string, above: IgnoreLayer[] = this.outerLayers()): IgnoreLayer[] {
    const rules = this.load(`${this.root}/${folder}/.gitignore`)
    return rules ? [...above, { rules, prefix: '', skip: folder === '' ? 0 : folder.length + 1 }] : above
  }

  /** For an entry directly inside the folder that `layers` belongs to. */
  excludes(layers: IgnoreLayer[], path: string, isFolder: boolean): boolean {
    if (ALWAYS_IGNORED.has(path.slice(path.lastIndexOf('/') + 1))) return true
    for (const { rules, prefix, skip } of layers.toReversed()) {
      const { ignored, unignored } = rules.test(`${prefix}${path.slice(skip)}${isFolder ? '/' : ''}`)
      if (ignored || unignored) return ignored
    }
    return false
  }

  ignores(path: string, isFolder = false): boolean {
    let layers = this.enter('')
    for (const folder of ancestorsOf(path).slice(1)) {
      if (this.excludes(layers, folder, true)) return true
      layers = this.enter(folder, layers)
    }
    return this.excludes(layers, path, isFolder)
  }

  private outerLayers(): IgnoreLayer[] {
    return this.outerFiles.flatMap(({ file, prefix }) => {
      const rules = this.load(file)
      return rules ? [{ rules, prefix, skip: 0 }] : []
    })
  }

  private load(file: string): Ignore | undefined {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats?.isFile()) return undefined
    const cached = this.files.get(file)
    if (cached?.stats.ctimeMs === stats.ctimeMs && cached.stats.size === stats.size) return cached.rules
    const rules = ignore({ ignorecase: this.foldCase, allowRelativePaths: true }).add(readFileSync(file, 'utf8'))
    this.files.set(file, { stats, rules })
    return rules
  }
}

/** The enclosing repository's ignore files above the workspace, weakest first. */
function outerIgnoreFiles(root: string): { file: string; prefix: string }[] {
  const files: { file: string; prefix: string }[] = []
  for (let folder = root; ; folder = dirname(folder)) {
    const prefix = folder === root ? '' : `${relativeWithin(folder, root)}/`
    if (folder !== root) files.unshift({ file: join(folder, '.gitignore'), prefix })
    if (existsSync(join(folder, '.git'))) return [{ file: join(folder, '.git', 'info', 'exclude'), prefix }, ...files]
    if (dirname(folder) === folder) return []
  }
}
