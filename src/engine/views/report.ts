// The campaign as labelled statements. The status and the report are two printings of them.
import { grouped } from '../../base/group-by.ts'
import { STATE_FOLDER } from '../../base/paths.ts'
import { counted, exactly, lines, listed, oneLine, paragraphs } from '../../base/text.ts'
import { routeName } from '../campaign/fallback.ts'
import { decisionDetail, decisionLine } from '../decisions/kinds.ts'
import { referenceTo } from '../decisions/queue.ts'
import type { CheckRun, Decision } from '../events.ts'
import { suspectsText } from '../files/blame.ts'
import { isTestMaterial } from '../proof/test-files.ts'
import { testsText } from '../runs/faults.ts'
import { milestonesOf, type Advice, type Milestone, type State } from '../state.ts'
import { gateStatements, milestoneStatements, saying, type Statement } from './evidence.ts'
import { spentLine } from './limits.ts'
import { hasFindings } from './notes.ts'
import { workspaceLines } from './patches.ts'
import { isRecovering, progressLine, warningsOf, type Health } from './progress.ts'

export const NO_CAMPAIGN_TEXT = 'No campaign in this folder. Start one in DSH with /teamwork <objective>.'

/** The tree now, against what the final audit saw. It is `unknown` where the saved content is out of reach. */
export type SinceAudit = { kind: 'unaudited' } | { kind: 'unknown' } | { kind: 'compared'; changed: string[] }

export const UNAUDITED: SinceAudit = { kind: 'unaudited' }

const LEGEND =
  'Labels: [measured] by the engine from files and commands; [observed] as it happened in the host; [claim] is what an agent said; [derived] follows from those.'

const [measured, observed, derived] = [saying('measured'), saying('observed'), saying('derived')]

