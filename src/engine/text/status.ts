import { blame } from '../breaches.ts'
import { spawnsUsed } from '../budget.ts'
import type { CheckRun, Decision, Verdict } from '../events.ts'
import { STATE_FOLDER } from '../patterns.ts'
import { isActive, milestonesOf, phaseOf, type Gate, type Milestone, type State } from '../state.ts'
import { warningsOf, type Health } from '../summary.ts'
import { decisionLine, planText, UNCHECKED } from './decisions.ts'
import { counted, exactly, lines, listed, oneLine, paragraphs } from './format.ts'

export const NO_CAMPAIGN_TEXT = 'No campaign in this folder. Start one in DSH with /teamwork <objective>.'

/** The whole campaign for a reader, with what waits for the owner first. */
export function statusText(state: State, health: Health): string {
  const { rejection, ended, approved, final } = state
  const why = rejection?.why === undefined ? '.' : `: ${oneLine(rejection.why)}`
  return paragraphs(
    lines(
      progressLine(state),
      `Objective: ${oneLine(state.objective, 400)}`,
      ended && oneLine(ended.reason),
      approved?.automatic && `Plan revision ${approved.revision} was approved automatically (approval: auto).`,
      rejection && `The owner rejected plan revision ${rejection.revision}${why}`,
      ...warningsOf(state, health).map((warning) => `Warning: ${oneLine(warning)}`),
    ),
    ...[...state.decisions.values()].map((decision) => decisionText(state, decision)),
    lines(...milestonesOf(state).map(milestoneText)),
    final.runs.length + final.verdicts.length > 0 && lines('Final run and audit', ...evidenceLines(final)),
    lines(
      ...breachLines(state),
      state.removed.size > 0 && `Taken out of the plan unfinished: ${listed(state.removed.keys())}`,
      state.leadWrites.size > 0 && `Written by the lead: ${listed(state.leadWrites)}`,
      `Spent: ${spawnsUsed(state)} of ${counted(state.budget.spawns, 'spawn')}, ` +
        `${counted(state.tokens.fresh, 'fresh token')} (and ${state.tokens.cached.toLocaleString('en-US')} cached). ` +
        `Refused: ${counted(state.refusals, 'call')}.`,
    ),
  )
}

export function breachLines(state: State): string[] {
  const byBlame = new Map<string, string[]>()
  for (const { path, suspects, ambiguous } of state.breaches.values()) {
    if (!ambiguous) byBlame.set(blame(suspects), [...(byBlame.get(blame(suspects))?.slice(0, 500) ?? []), path])
  }
  return [...byBlame].map(([who, paths]) => `Changed without leave, and not restored: ${listed(paths)}. ${who}`)
}

export function progressLine(state: State): string {
  const milestones = milestonesOf(state)
  const accepted = milestones.filter(({ status }) => status === 'accepted').length
  const progress = milestones.length > 0 ? `, ${accepted} of ${counted(milestones.length, 'milestone')} accepted` : ''
  return `Campaign ${phaseOf(state)}${progress}.`
}

function decisionText(state: State, decision: Decision): string {
  return lines(
    `Decision ${decision.id} waits for the owner: ${decisionLine(state, decision)}`,
    decision.kind === 'plan' && `\n${planText(state, decision)}\n`,
    `Answer with /teamwork-approve ${decision.id} or /teamwork-reject ${decision.id} [why].`,
  )
}

function milestoneText(milestone: Milestone): string {
  const { id, status, attempts, spec, summary, measured, shelved, interruption } = milestone
  const notes = [attempts > 0 && `attempt ${attempts}`, spec.check === undefined && UNCHECKED].filter(Boolean)
  const changed = status === 'accepted' ? (measured?.changes ?? []).map(({ path }) => path) : []
  const onShelf = shelved !== undefined && shelved.shelf.length > 0 && !milestone.prepared
  return lines(
    `${id}: ${status}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}. ${oneLine(spec.deliverable, 100)}`,
    changed.length > 0 && `  changed: ${listed(changed)}`,
    ...evidenceLines(milestone),
    summary && `  worker's claim: ${oneLine(summary, spec.files.length === 0 ? 4_000 : 300)}`,
    isActive(milestone) && interruption !== undefined && `  repeating a step: ${oneLine(interruption, 300)}`,
    onShelf && `  shelved in ${shelved.folder}: ${listed(shelved.shelf.map(({ path }) => path))}`,
    milestone.takenOver && '  taken over by the lead',
    milestone.requests.size > 0 && `  waiting for: ${listed(milestone.requests.values())}`,
    !!shelved?.leftInPlace.length && `  not shelved, left in place: ${listed(shelved.leftInPlace)}`,
  )
}

function evidenceLines({ runs, verdicts, failures }: Gate): string[] {
  return [
    ...failures.slice(-3).map(({ cause }) => `  failed: ${oneLine(cause, 200)}`),
    ...runs.map((run) => `  check: ${runLine(run)}`),
    ...verdicts.slice(-1).map((verdict) => `  ${verdictLine(verdict, 300)}`),
  ]
}

export function runLine({ command, exitCode, timedOut, durationMs, evidence, isolated }: CheckRun): string {
  const result = timedOut ? 'timed out' : exitCode === null ? 'was killed' : `exited ${exitCode}`
  const where = isolated ? " without other milestones' edits" : ''
  const file = `${STATE_FOLDER}/evidence/${evidence}.log`
  return `${exactly(command)} ${result}${where} in ${(durationMs / 1000).toFixed(1)} s (${file})`
}

export function verdictLine({ role, result, reason }: Verdict, limit?: number): string {
  return `${role}: ${result}${reason === undefined ? '' : `. ${oneLine(reason, limit)}`}`
}
