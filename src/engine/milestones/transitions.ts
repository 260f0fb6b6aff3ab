// The part of the fold that adds, moves and replaces milestones.
import type { MilestoneSpec, PlanDecision } from '../events.ts'
import { extendScope, scopeOf } from '../files/path-set.ts'
import {
  isCandidate,
  checkpointOf,
  deliveriesOf,
  dependentsOf,
  holds,
  isAbandoned,
  isActive,
  milestonesOf,
  readinessOf,
  serves,
} from '../state.ts'
import type { Gate, Member, Milestone, State, Status } from '../state.ts'

export function freshGate(): Pick<Gate, 'status' | 'step' | 'repeats' | 'panel' | 'runs' | 'verdicts' | 'failures'> {
  return { status: 'pending', step: 0, repeats: 0, panel: [], runs: [], verdicts: [], failures: [] }
}

/** Every move ends the duty of whoever worked on the step before. */
export function moveTo(state: State, gate: Gate, status: Status): void {
  for (const member of state.runningMembers) {
    if (serves(member, gate.id) && member.duty === 'on') member.duty = 'done'
  }
  if (gate.id !== null && status !== 'working') dropRequests(state, gate)
  for (const decision of state.decisions.values()) if (holds(decision, gate)) state.decisions.delete(decision.id)
  Object.assign(gate, { status, step: ++state.steps, verifier: undefined })
}

export function dismissMembers(state: State, which: (member: Member) => boolean): void {
  for (const member of state.runningMembers) if (which(member)) member.duty = 'dismissed'
}

export function releaseLeases(state: State, milestone: Milestone): void {
  for (const key of milestone.leases) state.leases.delete(key)
  for (const held of [milestone.leases, milestone.released, milestone.sharedEdits]) held.clear()
  milestone.takenOver = false
  for (const [id, { holder }] of state.grants) if (holder === milestone.id) state.grants.delete(id)
}

/** What a milestone asked for lapses when its work is handed in or stopped. */
export function dropRequests(state: State, milestone: Milestone): void {
  milestone.requests.clear()
  for (const decision of state.decisions.values()) {
    if (decision.kind === 'scope' && decision.milestone === milestone.id) state.decisions.delete(decision.id)
  }
}

export function addMilestone(state: State, spec: MilestoneSpec): Milestone {
  const milestone: Milestone = {
    ...freshGate(),
    id: spec.id,
    spec,
    scope: scopeOf(spec.files, state.foldCase),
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
    tokens: 0,
  }
  state.milestones.set(spec.id, milestone)
  state.removed.delete(spec.id)
  if (spec.candidate_of === undefined) extendScope(state.declared, spec.files, state.foldCase, spec.id)
  return milestone
}

export function sameSpec(a: MilestoneSpec | undefined, b: MilestoneSpec): boolean {
  const essence = (spec: MilestoneSpec): string =>
    JSON.stringify([
      spec.deliverable,
      spec.acceptance,
      spec.check,
      spec.command,
      spec.when,
      spec.owner_role,
      spec.verified_by,
      spec.territory,
      spec.route,
      spec.routes,
      spec.files.toSorted(),
      spec.blocked_by.toSorted(),
    ])
  return a !== undefined && essence(a) === essence(b)
}

export function adoptPlan(state: State, { revision, plan }: PlanDecision, automatic: boolean): void {
  const [boundary, shared] = [scopeOf(plan.boundary, state.foldCase), scopeOf(plan.shared, state.foldCase)]
  const territories = new Map(plan.territories?.map((each) => [each.name, scopeOf(each.boundary, state.foldCase)]))
  state.approved = { revision, plan, automatic, boundary, shared, territories }
  // Members outlive the plan that brought their role.
  for (const role of plan.roles ?? []) if (!state.roles.has(role.name)) state.roles.set(role.name, role)
  state.budget = plan.budget
  const specs = new Map(plan.milestones.map((spec) => [spec.id, spec]))
  const reopening = new Set(
    milestonesOf(state).flatMap((each) =>
      isAbandoned(each) || !sameSpec(specs.get(each.id), each.spec) ? each.id : [],
    ),
  )
  for (const milestone of milestonesOf(state)) {
    const spec = specs.get(milestone.id)
    const unchanged = sameSpec(spec, milestone.spec)
    const prize = state.milestones.get(milestone.spec.candidate_of ?? '')
    // A candidate's defeat stands for as long as the contest is the same one.
    const stays = prize
      ? prize.status === 'accepted' || (unchanged && !reopening.has(prize.id))
      : !isCandidate(milestone) && (milestone.status === 'accepted' || (unchanged && !isAbandoned(milestone)))
    if (stays) continue
    if (isActive(milestone)) withdraw(state, milestone)
    else revise(state, milestone, spec)
  }
  for (const spec of plan.milestones) if (!state.milestones.has(spec.id)) addMilestone(state, spec)
  reindex(state)
  reopenFinal(state)
  for (const decision of state.decisions.values()) {
    const stillParked = decision.kind === 'parked' && state.milestones.get(decision.milestone)?.status === 'parked'
    if (decision.kind === 'budget' || decision.kind === 'quota' || (decision.kind === 'parked' && !stillParked))
      state.decisions.delete(decision.id)
  }
}

