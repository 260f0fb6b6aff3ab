// Rules for the campaign as a whole. Each returns the events to record, or throws a refusal.
import { requireKind, requireOpen, type Actor } from '../team/actors.ts'
import type { AnswerChannel, Event, Plan } from '../events.ts'
import { weakenedFailure } from '../milestones/checks.ts'
import { queueDecision } from './queue.ts'
import { fail, park } from '../milestones/attempts.ts'
import { rolesHash } from '../plan/playbook.ts'
import { finish, passSeat } from '../milestones/review.ts'
import { sameSpec } from '../milestones/transitions.ts'
import { notifyAuthor } from '../team/inbox.ts'
import { describeNeed } from '../files/permissions.ts'
import { conflictsWithProgress } from '../plan/read.ts'
import { Refusal } from '../../base/refusal.ts'
import { gateOf, milestoneOf, pendingPlan, phaseOf, PHASES, type Phase, type State } from '../state.ts'
import { oneLine } from '../../base/text.ts'

export function proposePlan(state: State, actor: Actor, plan: Plan): Event[] {
  requireKind(actor, ['lead'], 'plan')
  requireOpen(state)
  return [queueDecision(state, { kind: 'plan', revision: state.revisions + 1, plan })]
}

export interface Answer {
  decision: number
  approved: boolean
  via: AnswerChannel
  why?: string
  /** A granted need may be used for one call only. */
  once?: boolean
  /** A parked milestone may pass with the failure that parked it. */
  waive?: boolean
}

/** `treeMoved` says that the tree is no longer what the final audit saw, so a sign-off sends it through the final gate again. */
export function answerDecision(state: State, actor: Actor, answer: Answer, treeMoved = false): Event[] {
  requireOpen(state)
  const decision = state.decisions.get(answer.decision)
  if (!decision) throw noSuchDecision(state, `Decision ${answer.decision} is not waiting.`)
  const automatic =
    state.driver?.approval === 'auto' &&
    decision.kind === 'plan' &&
    answer.approved &&
    !overridesOwner(state, decision.plan)
  requireKind(actor, automatic && answer.via === 'auto' ? ['lead'] : ['owner'], 'answer a decision')

  const [conflict] = decision.kind === 'plan' ? conflictsWithProgress(decision.plan.milestones, state) : []
  if (answer.approved && conflict !== undefined) {
    const nextStep = `Have the lead send a new plan, or run /teamwork-reject ${decision.id}.`
    throw new Refusal('PLAN_OUTDATED', `The work has moved on since this plan was written: ${conflict}.`, nextStep)
  }
  const answered: Event = { type: 'decision-answered', ...answer }
  if (
    answer.waive &&
    (decision.kind !== 'parked' || milestoneOf(state, decision.milestone).strikes.at(-1)?.waiver === undefined)
  ) {
    const cause = 'Only a failure that was there before the work, an empty change or a placeholder can be waived.'
    throw new Refusal('BAD_INPUT', cause, `Run /teamwork-approve ${decision.id} or /teamwork-reject ${decision.id}.`)
  }
  if (decision.kind === 'sign-off' && answer.approved && treeMoved) return [answered, { type: 'verification-started' }]
  if (decision.kind === 'tests' || decision.kind === 'verdict' || decision.kind === 'sign-off') {
    const gate = gateOf(state, decision.milestone)
    if (answer.approved)
      return [
        answered,
        ...(decision.kind === 'tests' ? [] : decision.kind === 'verdict' ? passSeat(state, gate) : [finish(state)]),
      ]
    const cause =
      decision.kind === 'verdict'
        ? `The owner did not let it pass. ${decision.reason}`
        : 'The owner did not sign it off.'
    const failure =
      decision.kind === 'tests'
        ? weakenedFailure(decision.findings, answer.why)
        : { cause, detail: answer.why ?? '', signature: cause }
    return [answered, ...fail(state, gate, failure)]
  }
  if (decision.kind === 'quota' && !answer.approved)
    return [answered, ...park(milestoneOf(state, decision.milestone), 'It has used its token quota.')]
  if (decision.kind === 'scope') {
    const outcome = !answer.approved
      ? 'is refused; do without it'
      : answer.once
        ? 'is granted for one call'
        : 'is granted'
    const text = `The owner has answered. ${describeNeed(decision.need)} ${outcome}.${answer.why ? ` They wrote: ${oneLine(answer.why)}` : ''}`
    return [answered, notifyAuthor(state, decision.milestone, text)]
  }
  if (answer.approved || decision.kind === 'plan' || decision.kind === 'parked') return [answered]
  const reason = `The owner declined ${decision.kind === 'budget' ? 'a larger budget' : 'another try at the final gate'}.`
  return [answered, { type: 'campaign-ended', ending: 'aborted', reason, by: 'engine' }]
}

