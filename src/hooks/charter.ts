// `systemPrompt.context`: the campaign as each agent needs to know it. It outlives compaction.
import { charterText } from '../engine/views/system-prompt.ts'
import type { Agent } from '../host/types.ts'
import type { Campaigns } from '../runtime/campaigns.ts'

const VARIABLE = 'teamwork_charter'

export function installCharter(campaigns: Campaigns): void {
  const charterFor = (agent: Agent | undefined): string => {
    const campaign = campaigns.of(agent)
    return agent && campaign?.state ? charterText(campaign.state, campaign.actorOf(agent, campaign.state)) : ''
  }
  campaigns.hostContext.host.use('systemPrompt', (prompt) => {
    // The host fails a turn over any "{{x}}" in a context, but does not look inside a variable's value.
    prompt.variable(VARIABLE, ({ agent }) => charterFor(agent))
    // Newer hosts evaluate a context twice a step, and keep a required one under presets that drop the rest.
    prompt.context({ name: 'teamwork', order: 500, required: true, text: () => `{{${VARIABLE}}}` })
  })
}
