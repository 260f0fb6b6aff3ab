// The owner takes a milestone away from its worker, for another or for good.
import { requireKind, requireOpen, type Actor } from '../team/actors.ts'
import type { Event } from '../events.ts'
import { milestoneOfMember } from '../team/pausing.ts'
import { Refusal } from '../../base/refusal.ts'
import { isCandidate, candidatesOf, isSettled, type State } from '../state.ts'
import { eliminate } from './tournament.ts'

/** The edits stay and no attempt is spent. A parked milestone is retried. */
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
  const parked = [...state.decisions.values()].find((each) => each.kind === 'parked' && each.milestone === id)
  const retry: Event[] = parked
    ? [{ type: 'decision-answered', decision: parked.id, approved: true, via: 'command' }]
    : []
  return [{ type: 'milestone-reassigned', milestone: id, model }, ...retry]
}

/** Its edits are shelved, it is dropped, and what waits for it is skipped. */
export function failMilestone(state: State, actor: Actor, name: string, why?: string): Event[] {
  requireKind(actor, ['owner'], 'fail a milestone')
  requireOpen(state)
  const milestone = milestoneOfMember(state, name)
  const reason = `The owner failed ${milestone.id}${why === undefined ? '.' : `: ${why}`}`
  if (isCandidate(milestone)) return eliminate(milestone, 'FAILED', reason)
  const running = candidatesOf(state, milestone).filter((each) => !isSettled(each))
  return [
    { type: 'milestone-failed', milestone: milestone.id, reason },
    ...running.flatMap((each) => eliminate(each, 'FAILED', reason)),
  ]
}
