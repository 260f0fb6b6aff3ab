import { counted, lines } from '../base/text.ts'
import { outOfTokens } from '../engine/budget/tokens.ts'
import { mustWait } from '../engine/campaign/pausing.ts'
import { memberOf, type Member, type State } from '../engine/state.ts'
import { memberBehind } from '../engine/team/actors.ts'
import { outOfSteps } from '../engine/team/members.ts'
import { closingCall, roleOf } from '../engine/team/roles.ts'
import { briefingText } from '../engine/views/handoff.ts'
import { progressNote } from '../engine/views/system-prompt.ts'
import { message } from '../host/messages.ts'
import type { Agent } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { keepOwnerWords } from '../runtime/owner-messages.ts'

// Enough to read a refusal and say goodbye, too few to loop on it.
const GRACE_STEPS = 3
const WARNING_STEPS = 5

/** `agent/pre-step`: delivers notices, tells a lead that is awake what has changed, and stops members that have nothing left to do. */
export function installPreStep(campaigns: Campaigns, tailorTool: (agent: Agent) => void): void {
  const lastNote = new WeakMap<Agent, string>()
  // The host makes a new agent object for each shift.
  const stepsUsed = new WeakMap<Agent, number>()
  const graceUsed = new WeakMap<Agent, number>()

  const mayStep = (campaign: Campaign, state: State, agent: Agent, member: Member, step: number): boolean => {
    // A rejected step loses its messages, so the first, which carries the brief, always goes ahead.
    if (member.duty === 'dismissed' || (step > 1 && mustWait(state, member))) return false
    if (member.duty === 'on' && campaign.driver && !campaign.haltReason) return true
    graceUsed.set(agent, (graceUsed.get(agent) ?? 0) + 1)
    return (graceUsed.get(agent) ?? 0) <= GRACE_STEPS
  }

  campaigns.whileDriving(() =>
    campaigns.hostContext.host.onCompacted((agent) => {
      const campaign = campaigns.at(agent.session)
      if (campaign?.state?.lead === agent.id)
        campaigns.hostContext.host.leaveNote(agent, briefingText(campaign.state, campaign.health))
    }),
  )

  campaigns.hostContext.host.on('agent/pre-step', async ({ agent, step, messages }, next) => {
    for (const { source, content } of messages)
      if (source.kind === 'user')
        keepOwnerWords(
          campaigns,
          agent,
          content.flatMap((block) => (block.type === 'text' ? block.text : [])),
        )
    tailorTool(agent)
    const campaign = campaigns.at(agent.session)
    const state = campaign?.state
    if (!campaign || !state) return next()
    const actor = campaign.actorOf(agent, state)
    const member = memberBehind(actor)
    if (member && !mayStep(campaign, state, agent, member, step)) return { kind: 'reject' }
    const own = actor.kind === 'member' && member?.duty === 'on' && campaign.driver ? member : undefined
    const used = own ? (stepsUsed.get(agent) ?? 0) : 0
    const left = own ? roleOf(state, own.role).steps - used : Infinity
    if (own) stepsUsed.set(agent, used + 1)
    if (own && left <= 0) {
      campaign.commit((latest) => outOfSteps(latest, memberOf(latest, own.id)))
      return { kind: 'reject' }
    }
    if (actor.kind === 'helper' && !member && step > 1 && !state.ended && outOfTokens(state, 'author'))
      return { kind: 'reject' }
    // A background job can write at any time, and this is when its victim can hear of it.
    if (campaign.driver?.sweeper.hasBackgroundWork) await campaign.driver.sweeper.sweep()

    const decision = await next()
    if (decision.kind === 'reject') return decision
    const progress =
      actor.kind === 'lead' && state.approved && !state.ended
        ? (campaign.haltReason?.message ?? progressNote(state))
        : undefined
    const warning =
      own &&
      (left === WARNING_STEPS || left === 1) &&
      `You have ${counted(left, 'step')} left, this one included. Finish with ${closingCall(state, own)}`
    const news = lines(campaign.takeNotices(agent), progress !== lastNote.get(agent) && progress, warning)
    if (progress !== undefined) lastNote.set(agent, progress)
    return news === '' ? decision : { ...decision, messages: [...decision.messages, message(news)] }
  })
}
