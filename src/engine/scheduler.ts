import { adviceMove, openAdvice } from './team/advisers.ts'
import { childrenRunning, nextMemberId, raisedBudget, revivable, spawnsOwed, spawnsReserved } from './budget/spawns.ts'
import { spawnsUsed } from './budget/spawns.ts'
import { queueDecision } from './decisions/queue.ts'
import type { Event, Failure, MilestoneSpec, Plan } from './events.ts'
import type { Ticket } from './milestones/attempts.ts'
import { claimsOn, requestCycle } from './files/judge-write.ts'
import { inboxOf, notify } from './team/inbox.ts'
import { stoppedByFailure } from './team/pausing.ts'
import { chainsOf } from './plan/graph.ts'
import { CRITIC, WORKER } from './team/roles.ts'
import { covers, overlaps } from './files/path-set.ts'
import {
  deliveriesOf,
  isActive,
  isHeld,
  isSettled,
  isWaiting,
  milestonesOf,
  plannedChecks,
  readinessOf,
  type Gate,
  type Milestone,
  type State,
} from './state.ts'
import { outOfTokens, pastWarning, spentQuota } from './budget/tokens.ts'
import { awaitsWinner } from './milestones/tournament.ts'

/** Outside work. It is listed for as long as it should be under way, so a restarted host finds it again. */
export type Task =
  | { kind: 'duty'; member: string; shift: number }
  | { kind: 'dismiss'; member: string; shift: number }
  | { kind: 'check' | 'command' | 'apply'; ticket: Ticket }
  | { kind: 'prepare' | 'shelve'; milestone: string }
  | { kind: 'baseline'; commands: string[] }
  | { kind: 'backoff'; count: number }
  | { kind: 'warn'; warn: number }
  | { kind: 'report' }

export interface Effects {
  /** Record these and ask again. When it is empty, `tasks` is the whole of what should be under way. */
  record: Event[]
  tasks: Task[]
  /** Nothing more will happen until the owner or the lead acts. */
  standstill: boolean
}

export function next(state: State): Effects {
  const tasks = [...state.runningMembers].flatMap(({ id: member, shifts: shift, duty }): Task[] => [
    { kind: 'duty', member, shift },
    ...(duty === 'dismissed' ? [{ kind: 'dismiss', member, shift } as const] : []),
  ])
  const moves = !state.ended && state.paused === undefined
  const advising = moves ? adviceMove(state) : []
  if (advising.length > 0) return { record: advising, tasks, standstill: false }
  if (moves && state.backoff.waiting) tasks.push({ kind: 'backoff', count: state.backoff.count })
  const work = state.approved && moves ? schedule(state, tasks) : { record: [], waiting: false }
  work.waiting ||= moves && openAdvice(state).length > 0
  if (work.record.length > 0 || work.waiting || tasks.length > 0) {
    return { record: work.record, tasks, standstill: false }
  }
  return { record: [], tasks: state.unreported ? [{ kind: 'report' }] : [], standstill: !state.unreported }
}

