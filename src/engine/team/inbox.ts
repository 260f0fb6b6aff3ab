// Short messages that wait in the journal for an agent's next step.
import type { AgentActor } from './actors.ts'
import type { Event } from '../events.ts'
import type { State } from '../state.ts'

/** A milestone's notices go to whoever is its worker by then. */
export const inboxOf = (milestone: string): string => `milestone ${milestone}`

export const notify = (to: string, text: string): Event => ({ type: 'notice-posted', to, text })

/** Notices for an author: the lead's if it has taken the milestone over. */
export function notifyAuthor(state: State, milestone: string | null, text: string): Event {
  return notify(
    milestone === null || state.milestones.get(milestone)?.takenOver ? state.lead : inboxOf(milestone),
    text,
  )
}

export function waitingNotices(state: State, actor: AgentActor): { inboxes: string[]; texts: string[] } {
  const worksOn =
    actor.kind === 'member' && actor.member.kind === 'author' && actor.member.duty === 'on'
      ? actor.member.milestone
      : null
  const inboxes = [actor.id, ...(worksOn === null ? [] : [inboxOf(worksOn)])].filter((inbox) =>
    state.notices.has(inbox),
  )
  return { inboxes, texts: inboxes.flatMap((inbox) => state.notices.get(inbox) ?? []) }
}
