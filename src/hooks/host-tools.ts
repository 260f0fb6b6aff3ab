import { suspectOf } from '../engine/breaches.ts'
import { banOn, wasPromoted } from '../host/tool-calls.ts'
import type { Campaigns } from '../runtime/campaigns.ts'

/** Host tools that would take work out of the campaign's sight: refused, or else kept in view. */
export function installHostTools(campaigns: Campaigns): void {
  const { host } = campaigns.setting

  host.use('tools', (tools) =>
    tools.guard((call) => {
      const ban = banOn(call)
      const campaign = ban && campaigns.of(call.agent)
      if (!call.agent || !campaign?.state || campaign.state.ended) return undefined
      return campaign.actorOf(call.agent, campaign.state).kind === 'bystander' ? undefined : ban?.message
    }),
  )

  // A command that the host moved to the background on its timeout goes on writing, as a job would.
  campaigns.whileDriving(() =>
    host.on('tools/result', ({ agent, name }, result) => {
      const campaign = agent && wasPromoted(result) ? campaigns.at(agent.session) : undefined
      if (!agent || !campaign?.state?.approved) return
      const suspect = suspectOf(campaign.actorOf(agent, campaign.state), name)
      campaign.driver?.sweeper.around(suspect, true, () => Promise.resolve()).catch((error) => host.warn(error))
    }),
  )
}
