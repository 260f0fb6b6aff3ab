// `next(state)`: what should be recorded, or else be under way. It is pure, so a restarted host needs only the journal.
import { warningDue } from './budget/tokens.ts'
import { stoppedByFailure } from './campaign/pausing.ts'
import { isHeld, isWaiting } from './decisions/queue.ts'
import type { Event, Plan } from './events.ts'
import { handOver } from './files/requests.ts'
import { plannedChecks } from './milestones/assurance.ts'
import { ticketFor, type Ticket } from './milestones/attempts.ts'
import { authorOf } from './milestones/authors.ts'
import { isStranded } from './milestones/dependencies.ts'
import { closingMove } from './milestones/final-gate.ts'
import { openSeats } from './milestones/seats.ts'
import { mostUrgent } from './milestones/starting.ts'
import { isActive } from './milestones/status.ts'
import { orphanedPatches } from './patches/patches.ts'
import { awaitsPeers, doubtedMilestones, needsRest } from './runs/peers.ts'
import { milestonesOf, serves, type Gate, type Member, type Milestone, type State } from './state.ts'
import { adviceMove, openAdvice } from './team/advisers.ts'
import { inboxOf } from './team/inbox.ts'
import { fillVacancy } from './team/staffing.ts'

/** Outside work. It is listed for as long as it should be under way. */
export type Task =
  | { kind: 'run-member' | 'dismiss'; member: string; shift: number }
  | { kind: 'check'; ticket: Ticket; round: number }
  | { kind: 'recheck'; ticket: Ticket<string>; round: number }
  | { kind: 'command' | 'apply'; ticket: Ticket<string> }
  | { kind: 'prepare' | 'shelve'; milestone: string }
  | { kind: 'baseline'; commands: string[] }
  | { kind: 'backoff'; count: number }
  | { kind: 'warn'; warn: number }
  | { kind: 'alert'; count: number }
  | { kind: 'report' }

export interface Effects {
  /** Record these and ask again. When it is empty, `tasks` is the whole of what should be under way. */
  record: Event[]
  tasks: Task[]
  /** Nothing more will happen until the owner or the lead acts. */
  standstill: boolean
}

interface Work {
  record: Event[]
  tasks: Task[]
  /** Somebody starts as soon as a running agent makes room. */
  queued?: boolean
}

const NO_WORK: Work = { record: [], tasks: [] }

export function next(state: State): Effects {
  const running = [...state.runningMembers].flatMap(tasksOfMember)
  const work = state.ended || state.pause ? NO_WORK : workOf(state, running.length > 0)
  const tasks = [...running, ...work.tasks]
  if (work.record.length > 0 || work.queued || tasks.length > 0)
    return { record: work.record, tasks, standstill: false }
  if (state.unreported) return { record: [], tasks: [{ kind: 'report' }], standstill: false }
  return { record: [], tasks: [], standstill: true }
}

function tasksOfMember({ id: member, shifts: shift, duty }: Member): Task[] {
  const run: Task = { kind: 'run-member', member, shift }
  return duty === 'dismissed' ? [run, { kind: 'dismiss', member, shift }] : [run]
}

function workOf(state: State, hasMembers: boolean): Work {
  const advising = adviceMove(state)
  if (advising.length > 0) return { record: advising, tasks: [] }
  const { approved, backoff } = state
  const work = approved ? planWork(state, approved.plan, hasMembers) : NO_WORK
  return {
    record: work.record,
    tasks: backoff.waiting ? [{ kind: 'backoff', count: backoff.count }, ...work.tasks] : work.tasks,
    queued: work.queued || openAdvice(state).length > 0 || state.moves.size > 0,
  }
}

function planWork(state: State, plan: Plan, hasMembers: boolean): Work {
  const unmeasured = plannedChecks(plan).filter((command) => !state.baseline?.has(command))
  const baseline: Task = { kind: 'baseline', commands: unmeasured }
  if (!state.baseline) return { record: [], tasks: [baseline] }
  const active = milestonesOf(state).filter(isActive)
  const record = bookkeeping(state, active)
  if (record.length > 0) return { record, tasks: [] }

  const needs = unattendedGates(state, active).map((gate) => ({ gate, need: needOf(state, gate) }))
  const tasks = [
    ...(unmeasured.length > 0 ? [baseline] : []),
    ...warningTask(state),
    ...alertTask(state),
    ...recheckTasks(state),
    ...orphanedPatches(state).map((milestone): Task => ({ kind: 'shelve', milestone })),
    ...needs.flatMap(({ need }) => (typeof need === 'object' ? need : [])),
  ]
  const seeking = (seat: Need): Gate[] => needs.filter(({ need }) => need === seat).map(({ gate }) => gate)
  // Reviews go first, since each frees files and a place.
  const vacancies = [...seeking('verifier').toReversed(), ...seeking('worker')]
  const ready = nextToStart(state, plan, active)
  if (ready && authorOf(state, ready) !== 'worker')
    return { record: [{ type: 'attempt-started', milestone: ready.id }], tasks }
  if (ready) vacancies.push(ready)
  return { tasks, ...fillVacancy(state, vacancies, active, hasMembers || tasks.length > 0) }
}

