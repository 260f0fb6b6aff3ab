import type { AgentActor } from '../team/actors.ts'
import type { Budget, Event, MilestoneSpec, Plan } from '../events.ts'
import { sameSpec } from '../milestones/transitions.ts'
import { panelOf, plannedPanel } from '../milestones/verifiers.ts'
import { Refusal } from '../../base/refusal.ts'
import { candidatesOf, isAbandoned, isAuditedByCritic, type Gate, type Milestone, type State } from '../state.ts'
import { outOfTokens, reserveOf } from './tokens.ts'

export const SCOPING_BUDGET: Budget = { spawns: 16, parallel: 4 }

export const MEMBER_PREFIX = 'teamwork-'

/** A journal can lose its last lines while the host keeps those sessions, so each host numbers its own. */
export const nextMemberId = ({ id, driver, members }: State): string =>
  `${MEMBER_PREFIX}${id}-${driver?.id.slice(0, 4) ?? ''}-${members.size + 1}`

export const spawnsUsed = (state: State): number => state.members.size + state.helpers.size
export const childrenRunning = (state: State): number => state.runningMembers.size + state.runningHelpers.size

export function withQuota(budget: Budget, milestone: string, tokens: number | undefined): Budget {
  const others = (budget.quotas ?? []).filter((quota) => quota.milestone !== milestone)
  return { ...budget, quotas: tokens === undefined ? others : [...others, { milestone, tokens }] }
}

/** The session that can carry on this gate's current step without a new spawn. */
export function revivable(state: State, gate: Gate, seat: 'author' | 'verifier'): string | undefined {
  const id = seat === 'author' && gate.id !== null ? gate.worker : gate.verifier
  return id !== undefined && state.members.get(id)?.revivable ? id : undefined
}

function needsNewAuthor(state: State, milestone: Milestone): boolean {
  const mayBeWon = milestone.winner === undefined && candidatesOf(state, milestone).some((each) => !isAbandoned(each))
  return (
    !revivable(state, milestone, 'author') && !milestone.takenOver && milestone.spec.command === undefined && !mayBeWon
  )
}

/** The spawns that a milestone still needs if nothing more goes wrong. */
export function spawnsOwed(state: State, milestone: Milestone): number {
  const reviews = panelOf(state, milestone).length
  const { command, files } = milestone.spec
  if (command !== undefined && files.length === 0 && milestone.status !== 'review') return 0
  switch (milestone.status) {
    case 'pending':
    case 'working':
      return reviews + (needsNewAuthor(state, milestone) ? 1 : 0)
    case 'checking':
      return reviews
    case 'review':
      return milestone.panel.length - (revivable(state, milestone, 'verifier') ? 1 : 0)
    default:
      return 0
  }
}

/** What these milestones and the final audit still need. */
export function spawnsReserved(state: State, milestones: Iterable<Milestone>): number {
  let reserved = revivable(state, state.final, 'verifier') || isAuditedByCritic(state) ? 0 : 1
  for (const milestone of milestones) reserved += spawnsOwed(state, milestone)
  return reserved
}

/** The agents that a plan has yet to start if nothing goes wrong. */
export function spawnsNeeded(plan: Omit<Plan, 'budget'>, state: State): number {
  const prizes = new Set(plan.milestones.map(({ candidate_of }) => candidate_of))
  const spawnsFor = (spec: MilestoneSpec): number => {
    const [existing, reviews] = [state.milestones.get(spec.id), plannedPanel(plan, spec).length]
    if (existing?.status === 'accepted') return 0
    if (spec.command !== undefined) return spec.files.length === 0 ? 0 : reviews
    const carriesOn = existing && sameSpec(spec, existing.spec) && !isAbandoned(existing)
    return carriesOn ? spawnsOwed(state, existing) : reviews + (prizes.has(spec.id) ? 0 : 1)
  }
  const audits = plan.mode === 'quick' && plan.milestones.length === 1 ? 0 : 1
  return plan.milestones.reduce((sum, spec) => sum + spawnsFor(spec), audits)
}

/** The spawns that neither the past nor the approved plan has a claim on. */
export function spawnsFree(state: State): number {
  return (
    state.budget.spawns - spawnsUsed(state) - (state.approved ? spawnsReserved(state, state.milestones.values()) : 0)
  )
}

/** The limits to propose when work cannot go on under the present ones. */
export function raisedBudget(state: State, spawnsShort: boolean): Budget {
  const { budget, tokens } = state
  const needed = spawnsUsed(state) + Math.max(2 * spawnsReserved(state, state.milestones.values()), 1)
  return {
    ...budget,
    ...(spawnsShort && { spawns: Math.max(budget.spawns, needed) }),
    ...(outOfTokens(state, 'author') && { tokens: Math.ceil((tokens.fresh * 1.5) / (1 - reserveOf(state))) }),
  }
}

/** Why no helper may start now. One that is merely revived was paid for already. */
export function helperRefusal(state: State, revived = false): Refusal | undefined {
  const { spawns, parallel } = state.budget
  const free = spawnsFree(state)
  if (!revived && free <= 0) {
    const reserved = spawns - spawnsUsed(state) - free
    const cause = `${spawnsUsed(state)} of ${spawns} spawns are used and ${reserved} are reserved for the plan.`
    return new Refusal('SPAWN_BUDGET', cause, 'Do this part yourself, without a subagent.')
  }
  if (childrenRunning(state) < parallel) return undefined
  const cause = `${childrenRunning(state)} agents are running, and the limit is ${parallel}.`
  return new Refusal('PARALLEL_LIMIT', cause, 'Do this part yourself, or try again when one has finished.')
}

export function admitHelper(state: State, actor: AgentActor): Event[] {
  if (actor.kind !== 'helper' || state.ended) return []
  const refusal = helperRefusal(state, state.helpers.has(actor.id))
  if (refusal) throw refusal
  return [{ type: 'helper-started', agent: actor.id, principal: actor.member?.id ?? state.lead }]
}
