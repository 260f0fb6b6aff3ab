// What verifiers are told about the work that they judge.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { clipped, fenced, lines, listed, oneLine, paragraphs, quoted, type Part } from '../../base/text.ts'
import type { FileChange } from '../../engine/events.ts'
import { isIncidental } from '../../engine/files/changes.ts'
import { isReadDenied } from '../../engine/files/permissions.ts'
import { isCheckedNow, UNCHECKED } from '../../engine/milestones/assurance.ts'
import { isAbandoned } from '../../engine/milestones/status.ts'
import { deliveriesOf } from '../../engine/milestones/track.ts'
import { isUnderJudgement } from '../../engine/patches/patches.ts'
import { weakeningLines } from '../../engine/proof/weakening-lines.ts'
import { milestonesOf, type Gate, type Member, type Milestone, type State } from '../../engine/state.ts'
import { effectOf, findRole } from '../../engine/team/roles.ts'
import { discriminationLine, runLine } from '../../engine/views/evidence.ts'
import { workspaceLines } from '../../engine/views/patches.ts'
import { breachLines } from '../../engine/views/report.ts'
import { unifiedDiff } from '../../workspace/diff.ts'
import { apartFromPeers, changesOf } from '../patches/view.ts'
import type { TaskContext } from './context.ts'

const INLINE_DIFF_CHARACTERS = 24_000
const OWNER_WORDS_CHARACTERS = 4_000

export const laterWords = ({ ownerWords }: State): string | false =>
  quoted(
    'The owner also said this; some of it may be mere conversation',
    clipped(ownerWords.join('\n\n'), OWNER_WORDS_CHARACTERS),
  )

export function campaignBrief(state: State): string {
  const milestones = deliveriesOf(state)
  const describe = (milestone: Milestone): string => {
    const { id, status, spec, summary } = milestone
    return lines(
      `${id} (${status}${isCheckedNow(state, milestone) ? '' : `, ${UNCHECKED}`}): ${oneLine(spec.deliverable, 300)}`,
      spec.acceptance !== undefined && `  acceptance: ${oneLine(spec.acceptance, 500)}`,
      spec.files.length === 0 && status === 'accepted' && `  delivered text: ${oneLine(summary ?? '')}`,
    )
  }
  return paragraphs(
    quoted("The owner's original request", state.request),
    state.objective !== state.request && quoted('As the lead restated it', state.objective),
    laterWords(state),
    quoted('Milestones', lines(...milestones.map(describe))),
    milestones.some(isAbandoned) &&
      'The owner gave up the dropped and skipped milestones. If all the rest is met, say PARTIALLY ACHIEVED.',
    state.removed.size > 0 &&
      quoted(
        'Taken out of the plan unfinished',
        lines(...[...state.removed].map(([id, what]) => `${id}: ${oneLine(what, 300)}`)),
      ),
    lines(...breachLines(state), ...workspaceLines(state)),
    state.leadWrites.size > 0 && `Written by the lead, and reviewed by nobody: ${listed(state.leadWrites, 50)}`,
  )
}

export async function reviewBrief(context: TaskContext, gate: Gate, member: Member): Promise<string> {
  const changes = apartFromPeers(context.tree, context.state(), gate, gate.measured?.changes ?? [])
  // Verifiers of the same content judge apart; only what an earlier attempt was failed for is passed on.
  const earlier = gate.verdicts.findLast(
    ({ role, result }) => effectOf(findRole(context.state(), role), result) !== 'pass',
  )
  const textOnly = gate.kind === 'milestone' && gate.spec.files.length === 0
  return paragraphs(
    gate.runs.length > 0 && lines('The engine ran:', ...gate.runs.map(runLine)),
    gate.kind === 'milestone' && discriminationLine(gate),
    quoted(
      'The plan allows these changes to tests. See that they go no further than it means',
      lines(...weakeningLines(gate.plannedChanges)),
    ),
    quoted(`An earlier ${earlier?.role} said ${earlier?.result}`, earlier?.reason),

    gate.kind === 'milestone' &&
      gate.cited !== undefined &&
      `The engine found all ${gate.cited} cited lines to exist, not what they say.`,
    quoted(
      'Derived independently, before the work',
      milestonesOf(context.state()).find(({ spec }) => spec.derives === gate.id)?.summary,
    ),
    textOnly && quoted('Submitted text', gate.summary),
    changes.length > 0 ? await diffBrief(context, changes, member) : !textOnly && 'No file was changed.',
    await unclearBrief(context, gate),
  )
}

/** It may be the author's after all, and then nobody else would review it. */
async function unclearBrief({ tree, state, ceiling }: TaskContext, gate: Gate): Promise<Part> {
  const changes = changesOf(tree, state(), [state().patches.unclear]).filter(
    ({ path }) => !isIncidental(state(), path) && (gate.kind === 'final' || isUnderJudgement(state(), gate.id, path)),
  )
  if (changes.length === 0) return undefined
  const diff = await unifiedDiff(tree.content, changes, (path) => isReadDenied(state(), path, ceiling))
  return `Changed too, by the author or by the owner:\n${fenced(clipped(diff, INLINE_DIFF_CHARACTERS / 2))}`
}

async function diffBrief(
  { tree, scratch, state, ceiling }: TaskContext,
  changes: readonly FileChange[],
  member: Member,
): Promise<string> {
  const diff = await unifiedDiff(tree.content, changes, (path) => isReadDenied(state(), path, ceiling))
  if (diff.length <= INLINE_DIFF_CHARACTERS) return `The change, as measured:\n${fenced(diff)}`
  const file = join(scratch.openFor(member.id), 'change.diff')
  writeFileSync(file, diff)
  const paths = changes.map(({ path }) => path)
  return paragraphs(
    `Changed files: ${listed(paths, 100)}`,
    `The change, cut short; all of it is in ${file}:\n${fenced(clipped(diff, INLINE_DIFF_CHARACTERS))}`,
  )
}