/** The moves that need no outside work. */
function bookkeeping(state: State, active: Milestone[]): Event[] {
  const stranded = milestonesOf(state).find((milestone) => isStranded(state, milestone))
  if (stranded) return [{ type: 'milestone-skipped', milestone: stranded.id }]
  const closing = closingMove(state)
  return closing ? [closing] : handOver(state, active)
}

function warningTask(state: State): Task[] {
  const warn = warningDue(state)
  return warn === undefined ? [] : [{ kind: 'warn', warn }]
}

function alertTask({ alerts: { posted, delivered } }: State): Task[] {
  return posted > delivered ? [{ kind: 'alert', count: posted }] : []
}

function recheckTasks(state: State): Task[] {
  return doubtedMilestones(state)
    .filter((milestone) => !awaitsPeers(state, milestone))
    .map((milestone) => ({ kind: 'recheck', ticket: ticketFor(milestone), round: milestone.round }))
}

/** A gate waits for its last member to go quiet, so nothing is checked or moved under a running session. */
function unattendedGates(state: State, active: Milestone[]): Gate[] {
  const members = [...state.runningMembers]
  const hasFreeSeat = (gate: Gate): boolean =>
    gate.status === 'review' && !(gate.kind === 'milestone' && gate.leaving) && openSeats(state, gate).length > 0
  return [...active, state.final].filter(
    (gate) => (hasFreeSeat(gate) || !members.some((member) => serves(member, gate.id))) && !isHeld(state, gate),
  )
}

type Need = Task | 'verifier' | 'worker' | 'nothing'

function needOf(state: State, gate: Gate): Need {
  if (gate.kind === 'milestone' && gate.leaving) return { kind: 'shelve', milestone: gate.id }
  if (stoppedByFailure(state) || (gate.kind === 'milestone' && gate.pausedBy)) return 'nothing'
  if (gate.status === 'checking')
    return mayBeChecked(state, gate) ? { kind: 'check', ticket: ticketFor(gate), round: gate.round } : 'nothing'
  if (gate.status === 'review') return 'verifier'
  if (gate.kind === 'final') return 'nothing'
  const author = authorOf(state, gate)
  if (author === 'command') return { kind: 'command', ticket: ticketFor(gate) }
  if (author === 'winner') return { kind: 'apply', ticket: ticketFor(gate) }
  if (author === 'worker' && !idles(state, gate)) return 'worker'
  return gate.prepared ? 'nothing' : { kind: 'prepare', milestone: gate.id }
}

/** A check that the plan has just corrected needs its baseline first. */
function mayBeChecked(state: State, gate: Gate): boolean {
  const planned =
    gate.kind === 'milestone' ? state.approved?.plan.milestones.find(({ id }) => id === gate.id) : undefined
  const check = gate.kind === 'final' ? state.approved?.plan.check : planned?.check
  return !awaitsPeers(state, gate) && (check === undefined || state.baseline?.has(check) === true)
}

/** It waits for somebody's answer or permission, and has no news to read meanwhile. */
function idles(state: State, milestone: Milestone): boolean {
  if (milestone.pausedBy || isHeld(state, milestone)) return true
  return isWaiting(state, milestone) && !state.notices.has(inboxOf(milestone.id))
}

function nextToStart(state: State, plan: Plan, active: Milestone[]): Milestone | undefined {
  // One that idles blocks only what depends on it.
  const underWay = active.filter((milestone) => !idles(state, milestone))
  if (underWay.length >= state.budget.parallel || stoppedByFailure(state)) return undefined
  // New work would keep a gate that waits for rest from ever getting it.
  if (milestonesOf(state).some((milestone) => needsRest(state, milestone))) return undefined
  return mostUrgent(state, plan, active)
}
