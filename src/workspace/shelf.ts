import { existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { ancestorsOf } from '../base/paths.ts'
import { eachPaced } from '../base/yielding.ts'
import { fileChange, type FileChange, type Version } from '../engine/events.ts'
import { isSaved } from './content.ts'
import type { Tree } from './tree.ts'

export interface Shelved {
  shelf: FileChange[]
  folder: string
  leftInPlace: string[]
}

/** Takes edits out of the workspace. They are first copied to a folder where a person can also pick them up. */
export async function shelve(tree: Tree, name: string, edits: readonly FileChange[]): Promise<Shelved> {
  const folder = join(tree.savedFolder, 'shelves', name)
  const manifest = `${folder}.json`
  // After a crash halfway, the files already moved no longer show as edits.
  const earlier = existsSync(manifest) ? z.array(fileChange).parse(JSON.parse(readFileSync(manifest, 'utf8'))) : []
  const all = [...new Map([...earlier, ...edits].map((edit) => [edit.path, edit])).values()]
  const movable = all.filter(({ before, after }) => isSaved(before) && isSaved(after))
  mkdirSync(folder, { recursive: true })
  await eachPaced(movable, ({ path, after }) => {
    if (after !== null) tree.content.put(join(folder, path), after)
  })
  writeFileSync(manifest, JSON.stringify(movable))
  const undone = movable.map(({ path, before, after }) => ({ path, before: after, after: before }))
  const stuck = new Set(await applyChanges(tree, undone))
  const shelf = movable.filter(({ path }) => !stuck.has(path))
  const moved = new Set(shelf)
  return { shelf, folder, leftInPlace: all.filter((edit) => !moved.has(edit)).map(({ path }) => path) }
}

/** Applies each change whose file still holds what the change started from, and returns the paths of the others. */
export async function applyChanges(tree: Tree, changes: readonly FileChange[]): Promise<string[]> {
  const conflicts: string[] = []
  // Removals come first, as a file may have to take the place of a folder.
  const ordered = changes.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))
  await eachPaced(ordered, ({ path, before, after }) => {
    const current = tree.isDirect(path) ? tree.capture(path) : undefined
    if (current !== after && (current !== before || !replace(tree, path, after))) conflicts.push(path)
  })
  return conflicts
}

function replace(tree: Tree, path: string, version: Version): boolean {
  try {
    tree.content.put(join(tree.root, path), version)
  } catch {
    // A folder or a permission is in the way. Both versions are still saved, and the caller names the file.
    return false
  }
  if (version === null) removeEmptyFolders(tree, dirname(path))
  return true
}

function removeEmptyFolders(tree: Tree, innermost: string): void {
  try {
    const folders = innermost === '.' ? [] : [...ancestorsOf(innermost).slice(1), innermost]
    for (const folder of folders.toReversed()) rmdirSync(join(tree.root, folder))
  } catch {
    // The first folder that holds anything ends the climb.
  }
}
