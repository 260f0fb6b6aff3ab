// Files for people and scripts to read. The engine never reads them back.
import { join } from 'node:path'
import { fenced, lines, paragraphs } from '../base/text.ts'
import { pendingPlan } from '../engine/decisions/queue.ts'
import { isCheckedNow, UNCHECKED } from '../engine/milestones/assurance.ts'
import { isActive, isSettled } from '../engine/milestones/status.ts'
import { deliveriesOf } from '../engine/milestones/track.ts'
import { milestonesOf, type Gate, type State } from '../engine/state.ts'
import { runLine, verdictLine } from '../engine/views/evidence.ts'
import { findingsText } from '../engine/views/notes.ts'
import type { Health } from '../engine/views/progress.ts'
import { summarize } from '../engine/views/summary.ts'
import type { StateFolder } from './folder.ts'

const json = (value: unknown): string => JSON.stringify(value, null, 2)

/** Writes the views that changed, went missing or were edited. Call it under the folder's lock. */
export function updateViews(folder: StateFolder, state: State, health: Health): void {
  for (const [name, text] of render(state, health)) folder.update(name, `${text}\n`)
}

function* render(state: State, health: Health): Iterable<[string, string]> {
  // A file cannot tell whether its host is still alive.
  const { driven: _driven, warnings: _warnings, ...summary } = summarize(state, health)
  yield ['campaign.json', json({ id: state.id, lead: state.lead, ...summary })]
  const later = state.ownerWords.map((words) => paragraphs('The owner said:', fenced(words)))
  const source = state.relayed && 'As the lead relayed it:'
  yield ['ORIGINAL_REQUEST.md', paragraphs('# Original request', source, fenced(state.request), ...later)]
  const findings = findingsText(state)
  if (findings !== undefined) yield ['findings.md', findings]
  const proposed = pendingPlan(state)
  const current = state.approved ?? proposed
  const next = state.approved && proposed && { revision: proposed.revision, ...proposed.plan }
  const approved = state.approved !== undefined
  yield ['plan.json', json({ revision: current?.revision, approved, milestones: [], ...current?.plan, proposed: next })]
  const holders = state.ended ? [] : deliveriesOf(state).filter((milestone) => !isSettled(milestone))
  const leases = holders.flatMap((milestone) => {
    const holder = { milestone: milestone.id, running: isActive(milestone) }
    return [
      ...milestone.spec.files.map((file) => ({ file, ...holder, declared: true })),
      ...[...milestone.leases].map((file) => ({ file, ...holder, declared: false })),
    ]
  })
  yield ['ownership.json', json({ leases })]
  for (const gate of [...milestonesOf(state), state.final]) {
    if (gate.runs.length + gate.verdicts.length + gate.failures.length === 0) continue
    yield [gate.kind === 'final' ? 'final-audit.md' : join('verifications', `${gate.id}.md`), record(state, gate)]
  }
}

function record(state: State, gate: Gate): string {
  const unchecked = gate.kind === 'milestone' && !isCheckedNow(state, gate)
  const section = (title: string, items: string[]): string | false =>
    items.length > 0 && paragraphs(`## ${title}`, fenced(lines(...items)))
  return paragraphs(
    gate.kind === 'final' ? '# Final audit' : `# ${gate.id}: ${gate.status}`,
    unchecked && `It has no check command, so it is ${UNCHECKED}.`,
    gate.measured && `Content hash: ${gate.measured.hash}`,
    section('Changed files', gate.measured?.changes.map(({ path }) => path) ?? []),
    section('Latest checks', gate.runs.map(runLine)),
    section(
      'Verdicts',
      gate.verdicts.map((verdict) => `${verdictLine(verdict)} (by ${verdict.member}, on ${verdict.hash})`),
    ),
    section(
      'Failures',
      gate.failures.map(({ cause, detail }) => lines(cause, detail)),
    ),
    gate.kind === 'milestone' && section("The worker's own claim", gate.summary ? [gate.summary] : []),
  )
}
