// Who may answer a decision, and what is recorded when they do.
import { Refusal } from '../../base/refusal.ts'
import { requireOpen } from '../campaign/ending.ts'
import type { Event } from '../events.ts'
import type { State } from '../state.ts'
import { requireKind, type Actor } from '../team/actors.ts'
import { approvesItself } from './auto-approval.ts'
import type { Answer } from './kind.ts'
import { decisionLabel, kindOf, optionOf } from './kinds.ts'
import { referenceTo } from './queue.ts'

/** `treeMoved` says that the tree is no longer what the final audit saw. */
export function answerDecision(state: State, actor: Actor, answer: Answer, treeMoved = false): Event[] {
  requireOpen(state)
  const decision = state.decisions.get(answer.decision)
  if (!decision) throw noSuchDecision(state, `Decision ${answer.decision} is not waiting.`)
  const isAutomatic =
    answer.via === 'auto' && answer.approved && decision.kind === 'plan' && approvesItself(state, decision.plan)
  requireKind(actor, isAutomatic ? ['lead'] : ['owner'], 'answer a decision')
  if (answer.waive && optionOf(state, decision) !== 'waive') {
    const cause =
      'Only a failure that was there before the work, a check with no tests, an empty change or a placeholder can be waived.'
    const id = referenceTo(state, decision)
    throw new Refusal('BAD_INPUT', cause, `Run /teamwork-approve ${id} or /teamwork-reject ${id}.`)
  }
  const kind = kindOf(decision)
  const reply = { ...answer, treeMoved }
  const consequences = answer.approved ? kind.approve(state, decision, reply) : kind.reject(state, decision, reply)
  return [{ type: 'decision-answered', ...answer }, ...consequences]
}

/** A refusal that lists what does wait. */
export function noSuchDecision(state: State, cause: string): Refusal {
  const waiting = [...state.decisions.values()].map((each) => `${referenceTo(state, each)} (${decisionLabel(each)})`)
  const nextStep =
    waiting.length > 0
      ? `Name one of these by its number: ${waiting.join(', ')}. /teamwork-status shows them in full.`
      : 'Nothing needs an answer; /teamwork-status shows the campaign.'
  return new Refusal('NO_DECISION', cause, nextStep)
}
