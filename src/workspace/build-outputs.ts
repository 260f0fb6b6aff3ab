// What a compiler has made of a source file. tsc and javac never remove that once the source is gone, and a check would
// go on running it.
import { readdirSync, rmSync } from 'node:fs'
import { join, posix } from 'node:path'
import { grouped } from '../base/group-by.ts'
import { ancestorsOf, isWithin } from '../base/paths.ts'
import { lstatIfPresent } from './paths.ts'
import type { Tree } from './tree.ts'

const BUILD_FOLDERS = ['dist', 'build', 'out', 'lib', 'bin', 'target', 'classes', 'esm', 'cjs']
/** Tools that know their own outputs keep these, and they can be vast. */
const NOT_SEARCHED = /^(\..*|node_modules|debug|release|deps|incremental|CMakeFiles|tmp)$/
const COMPILED_SOURCE = /\.([cm]?[jt]sx?|coffee|java|kt|scala|groovy)$/
const COMPILED = /(\.d\.[cm]?ts|\.[cm]?jsx?)(\.map)?$|(\$.*)?\.class$/
const MAX_FOLDERS = 2_000

const stemOf = (path: string, ending: RegExp): string => posix.basename(path).replace(ending, '')
const parentOf = (path: string): string => posix.basename(posix.dirname(path))
const isIgnored = (tree: Tree, path: string): boolean => !tree.guards(path, [])

function filesUnder(tree: Tree, top: string): string[] {
  const [folders, files] = [[top], [] as string[]]
  for (const folder of folders) {
    for (const entry of readdirSync(join(tree.root, folder), { withFileTypes: true })) {
      const path = `${folder}/${entry.name}`
      if (entry.isFile()) files.push(path)
      else if (entry.isDirectory() && !NOT_SEARCHED.test(entry.name) && folders.length < MAX_FOLDERS) folders.push(path)
    }
  }
  return files
}

/** Ignored files in build folders above these sources, which are named after them and were written since the approval. */
export function outputsOf(tree: Tree, sources: readonly string[]): string[] {
  const homes = new Set(sources.flatMap(ancestorsOf))
  const tops = [...homes]
    .flatMap((home) => BUILD_FOLDERS.map((name) => ({ home, top: posix.join(home, name) })))
    .filter(({ top }) => lstatIfPresent(join(tree.root, top))?.isDirectory() && isIgnored(tree, `${top}/any`))
  const byStem = grouped(sources, (path) => stemOf(path, COMPILED_SOURCE))
  const leaving = new Set(sources)

  const isMadeOf = (output: string, source: string, home: string): boolean => {
    if (!isWithin(home, source)) return false
    if (parentOf(output) === parentOf(source)) return true
    const stem = stemOf(source, COMPILED_SOURCE)
    const isNamesake = (path: string): boolean =>
      isWithin(home, path) && !leaving.has(path) && stemOf(path, COMPILED_SOURCE) === stem
    return ![...tree.snapshot.files.keys()].some(isNamesake)
  }
  return tops.flatMap(({ home, top }) =>
    filesUnder(tree, top).filter((output) => {
      const isNamedAfter = byStem.get(stemOf(output, COMPILED))?.some((source) => isMadeOf(output, source, home))
      const isNew = (): boolean => (lstatIfPresent(join(tree.root, output))?.mtimeMs ?? 0) > tree.snapshotTime
      return isNamedAfter === true && isIgnored(tree, output) && isNew()
    }),
  )
}

/** For sources that have left the workspace. */
export function removeOutputs(tree: Tree, sources: readonly string[]): void {
  for (const path of outputsOf(tree, sources)) rmSync(join(tree.root, path), { force: true })
}
