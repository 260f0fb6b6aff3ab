// Takes a milestone's unaccepted edits out of the workspace, and brings them back when it starts again.
import { pathKey } from '../../base/paths.ts'
import type { FileChange, Version } from '../../engine/events.ts'
import { finishShelving, leasesToRenew } from '../../engine/milestones/shelf.ts'
import { milestoneOf } from '../../engine/state.ts'
import { applyChanges, shelve } from '../../workspace/shelf.ts'
import { editsOf, scanTree, shareOf, unacceptedChanges } from '../measure.ts'
import type { TaskContext } from './context.ts'

const pathsOf = (changes: readonly FileChange[]): string[] => changes.map(({ path }) => path)

export async function shelveEdits({ tree, sweeper, state, record }: TaskContext, id: string): Promise<void> {
  const milestone = milestoneOf(state(), id)
  const edits = editsOf(tree, state(), milestone, await scanTree(tree, state(), milestone))
  // A retry that never began has not taken its edits off the shelf.
  const untouched = milestone.prepared ? undefined : milestone.shelved
  const shelved =
    untouched ?? (await sweeper.excusing(pathsOf(edits), () => shelve(tree, `${id}-${milestone.attemptStep}`, edits)))
  const entangled = [...milestone.sharedEdits].flatMap(([key, alone]) => (alone ? [] : key))
  const leftInPlace = [...shelved.leftInPlace, ...entangled]
  record((latest) => finishShelving(latest, { ...shelved, leftInPlace, type: 'edits-shelved', milestone: id }))
}

/** Before a milestone's first write: notes what others left in its files, and brings back its shelved edits. */
export async function prepareMilestone({ tree, sweeper, state, record }: TaskContext, id: string): Promise<void> {
  record((latest) => leasesToRenew(latest, milestoneOf(latest, id)))
  const milestone = milestoneOf(state(), id)
  const found = shareOf(state(), milestone, unacceptedChanges(tree, state(), await scanTree(tree, state(), milestone)))
  const origins = new Map<string, Version>(found.map(({ path, after }) => [path, after]))
  const shelf = milestone.shelved?.shelf ?? []
  const shared = shelf.filter(({ path }) => milestone.sharedEdits.has(pathKey(path, state().foldCase)))
  const returning = [...new Set([...shareOf(state(), milestone, shelf), ...shared])]
  const blocked = new Set(await sweeper.excusing(pathsOf(returning), () => applyChanges(tree, returning)))
  const returned = new Set(returning.filter(({ path }) => !blocked.has(path)))
  for (const path of blocked) origins.set(path, tree.capture(path))
  for (const { path, before } of returned) origins.set(path, before)
  const conflicts = shelf.filter((edit) => !returned.has(edit)).map(({ path }) => path)
  record(() => [{ type: 'milestone-prepared', milestone: id, origins: [...origins], conflicts }])
}
