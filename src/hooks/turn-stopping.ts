// `agent/turn-stopping`: nobody walks away from work that only they can move.
import { phaseOf } from '../engine/campaign/phases.ts'
import { decisionLine } from '../engine/decisions/kinds.ts'
import { memberOf, type Member, type State } from '../engine/state.ts'
import { leadReminder } from '../engine/team/lead.ts'
import { memberPauses } from '../engine/team/members.ts'
import { closingCall } from '../engine/team/roles.ts'
import type { Agent } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { confirmOffer } from '../runtime/submission.ts'

export function installTurnStopping(campaigns: Campaigns): void {
  const { host } = campaigns.hostContext
  const sentBackInTurn = new WeakMap<Agent, number>()

  const gateMember = async (campaign: Campaign, agent: Agent, member: Member): Promise<void> => {
    if (!campaign.driver || campaign.journal.damage) return
    await confirmOffer(campaign, agent)
    const [event] = campaign.commit((state) => memberPauses(state, memberOf(state, member.id)))
    if (event?.type !== 'member-nudged') return
    host.tell(
      agent,
      `Your work does not count until you call the teamwork tool: ${closingCall(campaign.current(), member)}`,
    )
  }

  const gateLead = async (campaign: Campaign, agent: Agent, turn: number, signal: AbortSignal): Promise<void> => {
    const mayMove =
      campaign.driver && !campaign.haltReason && !campaign.journal.damage && !hasHelpers(campaign.current())
    const reminder = mayMove ? leadReminder(campaign.current()) : undefined
    if (reminder !== undefined && sentBackInTurn.get(agent) !== turn) {
      sentBackInTurn.set(agent, turn)
      return host.tell(agent, reminder)
    }
    if (!host.isHeadless) return
    await hold(campaign, agent, signal)
    // With a report in its inbox the lead takes another step, and then comes back here.
    if (host.hasNextStep(agent)) return
    await campaign.flush()
    const problem = unfinished(campaign)
    // A failed turn is the only way to make the headless profile exit non-zero.
    if (problem !== undefined) throw new Error(problem)
  }

  host.on('agent/turn-stopping', async ({ agent, turn, signal }) => {
    const campaign = campaigns.of(agent)
    if (!campaign) return
    const actor = campaign.state && campaign.actorOf(agent, campaign.state)
    if (actor?.kind === 'member') return gateMember(campaign, agent, actor.member)
    if (actor?.kind === 'lead') return gateLead(campaign, agent, turn, signal)
    // Otherwise a second unattended run would look like a success.
    const refusal = campaign.turnedAway.get(agent)
    if (refusal && host.isHeadless) throw refusal
  })
}

const hasHelpers = ({ runningHelpers, helpers, lead }: State): boolean =>
  [...runningHelpers].some((id) => helpers.get(id) === lead)

/** Holds the lead until there is something for it to read, or nothing more will happen without it. */
async function hold(campaign: Campaign, agent: Agent, signal: AbortSignal): Promise<void> {
  const { host } = campaign.hostContext
  while (campaign.driver) {
    const { state } = campaign
    const quiet = state !== undefined && !campaign.journal.damage && campaign.driver.atStandstill
    if (host.hasAlert(agent) || (quiet && (host.hasNextStep(agent) || !hasHelpers(state)))) return
    await campaign.changed(signal)
  }
  // A member that settled after the lead's last turn would open an empty one, and with it a zero exit code.
  await campaign.release()
}

function unfinished({ state, journal, haltReason }: Campaign): string | undefined {
  if (journal.damage) return journal.damage.message
  if (!state) return 'The Teamwork campaign was ended by its owner.'
  if (phaseOf(state) === 'complete') return undefined
  const waiting = [...state.decisions.values()].map((each) => `Decision ${each.id}: ${decisionLine(state, each)}`)
  const why = [state.ended?.reason, haltReason?.message, ...waiting].filter(Boolean)
  return [`The Teamwork campaign is not complete (${phaseOf(state)}).`, ...why].join(' ')
}
