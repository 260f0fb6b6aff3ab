// Putting a plan before the owner.
import { requireOpen } from '../campaign/ending.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, Plan } from '../events.ts'
import { isAccepted } from '../milestones/status.ts'
import { milestonesOf, type State } from '../state.ts'
import { requireKind, type Actor } from '../team/actors.ts'
import { isVetted } from './presets.ts'

export function proposePlan(state: State, actor: Actor, plan: Plan): Event[] {
  requireKind(actor, ['lead'], 'plan')
  requireOpen(state)
  return [queuePlan(state, plan)]
}

export function queuePlan(state: State, plan: Plan, vetting?: string): Event {
  return queueDecision(state, { kind: 'plan', revision: state.revisions + 1, plan, vetting })
}

/** Whether the sentinel reads a plan first. Once it has sent one back, the next cannot go round it. */
export function wantsVetting(state: State, plan: Plan): boolean {
  return state.sendBacks > 0 || isVetted(plan)
}

/** The ids of the unfinished milestones that a new plan would remove. */
export function leftOutBy(state: State, plan: Plan): string[] {
  const kept = new Set(plan.milestones.map(({ id }) => id))
  return milestonesOf(state)
    .filter((milestone) => !isAccepted(milestone) && !kept.has(milestone.id))
    .map(({ id }) => id)
}
