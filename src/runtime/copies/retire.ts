// Clears copies and scratch space away, after keeping what candidates changed where a person can pick it up.
import { existsSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { renamePatiently } from '../../base/atomic-write.ts'
import { candidatesOf } from '../../engine/milestones/tournament.ts'
import type { Milestone, State } from '../../engine/state.ts'
import type { StateFolder } from '../../store/folder.ts'
import { SavedFolder } from '../../store/saved-content.ts'
import { removeFolder, removeIfEmpty, ScratchPlaces, workspaceTag } from '../../workspace/scratch-places.ts'
import { hasSnapshot, Tree } from '../../workspace/tree.ts'
import { candidatesWithCopies, ownRecord, readCopy, recordFile, recordFromJournal } from './record.ts'

/** A copy of the workspace shares its saved content, so each has its own. `root` defaults to the last one driven. */
export function keptFolderOf(
  { saved }: State,
  candidate: string,
  root = new SavedFolder(saved).workspaces[0] ?? '',
): string {
  const [own, former] = [keptIn(saved, root, candidate), join(saved, 'shelves', candidate)]
  return existsSync(former) && !existsSync(own) ? former : own
}

const keptIn = (saved: string, root: string, candidate: string): string =>
  join(saved, 'shelves', `${candidate}-${workspaceTag(root)}`)

export async function retireCopy(tree: Tree, state: State, id: string): Promise<void> {
  const candidate = state.milestones.get(id)
  const record = ownRecord(tree, id) ?? recordFromJournal(tree, id, candidate)
  const { changes } = await readCopy(tree, state, record, candidate)
  const kept = keptIn(state.saved, tree.root, id)
  const files = changes.filter(({ after }) => after !== null)
  // A later plan may give another candidate this name.
  if (files.length > 0 && existsSync(kept)) renamePatiently(kept, `${kept}-until-${Date.now()}`)
  for (const { path, after } of files) tree.content.put(join(kept, path), after)
  rmSync(recordFile(tree, id), { force: true })
  await removeCopy(record.folder)
}

/** Each copy has a folder around it, and those of all candidates have one more. */
export async function removeCopy(folder: string): Promise<void> {
  await removeFolder(dirname(folder))
  removeIfEmpty(dirname(dirname(folder)))
}

/** Those of one tournament or, without a prize, all that are left. */
export async function retireCopies(tree: Tree, state: State, prize?: Milestone): Promise<void> {
  const rivals = prize && candidatesOf(state, prize).map(({ id }) => id)
  if (rivals?.length === 0) return
  for (const id of candidatesWithCopies(tree)) if (rivals?.includes(id) ?? true) await retireCopy(tree, state, id)
  if (!prize) await new ScratchPlaces(tree.root, tree.savedFolder).clearAll()
}

/**
 * For a campaign that ends while no host drives it. It never fails, since ending is the way out of any trouble.
 * Without a state or a snapshot the candidates' work cannot be told from the project, so their copies stay.
 */
export async function clearLeftovers(folder: StateFolder, state: State | undefined): Promise<void> {
  try {
    const saved = SavedFolder.of(folder)?.path
    if (saved === undefined) return
    await new ScratchPlaces(folder.workspace, saved).clear()
    if (state && hasSnapshot(saved)) await retireCopies(new Tree(folder.workspace, saved, state.foldCase), state)
  } catch {
    // What is left is only temporary files.
  }
}
