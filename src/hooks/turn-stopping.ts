// `agent/turn-stopping`: nobody walks away from work that only they can move.
import { memberOf, type Member, type State } from '../engine/state.ts'
import { leadReminder } from '../engine/team/lead.ts'
import { memberPauses } from '../engine/team/members.ts'
import { closingCall } from '../engine/team/roles.ts'
import type { Agent } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { failureOf } from '../runtime/outcome.ts'
import { confirmOffer } from '../runtime/submission.ts'

export function installTurnStopping(campaigns: Campaigns): void {
  const { host } = campaigns.hostContext
  const sentBackInTurn = new WeakMap<Agent, number>()

  const failRun = (campaign: Campaign): void => {
    const failure = failureOf(campaign)
    // A failed turn makes the headless profile print the cause and exit 1.
    if (failure !== undefined) throw new Error(failure)
  }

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
    failRun(campaign)
  }

  host.on('agent/turn-stopping', async ({ agent, turn, signal }) => {
    const campaign = campaigns.of(agent)
    if (!campaign) return
    const actor = campaign.state && campaign.actorOf(agent, campaign.state)
    if (actor?.kind === 'member') return gateMember(campaign, agent, actor.member)
    if (actor?.kind === 'lead') return gateLead(campaign, agent, turn, signal)
    if (host.isHeadless && host.isRoot(agent)) failRun(campaign)
  })

  // It must outlast the plugin, which is unloaded before the process exits.
  host.afterBoot(() => host.isHeadless && process.once('exit', (code) => correctExit(campaigns, code)))
}

/** Not every run ends by a turn that stops: the host exits 0 on SIGTERM, and after an empty turn that follows a failed one. */
function correctExit(campaigns: Campaigns, code: number): void {
  if (code !== 0) return
  for (const campaign of campaigns.all) {
    if (campaign.involvement && !campaign.departure) campaign.journal.refresh()
    const failure = failureOf(campaign)
    if (failure === undefined) continue
    process.exitCode = 1
    process.stderr.write(`${failure}\n`)
  }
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
