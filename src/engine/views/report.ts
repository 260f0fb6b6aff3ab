// The campaign as statements, each labelled with how it is known. The status and the report are two printings of them.
import { blame } from '../files/breaches.ts'
import { spawnsUsed } from '../budget/spawns.ts'
import type { CheckRun, Decision, Verdict } from '../events.ts'
import { grouped } from '../../base/group-by.ts'
import { STATE_FOLDER } from '../files/globs.ts'
import { isTestMaterial } from '../proof/test-files.ts'
import { deliveriesOf, isActive, milestonesOf, phaseOf, type Gate, type Milestone, type State } from '../state.ts'
import { isRecovering, warningsOf, type Health } from './summary.ts'
import { hasFindings } from './notes.ts'
import { budgetLine, decisionDetail, decisionLine, UNCHECKED } from '../decisions/text.ts'
import { counted, exactly, figure, lines, listed, oneLine, paragraphs } from '../../base/text.ts'

export const NO_CAMPAIGN_TEXT = 'No campaign in this folder. Start one in DSH with /teamwork <objective>.'

export interface Statement {
  label: 'measured' | 'observed' | 'claim' | 'derived'
  text: string
  /** It belongs to the statement above it. */
  nested?: boolean
}

/** Files that differ from what the final audit saw, or why that cannot be told. */
export type SinceAudit = string[] | 'unknown' | undefined

const LEGEND =
  'Labels: [measured] by the engine from files and commands; [observed] as it happened in the host; [claim] is what an agent said; [derived] follows from those.'

type Maybe = string | false | undefined

const saying =
  (label: Statement['label'], nested = false) =>
  (text: Maybe): Statement[] =>
    text ? [{ label, text, nested }] : []
const [measured, observed, derived] = [saying('measured'), saying('observed'), saying('derived')]

export function sectionsOf(state: State, health: Health, sinceAudit?: SinceAudit): Statement[][] {
  const { rejection, ended, approved, final } = state
  const why = rejection?.why === undefined ? '.' : `: ${oneLine(rejection.why)}`
  const sections = [
    derived(progressLine(state)),
    ...[...state.decisions.values()].map((decision) => observed(decisionText(state, decision))),
    [
      ...observed(`Objective: ${oneLine(state.objective, 400)}`),
      ...observed(ended && oneLine(ended.reason)),
      ...observed(
        approved?.automatic && `Plan revision ${approved.revision} was approved automatically (approval: auto).`,
      ),
      ...observed(rejection && `The owner rejected plan revision ${rejection.revision}${why}`),
      ...warningsOf(state, health).flatMap((warning) => observed(`Warning: ${oneLine(warning)}`)),
    ],
    [...state.advice.values()]
      .slice(-8)
      .flatMap(({ id, role, outcome, reason }) =>
        observed(
          `Adviser ${role}-${id}: ${outcome === 'given' ? 'on the blackboard' : (outcome ?? 'at work')}.${reason ? ` ${oneLine(reason, 200)}` : ''}`,
        ),
      ),
    baselineOf(state),
    milestonesOf(state).flatMap((milestone) => milestoneStatements(milestone, isRecovering(state, health, milestone))),
    final.runs.length + final.verdicts.length === 0
      ? []
      : [...derived('Final run and audit'), ...evidenceOf(final), ...auditAge(sinceAudit)],
    [
      ...observed(hasFindings(state) && `The findings are merged in ${STATE_FOLDER}/findings.md.`),
      ...testStatements(state),
      ...breachLines(state).flatMap(measured),
      ...observed(state.removed.size > 0 && `Taken out of the plan unfinished: ${listed(state.removed.keys())}`),
      ...observed(state.leadWrites.size > 0 && `Written by the lead: ${listed(state.leadWrites)}`),
      ...state.mail
        .slice(-5)
        .flatMap(({ from, to, receipt, text }) =>
          saying('claim')(`Message from ${from} to ${to} (${receipt}): ${oneLine(text, 100)}`),
        ),
      ...observed(`${spentLine(state)} Refused: ${counted(state.refusals, 'call')}.`),
    ],
  ]
  return sections.filter((section) => section.length > 0)
}

