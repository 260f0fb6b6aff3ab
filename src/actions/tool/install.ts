// The teamwork tool in the host: it shows each agent its own actions, and refuses the others by name.
import { memberBehind } from '../../engine/team/actors.ts'
import type { Role } from '../../engine/events.ts'
import { isRecord } from '../../base/validation.ts'
import { asRefusal, Refusal } from '../../base/refusal.ts'
import { findRole, seatOf } from '../../engine/team/roles.ts'
import { didYouMean } from '../../base/did-you-mean.ts'
import { oneLine } from '../../base/text.ts'
import { blocks } from '../../host/messages.ts'
import type { Agent, ToolCall, ToolDefinition } from '../../host/types.ts'
import type { Campaign } from '../../runtime/campaign.ts'
import type { Campaigns } from '../../runtime/campaigns.ts'
import { attempt } from '../../runtime/outcome.ts'
import { callersText, type Audience } from './define.ts'
import { ACTIONS, actionsFor, toolSchemaFor } from './catalogue.ts'
import { fieldsFor } from './fields.ts'

function audienceOf(campaign: Campaign, agent: Agent): Audience {
  const actor = campaign.state && campaign.actorOf(agent, campaign.state)
  if (campaign.state && actor?.kind === 'member') return seatOf(campaign.state, actor.member)
  if (actor?.kind === 'lead') return 'lead'
  return campaign.hostContext.host.isRoot(agent) ? 'visitor' : 'helper'
}

/** Registers the `teamwork` tool. Returns the function that shows an agent the actions it has now. */
export function installTool(campaigns: Campaigns): (agent: Agent) => void {
  const { host } = campaigns.hostContext
  const shown = new Map<Agent, { audience: Audience; hide(): void }>()

  const toolFor = (audience: Audience, role?: Role): ToolDefinition => ({
    ...toolSchemaFor(audience, role),
    output: { schema: { type: 'string' }, render: (_input, text) => blocks(text) },
    async execute(input, call) {
      try {
        return await host.whileInOwnTool(call, () => perform(campaigns, isRecord(input) ? input : {}, call))
      } catch (error) {
        throw asRefusal(error)
      } finally {
        if (call.agent) tailor(call.agent)
      }
    },
  })
  const hide = (agent: Agent): void => {
    shown.get(agent)?.hide()
    shown.delete(agent)
  }
  const tailor = (agent: Agent): void => {
    const campaign = campaigns.at(agent.session)
    const takesPart =
      campaign?.state && !campaign.state.ended && campaign.actorOf(agent, campaign.state).kind !== 'bystander'
    const audience = takesPart ? audienceOf(campaign, agent) : undefined
    if (shown.get(agent)?.audience === audience) return
    hide(agent)
    const state = campaign?.state
    const member = state?.members.get(agent.id)
    const role = state && member && findRole(state, member.role)
    if (audience) shown.set(agent, { audience, hide: host.offerTool(agent, toolFor(audience, role)) })
  }

  host.use('tools', (tools) => tools.register(toolFor('visitor')))
  host.on('agent/created', ({ agent }) => void (campaigns.of(agent) && tailor(agent)))
  host.on('agent/disposed', ({ agent }) => void shown.delete(agent))
  host.onUnload(async () => [...shown.keys()].forEach(hide))
  return tailor
}

async function perform(campaigns: Campaigns, input: Record<string, unknown>, call: ToolCall): Promise<string> {
  const { agent, campaign } = campaigns.require(call.agent)
  const audience = audienceOf(campaign, agent)
  const actions = actionsFor(audience)
  const yours = `Your actions are ${actions.map(({ name }) => name).join(', ')}; {"action":"help"} shows how to call them.`
  const name = typeof input.action === 'string' ? input.action.trim().toLowerCase().replaceAll('_', '-') : ''
  const named = ACTIONS.filter((each) => each.name === name)
  const chosen = named.find(({ callers }) => callers.includes(audience)) ?? named[0]
  if (!chosen)
    throw new Refusal(
      'UNKNOWN_ACTION',
      `There is no action ${JSON.stringify(oneLine(name, 40))}${didYouMean(
        name,
        [...actions, ...ACTIONS].map((each) => each.name),
      )}.`,
      yours,
    )
  const isOrder = campaign.hostContext.host.isRoot(agent) && !chosen.view && !chosen.isReadOnly
  const run = async (): Promise<string> => {
    if (!chosen.callers.includes(audience)) {
      // With no campaign, or a damaged one, that is the more useful thing to hear.
      campaign.current()
      const idle = audience === 'visitor' && !campaign.health.driven && !campaign.state?.ended
      const nextStep = idle ? 'No host is running this campaign; take it over with {"action":"resume"}.' : yours
      throw new Refusal(
        'NOT_ALLOWED',
        `Only ${callersText(named.flatMap(({ callers }) => callers))} may call ${name}.`,
        nextStep,
      )
    }
    const endTurn = (): void => call.concludeTurn()
    const member = campaign.state && memberBehind(campaign.actorOf(agent, campaign.state))
    return chosen.run(fieldsFor(chosen, input), {
      campaign,
      agent,
      audience,
      member,
      actions,
      signal: call.signal,
      endTurn,
    })
  }
  return isOrder ? attempt(campaign, name, run) : run()
}
