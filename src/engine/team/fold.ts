// The part of the fold that tracks pauses, spending and messages.
import type { EventOf } from '../events.ts'
import { dismissMembers } from '../milestones/transitions.ts'
import { letterOf } from './messages.ts'
import { memberOf, milestoneOf, type State } from '../state.ts'

function post(state: State, to: string, text: string): void {
  state.notices.set(to, [...(state.notices.get(to) ?? []), text])
  if (to === state.lead) state.unreported = true
}

/** What waited for the old lead goes to the new one. */
export function forwardMail(state: State, lead: string): void {
  for (const text of state.notices.get(state.lead) ?? []) post(state, lead, text)
  state.notices.delete(state.lead)
  for (const letter of state.mail) if (letter.inbox === state.lead) letter.inbox = lead
}

export function liftPause(state: State): void {
  Object.assign(state, { paused: undefined, pausedBy: undefined, backoff: { count: 0, waiting: false } })
}

export const STEERING_HANDLERS = {
  'campaign-paused'(state: State, { reason, by }: EventOf<'campaign-paused'>): void {
    // Whoever paused it needs no report that it is paused.
    state.unreported = by !== 'lead' && by !== 'owner'
    Object.assign(state, { paused: reason, pausedBy: state.pausedBy === 'owner' ? 'owner' : by })
  },
  'campaign-resumed': liftPause,
  'milestone-paused'(state: State, { milestone, by }: EventOf<'milestone-paused'>): void {
    milestoneOf(state, milestone).pausedBy = by
  },
  'milestone-resumed'(state: State, { milestone }: EventOf<'milestone-resumed'>): void {
    milestoneOf(state, milestone).pausedBy = undefined
  },
  'backoff-started'(state: State): void {
    state.backoff = { count: state.backoff.count + 1, waiting: true }
  },
  'backoff-ended'(state: State): void {
    state.backoff.waiting = false
  },
  'budget-changed'(state: State, { budget }: EventOf<'budget-changed'>): void {
    state.budget = budget
    // The scheduler asks again if the new limits still do not reach.
    for (const { id, kind } of state.decisions.values())
      if (kind === 'budget' || kind === 'quota') state.decisions.delete(id)
  },
  'token-warning-sent'(state: State, { warn }: EventOf<'token-warning-sent'>): void {
    state.warned = warn
  },
  'tokens-used'(state: State, { agent, fresh, cached }: EventOf<'tokens-used'>): void {
    state.tokens.fresh += fresh
    state.tokens.cached += cached
    const member = state.members.get(state.helpers.get(agent) ?? agent)
    const milestone = member?.kind === 'author' ? state.milestones.get(member.milestone ?? '') : undefined
    if (milestone) milestone.tokens += fresh
    else if (member?.kind === 'verifier') state.verifierTokens += fresh
    if (!state.backoff.waiting) state.backoff.count = 0
    for (const letter of state.unread.get(agent) ?? []) letter.receipt = 'read'
    state.unread.delete(agent)
  },
  'notice-posted'(state: State, { to, text }: EventOf<'notice-posted'>): void {
    post(state, to, text)
  },
  'message-sent'(state: State, event: EventOf<'message-sent'>): void {
    if (event.from === 'the owner' && state.ownerWords.at(-1) !== event.text) state.ownerWords.push(event.text)
    state.mail.push({ ...event, receipt: 'queued' })
    post(state, event.inbox, letterOf(event))
  },
  'notices-delivered'(state: State, { inboxes, agent }: EventOf<'notices-delivered'>): void {
    for (const inbox of inboxes) state.notices.delete(inbox)
    const letters = state.mail.filter(({ inbox, receipt }) => receipt === 'queued' && inboxes.includes(inbox))
    for (const letter of letters) letter.receipt = 'delivered'
    if (letters.length > 0) state.unread.set(agent, [...(state.unread.get(agent) ?? []), ...letters])
  },
  'member-replaced'(state: State, { member: id }: EventOf<'member-replaced'>): void {
    dismissMembers(state, (member) => member.id === id)
    memberOf(state, id).revivable = false
  },
}