/** Whether a new plan would settle something that waits for the owner, or loosen what they approved. */
export function overridesOwner(state: State, plan: Plan): boolean {
  const { permissions: limits, sign_off: signOff } = state.approved?.plan ?? {}
  const [limit, next] = [state.budget, plan.budget].map(({ tokens }) => tokens ?? Infinity)
  if (state.approved && (next ?? 0) > (limit ?? 0)) return true
  // An agent can write a role file, and so choose how its own work is judged.
  if (rolesHash(plan.roles) !== (state.approved ? rolesHash(state.approved.plan.roles) : state.projectRoles))
    return true
  if (state.approved?.plan.pattern === 'research' && plan.pattern !== 'research') return true
  if (signOff && !plan.sign_off) return true
  if (limits && JSON.stringify(limits) !== JSON.stringify(plan.permissions)) return true
  return [...state.decisions.values()].some((decision) => {
    if (decision.kind === 'plan' || decision.kind === 'scope' || (decision.kind === 'parked' && decision.replan))
      return false
    if (decision.kind === 'quota' || !('milestone' in decision) || decision.milestone === null) return true
    const spec = plan.milestones.find(({ id }) => id === decision.milestone)
    return !sameSpec(spec, milestoneOf(state, decision.milestone).spec)
  })
}

export function noSuchDecision(state: State, cause: string): Refusal {
  const waiting = [...state.decisions.values()].map(
    (decision) => `${decision.id} (${decision.kind === 'parked' ? `${decision.milestone} parked` : decision.kind})`,
  )
  const nextStep =
    waiting.length > 0
      ? `Name one of these by its number: ${waiting.join(', ')}. /teamwork-status shows them in full.`
      : 'Nothing needs an answer; /teamwork-status shows the campaign.'
  return new Refusal('NO_DECISION', cause, nextStep)
}

export function cancelCampaign(state: State, actor: Actor, reason: string): Event[] {
  requireKind(actor, ['lead', 'owner'], 'end the campaign')
  requireOpen(state)
  return [{ type: 'campaign-ended', ending: 'aborted', reason, by: actor.kind === 'owner' ? 'owner' : 'lead' }]
}

/** Phases move by themselves, so asking for one either finds it reached or names the gate in the way. */
export function requirePhaseReached(state: State, wanted: (typeof PHASES)[number]): void {
  const current = phaseOf(state)
  if (current !== 'complete') requireOpen(state)
  const order: readonly Phase[] = PHASES
  // Approval starts the work.
  if (order.indexOf(wanted) <= order.indexOf(current === 'approved' ? 'executing' : current)) return
  const cause = `The campaign is in ${current}, and ${wanted} lies behind a gate.`
  throw new Refusal('GATE_CLOSED', cause, gateAhead(state))
}

function gateAhead(state: State): string {
  if (state.approved) return 'The engine moves on when checks and reviews have passed. End your turn; you get a report.'
  if (pendingPlan(state)) return 'The owner must approve the plan. Ask: {"action":"approve"}.'
  return 'Send a plan first; {"action":"help"} shows how.'
}
