// The plan's shape: in what order it can run, and as a Markdown page with a graph.
import { counted, fenced, lines, listed, oneLine, paragraphs } from '../../base/text.ts'
import { spawnsNeeded, spawnsUsed } from '../budget/spawns.ts'
import { decisionLine } from '../decisions/kinds.ts'
import type { MilestoneSpec } from '../events.ts'
import { overlaps, pathSetOf, type PathSet } from '../files/path-set.ts'
import { UNCHECKED } from '../milestones/assurance.ts'
import { areRivals, deliveriesOf } from '../milestones/track.ts'
import { criticalPath } from '../plan/graph.ts'
import type { State } from '../state.ts'
import { budgetText } from './limits.ts'
import { checkText } from './plan-text.ts'
import { progressLine, warningsOf, type Health } from './progress.ts'
import { openSpecs, rosterOf, shownPlan } from './roster.ts'

export const NO_PLAN_TEXT = 'There is no plan yet, so there is nothing to show.'
const BAR_WIDTH = 20

/** Each batch waits for earlier ones only, shares no file within itself, and fits the limit on running at once. */
function batchesOf(specs: MilestoneSpec[], parallel: number, foldCase: boolean): string[][] {
  const left = new Map(specs.map((spec) => [spec.id, { spec, paths: pathSetOf(spec.files, foldCase) }]))
  const batches: string[][] = []
  while (left.size > 0) {
    const batch: { spec: MilestoneSpec; paths: PathSet }[] = []
    for (const each of left.values()) {
      if (batch.length === parallel) break
      if (each.spec.blocked_by.some((id) => left.has(id))) continue
      const collides = batch.some(({ spec, paths }) => !areRivals(spec, each.spec) && overlaps(paths, each.paths))
      if (!collides) batch.push(each)
    }
    for (const { spec } of batch) left.delete(spec.id)
    batches.push(batch.map(({ spec }) => spec.id))
  }
  return batches
}

export function scheduleText(state: State): string {
  const plan = shownPlan(state)
  if (!plan) return NO_PLAN_TEXT
  const open = openSpecs(state)
  if (open.length === 0) return 'No milestone is left to schedule.'
  const { parallel, spawns } = state.approved ? state.budget : plan.budget
  const [needed, left] = [spawnsNeeded({ ...plan, milestones: open }, state), spawns - spawnsUsed(state)]
  return lines(
    ...batchesOf(open, parallel, state.foldCase).map((ids, index) => `Batch ${index + 1}: ${ids.join(', ')}`),
    `Critical path: ${criticalPath(open).join(' → ')}`,
    `It needs about ${counted(needed, 'more agent')}, and the budget has ${left}${needed > left ? ', which is too few' : ''}.`,
    'The engine starts each milestone as soon as it can, without waiting for a whole batch.',
  )
}

/** Text that stays text in a Markdown paragraph or table. */
const escaped = (text: string, limit: number): string => oneLine(text, limit).replace(/[\\`*_[\]<>|&~!#]/g, '\\$&')

export function dashboardText(state: State, health: Health): string {
  const roster = rosterOf(state)
  const deliveries = deliveriesOf(state)
  const share = deliveries.filter(({ status }) => status === 'accepted').length / (deliveries.length || 1)
  const filled = Math.floor(share * BAR_WIDTH)
  // Ids may be Mermaid's own keywords, so nodes are numbered.
  const nodes = new Map(roster.map(({ spec }, index) => [spec.id, `n${index}`]))
  const graph = roster.flatMap(({ spec: { id, blocked_by }, status }) => [
    `  ${nodes.get(id)}["${id} (${status})"]`,
    ...blocked_by.flatMap((each) => (nodes.has(each) ? `  ${nodes.get(each)} --> ${nodes.get(id)}` : [])),
  ])
  const rows = roster.map(({ spec, status, milestone, checked }) => {
    const verdicts = (milestone?.verdicts ?? []).slice(-3).map(({ role, result }) => `${role}: ${result}`)
    const check = checked ? checkText(spec, checked, (command) => escaped(command, 60)) : UNCHECKED
    return `| ${escaped(spec.id, 64)} | ${status} | ${milestone?.attempts ?? 0} | ${escaped(spec.deliverable, 80)} | ${check} | ${listed(verdicts)} |`
  })
  const notices = [
    ...[...state.decisions.values()].map((each) => `Decision ${each.id}: ${decisionLine(state, each)}`),
    ...warningsOf(state, health),
  ]
  return paragraphs(
    `# ${escaped(state.objective, 200)}`,
    `\`${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)}\` ${Math.floor(share * 100)}%. ${progressLine(state)}`,
    lines(...notices.map((notice) => `- ${escaped(notice, 800)}`)),
    roster.length === 0 ? NO_PLAN_TEXT : fenced(lines('graph LR', ...graph)).replace(/^`+/, '$&mermaid'),
    roster.length > 0 &&
      lines(
        '| Milestone | Status | Attempts | Deliverable | Check | Verdicts |',
        '| --- | --- | --- | --- | --- | --- |',
        ...rows,
      ),
    budgetText(state),
  )
}
