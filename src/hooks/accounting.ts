import { admitHelper } from '../engine/budget.ts'
import type { Campaigns } from '../runtime/campaigns.ts'

/** Counts what agents spend: helpers as they are created, which no spawning tool can bypass, and tokens. */
export function installAccounting(campaigns: Campaigns): void {
  const { host } = campaigns.setting

  // A throw in this listener vetoes the agent.
  host.on('agent/created', ({ agent }) => {
    const campaign = host.isRoot(agent) ? undefined : campaigns.of(agent)
    if (!campaign?.driver || !campaign.state || campaign.actorOf(agent, campaign.state).kind !== 'helper') return
    campaign.commit((state) => admitHelper(state, campaign.actorOf(agent, state)))
  })

  host.on('agent/disposed', ({ agent }) => {
    const campaign = campaigns.at(agent.session)
    if (!campaign?.driver || campaign.journal.damage) return
    if (agent.id === campaign.state?.lead) return void campaign.release()
    campaign.commit((state) =>
      state.runningHelpers.has(agent.id) ? [{ type: 'helper-stopped', agent: agent.id }] : [],
    )
  })

  host.onTokens((agent, fresh, cached) => {
    const campaign = campaigns.at(agent.session)
    if (!campaign?.driver || !campaign.state || campaign.state.ended || campaign.journal.damage) return
    if (campaign.actorOf(agent).kind === 'bystander') return
    campaign.note(() => [{ type: 'tokens-used', agent: agent.id, fresh, cached }])
  })
}
