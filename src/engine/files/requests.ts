// Claiming, releasing and asking for files, rights and whole milestones.
import { requireKind, requireOpen, type Actor, type AgentActor } from '../team/actors.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, Need } from '../events.ts'
import { holderOf, requestCycle } from './judge-write.ts'
import { inboxOf, notify } from '../team/inbox.ts'
import { pathKey } from './globs.ts'
import { Refusal } from '../../base/refusal.ts'
import { canStart } from '../scheduler.ts'
import { isCandidate, isActive, milestonesOf, type Milestone, type State } from '../state.ts'
import { didYouMean } from '../../base/did-you-mean.ts'

/** Queues for a file that another milestone claims. The scheduler hands it over once no running milestone has it. */
export function requestFile(state: State, own: Milestone, path: string): Event[] {
  if (isCandidate(own))
    throw new Refusal('NOT_ALLOWED', `${own.id} is a candidate, and leases no file.`, 'Work in your own copy.')
  const key = pathKey(path, state.foldCase)
  const cycle = requestCycle(state, own, path)
  if (cycle) throw cycle
  return own.requests.has(key) ? [] : [{ type: 'file-requested', milestone: own.id, path }]
}

export function requestRight(state: State, actor: AgentActor, need: Need, why: string | undefined): Event[] {
  requireOpen(state)
  const milestone = holderOf(actor) ?? null
  const asked = [...state.decisions.values()].some(
    (each) =>
      each.kind === 'scope' &&
      each.milestone === milestone &&
      each.need.domain === need.domain &&
      each.need.subject === need.subject,
  )
  return asked ? [] : [queueDecision(state, { kind: 'scope', milestone, need, why })]
}

export function namedMilestone(state: State, id: string): Milestone {
  const milestone = state.milestones.get(id)
  if (milestone) return milestone
  throw new Refusal(
    'BAD_INPUT',
    `There is no milestone ${JSON.stringify(id)}${didYouMean(id, state.milestones.keys())}.`,
    'See them all: {"action":"status"}.',
  )
}

/** The lead becomes the milestone's author, and its worker is stopped. */
export function takeOverMilestone(state: State, actor: Actor, id: string): Event[] {
  requireKind(actor, ['lead'], 'take a milestone over')
  requireOpen(state)
  const milestone = namedMilestone(state, id)
  const taken: Event = { type: 'milestone-taken-over', milestone: id }
  if (isCandidate(milestone))
    throw new Refusal('NOT_ALLOWED', `${id} is a candidate, and works in a copy.`, 'Let the tournament finish.')
  if (milestone.status === 'working' && !milestone.leaving) return milestone.takenOver ? [] : [taken]
  if (canStart(state, milestone, milestonesOf(state).filter(isActive)))
    return [{ type: 'attempt-started', milestone: id }, taken]
  const cause =
    milestone.status === 'pending' ? `${id} still waits for other milestones.` : `${id} is ${milestone.status}.`
  throw new Refusal(
    'GATE_CLOSED',
    cause,
    'Only work that is under way or ready can be taken over; {"action":"status"} shows which.',
  )
}

export function handBackMilestone(state: State, actor: Actor, id: string): Event[] {
  requireKind(actor, ['lead'], 'hand a milestone back')
  if (!namedMilestone(state, id).takenOver)
    throw new Refusal('NOT_ALLOWED', `You have not taken ${id} over.`, 'Nothing needs doing.')
  return [
    { type: 'milestone-handed-back', milestone: id },
    notify(inboxOf(id), 'The lead has worked on your files meanwhile. Read them again.'),
  ]
}
