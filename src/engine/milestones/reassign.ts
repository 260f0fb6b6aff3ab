// Taking a milestone from its worker: the lead to write it, and the owner for another worker or for good.
import { Refusal } from '../../base/refusal.ts'
import { requireOpen } from '../campaign/ending.ts'
import { unpause } from '../campaign/pausing.ts'
import { waitingDecisions } from '../decisions/queue.ts'
import type { Event } from '../events.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'
import { requireKind, type Actor } from '../team/actors.ts'
import { inboxOf, notify } from '../team/inbox.ts'
import { milestoneOfMember, namedMilestone } from './naming.ts'
import { canStart } from './starting.ts'
import { isActive } from './status.ts'
import { requireInWorkspace, trackOf } from './track.ts'

/** The lead becomes the milestone's author, and its worker is stopped. */
export function takeOverMilestone(state: State, actor: Actor, name: string): Event[] {
  requireKind(actor, ['lead'], 'take a milestone over')
  requireOpen(state)
  const milestone = namedMilestone(state, name)
  requireInWorkspace(milestone, 'take-over')
  const { id, status } = milestone
  const taken: Event = { type: 'milestone-taken-over', milestone: id }
  if (status === 'working' && !milestone.leaving) return milestone.takenOver ? [] : [taken]
  if (canStart(state, milestone, milestonesOf(state).filter(isActive)))
    return [{ type: 'attempt-started', milestone: id }, taken]
  const nextStep = 'Only work that is under way or ready can be taken over; {"action":"status"} shows which.'
  throw new Refusal('GATE_CLOSED', whyOutOfReach(milestone), nextStep)
}

function whyOutOfReach({ id, status, leaving, pausedBy }: Milestone): string {
  if (leaving) return `The edits of ${id} are being shelved.`
  if (status !== 'pending') return `${id} is ${status}.`
  return pausedBy ? `${id} is paused.` : `${id} still waits for other milestones.`
}

export function handBackMilestone(state: State, actor: Actor, name: string): Event[] {
  requireKind(actor, ['lead'], 'hand a milestone back')
  requireOpen(state)
  const { id, takenOver } = namedMilestone(state, name)
  if (!takenOver) throw new Refusal('NOT_ALLOWED', `You have not taken ${id} over.`, 'Nothing needs doing.')
  return [
    { type: 'milestone-handed-back', milestone: id },
    notify(inboxOf(id), 'The lead has worked on your files meanwhile. Read them again.'),
  ]
}

/** The edits stay and no attempt is spent. A parked milestone is retried, and a pause goes with the worker that had it. */
export function reassign(state: State, actor: Actor, name: string, model?: string): Event[] {
  requireKind(actor, ['owner'], 'reassign a milestone')
  requireOpen(state)
  const { id, spec, leaving } = milestoneOfMember(state, name)
  if (spec.command !== undefined)
    throw new Refusal(
      'BAD_INPUT',
      `${id} runs a command, and has no worker.`,
      `To give it up, run /teamwork-fail ${id}.`,
    )
  if (leaving) throw new Refusal('GATE_CLOSED', `The edits of ${id} are being shelved.`, 'Try again in a moment.')
  const retries = waitingDecisions(state, 'parked')
    .filter(({ milestone }) => milestone === id)
    .map((parked): Event => ({ type: 'decision-answered', decision: parked.id, approved: true, via: 'command' }))
  return [{ type: 'milestone-reassigned', milestone: id, model }, ...retries, ...unpause(state, actor, id)]
}

/** Its edits are shelved, it is dropped, and what waits for it is skipped. */
export function failMilestone(state: State, actor: Actor, name: string, why?: string): Event[] {
  requireKind(actor, ['owner'], 'fail a milestone')
  requireOpen(state)
  const milestone = milestoneOfMember(state, name)
  const reason = `The owner failed ${milestone.id}${why === undefined ? '.' : `: ${why}`}`
  return trackOf(milestone).giveUp(state, milestone, reason)
}
