// An author says that it cannot go on. Its milestone waits, at no cost, for a message or a new plan.
import { fenced, lines } from '../../base/text.ts'
import { isEscalated } from '../decisions/queue.ts'
import type { Event } from '../events.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'
import { requireOnDuty, type Actor } from './actors.ts'
import { alertLead } from './inbox.ts'

export const escalatedMilestones = (state: State): Milestone[] =>
  milestonesOf(state).filter((milestone) => isEscalated(state, milestone))

export const howToAnswer = (id: string): string =>
  `Answer with ${JSON.stringify({ action: 'send', to: id, text: 'your answer' })} or a new plan, or ask the owner.`

export function escalate(state: State, actor: Actor, reason: string): Event[] {
  const { id, role, milestone } = requireOnDuty(state, actor, 'author')
  const news = lines(`The ${role} of ${milestone} cannot go on, and waits. It says:`, fenced(reason))
  return [
    { type: 'milestone-escalated', milestone, member: id, text: reason },
    alertLead(state, lines(news, howToAnswer(milestone))),
  ]
}
