// Notices: short texts that wait in the journal for an agent's next step.
import type { Event } from '../events.ts'
import type { State } from '../state.ts'
import type { AgentActor } from './actors.ts'

/** A milestone's notices go to whoever is its worker by then. */
export const inboxOf = (milestone: string): string => `milestone ${milestone}`

/** The lead's, if it has taken the milestone over or there is none. */
export function authorsInbox(state: State, milestone: string | null): string {
  return milestone === null || state.milestones.get(milestone)?.takenOver ? state.lead : inboxOf(milestone)
}

export const notify = (to: string, text: string): Event => ({ type: 'notice-posted', to, text })

/** The lead is woken for it, where other notices wait for the next report. */
export const alertLead = ({ lead }: State, text: string): Event => ({
  type: 'notice-posted',
  to: lead,
  text,
  urgent: true,
})

export const notifyAuthor = (state: State, milestone: string | null, text: string): Event =>
  notify(authorsInbox(state, milestone), text)

export function waitingNotices(state: State, actor: AgentActor): { inboxes: string[]; texts: string[] } {
  const member = actor.kind === 'member' ? actor.member : undefined
  const addresses =
    member?.kind === 'author' && member.duty === 'on' ? [actor.id, inboxOf(member.milestone)] : [actor.id]
  const inboxes = addresses.filter((inbox) => state.notices.has(inbox))
  return { inboxes, texts: inboxes.flatMap((inbox) => state.notices.get(inbox) ?? []) }
}
