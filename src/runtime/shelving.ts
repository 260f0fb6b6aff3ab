import type { Version } from '../engine/events.ts'
import { finishShelving } from '../engine/gate-rules.ts'
import { leasesToRenew } from '../engine/leases.ts'
import { milestoneOf } from '../engine/state.ts'
import { applyChanges, shelve } from '../workspace/shelf.ts'
import { editsOf, scanTree, shareOf, unacceptedChanges } from './measure.ts'
import type { TaskContext } from './task.ts'

export async function shelveEdits({ tree, state, record }: TaskContext, id: string): Promise<void> {
  const milestone = milestoneOf(state(), id)
  const edits = editsOf(tree, state(), milestone, await scanTree(tree, state(), milestone))
  // A retry that never began has not taken its edits off the shelf.
  const untouched = milestone.prepared ? undefined : milestone.shelved
  const shelved = untouched ?? (await shelve(tree, `${id}-${milestone.attemptStep}`, edits))
  await record((latest) => finishShelving(latest, { ...shelved, type: 'edits-shelved', milestone: id }))
}

/** Before a milestone's first write: notes what others left in its files, and brings back its shelved edits. */
export async function prepareMilestone({ tree, state, record }: TaskContext, id: string): Promise<void> {
  await record((latest) => leasesToRenew(latest, milestoneOf(latest, id)))
  const milestone = milestoneOf(state(), id)
  const found = shareOf(state(), milestone, unacceptedChanges(tree, state(), await scanTree(tree, state(), milestone)))
  const origins = new Map<string, Version>(found.map(({ path, after }) => [path, after]))
  const shelf = milestone.shelved?.shelf ?? []
  const returning = shareOf(state(), milestone, shelf)
  const blocked = new Set(await applyChanges(tree, returning))
  const returned = new Set(returning.filter(({ path }) => !blocked.has(path)))
  for (const { path, before } of returned) origins.set(path, before)
  const conflicts = shelf.filter((edit) => !returned.has(edit)).map(({ path }) => path)
  await record(() => [{ type: 'milestone-prepared', milestone: id, origins: [...origins], conflicts }])
}
