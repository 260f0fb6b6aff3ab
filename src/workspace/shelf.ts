// Writes changes into the workspace, and copies versions to where a person can pick them up.
import { copyFileSync, mkdirSync, rmdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ancestorsOf } from '../base/paths.ts'
import { eachPaced } from '../base/yielding.ts'
import type { FileChange, Version } from '../engine/events.ts'
import { merge } from './merge.ts'
import { Tree } from './tree.ts'

/** Makes each change, by a merge if its file has moved on. Returns the paths where that could not be done. */
export async function applyChanges(tree: Tree, changes: readonly FileChange[]): Promise<string[]> {
  const stuck: string[] = []
  await eachPaced(inWritingOrder(changes), (change) => applyChange(tree, change) || stuck.push(change.path))
  return stuck
}

/** Removals come first, as a file may have to take the place of a folder. */
export const inWritingOrder = (changes: readonly FileChange[]): FileChange[] =>
  changes.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))

export function applyChange(tree: Tree, change: FileChange): boolean {
  const { path } = change
  tree.place.require()
  if (!tree.isDirect(path)) return change.after === null
  const current = tree.capture(path)
  const merged = merge(tree.content, current, change)
  if (!('version' in merged)) return false
  if (merged.version !== current) {
    try {
      tree.content.put(join(tree.root, path), merged.version)
    } catch {
      // A folder or a permission is in the way. Both versions are still saved, and the caller names the file.
      return false
    }
  }
  if (merged.version === null) removeEmptyFolders(tree, dirname(path))
  return true
}

/** As plain files under `folder`. One that was too large to save is copied as it is now. */
export function keepCopy(tree: Tree, folder: string, path: string, version: Version): void {
  if (version === null) return
  const copy = join(folder, path)
  if (tree.content.has(version)) return tree.content.put(copy, version)
  if (tree.capture(path) !== version) return
  mkdirSync(dirname(copy), { recursive: true })
  copyFileSync(join(tree.root, path), copy)
}

/** A new folder under `restores/`, which is never pruned. */
export const asideFolder = (tree: Tree, name: string): string =>
  join(tree.savedFolder, 'restores', `${Date.now()}-${name}`)

function removeEmptyFolders(tree: Tree, innermost: string): void {
  try {
    const folders = innermost === '.' ? [] : [...ancestorsOf(innermost).slice(1), innermost]
    for (const folder of folders.toReversed()) rmdirSync(join(tree.root, folder))
  } catch {
    // The first folder that holds anything ends the climb.
  }
}
