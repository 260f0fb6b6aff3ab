import { spawnsNeeded } from '../budget/spawns.ts'
import type { Budget, Decision, MilestoneSpec, Plan, PlanDecision, Role, Weakening } from '../events.ts'
import { plannedPanel } from '../milestones/verifiers.ts'
import { describeNeed, permissionLines } from '../files/permissions.ts'
import { INTEGRITY, PATTERNS, TIERS } from '../plan/presets.ts'
import { WORKER } from '../team/roles.ts'
import { leftOutBy, type State } from '../state.ts'
import { counted, exactly, lines, listed, oneLine, paragraphs } from '../../base/text.ts'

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
      return `${decision.milestone ?? 'The final run'} passes, but ${decision.findings.every(({ trespass }) => trespass) ? 'files that it may not write have changed' : 'the checks prove less than they did'}. Approve to allow these changes, reject to have them put back.`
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
      return `${decision.territory === undefined ? decision.milestone : `Territory ${decision.territory}, where ${decision.milestone} works,`} has used its token quota. Approve to raise it to ${counted(decision.tokens, 'fresh token')}, reject to park it.`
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
export function planText(state: State, { revision, plan, vetting }: PlanDecision): string {
  const removed = leftOutBy(state, plan)
  return paragraphs(
    `Plan revision ${revision}: ${oneLine(state.objective, 400)}`,
    vetting !== undefined && oneLine(vetting, 1_500),
    ...plan.milestones.map((spec) => specText(plan, spec)),
    removed.length > 0 && `Removed from the approved plan: ${listed(removed, Infinity)}`,
    lines(
      `Final check: ${plan.check === undefined ? "the milestones' checks, once more" : exactly(plan.check)}`,
      `Review: ${plan.mode}${plan.sign_off ? ', then your sign-off' : ''}. Every check runs once first, on the untouched tree.`,
      plan.pattern && `Pattern: ${plan.pattern}. ${PATTERNS[plan.pattern].summary}`,
      plan.tier && `Tier: ${plan.tier} (${TIERS[plan.tier].name})`,
      plan.integrity && INTEGRITY[plan.integrity].rule,
      plan.rounds !== undefined && `Rounds: at most ${plan.rounds} for each milestone`,
      ...(plan.territories ?? []).map(
        ({ name, boundary, verified_by, parallel }) =>
          `Territory ${name}: ${listed(boundary, Infinity)}${verified_by ? `; verified by ${verified_by.join(', ')}` : ''}${parallel ? `; ${parallel} at once` : ''}`,
      ),
      plan.on_failure === 'stop' && 'Everything stops while a milestone is parked.',
      `Budget: ${budgetLine(plan.budget)}`,
      `It takes about ${counted(spawnsNeeded(plan, state), 'agent')} if nothing needs redoing.`,
      `Workers may also write unclaimed files in: ${listed(plan.boundary, Infinity) || 'nowhere'}`,
      `Shared files: ${listed(plan.shared, Infinity) || 'none'}`,
      ...permissionLines(plan.permissions),
    ),
    ...(plan.roles ?? []).map((role) =>
      lines(
        `This project's own role ${roleLine(role)}`,
        `  from ${exactly(role.project?.file ?? '')}: ${oneLine(role.project?.prompt ?? 'the built-in prompt')}`,
      ),
    ),
    lines(...(plan.mistakes ?? []).map((mistake) => `Not loaded: ${mistake}`)),
  )
}

export function roleLine(role: Role): string {
  const { name, kind, rights, writes, steps, model } = role
  const parts = [
    `may ${rights.join(', ')}`,
    writes && `writes only ${listed(writes, Infinity)}`,
    role.verdicts.length > 0 && `says ${role.verdicts.map(({ word, effect }) => `${word} (${effect})`).join(', ')}`,
    `at most ${counted(steps, 'step')}`,
    model && `on the model ${model}`,
  ]
  return `${name} (${kind}): ${parts.filter(Boolean).join('; ')}.`
}

function specText(plan: Plan, spec: MilestoneSpec): string {
  const isPrize = plan.milestones.some(({ candidate_of }) => candidate_of === spec.id)
  const author =
    spec.command === undefined ? (isPrize ? 'the winning candidate' : (spec.owner_role ?? WORKER)) : 'the command'
  return lines(
    `${spec.id}: ${oneLine(spec.deliverable)}`,
    `  files: ${listed(spec.files, Infinity) || 'none (the answer is text)'}`,
    spec.candidate_of !== undefined &&
      `  a candidate for ${spec.candidate_of}, in a copy${spec.route ? `: ${oneLine(spec.route)}` : ''}`,
    spec.territory !== undefined && `  territory: ${spec.territory}`,
    `  by: ${author}; judged by: ${plannedPanel(plan, spec).join(', ')}`,
    spec.blocked_by.length > 0 && `  after: ${spec.blocked_by.join(', ')}${spec.when ? ` (${spec.when})` : ''}`,
    spec.command !== undefined && `  runs, in place of a worker: ${exactly(spec.command)}`,
    spec.acceptance !== undefined && `  acceptance: ${oneLine(spec.acceptance)}`,
    `  check: ${spec.check === undefined ? `none, so it will be ${UNCHECKED}` : exactly(spec.check)}`,
  )
}
