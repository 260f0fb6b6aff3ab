// An accepted milestone's check, run again because the tree on which it passed has gone.
import type { Event } from '../events.ts'
import { gateAt, type Ticket } from '../milestones/attempts.ts'
import { isRed } from '../milestones/checks.ts'
import { isAccepted } from '../milestones/status.ts'
import type { State } from '../state.ts'
import type { RunResult } from './reading.ts'

/** A run that was cut off decides nothing, and the final gate is still to come. */
export function concludeRecheck(state: State, ticket: Ticket<string>, results: RunResult[]): Event[] {
  const { milestone } = ticket
  const gate = gateAt(state, ticket)
  if (!gate || !isAccepted(gate)) return []
  const red = results.find(({ run }) => isRed(state, gate, run))
  if (red?.run.disturbed) return [{ type: 'checks-deferred', milestone, entangled: red.run.entangled }]
  const rechecked: Event = { type: 'milestone-rechecked', milestone, runs: results.map(({ run }) => run) }
  if (!red) return [rechecked]
  const cause = `It was accepted, and fails now that other milestones' work has come or gone. ${red.failure.cause}`
  return [rechecked, { type: 'milestone-reopened', milestone, failure: { ...red.failure, cause } }]
}
