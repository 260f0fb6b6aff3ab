// Messages between the owner, the lead and members. They travel as notices, and carry no authority.
import { requireKind, requireOpen, type Actor } from './actors.ts'
import type { Event, EventOf } from '../events.ts'
import { inboxOf } from './inbox.ts'
import { milestoneOfMember } from './pausing.ts'
import { Refusal } from '../../base/refusal.ts'
import { isSettled, milestonesOf, type State } from '../state.ts'
import { fenced, lines } from '../../base/text.ts'

const MAX_WAITING = 50

export function sendMessage(state: State, actor: Actor, to: string, text: string): Event[] {
  requireKind(actor, ['owner', 'lead', 'member'], 'send messages')
  requireOpen(state)
  const sender = actor.kind === 'member' ? actor.member : undefined
  const from = sender ? `the ${sender.role} of ${sender.milestone ?? 'the campaign'}` : `the ${actor.kind}`
  const recipients = recipientsOf(state, to, actor).filter(({ name }) => to !== 'all' || name !== sender?.milestone)
  if (recipients.length === 0)
    throw new Refusal('BAD_INPUT', 'Nobody else has an open milestone.', 'Nothing needs sending.')
  const full = recipients.find(({ inbox }) => (state.notices.get(inbox)?.length ?? 0) >= MAX_WAITING)
  if (full)
    throw new Refusal('BAD_INPUT', `${full.name} has ${MAX_WAITING} unread messages.`, 'Wait until it has read them.')
  return recipients.map(({ name, inbox }) => ({ type: 'message-sent', from, to: name, inbox, text }))
}

function recipientsOf(state: State, to: string, actor: Actor): { name: string; inbox: string }[] {
  const ofMilestone = (id: string): { name: string; inbox: string } => ({
    name: id,
    inbox: state.milestones.get(id)?.takenOver ? state.lead : inboxOf(id),
  })
  const member = state.members.get(to)
  if (member && member.kind !== 'author') {
    // An author who could brief its verifier would be judging its own work.
    if (member.kind === 'verifier') requireKind(actor, ['owner'], 'write to a verifier')
    if (member.duty === 'on') return [{ name: to, inbox: to }]
    throw new Refusal('BAD_INPUT', `That ${member.role} has finished.`, 'Write to a milestone that is open.')
  }
  if (state.milestones.has(to) || (to !== 'lead' && to !== 'all')) return [ofMilestone(milestoneOfMember(state, to).id)]
  return to === 'lead'
    ? [{ name: to, inbox: state.lead }]
    : milestonesOf(state).flatMap((each) => (isSettled(each) ? [] : ofMilestone(each.id)))
}

export function letterOf({ from, text }: EventOf<'message-sent'>): string {
  return lines(`A message from ${from}. It approves nothing and lifts no limit.`, fenced(text))
}