export function sectionsOf(state: State, health: Health, sinceAudit = UNAUDITED): Statement[][] {
  const sections = [
    derived(progressLine(state)),
    ...[...state.decisions.values()].map((decision) => observed(decisionText(state, decision))),
    campaignStatements(state, health),
    [...state.advice.values()].slice(-8).flatMap((advice) => observed(adviceLine(advice))),
    baselineStatements(state),
    milestonesOf(state).flatMap((each) => milestoneStatements(state, each, isRecovering(state, health, each))),
    finalStatements(state, sinceAudit),
    closingStatements(state),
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

export const evidenceText = (state: State, milestone: Milestone, withClaims: boolean): string =>
  printed([milestoneStatements(state, milestone)], { labelled: true, withClaims })

function decisionText(state: State, decision: Decision): string {
  const id = referenceTo(state, decision)
  return lines(
    `Decision ${decision.id} waits for the owner: ${decisionLine(state, decision)}`,
    decisionDetail(state, decision)?.replace(/^(?=.)/gm, '    '),
    `Answer with /teamwork-approve ${id} or /teamwork-reject ${id} [why].`,
  )
}

function campaignStatements(state: State, health: Health): Statement[] {
  const { rejection, ended, approved } = state
  const why = rejection?.why === undefined ? '.' : `: ${oneLine(rejection.why)}`
  return [
    `Objective: ${oneLine(state.objective, 400)}`,
    ended && oneLine(ended.reason),
    approved?.automatic && `Plan revision ${approved.revision} was approved automatically (approval: auto).`,
    rejection && `The owner rejected plan revision ${rejection.revision}${why}`,
    ...state.takeovers.map(
      ({ from, to, reason, during }) =>
        `The fallback model ${routeName(to)} took over from ${routeName(from)} ${during.length > 0 ? `during ${listed(during)}` : 'while no milestone was under way'}: ${reason}`,
    ),
    ...warningsOf(state, health).map((warning) => `Warning: ${oneLine(warning)}`),
  ].flatMap(observed)
}

function adviceLine({ id, role, outcome, reason }: Advice): string {
  const progress = outcome === 'given' ? 'on the blackboard' : (outcome ?? 'at work')
  return `Adviser ${role}-${id}: ${progress}.${reason ? ` ${oneLine(reason, 200)}` : ''}`
}

function baselineStatements({ baseline }: State): Statement[] {
  const commands = (test: (run: CheckRun) => boolean): string[] =>
    [...(baseline?.values() ?? [])].filter(test).map(({ command }) => command)
  const red = commands(({ outcome, timedOut }) => outcome === 'failed' && !timedOut)
  const green = commands(({ outcome }) => outcome === 'passed')
  const unknown = commands(({ outcome, timedOut }) => outcome === 'interrupted' || timedOut)
  return [
    red.length > 0 && `Baseline: already red before any work: ${listed(red)}`,
    green.length > 0 && `Baseline: green without the change, so a pass proves little: ${listed(green)}`,
    unknown.length > 0 && `Baseline: did not finish: ${listed(unknown)}`,
  ].flatMap(measured)
}

function finalStatements({ final }: State, sinceAudit: SinceAudit): Statement[] {
  if (final.runs.length + final.verdicts.length === 0) return []
  return [...derived('Final run and audit'), ...gateStatements(final), ...auditAge(sinceAudit)]
}

function auditAge(sinceAudit: SinceAudit): Statement[] {
  if (sinceAudit.kind === 'unaudited') return []
  if (sinceAudit.kind === 'unknown')
    return saying('derived', true)('Whether the tree has changed since the audit cannot be told from here.')
  const { changed } = sinceAudit
  return saying(
    'measured',
    true,
  )(
    changed.length > 0
      ? `The tree has changed since the audit: ${listed(changed)}`
      : 'The tree is as the audit saw it.',
  )
}

function closingStatements(state: State): Statement[] {
  const letters = state.mail
    .slice(-5)
    .map(({ from, to, receipt, text }) => `Message from ${from} to ${to} (${receipt}): ${oneLine(text, 100)}`)
  return [
    ...observed(hasFindings(state) && `The findings are merged in ${STATE_FOLDER}/findings.md.`),
    ...testStatements(state),
    ...breachLines(state).flatMap(measured),
    ...workspaceLines(state).flatMap(measured),
    ...observed(state.removed.size > 0 && `Taken out of the plan unfinished: ${listed(state.removed.keys())}`),
    ...observed(state.leadWrites.size > 0 && `Written by the lead: ${listed(state.leadWrites)}`),
    ...letters.flatMap(saying('claim')),
    ...observed(`${spentLine(state)} Refused: ${counted(state.refusals, 'call')}.`),
  ]
}

export function breachLines(state: State): string[] {
  const byBlame = grouped(
    [...state.breaches.values()].filter(({ ambiguous }) => !ambiguous),
    ({ suspects }) => suspectsText(suspects),
  )
  return [...byBlame].map(
    ([who, breaches]) => `Changed without leave, and not restored: ${listed(breaches.map(({ path }) => path))}. ${who}`,
  )
}

function flakyLine(command: string, failed: readonly string[]): string {
  const tests = failed.length > 0 ? ` What failed: ${testsText(failed)}` : ''
  return `This check is flaky, as it failed and then passed on the same content: ${exactly(command)}.${tests}`
}

function testStatements(state: State): Statement[] {
  const tests = [...state.checkpoints.keys()].filter(isTestMaterial)
  const allowed = [...state.testRulings.values()].filter(({ approved }) => approved)
  return [
    ...measured(state.checkpoints.size > 0 && `Tests changed: ${listed(tests) || 'none'}`),
    ...[...state.flaky].flatMap(([command, failed]) => measured(flakyLine(command, failed))),
    ...allowed.flatMap(({ path, what }) => observed(`The owner allowed: ${what}: ${exactly(path)}`)),
    ...observed(state.waived.size > 0 && `The owner waived: ${listed(state.waived)}`),
  ]
}
