// Counting agents: how many have been started, and how many the plan still has a claim on.
import { Refusal } from '../../base/refusal.ts'
import type { Budget, Event, MilestoneSpec, Plan } from '../events.ts'
import { authorOf } from '../milestones/authors.ts'
import { openSeats } from '../milestones/seats.ts'
import { isAbandoned, isAccepted } from '../milestones/status.ts'
import { candidatesOf } from '../milestones/tournament.ts'
import { isAuditedByCritic, needsNoAuditor, plannedVerifiers, verifiersOf } from '../milestones/verifiers.ts'
import { sameSpec } from '../plan/spec.ts'
import type { Gate, Milestone, State } from '../state.ts'
import type { AgentActor } from '../team/actors.ts'

/** The limits before any plan has set them. */
export const SCOPING_BUDGET: Budget = { spawns: 16, parallel: 4, tokens: 10_000_000 }

export const MEMBER_PREFIX = 'teamwork-'

/** A journal can lose its last lines while the host keeps those sessions, so each host numbers its own. */
export const nextMemberId = ({ id, driver, members }: State): string =>
  `${MEMBER_PREFIX}${id}-${driver?.id.slice(0, 4) ?? ''}-${members.size + 1}`

export const spawnsUsed = (state: State): number => state.members.size + state.helpers.size
export const childrenRunning = (state: State): number => state.runningMembers.size + state.runningHelpers.size
export const hasRoom = (state: State): boolean => childrenRunning(state) < state.budget.parallel

export function ifRevivable(state: State, member: string | undefined): string | undefined {
  return member !== undefined && state.members.get(member)?.revivable ? member : undefined
}

/** The session that can carry on this gate's current step without a new spawn. */
export function revivable(state: State, gate: Gate, kind: 'author' | 'verifier'): string | undefined {
  return ifRevivable(
    state,
    kind === 'author' && gate.kind === 'milestone' ? gate.worker : openSeats(state, gate)[0]?.member,
  )
}

function needsNewWorker(state: State, milestone: Milestone): boolean {
  const mayBeWon = milestone.winner === undefined && candidatesOf(state, milestone).some((each) => !isAbandoned(each))
  return authorOf(state, milestone) === 'worker' && !mayBeWon && !revivable(state, milestone, 'author')
}

const unfilledSeats = (state: State, { seats }: Gate): number =>
  seats.filter(({ member }) => !ifRevivable(state, member)).length

/** The spawns that a milestone still needs if nothing more goes wrong. */
export function spawnsOwed(state: State, milestone: Milestone): number {
  switch (milestone.status) {
    case 'pending':
    case 'working':
      return verifiersOf(state, milestone).length + (needsNewWorker(state, milestone) ? 1 : 0)
    case 'checking':
      return verifiersOf(state, milestone).length
    case 'review':
      return unfilledSeats(state, milestone)
    default:
      return 0
  }
}

/** What these milestones and the final audit still need. */
export function spawnsReserved(state: State, milestones: Iterable<Milestone>): number {
  const hasAuditor = state.final.seats.some(({ member }) => ifRevivable(state, member))
  let reserved = hasAuditor || isAuditedByCritic(state) ? 0 : 1
  for (const milestone of milestones) reserved += spawnsOwed(state, milestone)
  return reserved
}

/** The agents that a plan starts if nothing goes wrong: all of them or, given the state, those yet to come. */
export function spawnsNeeded(plan: Omit<Plan, 'budget'>, state?: State): number {
  const prizes = new Set(plan.milestones.map(({ candidate_of }) => candidate_of))
  const spawnsFor = (spec: MilestoneSpec): number => {
    const existing = state?.milestones.get(spec.id)
    if (existing && isAccepted(existing)) return 0
    if (state && existing && !isAbandoned(existing) && sameSpec(spec, existing.spec)) return spawnsOwed(state, existing)
    const hasWorker = spec.command === undefined && !prizes.has(spec.id)
    return plannedVerifiers(plan, spec).length + (hasWorker ? 1 : 0)
  }
  const audits = needsNoAuditor(plan.mode, plan.milestones) ? 0 : 1
  return plan.milestones.reduce((sum, spec) => sum + spawnsFor(spec), audits)
}

/** The spawns that neither the past nor the approved plan has a claim on. */
export function spawnsFree(state: State): number {
  const reserved = state.approved ? spawnsReserved(state, state.milestones.values()) : 0
  return state.budget.spawns - spawnsUsed(state) - reserved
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
  if (hasRoom(state)) return undefined
  const cause = `${childrenRunning(state)} agents are running, and the limit is ${parallel}.`
  return new Refusal('PARALLEL_LIMIT', cause, 'Do this part yourself, or try again when one has finished.')
}

export function admitHelper(state: State, actor: AgentActor): Event[] {
  if (actor.kind !== 'helper' || state.ended) return []
  const refusal = helperRefusal(state, state.helpers.has(actor.id))
  if (refusal) throw refusal
  return [{ type: 'helper-started', agent: actor.id, principal: actor.member?.id ?? state.lead }]
}
