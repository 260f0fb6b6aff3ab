// Records an answer, after the measuring that it rests on. If that fails, nothing is answered.
import { yieldToHost } from '../base/yielding.ts'
import { answerDecision } from '../engine/decisions/answer.ts'
import type { Answer } from '../engine/decisions/kind.ts'
import type { Plan } from '../engine/events.ts'
import { canVoid } from '../engine/files/changes.ts'
import { pathSetOf } from '../engine/files/path-set.ts'
import type { Actor } from '../engine/team/actors.ts'
import { changedSinceAudit } from './measure.ts'
import type { Records } from './records.ts'

export async function decide(records: Records, actor: Actor, answer: Answer): Promise<void> {
  const state = records.current()
  answerDecision(state, actor, answer)
  const approved = answer.approved ? state.decisions.get(answer.decision) : undefined
  if (approved?.kind === 'plan' && !state.approved) {
    // Another approval may finish while the tree is read.
    await takeSnapshot(records, approved.plan, () => answerDecision(records.current(), actor, answer))
  }
  const treeMoved = approved?.kind === 'sign-off' && (await hasMovedSinceAudit(records))
  records.commit((latest) => answerDecision(latest, actor, answer, treeMoved))
}

async function takeSnapshot(records: Records, { milestones }: Plan, requireUnanswered: () => unknown): Promise<void> {
  const { tree } = records.workspace()
  const globs = milestones.flatMap(({ files }) => files)
  const scan = await tree.survey(pathSetOf(globs, records.current().foldCase).keys())
  await yieldToHost()
  requireUnanswered()
  tree.keepSnapshot(scan)
}

async function hasMovedSinceAudit(records: Records): Promise<boolean> {
  const { tree } = records.workspace()
  const sinceAudit = await changedSinceAudit(tree.root, records.current(), tree)
  return sinceAudit.kind === 'compared' && sinceAudit.changed.some((path) => canVoid(records.current(), path))
}
