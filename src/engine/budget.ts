import type { AgentActor } from './actors.ts'
import type { Budget, Event, Mode } from './events.ts'
import { panelFor } from './panel.ts'
import { Refusal } from './refusal.ts'
import { isAuditedByCritic, type Gate, type Milestone, type State } from './state.ts'
import { outOfTokens, reserveOf } from './tokens.ts'

export const SCOPING_BUDGET: Budget = { spawns: 16, parallel: 4 }

export const spawnsUsed = (state: State): number => state.members.size + state.helpers.size
export const childrenRunning = (state: State): number => state.runningMembers.size + state.runningHelpers.size

export function withQuota(budget: Budget, milestone: string, tokens: number | undefined): Budget {
  const others = (budget.quotas ?? []).filter((quota) => quota.milestone !== milestone)
  return { ...budget, quotas: tokens === undefined ? others : [...others, { milestone, tokens }] }
}

/** The session that can carry on this gate's current step without a new spawn. */
export function revivable(state: State, gate: Gate, seat: 'worker' | 'verifier'): string | undefined {
  const id = seat === 'worker' && gate.id !== null ? gate.worker : gate.verifier
  return id !== undefined && state.members.get(id)?.revivable ? id : undefined
}

/** The spawns that a milestone still needs if nothing more goes wrong. */
export function spawnsOwed(state: State, milestone: Milestone): number {
  const reviews = panelFor(state.approved?.plan.mode ?? state.mode, milestone.measured?.changes.length ?? 1).length
  const { command, files } = milestone.spec
  if (command !== undefined && files.length === 0 && milestone.status !== 'review') return 0
  switch (milestone.status) {
    case 'pending':
    case 'working':
      return reviews + (revivable(state, milestone, 'worker') || milestone.takenOver || command !== undefined ? 0 : 1)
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

/** Room for a worker and three reviews per milestone, plus repairs, audits and a few helpers. */
export function defaultSpawns(used: number, openMilestones: number, mode: Mode): number {
  return Math.max(SCOPING_BUDGET.spawns, used + (mode === 'strict' ? 12 : 4) * openMilestones + 8)
}

/** The limits to propose when work cannot go on under the present ones. */
export function raisedBudget(state: State, spawnsShort: boolean): Budget {
  const { budget, tokens } = state
  const needed = spawnsUsed(state) + Math.max(2 * spawnsReserved(state, state.milestones.values()), 1)
  return {
    ...budget,
    ...(spawnsShort && { spawns: Math.max(budget.spawns, needed) }),
    ...(outOfTokens(state, 'worker') && { tokens: Math.ceil((tokens.fresh * 1.5) / (1 - reserveOf(state))) }),
  }
}

/** Why no helper may start now. One that is merely revived was paid for already. */
export function helperRefusal(state: State, revived = false): Refusal | undefined {
  const { spawns, parallel } = state.budget
  const reserved = state.approved ? spawnsReserved(state, state.milestones.values()) : 0
  if (!revived && spawnsUsed(state) + reserved >= spawns) {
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
