// The part of the fold that makes an approved plan the campaign's milestones. Accepted work stays.
import type { MilestoneSpec, PlanDecision } from '../events.ts'
import { heldPathsOf, pathSetOf, type PathSet } from '../files/path-set.ts'
import { dependentsOf } from '../milestones/dependencies.ts'
import { isAccepted, isActive } from '../milestones/status.ts'
import { deliveriesOf, trackOf } from '../milestones/track.ts'
import {
  dismissMembers,
  freshGate,
  moveGate,
  reopenFinal,
  withdraw,
  withdrawDecisions,
} from '../milestones/transitions.ts'
import { milestonesOf, type Draft, type MilestoneDraft } from '../state.ts'
import { cyclesOf } from './graph.ts'
import { isAmendment, sameSpec } from './spec.ts'

export function adoptPlan(draft: Draft, { revision, plan }: PlanDecision, automatic: boolean): void {
  const paths = (globs: readonly string[]): PathSet => pathSetOf(globs, draft.foldCase)
  const territories = new Map(plan.territories?.map(({ name, boundary }) => [name, paths(boundary)]))
  draft.approved = {
    revision,
    plan,
    automatic,
    boundary: paths(plan.boundary),
    shared: paths(plan.shared),
    territories,
  }
  draft.objective = plan.objective ?? draft.objective
  draft.budget = plan.budget
  // Members outlive the plan that brought their role.
  for (const role of plan.roles ?? []) if (!draft.roles.has(role.name)) draft.roles.set(role.name, role)

  const specs = new Map(plan.milestones.map((spec) => [spec.id, spec]))
  for (const milestone of draft.milestones.values()) amend(draft, milestone, specs.get(milestone.id))
  const outdated = milestonesOf(draft).filter((milestone) => !trackOf(milestone).outlives(draft, milestone, specs))
  for (const milestone of outdated) {
    const isRemoved = trackOf(milestone).delivers && !specs.has(milestone.id)
    if (isRemoved) draft.removed.set(milestone.id, milestone.spec.deliverable)
    if (isRemoved && milestone.status === 'dropped') draft.removedAfterDrop.add(milestone.id)
    if (isActive(milestone)) withdraw(draft, milestone, { to: 'replanned' })
    else revise(draft, milestone, specs.get(milestone.id))
  }
  for (const spec of plan.milestones) {
    draft.removed.delete(spec.id)
    draft.removedAfterDrop.delete(spec.id)
    if (!draft.milestones.has(spec.id)) addMilestone(draft, spec)
  }
  cutStaleDependencies(draft, specs)
  indexDeclaredFiles(draft)
  reopenFinal(draft)
}

/** A corrected check, or leave to change tests, alters how work is judged and not the work, so that goes on. */
function amend(draft: Draft, milestone: MilestoneDraft, spec: MilestoneSpec | undefined): void {
  if (!spec || !isAmendment(draft, milestone.spec, spec)) return
  if (isAccepted(milestone) || milestone.leaving) return
  milestone.spec = spec
  if (milestone.status === 'checking') moveGate(draft, milestone, 'checking')
}

/** Brings a milestone that was running when its plan was replaced into line with the new one. */
export function catchUpWithPlan(draft: Draft, milestone: MilestoneDraft): void {
  const specs = new Map(draft.approved?.plan.milestones.map((spec) => [spec.id, spec]))
  // An undo also stops work that the plan leaves out only because it was accepted then.
  const isKept = trackOf(milestone).delivers && !draft.removed.has(milestone.id)
  revise(draft, milestone, specs.get(milestone.id) ?? (isKept ? milestone.spec : undefined))
  cutStaleDependencies(draft, specs)
  indexDeclaredFiles(draft)
}

export function addRepair(draft: Draft, spec: MilestoneSpec): void {
  addMilestone(draft, spec).isRepair = true
  indexDeclaredFiles(draft)
}

/** A newer plan takes the place of the one that waits for the owner, and of one that is being vetted. */
export function withdrawPlans(draft: Draft): void {
  withdrawDecisions(draft, ({ kind }) => kind === 'plan')
  for (const advice of draft.advice.values()) {
    if (!advice.plan || advice.outcome) continue
    advice.outcome = 'failed'
    advice.reason = 'A newer plan replaced the one that it was reading.'
    dismissMembers(draft, (member) => member.kind === 'adviser' && member.advice === advice.id)
  }
}

/** It waits to be started by a new worker, with all of its attempts. */
export function startAfresh(draft: Draft, milestone: MilestoneDraft): void {
  moveGate(draft, milestone, 'pending')
  milestone.strikes = []
  milestone.worker = undefined
}

/** Its starting point is measured again before anyone writes. */
export function forgetOrigins(milestone: MilestoneDraft): void {
  milestone.prepared = false
  milestone.origins = new Map()
}

function addMilestone(draft: Draft, spec: MilestoneSpec): MilestoneDraft {
  const milestone: MilestoneDraft = {
    ...freshGate(),
    kind: 'milestone',
    id: spec.id,
    spec,
    paths: pathSetOf(spec.files, draft.foldCase),
    attempts: 0,
    attemptStep: 0,
    strikes: [],
    leases: new Set(),
    released: new Set(),
    requests: new Map(),
    sharedEdits: new Map(),
    takenOver: false,
    prepared: false,
    origins: new Map(),
    conflicts: [],
    isRepair: false,
    looks: [],
    hasRunCommands: false,
    builtBy: new Set(),
    tokens: 0,
  }
  draft.milestones.set(spec.id, milestone)
  return milestone
}

function revise(draft: Draft, milestone: MilestoneDraft, spec: MilestoneSpec | undefined): void {
  if (!spec) return void draft.milestones.delete(milestone.id)
  startAfresh(draft, milestone)
  milestone.spec = spec
  milestone.paths = pathSetOf(spec.files, draft.foldCase)
  milestone.winner = undefined
  if (trackOf(milestone).delivers) return
  // What it did in its old copy is not carried into the new one.
  forgetOrigins(milestone)
  milestone.measured = undefined
}

/**
 * A milestone that keeps an earlier plan's text may wait for one that is gone, or that now comes after it. The plan in
 * force has the last word on order, so the graph has no cycle and no loose end.
 */
function cutStaleDependencies(draft: Draft, specs: ReadonlyMap<string, MilestoneSpec>): void {
  const hasCycle = cyclesOf(milestonesOf(draft).map(({ spec }) => spec)).length > 0
  for (const milestone of draft.milestones.values()) {
    const { id, spec } = milestone
    if (sameSpec(specs.get(id), spec)) continue
    const later = new Set(hasCycle ? dependentsOf(draft, id).map((dependent) => dependent.id) : [])
    const blocked_by = spec.blocked_by.filter((other) => draft.milestones.has(other) && !later.has(other))
    milestone.spec = { ...spec, blocked_by }
  }
}

function indexDeclaredFiles(draft: Draft): void {
  const holders = deliveriesOf(draft).map(({ id, spec }) => ({ holder: id, globs: spec.files }))
  draft.declared = heldPathsOf(holders, draft.foldCase)
}
