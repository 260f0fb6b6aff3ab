// Whether a headless run may exit 0: only if it left its folder's campaign alone, or that campaign is complete.
import { asRefusal } from '../base/refusal.ts'
import { phaseOf } from '../engine/campaign/phases.ts'
import { decisionLine } from '../engine/decisions/kinds.ts'
import type { Campaign } from './campaign.ts'

/** Runs an action by which a chat means to move the campaign or to begin one. */
export async function attempt(campaign: Campaign, action: string, work: () => Promise<string>): Promise<string> {
  try {
    await campaign.catchUp({ mayBeGone: action === 'resume' })
    return await work()
  } catch (error) {
    const { state, journal } = campaign
    const refusal = asRefusal(error)
    const meetsNone = !state && !journal.damage && refusal.code === 'NO_CAMPAIGN'
    // A driver has the better account of how things stand, and what follows a refused `init` is refused because of that.
    const isExplained = campaign.driver !== undefined || campaign.involvement?.wantsNew === true
    if (!isExplained && !meetsNone) campaign.involvement = { refusal, wantsNew: action === 'init' }
    throw error
  } finally {
    if (campaign.state) campaign.involvement ??= {}
  }
}

/** Why this run has failed, if it has. */
export function failureOf({ involvement, state, journal, haltReason }: Campaign): string | undefined {
  if (!involvement) return undefined
  const { refusal, wantsNew } = involvement
  if (journal.damage) return journal.damage.message
  // One that was complete before says nothing of the job that was asked for.
  if (refusal && (wantsNew || !state)) return refusal.message
  if (!state) return 'The Teamwork campaign was ended by its owner.'
  if (phaseOf(state) === 'complete') return undefined
  const waiting = [...state.decisions.values()].map((each) => `Decision ${each.id}: ${decisionLine(state, each)}`)
  const why = [state.ended?.reason, (refusal ?? haltReason)?.message, ...waiting].filter(Boolean)
  return [`The Teamwork campaign is not complete (${phaseOf(state)}).`, ...why].join(' ')
}
