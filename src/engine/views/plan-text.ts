// A plan as the owner approves it: all that a yes allows. Files and commands are never shortened.
import { counted, exactly, lines, listed, oneLine, paragraphs, type Part } from '../../base/text.ts'
import { spawnsNeeded } from '../budget/spawns.ts'
import type { MilestoneSpec, Plan, PlanDecision, Role, Territory } from '../events.ts'
import { isChecked, UNCHECKED } from '../milestones/assurance.ts'
import { plannedVerifiers } from '../milestones/verifiers.ts'
import { INTEGRITY, PATTERNS, TIERS } from '../plan/presets.ts'
import { leftOutBy } from '../plan/propose.ts'
import { loosenedTerms } from '../plan/terms.ts'
import type { State } from '../state.ts'
import { WORKER } from '../team/roles.ts'
import { budgetLine, permissionLines } from './limits.ts'

export function planText(state: State, { revision, plan, vetting }: PlanDecision): string {
  const [removed, loosened] = [leftOutBy(state, plan), loosenedTerms(state, plan)]
  return paragraphs(
    `Plan revision ${revision}: ${oneLine(plan.objective ?? state.objective, 400)}`,
    vetting !== undefined && oneLine(vetting, 1_500),
    loosened.length > 0 && `Looser than the approved plan in: ${loosened.join(', ')}`,
    ...plan.milestones.map((spec) => specText(plan, spec)),
    removed.length > 0 && `Removed from the approved plan: ${listed(removed, Infinity)}`,
    lines(...reviewLines(plan), ...limitLines(state, plan)),
    ...(plan.roles ?? []).map(projectRoleText),
    lines(...(plan.mistakes ?? []).map((mistake) => `Not loaded: ${mistake}`)),
  )
}

function reviewLines(plan: Plan): Part[] {
  return [
    `Final check: ${plan.check === undefined ? "the milestones' checks, once more" : exactly(plan.check)}`,
    plan.known_failures?.[0] !== undefined &&
      `Known failures, excused if they are red before any work: ${listed(plan.known_failures, Infinity)}`,
    `Review: ${plan.mode}${plan.sign_off ? ', then your sign-off' : ''}. Every check runs once first, on the untouched tree.`,
    plan.pattern && `Pattern: ${plan.pattern}. ${PATTERNS[plan.pattern].summary}`,
    plan.tier && `Tier: ${plan.tier} (${TIERS[plan.tier].name})`,
    plan.integrity && INTEGRITY[plan.integrity].rule,
    plan.rounds !== undefined && `Rounds: at most ${plan.rounds} for each milestone`,
  ]
}

function limitLines(state: State, plan: Plan): Part[] {
  return [
    ...(plan.territories ?? []).map(territoryLine),
    plan.on_failure === 'stop' && 'Everything stops while a milestone is parked.',
    `Budget: ${budgetLine(state, plan.budget)}`,
    `It takes about ${counted(spawnsNeeded(plan, state), 'agent')} if nothing needs redoing.`,
    `Workers may also write unclaimed files in: ${listed(plan.boundary, Infinity) || 'nowhere'}`,
    `Shared files: ${listed(plan.shared, Infinity) || 'none'}`,
    ...permissionLines(plan.permissions),
  ]
}

function territoryLine({ name, boundary, verified_by, parallel }: Territory): string {
  const parts = [
    listed(boundary, Infinity),
    verified_by && `verified by ${verified_by.join(', ')}`,
    parallel && `${parallel} at once`,
  ]
  return `Territory ${name}: ${parts.filter(Boolean).join('; ')}`
}

function projectRoleText(role: Role): string {
  return lines(
    `This project's own role ${roleLine(role)}`,
    `  from ${exactly(role.project?.file ?? '')}: ${oneLine(role.project?.prompt ?? 'the built-in prompt')}`,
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
  return lines(
    `${spec.id}: ${oneLine(spec.deliverable)}`,
    `  files: ${listed(spec.files, Infinity) || (spec.command === undefined ? 'none (the answer is text)' : 'none')}`,
    spec.candidate_of !== undefined &&
      `  a candidate for ${spec.candidate_of}, in a copy${spec.route ? `: ${oneLine(spec.route)}` : ''}`,
    spec.territory !== undefined && `  territory: ${spec.territory}`,
    `  by: ${authorText(plan, spec)}; ${judgesText(plan, spec)}`,
    spec.blocked_by.length > 0 && `  after: ${spec.blocked_by.join(', ')}${spec.when ? ` (${spec.when})` : ''}`,
    spec.command !== undefined && `  runs, in place of a worker: ${exactly(spec.command)}`,
    spec.acceptance !== undefined && `  acceptance: ${oneLine(spec.acceptance)}`,
    `  check: ${checkText(spec, isChecked(spec, plan.milestones), exactly)}`,
    spec.changes_tests?.[0] !== undefined && `  may change the tests in: ${listed(spec.changes_tests, Infinity)}`,
  )
}

function authorText(plan: Plan, spec: MilestoneSpec): string {
  if (spec.command !== undefined) return 'the command'
  const isPrize = plan.milestones.some(({ candidate_of }) => candidate_of === spec.id)
  return isPrize ? 'the winning candidate' : (spec.owner_role ?? WORKER)
}

function judgesText(plan: Plan, spec: MilestoneSpec): string {
  const verifiers = plannedVerifiers(plan, spec)
  if (verifiers.length === 0) return 'nobody reviews it, unless it changes a file'
  return `judged by: ${verifiers.join(', ')}${spec.command === undefined ? '' : ', if it changes a file'}`
}

/** `show` prints a command. */
export function checkText(spec: MilestoneSpec, checked: boolean, show: (command: string) => string): string {
  if (spec.check !== undefined)
    return checked ? show(spec.check) : `${show(spec.check)}, which cannot fail, so it will be ${UNCHECKED}`
  if (!checked) return `none, so it will be ${UNCHECKED}`
  return spec.command === undefined ? "the winning candidate's" : 'its command must exit 0'
}
