// Who writes a milestone, and how it is handed in.
import { Refusal } from '../../base/refusal.ts'
import type { Event, Measurement } from '../events.ts'
import { milestoneOf, milestonesOf, type Milestone, type State } from '../state.ts'
import { requireOnDuty, type Actor, type AgentActor } from '../team/actors.ts'
import { survivorsOf } from './tournament.ts'

export type Author = 'worker' | 'lead' | 'command' | 'winner'

/** Who makes its next attempt. A prize with no surviving candidate, or whose winner's change failed, gets a worker. */
export function authorOf(state: State, milestone: Milestone): Author {
  if (milestone.takenOver) return 'lead'
  if (milestone.spec.command !== undefined) return 'command'
  return milestone.winner === undefined && survivorsOf(state, milestone).length > 0 ? 'winner' : 'worker'
}

/** Those that only the lead can move. */
export function heldByLead(state: State): Milestone[] {
  return milestonesOf(state).filter(({ takenOver, status, leaving }) => takenOver && status === 'working' && !leaving)
}

/** The milestone that the caller is writing: a worker's own, or one that the lead has taken over. */
export function authoredBy(state: State, actor: Actor, named?: string): Milestone {
  if (actor.kind !== 'lead') return milestoneOf(state, requireOnDuty(state, actor, 'author').milestone)
  const [taken, another] = heldByLead(state).filter(({ id }) => named === undefined || id === named)
  if (another) {
    const nextStep = `Name one: {"action":"submit","milestone":"${another.id}"}`
    throw new Refusal('BAD_INPUT', 'You have taken over several milestones.', nextStep)
  }
  if (taken) return taken
  const cause = 'Workers hand in their own milestones, and you have taken none over.'
  throw new Refusal('NOT_ALLOWED', cause, 'End your turn; you are woken with the report.')
}

export function submitWork(
  state: State,
  actor: AgentActor,
  summary: string,
  measured: Measurement,
  named?: string,
): Event[] {
  const milestone = authoredBy(state, actor, named)
  const deliversText = milestone.spec.files.length === 0 && !milestone.isRepair
  if (deliversText && summary === '') {
    const cause = `${milestone.id} declares no files, so the summary is its deliverable, and it is empty.`
    throw new Refusal('BAD_INPUT', cause, 'Send it: {"action":"submit","summary":"your whole answer"}.')
  }
  return [{ type: 'work-submitted', milestone: milestone.id, member: actor.id, summary, measured }]
}
