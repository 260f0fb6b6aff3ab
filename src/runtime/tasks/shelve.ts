// A milestone's patch on its way to the shelf, and back from it.
import { grouped } from '../../base/group-by.ts'
import { pathKey } from '../../base/paths.ts'
import type { FileChange } from '../../engine/events.ts'
import { claimsOn, isShared } from '../../engine/files/claims.ts'
import { leasesToRenew } from '../../engine/milestones/shelf.ts'
import { isActive } from '../../engine/milestones/status.ts'
import { toReinstate } from '../../engine/patches/missing.ts'
import { holdsPatchBack } from '../../engine/patches/moves.ts'
import { patchOf } from '../../engine/patches/patches.ts'
import { milestoneOf } from '../../engine/state.ts'
import { mergesOut, moveFiles, moveIn, shelvingOf, wasSaved } from '../patches/move.ts'
import type { TaskContext } from './context.ts'

export async function shelveEdits(context: TaskContext, id: string): Promise<void> {
  const { tree, sweeper, records, state, signal } = context
  await sweeper.walk()
  await moveFiles(records, context, [...patchOf(state(), id).keys()], async () => {
    const { changes, conflicts } = await mergesOut(tree, state(), id)
    // A file that was too large to save can never move, and must not keep the rest in the workspace for ever.
    const isStuck = conflicts.some((each) => holdsPatchBack(state(), each) && wasSaved(state(), id, each.path))
    const move = await shelvingOf(tree, state(), 'shelve', id, { changes: isStuck ? [] : changes, conflicts })
    signal.throwIfAborted()
    return () => [move]
  })
}

/** Before a milestone's first write: brings back its shelved edits, but for those in another running milestone's files. */
export async function prepareMilestone(context: TaskContext, id: string): Promise<void> {
  const { sweeper, records, state, record } = context
  await sweeper.sweep('touched')
  record((latest) => leasesToRenew(latest, milestoneOf(latest, id)))
  const isTaken = ({ path }: FileChange): boolean => {
    const key = pathKey(path, state().foldCase)
    return !isShared(state(), key) && claimsOn(state(), key).open.some((each) => each.id !== id && isActive(each))
  }
  const { prepared, shelved } = milestoneOf(state(), id)
  // The sweep may have finished a return that a kill cut off.
  if (prepared) return
  if (!shelved?.shelf.length)
    return record(() => [{ type: 'milestone-prepared', milestone: id, origins: [], conflicts: [] }])
  const taken = shelved.shelf.filter(isTaken).map(({ path }) => ({ path, lines: [] }))
  await moveIn(
    records,
    context,
    'return',
    id,
    shelved.shelf.filter((edit) => !isTaken(edit)),
    taken,
  )
}

/** Puts back the accepted work that was taken out and that the owner wants. */
export async function reinstate(context: TaskContext): Promise<void> {
  const { tree, records, state } = context
  for (const [id, files] of grouped(toReinstate(state()), ({ milestone }) => milestone)) {
    const changes = files.flatMap(({ path }): readonly FileChange[] => {
      const steps = patchOf(state(), id).get(path) ?? []
      // A file that is gone has nothing to merge into.
      return tree.capture(path) === null ? [{ path, before: null, after: steps.at(-1)?.after ?? null }] : steps
    })
    await moveIn(records, context, 'reinstate', id, changes)
  }
}
