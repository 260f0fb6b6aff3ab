// What follows when a step goes wrong. A failure costs an attempt; a step that shows nothing is merely repeated.
import { queueDecision } from '../decisions/queue.ts'
import type { Event, Failure, GateId, Measurement } from '../events.ts'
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

/** With `recheck`, the content has changed, and goes through its checks again. */
export function inconclusive(
  state: State,
  gate: Gate,
  reason: string,
  recheck?: Measurement,
  changed?: string[],
): Event[] {
  const noted: Event = { type: 'step-inconclusive', milestone: gate.id, reason, recheck, changed }
  if (gate.repeats < MAX_REPEATS) return [noted]
  const summary = `${MAX_REPEATS + 1} tries were inconclusive. ${reason}`
  if (gate.kind === 'milestone') return [noted, ...trackOf(gate).park(gate, summary)]
  return [
    noted,
    { type: 'parking-started', milestone: gate.id, reason: summary },
    queueDecision(state, { kind: 'final', reason: summary }),
  ]
}
