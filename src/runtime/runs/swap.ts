// Makes files hold other content for a run, in place. A swap is on record before the first file is touched, so whoever
// opens the journal after a kill can end it.
import { join } from 'node:path'
import type { FileChange } from '../../engine/events.ts'
import { isByproduct } from '../../engine/files/changes.ts'
import { patchOf } from '../../engine/patches/patches.ts'
import type { Milestone } from '../../engine/state.ts'
import { forgetBytecode } from '../../workspace/bytecode.ts'
import { applyChanges } from '../../workspace/shelf.ts'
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
    const changes = await plan()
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
      await endSwap(records, tree, swap, made)
      const intact = made.filter(({ path, before }) => tree.capture(path) === before)
      await renewReadings(intact.map(({ path }) => join(tree.root, path)))
    }
  } finally {
    release()
  }
}

/** Lines that others have since rewritten cannot come out, and their file stays as it is. */
export function withPatchesAside<Result>(
  context: TaskContext,
  milestones: readonly Milestone[],
  work: () => Promise<Result>,
): Promise<Result> {
  const { tree, state } = context
  const steps = stepsByFile(milestones.map(({ id }) => patchOf(state(), id)))
  const paths = [...steps.keys()].filter((path) => !isByproduct(state(), path))
  const plan = async (): Promise<FileChange[]> =>
    (await mergesFor(tree, paths, (path, now) => withoutSteps(tree, state(), steps.get(path) ?? [], now))).changes
  return swapped(context, paths, plan, work)
}
