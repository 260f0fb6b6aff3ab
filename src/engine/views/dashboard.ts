// The plan's shape: in what order it can run, and as a Markdown page with a graph.
import { spawnsNeeded, spawnsUsed } from '../budget/spawns.ts'
import type { MilestoneSpec, Plan } from '../events.ts'
import { criticalPath } from '../plan/graph.ts'
import { overlaps, scopeOf } from '../files/path-set.ts'
import { deliveriesOf, isSettled, milestonesOf, pendingPlan, type State } from '../state.ts'
import { warningsOf, type Health } from './summary.ts'
import { decisionLine, UNCHECKED } from '../decisions/text.ts'
import { counted, fenced, lines, listed, oneLine, paragraphs } from '../../base/text.ts'
import { budgetText, progressLine } from './report.ts'

export const NO_PLAN_TEXT = 'There is no plan yet, so there is nothing to show.'
const BAR_WIDTH = 20

const currentPlan = (state: State): Plan | undefined => state.approved?.plan ?? pendingPlan(state)?.plan

/** The approved milestones, or before approval the proposed ones. */
export function rosterOf(state: State): { spec: MilestoneSpec; status: string; attempts: number; open: boolean }[] {
  if (!state.approved)
    return (currentPlan(state)?.milestones ?? []).map((spec) => ({ spec, status: 'proposed', attempts: 0, open: true }))
  return milestonesOf(state).map((each) => ({
    spec: each.spec,
    status: each.status,
    attempts: each.attempts,
    open: !isSettled(each),
  }))
}

/** Each batch waits for earlier ones only, shares no file within itself, and fits the limit on running at once. */
function batchesOf(specs: MilestoneSpec[], parallel: number, foldCase: boolean): string[][] {
  const left = new Map(specs.map((spec) => [spec.id, { spec, scope: scopeOf(spec.files, foldCase) }]))
  const batches: string[][] = []
  while (left.size > 0) {
    const batch: { spec: MilestoneSpec; scope: ReturnType<typeof scopeOf> }[] = []
    for (const each of left.values()) {
      const { blocked_by, candidate_of: prize } = each.spec
      if (batch.length === parallel) break
      if (blocked_by.some((id) => left.has(id))) continue
      if (
        !batch.some(
          ({ spec, scope }) => (prize === undefined || spec.candidate_of !== prize) && overlaps(scope, each.scope),
        )
      )
        batch.push(each)
    }
    for (const { spec } of batch) left.delete(spec.id)
    batches.push(batch.map(({ spec }) => spec.id))
  }
  return batches
}

export function scheduleText(state: State): string {
  const plan = currentPlan(state)
  if (!plan) return NO_PLAN_TEXT
  const open = rosterOf(state).flatMap((each) => (each.open ? each.spec : []))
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
  const rows = roster.map(({ spec, status, attempts }) => {
    const verdicts =
      state.milestones
        .get(spec.id)
        ?.verdicts.slice(-3)
        .map(({ role, result }) => `${role}: ${result}`) ?? []
    const check = spec.check === undefined ? UNCHECKED : escaped(spec.check, 60)
    return `| ${escaped(spec.id, 64)} | ${status} | ${attempts} | ${escaped(spec.deliverable, 80)} | ${check} | ${listed(verdicts)} |`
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
