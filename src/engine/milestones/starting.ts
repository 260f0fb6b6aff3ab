// Which pending milestone may start, and which goes first.
import { isHeld } from '../decisions/queue.ts'
import type { Plan } from '../events.ts'
import { covers, overlaps } from '../files/path-set.ts'
import { chainsOf, type Chains } from '../plan/graph.ts'
import { isDoubted } from '../runs/peers.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'
import { readinessOf } from './dependencies.ts'
import { areRivals } from './track.ts'

export function canStart(state: State, milestone: Milestone, active: readonly Milestone[]): boolean {
  if (milestone.status !== 'pending' || milestone.pausedBy || isHeld(state, milestone)) return false
  if (state.moves.has(milestone.id) || !hasBaseline(state, milestone) || readinessOf(state, milestone) !== 'ready')
    return false
  const dependencies = milestone.spec.blocked_by.flatMap((id) => state.milestones.get(id) ?? [])
  if (dependencies.some((dependency) => isDoubted(state, dependency))) return false
  return hasRoomInTerritory(state, milestone, active) && !active.some((other) => collides(milestone, other))
}

function hasBaseline({ baseline }: State, { spec }: Milestone): boolean {
  return baseline !== undefined && (spec.check === undefined || baseline.has(spec.check))
}

function hasRoomInTerritory(state: State, { spec }: Milestone, active: readonly Milestone[]): boolean {
  const room = state.approved?.plan.territories?.find(({ name }) => name === spec.territory)?.parallel ?? Infinity
  return active.filter((other) => other.spec.territory === spec.territory).length < room
}

function collides(milestone: Milestone, running: Milestone): boolean {
  if (areRivals(milestone.spec, running.spec)) return false
  return overlaps(running.paths, milestone.paths) || [...running.leases].some((key) => covers(milestone.paths, key))
}

const chainsByPlan = new WeakMap<Plan, Chains>()

/** Of those that can start, the one with the longest chain of work behind it. */
export function mostUrgent(state: State, plan: Plan, active: readonly Milestone[]): Milestone | undefined {
  const chains = chainsByPlan.get(plan) ?? chainsOf(plan.milestones)
  chainsByPlan.set(plan, chains)
  const lengthOf = ({ id }: Milestone): number => chains.get(id)?.length ?? 1
  return milestonesOf(state)
    .filter(({ status }) => status === 'pending')
    .toSorted((a, b) => lengthOf(b) - lengthOf(a))
    .find((milestone) => canStart(state, milestone, active))
}
