// Starts a member for the first gate that needs one and that the budget covers, or asks the owner for more.
import { RAISE, raisedBudget } from '../budget/change.ts'
import { hasRoom, nextMemberId, revivable, spawnsReserved, spawnsUsed } from '../budget/spawns.ts'
import { outOfTokens, spentQuota } from '../budget/tokens.ts'
import { queueDecision, waitingDecisions } from '../decisions/queue.ts'
import type { Event } from '../events.ts'
import { openSeats } from '../milestones/seats.ts'
import type { Gate, Milestone, State } from '../state.ts'
import { CRITIC, WORKER } from './roles.ts'

export interface Staffing {
  record: Event[]
  /** A member is due, and waits only for room under `parallel`. */
  queued?: boolean
}

/** `isBusy` says that other work is under way, which may yet change what the budget has to cover. */
export function fillVacancy(
  state: State,
  vacancies: readonly Gate[],
  active: readonly Milestone[],
  isBusy: boolean,
): Staffing {
  const [quota] = vacancies.flatMap((gate) => quotaDecision(state, gate))
  if (quota) return { record: [quota] }
  if (vacancies.length === 0 || state.backoff.waiting) return { record: [] }

  const funded = vacancies.filter((gate) => hasSpawnsFor(state, gate, active))
  const chosen = funded.find((gate) => !outOfTokens(state, kindNeededBy(gate)))
  if (chosen) return hasRoom(state) ? { record: dispatch(state, chosen) } : { record: [], queued: true }
  if (isBusy || waitingDecisions(state, 'budget').length > 0) return { record: [] }
  return { record: [queueDecision(state, { kind: 'budget', budget: raisedBudget(state, funded.length === 0) })] }
}

const kindNeededBy = (gate: Gate): 'author' | 'verifier' => (gate.status === 'review' ? 'verifier' : 'author')

function quotaDecision(state: State, gate: Gate): Event[] {
  if (gate.kind === 'final' || kindNeededBy(gate) === 'verifier') return []
  const spent = spentQuota(state, gate)
  if (!spent) return []
  const tokens = Math.ceil(spent.used * RAISE)
  return [queueDecision(state, { kind: 'quota', milestone: gate.id, tokens, territory: spent.territory })]
}

/** A milestone starts only if its review is covered too, beside all that the running ones still need. */
function hasSpawnsFor(state: State, gate: Gate, active: readonly Milestone[]): boolean {
  const left = state.budget.spawns - spawnsUsed(state)
  if (gate.kind === 'milestone' && gate.status === 'pending') return left >= spawnsReserved(state, [...active, gate])
  return left > 0 || revivable(state, gate, kindNeededBy(gate)) !== undefined
}

function dispatch(state: State, gate: Gate): Event[] {
  const member = revivable(state, gate, kindNeededBy(gate)) ?? nextMemberId(state)
  const dispatched = (role: string): Event => ({ type: 'member-dispatched', member, role, milestone: gate.id })
  if (gate.kind === 'final' || gate.status === 'review') return [dispatched(openSeats(state, gate)[0]?.role ?? CRITIC)]
  const author = dispatched(gate.spec.owner_role ?? WORKER)
  return gate.status === 'pending' ? [{ type: 'attempt-started', milestone: gate.id }, author] : [author]
}