interface Printing {
  labelled: boolean
  /** A verifier judges the work, not what its author or another verifier says of it. */
  withClaims?: boolean
}

function printed(sections: Statement[][], { labelled, withClaims = true }: Printing): string {
  const line = ({ label, text, nested }: Statement): string | false =>
    (withClaims || label !== 'claim') && `${nested ? '  ' : ''}${labelled ? `[${label}] ` : ''}${text}`
  return paragraphs(...sections.map((section) => lines(...section.map(line))))
}

export const statusText = (state: State, health: Health, withClaims = true): string =>
  printed(sectionsOf(state, health), { labelled: false, withClaims })

export const reportText = (state: State, health: Health, sinceAudit: SinceAudit): string =>
  paragraphs(`Teamwork report. ${printed(sectionsOf(state, health, sinceAudit), { labelled: true })}`, LEGEND)

export const evidenceText = (milestone: Milestone, withClaims: boolean): string =>
  printed([milestoneStatements(milestone)], { labelled: true, withClaims })

export const budgetText = (state: State): string => `Budget: ${budgetLine(state.budget)}. ${spentLine(state)}`

const spentLine = (state: State): string =>
  `Spent: ${spawnsUsed(state)} of ${counted(state.budget.spawns, 'spawn')}, ${counted(state.tokens.fresh, 'fresh token')} ` +
  `(and ${figure(state.tokens.cached)} cached).`

export function progressLine(state: State): string {
  const milestones = deliveriesOf(state)
  const accepted = milestones.filter(({ status }) => status === 'accepted').length
  const progress = milestones.length > 0 ? `, ${accepted} of ${counted(milestones.length, 'milestone')} accepted` : ''
  return `Campaign ${phaseOf(state)}${progress}.`
}

function decisionText(state: State, decision: Decision): string {
  return lines(
    `Decision ${decision.id} waits for the owner: ${decisionLine(state, decision)}`,
    decisionDetail(state, decision)?.replace(/^(?=.)/gm, '    '),
    `Answer with /teamwork-approve ${decision.id} or /teamwork-reject ${decision.id} [why].`,
  )
}

function baselineOf({ baseline }: State): Statement[] {
  const commands = (test: (run: CheckRun) => boolean): string[] =>
    [...(baseline?.values() ?? [])].filter(test).map(({ command }) => command)
  const red = commands(({ outcome, timedOut }) => outcome === 'failed' && !timedOut)
  const green = commands(({ outcome }) => outcome === 'passed')
  const unknown = commands(({ outcome, timedOut }) => outcome === 'interrupted' || timedOut)
  return [
    ...measured(red.length > 0 && `Baseline: already red before any work: ${listed(red)}`),
    ...measured(green.length > 0 && `Baseline: green without the change, so a pass proves little: ${listed(green)}`),
    ...measured(unknown.length > 0 && `Baseline: did not finish: ${listed(unknown)}`),
  ]
}

export function breachLines(state: State): string[] {
  const byBlame = grouped(
    [...state.breaches.values()].filter(({ ambiguous }) => !ambiguous),
    ({ suspects }) => blame(suspects),
  )
  return [...byBlame].map(
    ([who, breaches]) => `Changed without leave, and not restored: ${listed(breaches.map(({ path }) => path))}. ${who}`,
  )
}

function testStatements(state: State): Statement[] {
  const tests = [...state.checkpoints.keys()].filter(isTestMaterial)
  const allowed = [...state.testRulings.values()].filter(({ approved }) => approved)
  return [
    ...measured(state.checkpoints.size > 0 && `Tests changed: ${listed(tests) || 'none'}`),
    ...allowed.flatMap(({ path, what }) => observed(`The owner allowed: ${what}: ${exactly(path)}`)),
    ...observed(state.waived.size > 0 && `The owner waived: ${listed(state.waived)}`),
  ]
}

