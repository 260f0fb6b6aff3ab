// What each verdict leads to.
import type { Actor } from '../team/actors.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, Measurement } from '../events.ts'
import { drift, fail, inconclusive, requireDuty } from './attempts.ts'
import { notify } from '../team/inbox.ts'
import { Refusal } from '../../base/refusal.ts'
import { closingCall, effectOf, roleOf, wordsOf } from '../team/roles.ts'
import { isCandidate, deliveriesOf, gateOf, isAbandoned, type Gate, type Member, type State } from '../state.ts'
import { didYouMean } from '../../base/did-you-mean.ts'
import { listed, oneLine } from '../../base/text.ts'
import { eliminate } from './tournament.ts'

export interface Judgement {
  milestone?: string
  role?: string
  result: string
  reason?: string
}

/** `measured` is the content as it is now; a verdict on anything else than what was checked is void. */
export function giveVerdict(state: State, actor: Actor, judgement: Judgement, measured: Measurement): Event[] {
  const member = requireDuty(state, actor, 'verifier')
  const gate = gateOf(state, member.milestone)
  const result = verdictWord(state, member, judgement)
  const reviewed = gate.measured ?? measured
  const changed = drift(state, reviewed, measured)
  if (changed.length > 0) return inconclusive(state, gate, `${listed(changed)} changed during the review.`, measured)

  const { role, id } = member
  const { reason } = judgement
  const given: Event = {
    type: 'verdict-given',
    milestone: gate.id,
    verdict: { member: id, role, result, reason, hash: reviewed.hash },
  }
  const isPartial = gate.id === null && result === 'PARTIALLY ACHIEVED' && deliveriesOf(state).some(isAbandoned)
  const effect = effectOf(roleOf(state, role), result)
  if (effect === 'pass' || isPartial) return [given, ...passSeat(state, gate)]

  const [cause, detail] = [`The ${role} judged it ${result}.`, reason ?? '']
  const why = `${cause} ${oneLine(detail, 1_000)}`.trim()
  if (gate.id !== null && isCandidate(gate) && effect !== 'ask') return [given, ...eliminate(gate, result, why)]
  if (effect === 'ask') return [given, queueDecision(state, { kind: 'verdict', milestone: gate.id, reason: why })]
  if (effect !== 'replan' || gate.id === null)
    return [given, ...fail(state, gate, { cause, detail, signature: cause + detail })]
  // The premise is wrong, so another attempt at the same milestone cannot help.
  const pitfall = {
    round: gate.attempts,
    candidate: gate.id,
    verdict: result,
    reason: why,
    author: 'the engine',
    neutral: true,
  }
  const ask = notify(state.lead, `${gate.id} needs a new plan. ${why}`)
  return [
    given,
    { type: 'pitfall-recorded', pitfall },
    { type: 'parking-started', milestone: gate.id, reason: `${why} It needs a new plan.`, replan: true },
    ask,
  ]
}

/** One more verifier has passed the gate. */
export function passSeat(state: State, gate: Gate): Event[] {
  if (gate.panel.length > 1) return [{ type: 'seat-passed', milestone: gate.id }]
  if (gate.id !== null) return [{ type: 'milestone-accepted', milestone: gate.id }]
  return state.approved?.plan.sign_off ? [queueDecision(state, { kind: 'sign-off', milestone: null })] : [finish(state)]
}

export function finish(state: State): Event {
  const partial = deliveriesOf(state).some(isAbandoned)
  const reason = partial ? 'The owner dropped part of the plan; the rest passed its audit.' : 'The final audit passed.'
  return { type: 'campaign-ended', ending: partial ? 'partial' : 'complete', reason, by: 'engine' }
}

export function verdictWord(state: State, member: Member, judgement: Judgement): string {
  const { role, milestone } = member
  const [words, nextStep] = [wordsOf(roleOf(state, role)), `Send ${closingCall(state, member)}.`]
  const word = judgement.result.trim().toUpperCase().replace(/[_-]/g, ' ')
  if ((judgement.role?.toLowerCase() ?? role) !== role || (judgement.milestone ?? milestone) !== milestone) {
    const cause = `You are the ${role} of ${milestone ?? 'the whole campaign'} and can give no other verdict.`
    throw new Refusal('NOT_ALLOWED', cause, nextStep)
  }
  if (words.includes(word)) return word
  throw new Refusal(
    'BAD_INPUT',
    `The ${role}'s result is one of ${words.join(', ')}${didYouMean(word, words)}.`,
    nextStep,
  )
}
