// What follows when a step goes wrong. A failure costs an attempt; a step that shows nothing is merely repeated.
import { queueDecision } from '../decisions/queue.ts'
import type { Event, EventOf, Failure, GateId } from '../events.ts'
import type { Gate, State } from '../state.ts'
import { FAILED } from './failure.ts'
import { trackOf } from './track.ts'

export const MAX_REPEATS = 3

/** Names the step that a piece of outside work was started for. */
export interface Ticket<Id extends GateId = GateId> {
  milestone: Id
  step: number
}

export const ticketFor = <Id extends GateId>({ id, step }: Gate & { id: Id }): Ticket<Id> => ({ milestone: id, step })

/** The gate, unless it has moved on since the ticket was given out. */
export function gateAt(state: State, { milestone, step }: Ticket): Gate | undefined {
  const gate = milestone === null ? state.final : state.milestones.get(milestone)
  return gate?.step === step ? gate : undefined
}

/** At the final gate a failure leads to a repair, which the scheduler adds. */
export function fail(state: State, gate: Gate, failure: Failure, verdict = FAILED): Event[] {
  const failed: Event = { type: 'attempt-failed', milestone: gate.id, failure }
  if (gate.kind === 'final') return [failed]
  return [failed, ...trackOf(gate).afterFailure(state, gate, failure, verdict)]
}

/** With `recheck`, the content has changed and goes through its checks again. With `member`, one verifier is repeated. */
type Repeat = Pick<EventOf<'step-inconclusive'>, 'recheck' | 'changed' | 'member'>

export function inconclusive(state: State, gate: Gate, reason: string, repeat: Repeat = {}): Event[] {
  const noted: Event = { type: 'step-inconclusive', milestone: gate.id, reason, ...repeat }
  // One outage cuts off every verifier that is judging.
  const allowed = MAX_REPEATS * (repeat.member === undefined ? 1 : gate.seats.length)
  if (gate.repeats < allowed) return [noted]
  return [noted, ...parkGate(state, gate, `${allowed + 1} tries were inconclusive. ${reason}`)]
}

/** More tries would tell nothing, so the owner decides. */
export function parkGate(state: State, gate: Gate, reason: string): Event[] {
  if (gate.kind === 'milestone') return trackOf(gate).park(gate, reason)
  return [{ type: 'parking-started', milestone: gate.id, reason }, queueDecision(state, { kind: 'final', reason })]
}
