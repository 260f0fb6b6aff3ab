// A stored campaign that was begun without patches gets them once, when it is resumed. The fold has made those of its
// accepted milestones. A running one gets all that has changed in its files, which is what its journal then meant.
import { pathKey } from '../../base/paths.ts'
import type { Event, FileChange, Version } from '../../engine/events.ts'
import { answersFor, isShared } from '../../engine/files/claims.ts'
import { isActive } from '../../engine/milestones/status.ts'
import { deliveriesOf } from '../../engine/milestones/track.ts'
import { UNCLEAR } from '../../engine/patches/authorship.ts'
import type { Milestone, State } from '../../engine/state.ts'
import { Tree } from '../../workspace/tree.ts'
import { changesFrom, scanTree } from '../measure.ts'
import type { Records } from '../records.ts'

export async function beginPatches(records: Pick<Records, 'current' | 'commit'>, tree: Tree): Promise<void> {
  const state = records.current()
  if (state.tracksPatches) return
  const scan = await scanTree(tree, state)
  const changed = changesFrom(tree, state.versions, scan)
  const running = deliveriesOf(state).filter((milestone) => isActive(milestone) && milestone.prepared)
  const credited = running.flatMap((milestone): Event[] => {
    const own = changed.filter(({ path }) => wasCreditedTo(state, milestone, pathKey(path, state.foldCase)))
    // What it found in a file when it began is somebody else's.
    const found = own.map((change) => ({ ...change, after: originOf(milestone, change) }))
    const changes = own.map((change) => ({ ...change, before: originOf(milestone, change) }))
    return [
      { type: 'files-changed', by: UNCLEAR, changes: found },
      { type: 'files-changed', by: { kind: 'milestone', milestone: milestone.id }, changes },
    ]
  })
  const rest = changed.filter(
    ({ path }) => !running.some((milestone) => wasCreditedTo(state, milestone, pathKey(path, state.foldCase))),
  )
  records.commit(() => [...credited, { type: 'files-changed', by: UNCLEAR, changes: rest }, { type: 'patches-begun' }])
}

function wasCreditedTo(state: State, milestone: Milestone, key: string): boolean {
  const isCommon = isShared(state, key) || (milestone.sharedEdits.has(key) && !state.leases.has(key))
  return isCommon ? milestone.sharedEdits.get(key) === true : answersFor(state, milestone, key)
}

function originOf({ origins }: Milestone, { path, before }: FileChange): Version {
  const found = origins.get(path)
  return found === undefined ? before : found
}
