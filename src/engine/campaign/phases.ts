// A campaign's phase is read from its state, and nobody can set it.
import { Refusal } from '../../base/refusal.ts'
import { pendingPlan } from '../decisions/queue.ts'
import { milestonesOf, type State } from '../state.ts'
import { requireOpen } from './ending.ts'

export const PHASES = ['scoping', 'charter', 'approved', 'executing', 'verifying', 'complete'] as const
export type Phase = (typeof PHASES)[number] | 'partial' | 'aborted'

export function phaseOf(state: State): Phase {
  if (state.ended) return state.ended.ending
  if (!state.approved) return state.revisions === 0 ? 'scoping' : 'charter'
  if (state.final.status !== 'pending') return 'verifying'
  for (const { kind } of state.members.values()) if (kind !== 'adviser') return 'executing'
  // A command, or the lead, works without a member.
  return milestonesOf(state).some(({ attempts }) => attempts > 0) ? 'executing' : 'approved'
}

/** Asking for a phase either finds it reached or names the gate in the way. */
export function requirePhaseReached(state: State, wanted: (typeof PHASES)[number]): void {
  const current = phaseOf(state)
  if (current !== 'complete') requireOpen(state)
  const order: readonly Phase[] = PHASES
  // Approval starts the work.
  const reached = current === 'approved' ? 'executing' : current
  if (order.indexOf(wanted) <= order.indexOf(reached)) return
  throw new Refusal('GATE_CLOSED', `The campaign is in ${current}, and ${wanted} lies behind a gate.`, gateAhead(state))
}

function gateAhead(state: State): string {
  if (state.approved) return 'The engine moves on when checks and reviews have passed. End your turn; you get a report.'
  if (pendingPlan(state)) return 'The owner must approve the plan. Ask: {"action":"approve"}.'
  return 'Send a plan first; {"action":"help"} shows how.'
}
