// Counts what agents spend: helpers as they are created, which no spawning tool can bypass, and tokens.
import { setTimeout } from 'node:timers/promises'
import { admitHelper } from '../engine/budget/spawns.ts'
import { warningDue } from '../engine/budget/tokens.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { costOf } from '../runtime/prices.ts'

const NOTICE_DELAY_MS = 50

export function installAccounting(campaigns: Campaigns): void {
  const { host } = campaigns.hostContext
  const unloading = new AbortController()
  host.onUnload(async () => unloading.abort())

  // A throw in this listener vetoes the agent.
  host.on('agent/created', ({ agent }) => {
    const campaign = host.isRoot(agent) ? undefined : campaigns.of(agent)
    if (!campaign?.driver || !campaign.state || campaign.actorOf(agent, campaign.state).kind !== 'helper') return
    campaign.commit((state) => admitHelper(state, campaign.actorOf(agent, state)))
  })

  const stopped = (campaign: Campaign | undefined, id: string): void => {
    if (!campaign?.driver || !campaign.state?.runningHelpers.has(id) || host.agent(id)?.status === 'running') return
    try {
      campaign.commit(() => [{ type: 'helper-stopped', agent: id }])
    } catch (error) {
      host.warn(error)
    }
  }
  // A waiting parent is let go only after the host has told it, which is by `subagent/end`. Not every child has one.
  host.on('agent/disposed', ({ agent }) => {
    const campaign = campaigns.at(agent.session)
    if (campaign?.driver && agent.id === campaign.state?.lead) void campaign.release()
    if (campaign?.state?.runningHelpers.has(agent.id))
      setTimeout(NOTICE_DELAY_MS, undefined, unloading).then(
        () => stopped(campaign, agent.id),
        () => undefined,
      )
  })
  host.on('subagent/end', ({ id }) => campaigns.concerning(undefined).forEach((campaign) => stopped(campaign, id)))

  host.onUsage((agent, usage) => {
    const campaign = campaigns.at(agent.session)
    if (!campaign?.driver || !campaign.state || campaign.state.ended || campaign.journal.damage) return
    if (campaign.actorOf(agent).kind === 'bystander') return
    const spent = {
      fresh: usage.input + usage.cacheWrite + usage.output,
      cached: usage.cacheRead,
      cost: costOf(campaigns.hostContext.prices, usage),
      compaction: usage.isCompaction || undefined,
    }
    campaign.note(() => [{ type: 'tokens-used', agent: agent.id, ...spent }])
    if (warningDue(campaign.state) !== undefined) campaign.announce()
  })
}
