// Under `approval: auto` the lead's own call approves a plan, unless that would take a choice away from the owner.
import { listed } from '../../base/text.ts'
import { awaitsFirstBudget } from '../budget/carry-over.ts'
import type { Plan } from '../events.ts'
import { deliveriesOf } from '../milestones/track.ts'
import { rolesHash } from '../plan/playbook.ts'
import { loosenedTerms } from '../plan/terms.ts'
import type { State } from '../state.ts'
import { kindOf } from './kinds.ts'

/** Why only the owner can approve this plan. There is no reason where it would take nothing from them. */
export function reasonsForOwner(state: State, plan: Plan): string[] {
  const settled = [...state.decisions.values()].filter((each) => kindOf(each).isSettledBy(state, each, plan))
  const loosened = loosenedTerms(state, plan)
  const planned = new Set(plan.milestones.map(({ id }) => id))
  const dropped = deliveriesOf(state).flatMap(({ id, status }) => (status === 'dropped' ? id : []))
  const revived = [...dropped, ...state.removedAfterDrop].filter((id) => planned.has(id))
  // An agent can write a role file, and so choose how its own work is judged.
  const hasUnseenRoles = !state.approved && rolesHash(plan.roles) !== state.projectRoles
  return [
    ...settled.map(({ id }) => `it would settle decision ${id}`),
    ...(revived.length > 0 ? [`it brings back ${listed(revived)}, which the owner dropped`] : []),
    ...(loosened.length > 0 ? [`it loosens ${loosened.join(', ')}`] : []),
    ...(hasUnseenRoles ? ["the project's role files changed after the campaign opened"] : []),
    ...(awaitsFirstBudget(state) ? ['the campaign before it was given up at a limit of its budget'] : []),
  ]
}

export function approvesItself(state: State, plan: Plan): boolean {
  return state.driver?.approval === 'auto' && reasonsForOwner(state, plan).length === 0
}
