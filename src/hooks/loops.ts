// The loop guard in the host: `tools/result` collects an agent's calls, and `agent/pre-step` acts on their judgement.
import { LEAD_STOPPED, leadGoesOn, loopNudge, stopLoop, VISITOR_NUDGE, VISITOR_STOPPED } from '../engine/team/loops.ts'
import { isFromUser, message } from '../host/messages.ts'
import type { Agent } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { loopGuardOf } from '../runtime/loop-guard.ts'
import type { Rule } from '../runtime/records.ts'
import type { TrackedCalls } from './pre-execute.ts'

function record(campaign: Campaign, rule: Rule): void {
  if (campaign.driver && !campaign.journal.damage) campaign.commit(rule)
}

export function installLoopGuard(campaigns: Campaigns, tracked: TrackedCalls): void {
  const { host } = campaigns.hostContext
  const stoppedLeads = new WeakSet<Agent>()

  host.on(
    'tools/result',
    (call, result) => {
      const { agent } = call
      const campaign = agent && campaigns.at(agent.session)
      if (!agent || !campaign) return
      const writes = Boolean(tracked.get(call)?.verdict?.writes.length)
      loopGuardOf(campaign).note(agent, { call, result, writes })
    },
    // While the call is still tracked.
    { prepend: true },
  )

  campaigns.whileDriving(() =>
    host.onCompacted((agent) => {
      const campaign = campaigns.at(agent.session)
      if (campaign?.state) loopGuardOf(campaign).forgive(agent.id)
    }),
  )

  host.on('agent/pre-step', async ({ agent, messages }, next) => {
    const campaign = campaigns.at(agent.session)
    if (!campaign) return next()
    const nudge = async (text: string): ReturnType<typeof next> => {
      const decision = await next()
      return decision.kind === 'reject'
        ? decision
        : { ...decision, messages: [...decision.messages, message(agent, text)] }
    }
    const guard = loopGuardOf(campaign)
    const hearsUser = messages.some(isFromUser)
    const { state } = campaign
    const actor = state && !state.ended ? campaign.actorOf(agent, state) : undefined
    if (!state || !actor || actor.kind === 'bystander') {
      if (hearsUser) guard.forget(agent.id)
      const ruling = guard.judgeVisitor(agent)
      if (ruling === 'stop') throw new Error(`Teamwork: ${VISITOR_STOPPED}`)
      return ruling === 'nudge' ? nudge(VISITOR_NUDGE) : next()
    }

    const hearsOwner = actor.kind === 'lead' && hearsUser
    if (hearsOwner) record(campaign, leadGoesOn)
    if (hearsOwner || (stoppedLeads.has(agent) && campaign.driver && !campaign.haltReason)) {
      stoppedLeads.delete(agent)
      guard.forget(agent.id)
    }

    const ruling = guard.judge(state, actor, agent)
    if (ruling === 'stop') {
      record(campaign, (latest) => stopLoop(latest, campaign.actorOf(agent, latest)))
      if (actor.kind !== 'lead') return { kind: 'reject' }
      stoppedLeads.add(agent)
      // A failed turn shows its cause, in the chat and in a headless run, where a rejected one shows nothing.
      throw new Error(`Teamwork: ${LEAD_STOPPED}`)
    }
    return ruling === 'nudge' ? nudge(loopNudge(state, actor)) : next()
  })
}
