// A milestone's edits on their way to the shelf, and back from it.
import { pathKey } from '../../base/paths.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, EventOf } from '../events.ts'
import { claimsOn, isShared } from '../files/claims.ts'
import type { Milestone, State } from '../state.ts'
import { isActive } from './status.ts'

/** The owner is asked about a parked milestone only once its edits are out of the workspace. */
export function finishShelving(state: State, shelved: EventOf<'edits-shelved'>): Event[] {
  const { milestone: id } = shelved
  const leaving = state.milestones.get(id)?.leaving
  if (leaving?.to !== 'parked' || state.ended) return [shelved]
  const { reason, replan } = leaving
  return [shelved, queueDecision(state, { kind: 'parked', milestone: id, reason, replan })]
}

/** The leases beyond the plan that a milestone's shelved edits need again, where those files are still free. */
export function leasesToRenew(state: State, milestone: Milestone): Event[] {
  if (state.ended || !milestone.shelved) return []
  return milestone.shelved.shelf.flatMap(({ path, before }): Event[] => {
    const key = pathKey(path, state.foldCase)
    const taken = { milestone: milestone.id, path, origin: before }
    if (isShared(state, key)) return [{ type: 'shared-file-edited', ...taken }]
    const { open } = claimsOn(state, key)
    return open.includes(milestone) || open.some(isActive) ? [] : [{ type: 'file-leased', ...taken }]
  })
}
