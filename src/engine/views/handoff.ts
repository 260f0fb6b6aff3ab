// All that a lead needs to carry on, from the journal and never from a conversation.
import { clipped, fenced, paragraphs } from '../../base/text.ts'
import { pendingPlan } from '../decisions/queue.ts'
import type { State } from '../state.ts'
import { leadReminder } from '../team/lead.ts'
import type { Health } from './progress.ts'
import { statusText } from './report.ts'

export function briefingText(state: State, health: Health): string {
  return paragraphs(
    "Teamwork briefing. The owner's request:",
    fenced(clipped(state.request, 4_000)),
    statusText(state, health),
    firstStep(state, health),
  )
}

function firstStep(state: State, { driven }: Health): string {
  if (state.ended) return 'Nothing is left to do but to tell the owner.'
  if (!driven) return 'First take the campaign over with {"action":"resume"}. Do not plan it again.'
  const reminder = leadReminder(state)
  if (reminder !== undefined) return reminder
  if (pendingPlan(state)) return 'A plan waits for the owner.'
  return 'The engine runs the approved plan. Do not plan it again or do its work; you are woken with the report.'
}
