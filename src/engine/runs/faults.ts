// A check that cannot start, or runs no test, can tell nothing about any work. That is the plan's fault.
import { exactly, lines, listed, oneLine } from '../../base/text.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { CheckFault, Event, Failure } from '../events.ts'
import type { Gate, State } from '../state.ts'
import { alertLead } from '../team/inbox.ts'

export const CORRECT_THE_CHECK = 'Send the plan again with only that check corrected; the work so far is kept.'

export const testsText = (names: readonly string[]): string => listed(names.map((name) => oneLine(name, 200)))

export function faultText(command: string, { cause, corrected }: CheckFault): string {
  const correction = corrected === undefined ? '' : ` This may be what is meant: ${exactly(corrected)}`
  return `The check ${exactly(command)} ${oneLine(cause, 300)}${correction}`
}

/** What the owner waives to let a check count although it runs no test. */
export const withoutTests = (command: string): string => `${command}, which runs no test`

/** The gate waits for a corrected plan, or for the owner. */
export function blameThePlan(state: State, gate: Gate, command: string, fault: CheckFault, failure: Failure): Event[] {
  const news = `${gate.id ?? 'The final run'} cannot be checked. ${faultText(command, fault)}`
  return [
    queueDecision(state, { kind: 'check', milestone: gate.id, command, fault, failure }),
    alertLead(state, lines(news, CORRECT_THE_CHECK)),
  ]
}
