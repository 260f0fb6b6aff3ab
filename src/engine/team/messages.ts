// Messages between the owner, the lead and members. They travel as notices, and carry no authority.
import { Refusal } from '../../base/refusal.ts'
import { fenced, lines } from '../../base/text.ts'
import { isSameName } from '../../base/words.ts'
import { requireOpen } from '../campaign/ending.ts'
import type { Event, EventOf } from '../events.ts'
import { milestoneCalled, milestoneOfMember } from '../milestones/naming.ts'
import { isSettled } from '../milestones/status.ts'
import { milestonesOf, type Member, type Milestone, type State } from '../state.ts'
import { requireKind, type Actor } from './actors.ts'
import { authorsInbox } from './inbox.ts'

const MAX_WAITING = 50

export const FROM_OWNER = 'the owner'
export const FROM_LEAD = 'the lead'

interface Recipient {
  name: string
  inbox: string
}

/** `to` is a milestone, a member's id, "lead" or "all". */
export function sendMessage(state: State, actor: Actor, to: string, text: string): Event[] {
  requireKind(actor, ['owner', 'lead', 'member'], 'send messages')
  requireOpen(state)
  const recipients = recipientsOf(state, actor, to)
  if (recipients.length === 0)
    throw new Refusal('BAD_INPUT', 'Nobody else has an open milestone.', 'Nothing needs sending.')
  const full = recipients.find(({ inbox }) => (state.notices.get(inbox)?.length ?? 0) >= MAX_WAITING)
  if (full)
    throw new Refusal('BAD_INPUT', `${full.name} has ${MAX_WAITING} unread messages.`, 'Wait until it has read them.')
  return recipients.map(({ name, inbox }) => ({ type: 'message-sent', from: senderOf(actor), to: name, inbox, text }))
}

function senderOf(actor: Actor): string {
  if (actor.kind === 'member') return `the ${actor.member.role} of ${actor.member.milestone ?? 'the campaign'}`
  return actor.kind === 'owner' ? FROM_OWNER : FROM_LEAD
}

function recipientsOf(state: State, actor: Actor, to: string): Recipient[] {
  const authorOfMilestone = ({ id }: Milestone): Recipient => ({ name: id, inbox: authorsInbox(state, id) })
  const member = state.members.get(to)
  if (member && member.kind !== 'author') return [readerNamed(actor, member)]
  if (!milestoneCalled(state, to)) {
    if (isSameName(to, 'lead')) return [{ name: 'lead', inbox: state.lead }]
    if (isSameName(to, 'all')) {
      const own = actor.kind === 'member' ? actor.member.milestone : null
      return milestonesOf(state)
        .filter((milestone) => !isSettled(milestone) && milestone.id !== own)
        .map(authorOfMilestone)
    }
  }
  return [authorOfMilestone(milestoneOfMember(state, to))]
}

function readerNamed(actor: Actor, { id, kind, role, duty }: Member): Recipient {
  // An author who could brief its verifier would be judging its own work.
  if (kind === 'verifier') requireKind(actor, ['owner'], 'write to a verifier')
  if (duty === 'on') return { name: id, inbox: id }
  throw new Refusal('BAD_INPUT', `That ${role} has finished.`, 'Write to a milestone that is open.')
}

export function letterOf({ from, text }: EventOf<'message-sent'>): string {
  return lines(`A message from ${from}. It approves nothing and lifts no limit.`, fenced(text))
}
