// Milestones that only run a command.
import type { Event, Measurement } from '../events.ts'
import type { State } from '../state.ts'
import { gateAt, inconclusive, type Ticket } from './attempts.ts'
import type { RunResult } from '../runs/reading.ts'
import { trackOf } from './track.ts'

/** A command may not be safe to repeat, so a failure goes to the owner at once. What it wrote is checked and reviewed. */
export function concludeCommand(
  state: State,
  ticket: Ticket,
  { run, failure }: RunResult,
  measured: Measurement,
): Event[] {
  const gate = gateAt(state, ticket)
  if (gate?.kind !== 'milestone') return []
  const milestone = gate.id
  const cause = failure.cause.replace('The check', 'The command')
  const ran: Event = { type: 'command-ran', milestone, run }
  switch (run.outcome) {
    case 'interrupted':
      return [ran, ...inconclusive(state, gate, cause)]
    case 'passed':
      return [ran, { type: 'work-submitted', milestone, member: 'engine', summary: '', measured }]
    case 'failed':
      return [
        ran,
        { type: 'attempt-failed', milestone, failure: { ...failure, cause } },
        ...trackOf(gate).park(gate, cause),
      ]
  }
}
