// Makes files hold other content for a run, in place. A swap is on record before the first file is touched, so whoever
// opens the journal after a kill can end it.
import { join } from 'node:path'
import type { FileChange } from '../../engine/events.ts'
import { isByproduct } from '../../engine/files/changes.ts'
import { holdsPatchBack } from '../../engine/patches/moves.ts'
import { patchOf } from '../../engine/patches/patches.ts'
import type { Milestone, Step } from '../../engine/state.ts'
import { outputsOf } from '../../workspace/build-outputs.ts'
import { forgetBytecode } from '../../workspace/bytecode.ts'
import { applyChanges } from '../../workspace/shelf.ts'
import type { Tree } from '../../workspace/tree.ts'
import { mergesFor } from '../patches/move.ts'
import { stepsByFile, withoutSteps } from '../patches/view.ts'
import type { TaskContext } from '../tasks/context.ts'
import { endSwap } from './end-swap.ts'

/** Only while the campaign's calls are held. `plan` is asked once the files' latest edits are on record. */
export async function swapped<Result>(
  { tree, sweeper, records, readings }: TaskContext,
  paths: string[],
  plan: () => Promise<FileChange[]>,
  work: () => Promise<Result>,
): Promise<Result> {
  if (paths.length === 0) return work()
  const release = sweeper.lookAway(paths)
  try {
    const planned = await plan()
    // First, so that on the way back they are no newer than their sources.
    const changes = [...outputsToSetAside(tree, planned), ...planned]
    const renewReadings = await readings.keep(changes.map(({ path }) => join(tree.root, path)))
    const swap = records.current().swapCount + 1
    tree.content.flush()
    records.commit(() => [{ type: 'swap-begun', swap, changes }])
    let made = changes
    try {
      const stuck = new Set(await applyChanges(tree, changes))
      made = changes.filter(({ path }) => !stuck.has(path))
      forgetBytecode(tree, paths)
      return await work()
    } finally {
      sweeper.noteWriters(made)
      await endSwap(records, tree, swap, made)
      const intact = made.filter(({ path, before }) => tree.capture(path) === before)
      await renewReadings(intact.map(({ path }) => join(tree.root, path)))
    }
  } finally {
    release()
  }
}

function outputsToSetAside(tree: Tree, changes: readonly FileChange[]): FileChange[] {
  const removed = changes.filter(({ after }) => after === null).map(({ path }) => path)
  const outputs = outputsOf(tree, removed).map((path) => ({ path, before: tree.capture(path), after: null }))
  return outputs.filter(({ before }) => tree.content.has(before))
}

/**
 * A patch goes whole or not at all, and stays where others have rewritten its lines. `work` gets the ids of those that
 * stay.
 */
export function withPatchesAside<Result>(
  context: TaskContext,
  milestones: readonly Milestone[],
  work: (entangled: string[]) => Promise<Result>,
): Promise<Result> {
  const { tree, state } = context
  const ids = milestones.map(({ id }) => id)
  const entangled = new Set<string>()
  const stepsToGo = (): Map<string, Step[]> =>
    stepsByFile(ids.filter((id) => !entangled.has(id)).map((id) => patchOf(state(), id)))
  const pathsIn = (steps: Map<string, Step[]>): string[] =>
    [...steps.keys()].filter((path) => !isByproduct(state(), path))
  const plan = async (): Promise<FileChange[]> => {
    const steps = stepsToGo()
    const { changes, conflicts } = await mergesFor(tree, pathsIn(steps), (path, now) =>
      withoutSteps(tree, state(), steps.get(path) ?? [], now),
    )
    const stuck = conflicts.filter((conflict) => holdsPatchBack(state(), conflict))
    if (stuck.length === 0) return changes
    for (const id of ids) if (stuck.some(({ path }) => patchOf(state(), id).has(path))) entangled.add(id)
    return plan()
  }
  return swapped(context, pathsIn(stepsToGo()), plan, () => work([...entangled]))
}
