// The ways in which a campaign ends. One that has ended takes no more orders, but for an undo.
import { Refusal } from '../../base/refusal.ts'
import { isAtLimit } from '../budget/carry-over.ts'
import type { Event, EventOf } from '../events.ts'
import { abandonedDeliveries } from '../milestones/track.ts'
import type { State } from '../state.ts'
import { OWNER, requireKind, type Actor } from '../team/actors.ts'

export function requireOpen(state: State): void {
  if (!state.ended) return
  throw new Refusal(
    'CAMPAIGN_ENDED',
    `This campaign has ended (${state.ended.ending}).`,
    'Start another with /teamwork <objective> or {"action":"init","objective":"…"}.',
  )
}

export function endCampaign(ending: EventOf<'campaign-ended'>['ending'], reason: string): EventOf<'campaign-ended'> {
  return { type: 'campaign-ended', ending, reason, by: 'engine' }
}

/** The final gate is passed. */
export function finish(state: State): Event {
  if (abandonedDeliveries(state).length === 0) return endCampaign('complete', 'The final audit passed.')
  return endCampaign('partial', 'The owner dropped part of the plan; the rest passed its audit.')
}

/** Before it is archived. One that has ended already needs nothing. */
export function endForOwner(state: State): Event[] {
  return state.ended ? [] : cancelCampaign(state, OWNER, 'The owner ended the campaign.')
}

export function cancelCampaign(state: State, actor: Actor, reason: string): Event[] {
  requireKind(actor, ['lead', 'owner'], 'end the campaign')
  requireOpen(state)
  const by = actor.kind === 'owner' ? 'owner' : 'lead'
  const atLimit = by === 'lead' && isAtLimit(state)
  return [{ type: 'campaign-ended', ending: 'aborted', reason, by, ...(atLimit && { atLimit }) }]
}