function schedule(state: State, tasks: Task[]): { record: Event[]; waiting: boolean } {
  if (!state.baseline) {
    tasks.push({ kind: 'baseline', commands: unmeasuredChecks(state) })
    return { record: [], waiting: false }
  }
  const unmeasured = unmeasuredChecks(state)
  if (unmeasured.length > 0) tasks.push({ kind: 'baseline', commands: unmeasured })
  const { warn } = state.budget
  if (warn !== undefined && warn !== state.warned && pastWarning(state)) tasks.push({ kind: 'warn', warn })
  const milestones = milestonesOf(state)
  const stranded = milestones.find(({ status, spec }) => status === 'pending' && readinessOf(state, spec) === 'never')
  if (stranded) return { record: [{ type: 'milestone-skipped', milestone: stranded.id }], waiting: false }
  const closing = milestones.every(isSettled) ? closingMove(state, deliveriesOf(state)) : undefined
  if (closing) return { record: [closing], waiting: false }

  const active = milestones.filter(isActive)
  const handedOver = handOver(state, active)
  if (handedOver.length > 0) return { record: handedOver, waiting: false }

  const idles = (milestone: Milestone): boolean =>
    milestone.pausedBy !== undefined ||
    isHeld(state, milestone) ||
    (isWaiting(state, milestone) && !state.notices.has(inboxOf(milestone.id)))
  // A gate waits for its last member to go quiet, so nothing is checked or moved under a running session.
  const staffed = new Set(
    [...state.runningMembers].flatMap(({ kind, milestone }) => (kind === 'adviser' ? [] : [milestone])),
  )
  const vacancies: Gate[] = []
  const stopped = stoppedByFailure(state)
  for (const gate of [...active, state.final].filter((each) => !staffed.has(each.id) && !isHeld(state, each))) {
    if (gate.id !== null && gate.leaving) tasks.push({ kind: 'shelve', milestone: gate.id })
    else if (stopped || (gate.id !== null && gate.pausedBy)) continue
    else if (gate.status === 'checking') tasks.push({ kind: 'check', ticket: { milestone: gate.id, step: gate.step } })
    else if (gate.status === 'review') vacancies.unshift(gate)
    else if (gate.status !== 'working' || gate.id === null) continue
    else if (gate.spec.command !== undefined && !gate.takenOver)
      tasks.push({ kind: 'command', ticket: { milestone: gate.id, step: gate.step } })
    else if (awaitsWinner(state, gate)) tasks.push({ kind: 'apply', ticket: { milestone: gate.id, step: gate.step } })
    else if (!gate.takenOver && !idles(gate)) vacancies.push(gate)
    else if (!gate.prepared) tasks.push({ kind: 'prepare', milestone: gate.id })
  }
  // One that waits for an answer blocks only what depends on it.
  const hasRoom = active.filter((milestone) => !idles(milestone)).length < state.budget.parallel
  const ready = hasRoom && !stopped ? mostUrgent(state, milestones, active) : undefined
  if (ready && (ready.spec.command !== undefined || awaitsWinner(state, ready)))
    return { record: [{ type: 'attempt-started', milestone: ready.id }], waiting: false }
  if (ready) vacancies.push(ready)
  for (const gate of vacancies) {
    const spent = gate.id !== null && gate.status !== 'review' && spentQuota(state, gate)
    if (!spent || gate.id === null) continue
    const raise = { milestone: gate.id, tokens: Math.ceil(spent.used * 1.5), territory: spent.territory }
    return { record: [queueDecision(state, { kind: 'quota', ...raise })], waiting: false }
  }
  if (vacancies.length === 0 || state.backoff.waiting) return { record: [], waiting: false }

  const funded = vacancies.filter((gate) => isFunded(state, gate, active))
  const chosen = funded.find((gate) => !outOfTokens(state, seatOf(gate)))
  if (chosen) {
    const free = childrenRunning(state) < state.budget.parallel
    return { record: free ? dispatch(state, chosen) : [], waiting: true }
  }
  const asked = [...state.decisions.values()].some(({ kind }) => kind === 'budget')
  const ask = tasks.length === 0 && !asked
  const record = ask ? [queueDecision(state, { kind: 'budget', budget: raisedBudget(state, funded.length === 0) })] : []
  return { record, waiting: false }
}

const unmeasuredChecks = ({ approved, baseline }: State): string[] =>
  plannedChecks(approved?.plan).filter((command) => !baseline?.has(command))

/** Gives a requested file to the first in line, once no other running milestone has it. */
function handOver(state: State, active: Milestone[]): Event[] {
  for (const milestone of active.filter(({ leaving }) => !leaving)) {
    for (const [key, path] of milestone.requests) {
      // An earlier hand-over can leave two milestones waiting for each other.
      const cycle = requestCycle(state, milestone, path)
      if (cycle)
        return [{ type: 'file-released', milestone: milestone.id, path }, notify(inboxOf(milestone.id), cycle.message)]
      if (claimsOn(state, key).open.some((other) => other !== milestone && isActive(other))) continue
      const news = notify(inboxOf(milestone.id), `${path} is yours now. Read it before you edit it.`)
      return [{ type: 'file-handed-over', milestone: milestone.id, path }, news]
    }
  }
  return []
}

