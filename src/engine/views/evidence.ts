// Statements, each labelled with how it is known, and those that a gate's checks and verdicts give.
import { STATE_FOLDER } from '../../base/paths.ts'
import { counted, exactly, figure, lines, listed, oneLine, present, type Part } from '../../base/text.ts'
import { hasOwnPause } from '../campaign/pausing.ts'
import type { CheckRun, Verdict } from '../events.ts'
import { isCheckedNow, UNCHECKED } from '../milestones/assurance.ts'
import { weakeningLines } from '../proof/weakening-lines.ts'
import { testsText } from '../runs/faults.ts'
import { queueLine } from './waiting.ts'
import { isAbandoned, isAccepted, isActive } from '../milestones/status.ts'
import { patchOf } from '../patches/patches.ts'
import type { Gate, Milestone, State } from '../state.ts'
import { shelfLines } from './patches.ts'

export interface Statement {
  label: 'measured' | 'observed' | 'claim' | 'derived'
  text: string
  /** It belongs to the statement above it. */
  nested?: boolean
}

/** Gives no statement for a text that is absent. */
export const saying =
  (label: Statement['label'], nested = false) =>
  (text: Part): Statement[] =>
    text ? [{ label, text, nested }] : []

const [fact, seen, claim] = [saying('measured', true), saying('observed', true), saying('claim', true)]

export function milestoneStatements(state: State, milestone: Milestone, recovering = false): Statement[] {
  const { id, status, spec, summary, interruption, commandRun, cited } = milestone
  const notes = notesOn(state, milestone, recovering)
  const isInPlace = isAccepted(milestone) || isActive(milestone) || status === 'stopped'
  const changed = isInPlace ? (milestone.measured?.changes ?? []).map(({ path }) => path) : []
  return [
    ...saying('derived')(`${id}: ${status}${notes === '' ? '' : ` (${notes})`}. ${oneLine(spec.deliverable, 100)}`),
    ...fact(changed.length > 0 && `changed: ${listed(changed)}`),
    ...fact(commandRun && `command: ${runLine(commandRun)}`),
    ...gateStatements(milestone),
    ...fact(discriminationLine(milestone)),
    ...milestone.plannedChanges.flatMap((change) =>
      fact(lines('as the plan allows:', ...weakeningLines([change])).replaceAll('\n', '\n    ')),
    ),
    ...seen(isActive(milestone) && queueLine(state, milestone)),
    ...fact(cited !== undefined && `${counted(cited, 'citation')} verified`),
    ...claim(summary && `its author says: ${oneLine(summary, spec.files.length === 0 ? 4_000 : 300)}`),
    ...seen(isActive(milestone) && interruption !== undefined && `repeating a step: ${oneLine(interruption, 300)}`),
    ...fileStatements(state, milestone),
  ]
}

function notesOn(state: State, milestone: Milestone, recovering: boolean): string {
  const { attempts, spec, winner, model, pausedBy } = milestone
  return present([
    attempts > 0 && `attempt ${attempts}`,
    spec.candidate_of !== undefined && `a candidate for ${spec.candidate_of}`,
    winner !== undefined && `won by ${winner}`,
    model !== undefined && `on ${model}`,
    recovering && 'recovering',
    hasOwnPause(milestone) && `paused by the ${pausedBy}`,
    !isCheckedNow(state, milestone) && UNCHECKED,
  ]).join('; ')
}

function fileStatements(state: State, milestone: Milestone): Statement[] {
  const { id, status, shelved, prepared, takenOver, requests } = milestone
  const isAtRest = status === 'pending' || isAbandoned(milestone)
  const unaccepted = isAtRest ? [...patchOf(state, id).keys()] : []
  return [
    ...(shelved && !isAccepted(milestone) ? shelfLines(shelved, !prepared) : []).flatMap(fact),
    ...fact(
      unaccepted.length > 0 && `its edits are still in the workspace, and are not accepted: ${listed(unaccepted)}`,
    ),
    ...seen(takenOver && 'taken over by the lead'),
    ...seen(requests.size > 0 && `waiting for: ${listed(requests.values())}`),
  ]
}

export function gateStatements({ runs, verdicts, failures, measured }: Gate): Statement[] {
  const current = verdicts.filter(({ hash }) => hash === measured?.hash).slice(-6)
  return [
    ...failures.slice(-3).flatMap(({ cause }) => seen(`failed: ${oneLine(cause, 200)}`)),
    ...runs.flatMap((run) => fact(`check: ${runLine(run)}`)),
    ...current.flatMap((verdict) => claim(verdictLine(verdict, 300))),
  ]
}

export function discriminationLine({ discriminates }: Milestone): Part {
  if (discriminates === undefined) return undefined
  return discriminates
    ? 'Without the change to the code, its check fails: the tests notice the change.'
    : 'Its check also passes without the change to the code: the tests do not notice it, which is right only for a refactor.'
}

export function endOf({ timedOut, exitCode, tests }: Pick<CheckRun, 'timedOut' | 'exitCode' | 'tests'>): string {
  if (timedOut) return 'timed out'
  if (exitCode === null) return 'was killed'
  if (exitCode === 0 && tests?.failed) return 'exited 0 but reported failing tests'
  return exitCode === 127 ? 'exited 127 (command not found)' : `exited ${exitCode}`
}

function tallyOf({ tests, failing = [], excused, outcome }: CheckRun): Part {
  if (outcome === 'interrupted') return undefined
  if (!tests) return 'no known test runner reported, so only the exit code was read'
  const counts = (['passed', 'failed', 'skipped'] as const).map(
    (each) => tests[each] > 0 && `${figure(tests[each])} ${each}`,
  )
  const tally = `${listed(tests.runners)}: ${present(counts).join(', ') || 'no tests'}`
  return excused ? `${tally}; excused as known: ${testsText(failing)}` : tally
}

export function runLine(run: CheckRun): string {
  const { command, durationMs, evidence, isolated, reused } = run
  const notes = `${isolated ? " without other milestones' edits" : ''} in ${(durationMs / 1000).toFixed(1)} s${reused ? ', earlier, on the same content' : ''}`
  return present([
    `${exactly(command)} ${endOf(run)}${notes} (${STATE_FOLDER}/evidence/${evidence}.log)`,
    tallyOf(run),
  ]).join('; ')
}

export function verdictLine({ role, result, reason }: Verdict, limit?: number): string {
  return `${role}: ${result}${reason === undefined ? '' : `. ${oneLine(reason, limit)}`}`
}
