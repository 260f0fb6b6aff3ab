// All that a lead needs to carry on, from the journal and never from a conversation.
import { pendingPlan, type State } from '../state.ts'
import type { Health } from './summary.ts'
import { leadDuty } from './system-prompt.ts'
import { clipped, fenced, paragraphs } from '../../base/text.ts'
import { statusText } from './report.ts'

export function briefingText(state: State, health: Health): string {
  const first = state.ended
    ? 'Nothing is left to do but to tell the owner.'
    : !health.driven
      ? 'First take the campaign over with {"action":"resume"}. Do not plan it again.'
      : (leadDuty(state) ??
        (pendingPlan(state)
          ? 'A plan waits for the owner.'
          : 'The engine runs the approved plan. Do not plan it again or do its work; you are woken with the report.'))
  return paragraphs(
    "Teamwork briefing. The owner's request:",
    fenced(clipped(state.request, 4_000)),
    statusText(state, health),
    first,
  )
}
