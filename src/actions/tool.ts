import { isRecord, tidy } from '../engine/input.ts'
import { asRefusal, Refusal } from '../engine/refusal.ts'
import { oneLine } from '../engine/text/format.ts'
import { blocks } from '../host/messages.ts'
import type { Agent, ToolCall } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import type { Action, Audience } from './action.ts'
import { ACTIONS, actionsFor, jsonSchemaOf, TOOL_NAME, toolSchemaFor } from './catalogue.ts'

function audienceOf(campaign: Campaign, agent: Agent): Audience {
  const actor = campaign.state && campaign.actorOf(agent, campaign.state)
  if (actor?.kind === 'member') return actor.member.role
  if (actor?.kind === 'lead') return 'lead'
  return campaign.setting.host.isRoot(agent) ? 'visitor' : 'helper'
}

export function installTool(campaigns: Campaigns): void {
  const { host } = campaigns.setting
  host.use('tools', (tools) =>
    tools.register({
      ...toolSchemaFor('visitor'),
      output: { schema: { type: 'string' }, render: (_input, text) => blocks(text) },
      execute: (input, call) =>
        perform(campaigns, isRecord(input) ? input : {}, call).catch((error: unknown) => {
          throw asRefusal(error)
        }),
    }),
  )

  // Swapped per request rather than registered per agent, so there is nothing to undo when a role ends.
  host.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    const campaign = agent && campaigns.at(agent.session)
    const audience = agent && campaign?.state ? audienceOf(campaign, agent) : 'visitor'
    if (audience === 'visitor' || (audience === 'lead' && campaign?.state?.ended)) return assembly
    const tools = assembly.tools.map((tool) => (tool.name === TOOL_NAME ? toolSchemaFor(audience) : tool))
    if (audience === 'lead' || audience === 'helper') return { ...assembly, tools }
    // A member answers to the engine; the host's own way to report to a parent would reach nobody.
    const sections = assembly.sections.filter(({ name }) => name !== 'tool:report')
    return { ...assembly, sections, tools: tools.filter(({ name }) => name !== 'report') }
  })
}

async function perform(campaigns: Campaigns, input: Record<string, unknown>, call: ToolCall): Promise<string> {
  const { agent, campaign } = campaigns.require(call.agent)
  const audience = audienceOf(campaign, agent)
  const actions = actionsFor(audience)
  const yours = `Your actions are ${actions.map(({ name }) => name).join(', ')}; {"action":"help"} shows how to call them.`
  const name = typeof input.action === 'string' ? input.action.trim().toLowerCase() : ''
  const chosen = ACTIONS.find((each) => each.name === name)
  if (!chosen) throw new Refusal('UNKNOWN_ACTION', `There is no action ${JSON.stringify(oneLine(name, 40))}.`, yours)
  if (!actions.includes(chosen)) {
    // With no campaign, or a damaged one, that is the more useful thing to hear.
    campaign.current()
    const idle = audience === 'visitor' && !campaign.health.driven && !campaign.state?.ended
    const nextStep = idle ? 'No host is running this campaign; take it over with {"action":"resume"}.' : yours
    throw new Refusal('NOT_ALLOWED', `Only the ${chosen.callers.join(' or a ')} may call ${name}.`, nextStep)
  }
  const endTurn = (): void => call.concludeTurn()
  return chosen.run(fieldsFor(chosen, input), { campaign, agent, audience, actions, signal: call.signal, endTurn })
}

/** All actions share one tool schema, so a field meant for another is dropped rather than refused. */
function fieldsFor(chosen: Action, input: Record<string, unknown>): Record<string, unknown> {
  const isForeign = (field: string): boolean =>
    field === 'action' || (!(field in chosen.input.shape) && ACTIONS.some((other) => field in other.input.shape))
  const own = Object.fromEntries(Object.entries(input).filter(([field]) => !isForeign(field)))
  const tidied = tidy(own, jsonSchemaOf(chosen))
  return isRecord(tidied) ? tidied : {}
}