/** Stops a running milestone; once its edits are shelved it starts afresh under the approved plan. */
function withdraw(state: State, milestone: Milestone): void {
  dismissMembers(state, (member) => member.milestone === milestone.id)
  moveTo(state, milestone, milestone.status)
  milestone.leaving = { to: 'replanned' }
}

function reopenFinal(state: State): void {
  dismissMembers(state, (member) => serves(member, null))
  moveTo(state, state.final, 'pending')
  Object.assign(state.final, { unrepaired: undefined, measured: undefined })
  for (const { id, kind } of state.decisions.values()) if (kind === 'final') state.decisions.delete(id)
}

/** Takes a milestone's acceptance back, with that of everything built on it. The dependents' files stay where they are. */
export function unaccept(state: State, undone: Milestone): void {
  if (state.ended?.ending !== 'aborted') state.ended = undefined
  for (const milestone of [undone, ...dependentsOf(state, undone.id)]) {
    if (isActive(milestone)) withdraw(state, milestone)
    if (milestone.status !== 'accepted' || isCandidate(milestone)) continue
    moveTo(state, milestone, 'pending')
    Object.assign(milestone, {
      strikes: [],
      worker: undefined,
      prepared: false,
      shelved: undefined,
      firstOrigins:
        milestone === undone ? undefined : new Map(checkpointOf(milestone).map(({ path, before }) => [path, before])),
      origins: new Map(),
    })
  }
  // A milestone's step stops changing when it is accepted.
  const accepted = deliveriesOf(state)
    .filter(({ status }) => status === 'accepted')
    .toSorted((a, b) => a.step - b.step)
  state.checkpoints = new Map(
    accepted.flatMap(({ measured }) => measured?.changes ?? []).map(({ path, after }) => [path, after]),
  )
  reopenFinal(state)
}

/** Brings a milestone that was running when its plan was replaced into line with the new one. */
export function reviseOne(state: State, milestone: Milestone): void {
  const spec = state.approved?.plan.milestones.find(({ id }) => id === milestone.id)
  revise(state, milestone, spec)
  reindex(state)
}

function revise(state: State, milestone: Milestone, spec: MilestoneSpec | undefined): void {
  if (!spec) {
    if (!isCandidate(milestone)) state.removed.set(milestone.id, milestone.spec.deliverable)
    return void state.milestones.delete(milestone.id)
  }
  moveTo(state, milestone, 'pending')
  Object.assign(milestone, {
    spec,
    scope: scopeOf(spec.files, state.foldCase),
    strikes: [],
    worker: undefined,
    winner: undefined,
  })
  if (spec.candidate_of !== undefined)
    Object.assign(milestone, { prepared: false, origins: new Map(), measured: undefined })
}

/** Gives a milestone up, and with it everything that waits for it. */
export function abandon(state: State, milestone: Milestone, status: 'dropped' | 'skipped'): void {
  moveTo(state, milestone, status)
  for (const dependent of milestonesOf(state)) {
    if (
      dependent.status === 'pending' &&
      dependent.spec.blocked_by.includes(milestone.id) &&
      readinessOf(state, dependent.spec) === 'never'
    ) {
      abandon(state, dependent, 'skipped')
    }
  }
}

function reindex(state: State): void {
  state.declared = new Map()
  for (const { id, spec } of deliveriesOf(state)) extendScope(state.declared, spec.files, state.foldCase, id)
}
