// The work that only the lead can move.
import { approvesItself } from '../decisions/auto-approval.ts'
import { pendingPlan, waitingDecisions } from '../decisions/queue.ts'
import { heldByLead } from '../milestones/authors.ts'
import type { State } from '../state.ts'
import { openAdvice } from './advisers.ts'
import { escalatedMilestones, howToAnswer } from './escalation.ts'

/** What the lead is reminded of before it may end its turn, if anything. */
export function leadReminder(state: State): string | undefined {
  if (state.ended) return undefined
  const [taken] = heldByLead(state)
  if (taken) {
    const call = (action: string): string => JSON.stringify({ action, milestone: taken.id })
    return `You took ${taken.id} over, so only you can move it. Hand it in with ${call('submit')}, or give it back with ${call('release')}.`
  }
  if (openAdvice(state).length > 0) return undefined
  const proposed = pendingPlan(state)
  if (proposed)
    return approvesItself(state, proposed.plan) ? 'The plan starts only when you call {"action":"approve"}.' : undefined
  const falsified = waitingDecisions(state, 'parked').find(({ replan }) => replan)
  if (falsified)
    return `The premise of a milestone was falsified (decision ${falsified.id}). Send a new plan, or tell the owner why not.`
  const [faulty] = waitingDecisions(state, 'check')
  if (faulty)
    return `A check of the plan cannot tell anything (decision ${faulty.id}). Correct it, or tell the owner why not.`
  const [stuck] = escalatedMilestones(state)
  if (stuck) return `The author of ${stuck.id} cannot go on, and waits. ${howToAnswer(stuck.id)}`
  if (state.approved) return undefined
  return (
    'The campaign has no plan waiting. Send one with the plan action, or give up with {"action":"cancel"}. ' +
    'If you need an answer from the owner first, ask and end your turn.'
  )
}