function auditAge(sinceAudit: SinceAudit): Statement[] {
  if (sinceAudit === 'unknown')
    return saying('derived', true)('Whether the tree has changed since the audit cannot be told from here.')
  const text = sinceAudit?.length
    ? `The tree has changed since the audit: ${listed(sinceAudit)}`
    : 'The tree is as the audit saw it.'
  return saying('measured', true)(sinceAudit && text)
}

function milestoneStatements(milestone: Milestone, recovering = false): Statement[] {
  const { id, status, attempts, spec, summary, shelved, interruption } = milestone
  const [fact, seen, claim] = [saying('measured', true), saying('observed', true), saying('claim', true)]
  const notes = [
    attempts > 0 && `attempt ${attempts}`,
    spec.candidate_of !== undefined && `a candidate for ${spec.candidate_of}`,
    milestone.winner !== undefined && `won by ${milestone.winner}`,
    milestone.model !== undefined && `on ${milestone.model}`,
    recovering && 'recovering',
    milestone.pausedBy && `paused by the ${milestone.pausedBy}`,
    (spec.check ?? spec.command) === undefined && UNCHECKED,
  ].filter(Boolean)
  const changed =
    status === 'accepted' || isActive(milestone) ? (milestone.measured?.changes ?? []).map(({ path }) => path) : []
  const onShelf = shelved !== undefined && shelved.shelf.length > 0 && !milestone.prepared
  return [
    ...derived(
      `${id}: ${status}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}. ${oneLine(spec.deliverable, 100)}`,
    ),
    ...fact(changed.length > 0 && `changed: ${listed(changed)}`),
    ...fact(milestone.commandRun && `command: ${runLine(milestone.commandRun)}`),
    ...evidenceOf(milestone),
    ...fact(milestone.cited !== undefined && `${counted(milestone.cited, 'citation')} verified`),
    ...claim(summary && `its author says: ${oneLine(summary, spec.files.length === 0 ? 4_000 : 300)}`),
    ...seen(isActive(milestone) && interruption !== undefined && `repeating a step: ${oneLine(interruption, 300)}`),
    ...fact(onShelf && `shelved in ${shelved.folder}: ${listed(shelved.shelf.map(({ path }) => path))}`),
    ...fact(!!shelved?.leftInPlace.length && `not shelved, left in place: ${listed(shelved.leftInPlace)}`),
    ...seen(milestone.takenOver && 'taken over by the lead'),
    ...seen(milestone.requests.size > 0 && `waiting for: ${listed(milestone.requests.values())}`),
  ]
}

function evidenceOf({ runs, verdicts, failures, measured: content }: Gate): Statement[] {
  const current = verdicts.filter(({ hash }) => hash === content?.hash).slice(-6)
  return [
    ...failures.slice(-3).flatMap(({ cause }) => saying('observed', true)(`failed: ${oneLine(cause, 200)}`)),
    ...runs.flatMap((run) => saying('measured', true)(`check: ${runLine(run)}`)),
    ...current.flatMap((verdict) => saying('claim', true)(verdictLine(verdict, 300))),
  ]
}

export function endOf({ timedOut, exitCode }: Pick<CheckRun, 'timedOut' | 'exitCode'>): string {
  return timedOut
    ? 'timed out'
    : exitCode === null
      ? 'was killed'
      : `exited ${exitCode}${exitCode === 127 ? ' (command not found)' : ''}`
}

export function runLine(run: CheckRun): string {
  const { command, durationMs, evidence, isolated, reused } = run
  const notes = `${isolated ? " without other milestones' edits" : ''} in ${(durationMs / 1000).toFixed(1)} s${reused ? ', earlier, on the same content' : ''}`
  return `${exactly(command)} ${endOf(run)}${notes} (${STATE_FOLDER}/evidence/${evidence}.log)`
}

export function verdictLine({ role, result, reason }: Verdict, limit?: number): string {
  return `${role}: ${result}${reason === undefined ? '' : `. ${oneLine(reason, limit)}`}`
}
