// Milestones that only run a command.
import type { CheckResults } from './checks.ts'
import type { Event, Measurement } from '../events.ts'
import { inconclusive, type Ticket } from './attempts.ts'
import type { State } from '../state.ts'

/** A command may not be safe to repeat, so a failure goes to the owner at once. What it wrote is checked and reviewed. */
export function concludeCommand(
  state: State,
  ticket: Ticket,
  { run, failure }: CheckResults['runs'][number],
  measured: Measurement,
): Event[] {
  const gate = state.milestones.get(ticket.milestone ?? '')
  if (state.ended || gate?.step !== ticket.step) return []
  const milestone = gate.id
  const cause = failure.cause.replace('The check', 'The command')
  const ran: Event = { type: 'command-ran', milestone, run }
  if (run.outcome === 'interrupted') return [ran, ...inconclusive(state, gate, cause)]
  if (run.outcome === 'passed')
    return [ran, { type: 'work-submitted', milestone, member: 'engine', summary: '', measured }]
  return [
    ran,
    { type: 'attempt-failed', milestone, failure: { ...failure, cause } },
    { type: 'parking-started', milestone, reason: cause },
  ]
}
