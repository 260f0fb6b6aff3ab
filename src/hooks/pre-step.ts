// `agent/pre-step`: delivers notices, tells a lead that is awake what has changed, and stops members that have
// nothing left to do.
import { counted, lines } from '../base/text.ts'
import { isRecord } from '../base/validation.ts'
import { isLeadUnfunded, leadUnfundedText, outOfTokens, UNFUNDED_LEAD_STEPS } from '../engine/budget/tokens.ts'
import { mustWait, stopPressed } from '../engine/campaign/pausing.ts'
import { memberOf, type Member, type State } from '../engine/state.ts'
import { memberBehind, type AgentActor } from '../engine/team/actors.ts'
import { outOfSteps } from '../engine/team/members.ts'
import { closingCall, roleOf } from '../engine/team/roles.ts'
import { briefingText } from '../engine/views/handoff.ts'
import { progressNote } from '../engine/views/system-prompt.ts'
import { isFromUser, message } from '../host/messages.ts'
import type { Agent } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { failureOf } from '../runtime/outcome.ts'
import { keepOwnerWords } from '../runtime/owner-messages.ts'

// Enough to read a refusal and say goodbye, too few to loop on it.
const GRACE_STEPS = 3
const WARNING_STEPS = 5

// The host makes a new agent object for each shift, so these last for one shift.
const stepsUsed = new WeakMap<Agent, number>()
const graceUsed = new WeakMap<Agent, number>()
// Each turn has a signal of its own.
const unfundedSteps = new WeakMap<AbortSignal, number>()
const watchedTurns = new WeakSet<AbortSignal>()

interface Step {
  campaign: Campaign
  state: State
  agent: Agent
  actor: AgentActor
  /** From 1 in each turn. */
  number: number
}

/** `warning` is for a member whose steps are running out. */
type Admission = { admitted: false } | { admitted: true; warning?: string }

export function installPreStep(campaigns: Campaigns, tailorTool: (agent: Agent) => void): void {
  const { host } = campaigns.hostContext
  const lastProgress = new WeakMap<Agent, string>()

  const newProgress = (step: Step): string | undefined => {
    const progress = progressFor(step)
    if (progress === undefined || progress === lastProgress.get(step.agent)) return undefined
    lastProgress.set(step.agent, progress)
    return progress
  }

  campaigns.whileDriving(() =>
    host.onCompacted((agent) => {
      const campaign = campaigns.at(agent.session)
      if (campaign?.state?.lead === agent.id) host.leaveNote(agent, briefingText(campaign.state, campaign.health))
    }),
  )

  host.on('agent/pre-step', async ({ agent, step: number, messages, signal }, next) => {
    for (const { content } of messages.filter(isFromUser)) {
      const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []))
      keepOwnerWords(campaigns, agent, texts)
    }
    tailorTool(agent)
    const campaign = campaigns.at(agent.session)
    const state = campaign?.state
    if (!campaign || !state) return next()
    const step: Step = { campaign, state, agent, actor: campaign.actorOf(agent, state), number }
    watchForStop(step, signal)
    if (step.actor.kind === 'lead') holdToBudget(step, signal)
    const admission = admit(step)
    if (!admission.admitted) return { kind: 'reject' }
    // The owner and background jobs can write at any time, and this is when a holder can hear of it.
    if (campaign.driver?.sweeper.hasNews) await campaign.driver.sweeper.sweep('touched')

    const decision = await next()
    if (decision.kind === 'reject') return decision
    const progress = newProgress(step)
    const news = lines(campaign.takeNotices(agent), progress, admission.warning)
    return news === '' ? decision : { ...decision, messages: [...decision.messages, message(agent, news)] }
  })
}

/** The Stop button aborts the turn's signal. The session's own record of that is lost if a request was under way. */
function watchForStop({ campaign, agent }: Step, signal: AbortSignal): void {
  const { host } = campaign.hostContext
  if (watchedTurns.has(signal) || host.isHeadless) return
  watchedTurns.add(signal)
  signal.addEventListener('abort', () => {
    const cause: unknown = signal.reason
    if (!isRecord(cause) || cause.kind !== 'user' || !campaign.driver) return
    try {
      campaign.commit((state) => (campaign.actorOf(agent, state).kind === 'bystander' ? [] : stopPressed(state)))
    } catch (error) {
      host.warn(error)
    }
  })
}

function holdToBudget({ campaign, state }: Step, turn: AbortSignal): void {
  const used = isLeadUnfunded(state) ? (unfundedSteps.get(turn) ?? 0) + 1 : 0
  unfundedSteps.set(turn, used)
  if (used <= UNFUNDED_LEAD_STEPS) return
  const { isHeadless } = campaign.hostContext.host
  // A failed turn shows its cause, where a rejected one shows nothing.
  throw new Error(lines(`Teamwork: ${leadUnfundedText(state, isHeadless)}`, isHeadless && failureOf(campaign)))
}

function admit(step: Step): Admission {
  const { campaign, state, actor, number } = step
  const member = memberBehind(actor)
  if (!member) {
    const isUnfunded = actor.kind === 'helper' && number > 1 && !state.ended && outOfTokens(state, 'author')
    return { admitted: !isUnfunded }
  }
  if (!mayStep(step, member)) return { admitted: false }
  const isAtWork = actor.kind === 'member' && member.duty === 'on' && campaign.driver !== undefined
  return isAtWork ? spendStep(step, member) : { admitted: true }
}

function mayStep({ campaign, state, agent, number }: Step, member: Member): boolean {
  // A rejected step loses its messages, so the first, which carries the brief, always goes ahead.
  if (member.duty === 'dismissed' || (number > 1 && mustWait(state, member))) return false
  if (member.duty === 'on' && campaign.driver && !campaign.haltReason) return true
  const used = (graceUsed.get(agent) ?? 0) + 1
  graceUsed.set(agent, used)
  return used <= GRACE_STEPS
}

function spendStep({ campaign, state, agent }: Step, member: Member): Admission {
  const used = stepsUsed.get(agent) ?? member.steps
  const left = roleOf(state, member.role).steps - used
  stepsUsed.set(agent, used + 1)
  if (left <= 0) {
    campaign.commit((latest) => outOfSteps(latest, memberOf(latest, member.id)))
    return { admitted: false }
  }
  if (left !== WARNING_STEPS && left !== 1) return { admitted: true }
  const warning = `You have ${counted(left, 'step')} left, this one included. Finish with ${closingCall(state, member)}`
  return { admitted: true, warning }
}

function progressFor({ campaign, state, actor }: Step): string | undefined {
  if (actor.kind !== 'lead' || !state.approved || state.ended) return undefined
  return campaign.haltReason?.message ?? progressNote(state)
}
