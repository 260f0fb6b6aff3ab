// `agent/request-error` lets the fallback model take over, and `agent/request` sends the campaign's requests to it.
import { redact } from '../base/redact.ts'
import { fallBack, sameRoute } from '../engine/campaign/fallback.ts'
import type { Route } from '../engine/events.ts'
import { findMilestone, type State } from '../engine/state.ts'
import type { AgentActor } from '../engine/team/actors.ts'
import { findRole } from '../engine/team/roles.ts'
import { faultOf } from '../host/faults.ts'
import { isFromUser } from '../host/messages.ts'
import type { Agent } from '../host/types.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { unpricedFallbackWarning } from '../runtime/prices.ts'

/** A child starts on the route of its parent's last request, unless a model was chosen for it. */
function inheritsRoute(state: State, actor: AgentActor): boolean {
  if (actor.kind !== 'member') return actor.kind === 'helper'
  const { role, milestone } = actor.member
  return (findMilestone(state, milestone)?.model ?? findRole(state, role)?.model) === undefined
}

export function installFallback(campaigns: Campaigns): void {
  const { host, fallback, prices } = campaigns.hostContext
  if (!fallback) return
  const warning = unpricedFallbackWarning(prices, fallback.model)
  if (warning) host.afterBoot(() => host.warn(warning))
  const latest = new WeakMap<Agent, { route: Route; isDiverted: boolean }>()
  /** Leads whose owner has written to them since the campaign ended. Until then they have its report to pass on. */
  const released = new WeakMap<Agent, string>()

  const routeFor = (agent: Agent, proposed: Route): Route | undefined => {
    const campaign = campaigns.at(agent.session)
    const state = campaign?.state
    const takeover = state?.takeovers.at(-1)
    if (!campaign || !state || !takeover) return undefined
    const actor = campaign.actorOf(agent, state)
    if (actor.kind === 'bystander') return undefined
    if (state.isOnFallback && !(state.ended && released.get(agent) === state.id)) return takeover.to
    // A session keeps the route of its last request, so the way back has to be shown too.
    const wasDiverted = latest.get(agent)?.isDiverted || (!state.ended && inheritsRoute(state, actor))
    return wasDiverted && sameRoute(proposed, takeover.to) ? takeover.from : undefined
  }

  host.on('agent/pre-step', ({ agent, messages }, next) => {
    const state = campaigns.at(agent.session)?.state
    if (state?.ended && messages.some(isFromUser)) released.set(agent, state.id)
    return next()
  })

  host.on(
    'agent/request',
    async ({ agent }, next) => {
      const proposed = await next()
      const route = routeFor(agent, proposed)
      const { provider, model } = route ?? proposed
      latest.set(agent, { route: { provider, model }, isDiverted: route !== undefined })
      if (!route || sameRoute(route, proposed)) return proposed
      // These were chosen for the other model.
      const { reasoningEffort: _effort, maxTokens: _limit, ...rest } = proposed
      return { ...rest, ...route }
    },
    { prepend: true },
  )

  host.on(
    'agent/request-error',
    async ({ agent, failure }, next) => {
      const action = await next()
      const campaign = campaigns.at(agent.session)
      const [from, fault] = [latest.get(agent)?.route, faultOf(failure)]
      if (action || !from || !fault || !campaign?.state || campaign.journal.damage) return action
      const actor = campaign.actorOf(agent)
      const to = { provider: fallback.provider ?? from.provider, model: fallback.model }
      if (campaign.driver && actor.kind !== 'bystander')
        campaign.commit((state) => fallBack(state, { actor, fault, reason: redact(failure.message), from, to }))
      // Also for a request that was under way when another agent's failure brought the fallback in.
      const diverted = campaign.state.isOnFallback ? routeFor(agent, from) : undefined
      return diverted && !sameRoute(diverted, from) ? { kind: 'retry' } : undefined
    },
    { prepend: true },
  )
}
