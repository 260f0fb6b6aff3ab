// Python knows a source file by its size and its time in whole seconds, and so can miss a change to it.
import { readdirSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { grouped } from '../base/group-by.ts'
import { lstatIfPresent } from './paths.ts'
import type { Tree } from './tree.ts'

export function forgetBytecode(tree: Tree, changed: Iterable<string>): void {
  const sources = [...changed].filter((path) => path.endsWith('.py') && tree.isDirect(path))
  for (const [folder, paths] of grouped(sources, dirname)) {
    const cache = join(tree.root, folder, '__pycache__')
    if (!lstatIfPresent(cache)?.isDirectory()) continue
    const modules = new Set(paths.map((path) => basename(path, '.py')))
    const stale = readdirSync(cache).filter((name) => name.endsWith('.pyc') && modules.has(name.split('.')[0] ?? ''))
    for (const name of stale) rmSync(join(cache, name), { force: true })
  }
}