const chains = new WeakMap<Plan, ReturnType<typeof chainsOf>>()

/** Of those that can start, the one with the longest chain of work behind it. */
function mostUrgent(state: State, milestones: Milestone[], active: Milestone[]): Milestone | undefined {
  const plan = state.approved?.plan
  if (!plan) return undefined
  if (!chains.has(plan)) chains.set(plan, chainsOf(plan.milestones))
  const lengthOf = ({ id }: Milestone): number => chains.get(plan)?.get(id)?.length ?? 1
  const pending = milestones.filter(({ status }) => status === 'pending')
  return pending.toSorted((a, b) => lengthOf(b) - lengthOf(a)).find((milestone) => canStart(state, milestone, active))
}

export function canStart(state: State, milestone: Milestone, active: Milestone[]): boolean {
  const { check } = milestone.spec
  if (milestone.status !== 'pending' || !state.baseline) return false
  if (check !== undefined && !state.baseline.has(check)) return false
  if (milestone.pausedBy || readinessOf(state, milestone.spec) !== 'ready' || isHeld(state, milestone)) return false
  const { territory, candidate_of: prize } = milestone.spec
  const room = state.approved?.plan.territories?.find(({ name }) => name === territory)?.parallel ?? Infinity
  if (active.filter(({ spec }) => spec.territory === territory).length >= room) return false
  const collides = (other: Milestone): boolean =>
    overlaps(other.scope, milestone.scope) || [...other.leases].some((key) => covers(milestone.scope, key))
  return !active.some((other) => (prize === undefined || other.spec.candidate_of !== prize) && collides(other))
}

const seatOf = (gate: Gate): 'author' | 'verifier' => (gate.status === 'review' ? 'verifier' : 'author')

const roleFor = (gate: Gate): string =>
  gate.id === null || gate.status === 'review' ? (gate.panel[0] ?? CRITIC) : (gate.spec.owner_role ?? WORKER)

function isFunded(state: State, gate: Gate, active: Milestone[]): boolean {
  const left = state.budget.spawns - spawnsUsed(state)
  if (gate.id !== null && gate.status === 'pending') {
    return left >= spawnsReserved(state, active) + spawnsOwed(state, gate)
  }
  return left > 0 || revivable(state, gate, seatOf(gate)) !== undefined
}

function dispatch(state: State, gate: Gate): Event[] {
  const [seat, role] = [seatOf(gate), roleFor(gate)]
  const member = revivable(state, gate, seat) ?? nextMemberId(state)
  const dispatched: Event = { type: 'member-dispatched', member, role, milestone: gate.id }
  if (gate.id === null || gate.status !== 'pending') return [dispatched]
  return [{ type: 'attempt-started', milestone: gate.id }, dispatched]
}

/** What follows once no milestone is open or parked. */
function closingMove(state: State, milestones: Milestone[]): Event | undefined {
  const { status, unrepaired, repairsLeft } = state.final
  if (status === 'pending') {
    if (milestones.some((milestone) => milestone.status === 'accepted')) return { type: 'verification-started' }
    return { type: 'campaign-ended', ending: 'partial', reason: 'The owner dropped every milestone.', by: 'engine' }
  }
  if (!unrepaired) return undefined
  if (repairsLeft > 0) return { type: 'repair-added', spec: repairFor(state, unrepaired) }
  if ([...state.decisions.values()].some(({ kind }) => kind === 'final')) return undefined
  return queueDecision(state, { kind: 'final', reason: `The repairs are used up. ${unrepaired.cause}` })
}

function repairFor(state: State, failure: Failure): MilestoneSpec {
  const delivered = deliveriesOf(state).filter(({ status }) => status === 'accepted')
  return {
    id: `repair-${state.final.failures.length}`,
    deliverable: `Repair what the final gate found. ${failure.cause}`,
    acceptance: failure.detail || undefined,
    // Anything else that it needs, it leases as it goes: owning the whole boundary would lock the owner out too.
    files: [...new Set(delivered.flatMap(({ spec }) => spec.files))],
    check: failure.command,
    blocked_by: [],
  }
}
