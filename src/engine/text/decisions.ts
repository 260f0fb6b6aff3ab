import type { Budget, Decision, MilestoneSpec, PlanDecision, Weakening } from '../events.ts'
import { describeNeed, permissionLines } from '../permissions.ts'
import { milestonesOf, type State } from '../state.ts'
import { counted, exactly, lines, listed, oneLine, paragraphs } from './format.ts'

export const UNCHECKED = 'reviewed but not checked'

export function decisionLine(state: State, decision: Decision): string {
  switch (decision.kind) {
    case 'plan':
      return `Plan revision ${decision.revision}, with ${counted(decision.plan.milestones.length, 'milestone')}.`
    case 'parked': {
      const waiver = state.milestones.get(decision.milestone)?.strikes.at(-1)?.waiver
      const isOld = waiver !== undefined && state.baseline?.has(waiver)
      const waive =
        waiver === undefined
          ? ''
          : ` Approve with "waive" to let ${isOld ? 'the failures that were there before any work' : 'that'} pass.`
      return `${decision.milestone} is parked. ${oneLine(decision.reason, 400)} Approve to retry it, reject to drop it.${waive}`
    }
    case 'tests':
      return `${decision.milestone ?? 'The final run'} passes, but the checks prove less than they did. Approve to allow these changes, reject to have them put back.`
    case 'verdict':
      return `${decision.milestone} could not be judged. ${oneLine(decision.reason, 600)} Approve to let it pass this verifier, reject to send it back.`
    case 'sign-off':
      return 'The final audit passed. Approve to complete the campaign, or reject and say what to repair.'
    case 'scope':
      return (
        `${decision.milestone ?? 'The lead'} asks for leave. ${describeNeed(decision.need)}${decision.why ? `, because: ${oneLine(decision.why, 400)}` : '.'} ` +
        `Approve to allow it ${decision.milestone === null ? 'for the campaign' : 'for the milestone'}, or add "once" for one call.`
      )
    case 'budget':
      return (
        `The budget (${budgetLine(state.budget)}) cannot cover the next step. ` +
        `Approve to raise it to ${budgetLine(decision.budget)}, reject to end the campaign.`
      )
    case 'quota':
      return `${decision.milestone} has used its token quota. Approve to raise it to ${counted(decision.tokens, 'fresh token')}, reject to park it.`
    case 'final':
      return `The final gate is not passed. ${oneLine(decision.reason, 400)} Approve to try again, reject to end the campaign.`
  }
}

export function weakeningLines(findings: Weakening[]): string[] {
  return findings.flatMap(({ path, what, lines: changed }) => [
    `${what}: ${exactly(path)}`,
    ...changed.map((line) => `  ${line}`),
  ])
}

/** What the owner must see to decide, beyond the one line. */
export function decisionDetail(state: State, decision: Decision): string | undefined {
  if (decision.kind === 'tests') return lines(...weakeningLines(decision.findings))
  return decision.kind === 'plan' ? planText(state, decision) : undefined
}

export function budgetLine({ spawns, parallel, tokens, warn, reserve, quotas = [] }: Budget): string {
  const parts = [
    counted(spawns, 'spawn'),
    `${parallel} at once`,
    tokens === undefined ? 'no token limit' : counted(tokens, 'fresh token'),
    reserve !== undefined && `${Math.round(reserve * 100)}% kept for verification`,
    warn !== undefined && `a warning at ${counted(warn, 'token')}`,
    ...quotas.map((quota) => `${counted(quota.tokens, 'token')} for ${quota.milestone}`),
  ]
  return parts.filter(Boolean).join(', ')
}

/** All that a yes to this plan allows. Files and commands are never shortened. */
export function planText(state: State, { revision, plan }: PlanDecision): string {
  const kept = new Set(plan.milestones.map(({ id }) => id))
  const removed = milestonesOf(state).filter(({ id, status }) => status !== 'accepted' && !kept.has(id))
  const removedIds = removed.map(({ id }) => id)
  return paragraphs(
    `Plan revision ${revision}: ${oneLine(state.objective, 400)}`,
    ...plan.milestones.map(specText),
    removed.length > 0 && `Removed from the approved plan: ${listed(removedIds, Infinity)}`,
    lines(
      `Final check: ${plan.check === undefined ? "the milestones' checks, once more" : exactly(plan.check)}`,
      `Review: ${plan.mode}${plan.sign_off ? ', then your sign-off' : ''}. Every check runs once first, on the untouched tree.`,
      plan.on_failure === 'stop' && 'Everything stops while a milestone is parked.',
      `Budget: ${budgetLine(plan.budget)}`,
      `Workers may also write unclaimed files in: ${listed(plan.boundary, Infinity) || 'nowhere'}`,
      `Shared files: ${listed(plan.shared, Infinity) || 'none'}`,
      ...permissionLines(plan.permissions),
    ),
  )
}

function specText(spec: MilestoneSpec): string {
  return lines(
    `${spec.id}: ${oneLine(spec.deliverable)}`,
    `  files: ${listed(spec.files, Infinity) || 'none (the answer is text)'}`,
    spec.blocked_by.length > 0 && `  after: ${spec.blocked_by.join(', ')}${spec.when ? ` (${spec.when})` : ''}`,
    spec.command !== undefined && `  runs, in place of a worker: ${exactly(spec.command)}`,
    spec.acceptance !== undefined && `  acceptance: ${oneLine(spec.acceptance)}`,
    `  check: ${spec.check === undefined ? `none, so it will be ${UNCHECKED}` : exactly(spec.check)}`,
  )
}
