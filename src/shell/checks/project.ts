// What a project's files say about the commands of a check. Nothing here runs anything.
import { resolve } from 'node:path'
import { isRecord, parseJson } from '../../base/validation.ts'
import { Disk, type Entry } from '../disk.ts'
import { Options } from '../programs/program.ts'
import { isKnown, words } from '../text.ts'

export interface Target {
  needs: string[]
  recipe: string[]
}

export class Folder {
  readonly path: string
  private readonly disk: Disk

  constructor(path: string, disk = new Disk(path)) {
    this.path = path
    this.disk = disk
  }

  at(path: string): Folder {
    return new Folder(resolve(this.path, path), this.disk)
  }

  has(path: string): boolean {
    return this.entry(path) !== undefined
  }

  /** Empty if it is missing or large. */
  text(path: string): string {
    const text = this.disk.text(this.entry(path))
    return isKnown(text) ? text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') : ''
  }

  /** The paths below it, nearest first, without hidden folders and installed packages. */
  paths(depth: number, limit = 5_000): string[] {
    const root = this.entry('.')
    const found: [path: string, entry: Entry, depth: number][] = root ? [['', root, 0]] : []
    for (const [path, entry, level] of found) {
      if (level >= depth || found.length > limit) break
      const listed = this.disk.list(entry).filter(([name]) => !/^(\.|(node_modules|__pycache__|venv)$)/.test(name))
      for (const [name, child] of listed) found.push([path ? `${path}/${name}` : name, child, level + 1])
    }
    return found.slice(1).map(([path]) => path)
  }

  scripts(): Map<string, string> {
    const manifest = parseJson(this.text('package.json'))
    const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? Object.entries(manifest.scripts) : []
    return new Map(scripts.filter((pair): pair is [string, string] => typeof pair[1] === 'string'))
  }

  /** The Makefile's plain rules. */
  targets(): Map<string, Target> {
    const text = this.text('GNUmakefile') || this.text('Makefile') || this.text('makefile')
    const targets = new Map<string, Target>()
    let recipe: string[] = []
    for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
      if (line.startsWith('\t')) recipe.push(line.trim())
      const [, names, needs = ''] = /^(\w[\w ./-]*)::?(?![:=])([^#;=]*)/.exec(line) ?? []
      if (names === undefined) continue
      recipe = []
      for (const name of words(names)) targets.set(name, { needs: words(needs), recipe })
    }
    return targets
  }

  private entry(path: string): Entry | undefined {
    return this.disk.locate(resolve(this.path, path), true).entry
  }
}

/** The package script that a command runs, and the folder that it names for it. */
export function scriptCalled(name: string, args: string[]): { script: string; folder: string } | undefined {
  if (!/^(npm|pnpm|yarn|bun)$/.test(name)) return undefined
  const options = new Options(args, { valued: 'prefix C dir cwd w workspace filter F' })
  const [verb = '', named] = options.operands
  const script = /^run(-script)?$/.test(verb) ? named : verb.replace(/^t$/, 'test')
  const isBuiltIn = /^(ci|i|install|exec)$/.test(verb) || (name === 'bun' && verb === 'test')
  if (!script || isBuiltIn || options.has('filter F r recursive workspaces')) return undefined
  return { script, folder: options.value('prefix C dir cwd w workspace') ?? '.' }
}

export function targetsCalled(args: string[]): { names: string[]; folder: string } {
  const options = new Options(args, { valued: 'C f directory file', attached: 'j' })
  const names = options.operands.filter((word) => !/=|^\d+$/.test(word))
  return { names, folder: options.value('C directory') ?? '.' }
}
