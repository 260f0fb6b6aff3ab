// A gate's review: verifiers judge at the same time, and each verdict counts only on the content that was checked.
import { didYouMean } from '../../base/did-you-mean.ts'
import { Refusal } from '../../base/refusal.ts'
import { listed } from '../../base/text.ts'
import { finish } from '../campaign/ending.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, Measurement, Verdict } from '../events.ts'
import { drift, versionsIn } from '../files/changes.ts'
import { gateOf, milestonesOf, type Gate, type Member, type State } from '../state.ts'
import { requireOnDuty, type Actor } from '../team/actors.ts'
import { closingCall, effectOf, FINAL_AUDITOR, roleOf, wordsOf } from '../team/roles.ts'
import { fail, inconclusive } from './attempts.ts'
import { gistOf } from './failure.ts'
import { abandonedDeliveries, trackOf } from './track.ts'
import { isAuditedByCritic, verifiersOf } from './verifiers.ts'

export interface Judgement {
  milestone?: string
  role?: string
  result: string
  reason?: string
}

/** The checks have passed on `measured`. */
export function openReview(state: State, gate: Gate, measured: Measurement): Event[] {
  if (gate.kind === 'final') return openFinalAudit(state, measured)
  const panel = verifiersOf(state, gate, measured.changes)
  if (panel.length === 0) return [{ type: 'milestone-accepted', milestone: gate.id }]
  return [{ type: 'review-opened', milestone: gate.id, measured, panel }]
}

function openFinalAudit(state: State, measured: Measurement): Event[] {
  const opened: Event = { type: 'review-opened', milestone: null, measured, panel: [FINAL_AUDITOR] }
  const verdict = criticsAudit(state, measured)
  if (!verdict) return [opened]
  return [opened, { type: 'verdict-given', milestone: null, verdict }, passFinalGate(state)]
}

/** The verdict of a critic that was the final audit too, if nothing has changed since it judged. */
function criticsAudit(state: State, measured: Measurement): Verdict | undefined {
  const [only] = milestonesOf(state)
  if (!isAuditedByCritic(state) || !only?.measured) return undefined
  const judged = versionsIn(only.measured)
  const isAllJudged = measured.changes.every(({ path }) => judged.has(path))
  return isAllJudged && drift(state, only.measured, measured).length === 0 ? only.verdicts.at(-1) : undefined
}

/** `measured` is the content as it is now. */
export function giveVerdict(state: State, actor: Actor, judgement: Judgement, measured: Measurement): Event[] {
  const member = requireOnDuty(state, actor, 'verifier')
  const gate = gateOf(state, member.milestone)
  const result = verdictWord(state, member, judgement)
  const reviewed = gate.measured ?? measured
  const changed = drift(state, reviewed, measured)
  if (changed.length > 0)
    return inconclusive(state, gate, `${listed(changed)} changed during the review.`, { recheck: measured, changed })
  const verdict = { member: member.id, role: member.role, result, reason: judgement.reason, hash: reviewed.hash }
  return [{ type: 'verdict-given', milestone: gate.id, verdict }, ...afterVerdict(state, gate, verdict)]
}

function afterVerdict(state: State, gate: Gate, { member, role, result, reason: detail = '' }: Verdict): Event[] {
  const effect = effectOf(roleOf(state, role), result)
  const isAllThatWasLeft =
    gate.kind === 'final' && result === 'PARTIALLY ACHIEVED' && abandonedDeliveries(state).length > 0
  if (effect === 'pass' || isAllThatWasLeft) return passSeat(state, gate, member)

  const cause = `The ${role} judged it ${result}.`
  const failure = { cause, detail, signature: cause + detail }
  if (effect === 'ask')
    return [queueDecision(state, { kind: 'verdict', milestone: gate.id, reason: gistOf(failure), member })]
  if (effect === 'replan' && gate.kind === 'milestone')
    return trackOf(gate).afterFalsifying(state, gate, gistOf(failure), result)
  return fail(state, gate, failure, result)
}

/** One more verifier has passed the gate. */
export function passSeat(state: State, gate: Gate, member: string | undefined): Event[] {
  if (gate.seats.length > 1) return [{ type: 'seat-passed', milestone: gate.id, member }]
  return [gate.kind === 'final' ? passFinalGate(state) : { type: 'milestone-accepted', milestone: gate.id }]
}

function passFinalGate(state: State): Event {
  return state.approved?.plan.sign_off ? queueDecision(state, { kind: 'sign-off', milestone: null }) : finish(state)
}

/** The role's own word for what the member wrote. A member gives no verdict but its own. */
export function verdictWord(state: State, member: Member, judgement: Judgement): string {
  const { role, milestone } = member
  const nextStep = `Send ${closingCall(state, member)}.`
  const speaksForAnother =
    (judgement.role?.toLowerCase() ?? role) !== role || (judgement.milestone ?? milestone) !== milestone
  if (speaksForAnother) {
    const cause = `You are the ${role} of ${milestone ?? 'the whole campaign'} and can give no other verdict.`
    throw new Refusal('NOT_ALLOWED', cause, nextStep)
  }
  const words = wordsOf(roleOf(state, role))
  const word = judgement.result.trim().toUpperCase().replace(/[_-]/g, ' ')
  if (words.includes(word)) return word
  const cause = `The ${role}'s result is one of ${words.join(', ')}${didYouMean(word, words)}.`
  throw new Refusal('BAD_INPUT', cause, nextStep)
}
