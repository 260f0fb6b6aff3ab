// The pure engine with nothing around it: a test plays the agents, the owner and the outside world.
import { posix } from 'node:path'
import { answerDecision } from '../../../src/engine/decisions/answer.ts'
import type { Answer } from '../../../src/engine/decisions/kind.ts'
import type { CheckRun, Decision, Event, GateId, Measurement } from '../../../src/engine/events.ts'
import { fold } from '../../../src/engine/fold.ts'
import { checksOf, plannedChecks } from '../../../src/engine/milestones/assurance.ts'
import { ticketFor } from '../../../src/engine/milestones/attempts.ts'
import { submitWork } from '../../../src/engine/milestones/authors.ts'
import { concludeChecks, type CheckResults } from '../../../src/engine/milestones/checks.ts'
import { giveVerdict } from '../../../src/engine/milestones/review.ts'
import { finishShelving } from '../../../src/engine/milestones/shelf.ts'
import { undo } from '../../../src/engine/milestones/undo.ts'
import { endMove, type Move } from '../../../src/engine/patches/moves.ts'
import { trackOf } from '../../../src/engine/milestones/track.ts'
import { proposePlan } from '../../../src/engine/plan/propose.ts'
import { readPlan } from '../../../src/engine/plan/read.ts'
import { next } from '../../../src/engine/scheduler.ts'
import { gateOf, milestoneOf, milestonesOf, serves, type State } from '../../../src/engine/state.ts'
import { actorOf, OWNER } from '../../../src/engine/team/actors.ts'
import { roleOf } from '../../../src/engine/team/roles.ts'
import { builtInPlaybook, builtInRoles } from '../../../src/runtime/playbook/load.ts'

export function locate(path: string) {
  const relative = posix.relative('/ws', posix.resolve('/ws', path))
  return relative === '..' || relative.startsWith('../') ? undefined : relative
}

export const planFrom = (input: Record<string, unknown>, state: State, playbook = builtInPlaybook()) =>
  readPlan(input, state, locate, playbook)

export const driver = (approval: 'owner' | 'auto') => ({ id: 'host', pid: 1, machine: 'here', approval })

/** A milestone as a lead writes it. It owns the folder of its name. */
export const milestone = (id: string, more = {}) => ({ id, deliverable: `Build ${id}`, files: [`${id}/**`], ...more })

export const checkRun = (command: string, outcome: CheckRun['outcome']): CheckRun => ({
  command,
  outcome,
  exitCode: outcome === 'passed' ? 0 : 1,
  timedOut: false,
  durationMs: 1,
  evidence: 'e',
  isolated: false,
  shell: 'bash',
  content: 'c',
})

/** Failures with the same `output` are the same failure. */
export const runResult = (command: string, outcome: CheckRun['outcome'], output = 'It broke.') => ({
  run: checkRun(command, outcome),
  failure: { cause: `The check ${command} ${outcome}.`, detail: output, signature: output, command },
})

/** New files, each with this content. */
export const change = (paths: string[], content = 'v1'): Measurement => ({
  hash: `${paths} ${content}`,
  changes: paths.map((path) => ({ path, before: null, after: content })),
})

export const move = (purpose: Move['purpose'], id: string, more = {}): Move => ({
  type: 'move-begun',
  purpose,
  milestone: id,
  changes: [],
  conflicts: [],
  folder: '/shelf',
  ...more,
})

/** Each move returns the world, after the scheduler has made its own. The final gate's id is null. */
export class World {
  state!: State
  readonly log: Event[] = []
  onEvent = (_event: Event) => {}

  constructor(approval: 'owner' | 'auto' = 'owner', foldCase = false, more = {}) {
    const opening = { campaign: 'c', lead: 'lead', objective: 'Build it', request: 'Build it', saved: '/saved' }
    this.record([
      { type: 'campaign-opened', ...opening, foldCase, ...more },
      { type: 'roles-loaded', roles: builtInRoles() },
      { type: 'driver-elected', driver: driver(approval), lead: 'lead' },
    ])
  }

  actor(id: string, ...ancestors: string[]) {
    return actorOf(this.state, [id, ...ancestors])
  }

  get lead() {
    return this.actor(this.state.lead)
  }

  /** The member that is on duty for this gate. */
  member(id: GateId) {
    const member = [...this.state.runningMembers].find((each) => serves(each, id) && each.duty === 'on')
    if (!member) throw new Error(`nobody is on duty for ${id}`)
    return member
  }

  onDuty(id: GateId) {
    return this.actor(this.member(id).id)
  }

  milestone(id: string) {
    return milestoneOf(this.state, id)
  }

  gate(id: GateId) {
    return gateOf(this.state, id)
  }

  /** The oldest waiting decision of this kind. */
  decision(kind: Decision['kind']) {
    const decision = [...this.state.decisions.values()].find((each) => each.kind === kind)
    if (!decision) throw new Error(`no ${kind} decision waits`)
    return decision
  }

  get statuses() {
    const ofMilestones = milestonesOf(this.state).map(({ id, status }) => [id, status])
    return { ...Object.fromEntries(ofMilestones), final: this.state.final.status }
  }

  /** Folds events, and nothing follows from them. */
  record(events: Event[]) {
    for (const event of events) {
      this.onEvent(event)
      this.state = fold(this.state, event)
      this.log.push(event)
      if (this.state.illegalMoves.length > 0) throw new Error(`${event.type} moved ${this.state.illegalMoves}`)
    }
    return this
  }

  /** Records, then lets the scheduler record whatever follows. */
  play(events: Event[] = []) {
    this.record(events)
    for (let moves = 0; moves < 1_000; moves++) {
      const { record } = next(this.state)
      if (record.length === 0) return this
      this.record(record)
    }
    throw new Error('the scheduler never comes to rest')
  }

  /** Plays what a rule returns, and ends the sessions of the members that it leaves with nothing to do. */
  do(rule: (world: World) => Event[]) {
    this.record(rule(this))
    const finished = [...this.state.runningMembers].filter(({ duty }) => duty !== 'on')
    return this.play(finished.map(({ id }) => ({ type: 'member-stopped', member: id, lost: false })))
  }

  propose(plan: Record<string, unknown>) {
    return this.do(({ state, lead }) => proposePlan(state, lead, planFrom(plan, state)))
  }

  answer(kind: Decision['kind'], approved: boolean, more: Partial<Answer> = {}) {
    const answer = { decision: this.decision(kind).id, approved, via: 'command', ...more } as const
    return this.do(({ state }) => answerDecision(state, OWNER, answer))
  }

  /** Every check is red before any work. */
  baseline() {
    const runs = plannedChecks(this.state.approved?.plan).map((command) => checkRun(command, 'failed'))
    return this.play([{ type: 'baseline-ran', runs, byproducts: [] }])
  }

  approve(plan: Record<string, unknown>) {
    return this.propose(plan).answer('plan', true).baseline()
  }

  submit(id: string, measured = change([`${id}/out`]), summary = 'Done') {
    return this.do(({ state }) => submitWork(state, this.onDuty(id), summary, measured))
  }

  /** What the engine finds when the gate's checks end so, and the content stays as it was. */
  results(id: GateId, outcome: CheckRun['outcome'] = 'passed', output?: string): CheckResults {
    const gate = this.gate(id)
    const whole = { hash: 'whole', changes: milestonesOf(this.state).flatMap((each) => each.measured?.changes ?? []) }
    const measured = gate.measured ?? whole
    const runs = checksOf(this.state, gate).map((command) => runResult(command, outcome, output))
    return { runs, before: measured, after: measured, weakenings: [], stubs: [] }
  }

  check(id: GateId, more: Partial<CheckResults> = {}) {
    return this.do(({ state }) => concludeChecks(state, ticketFor(this.gate(id)), { ...this.results(id), ...more }))
  }

  failCheck(id: GateId, output?: string) {
    return this.check(id, this.results(id, 'failed', output))
  }

  /** The verifier on duty gives this verdict, or else its passing one. */
  judge(id: GateId, result?: string, reason?: string) {
    const passing = roleOf(this.state, this.member(id).role).verdicts.find(({ effect }) => effect === 'pass')!.word
    const judgement = { result: result ?? passing, reason }
    return this.do(({ state }) => giveVerdict(state, this.onDuty(id), judgement, this.gate(id).measured!))
  }

  /** From `working`, through its checks and all of its verifiers. */
  accept(id: string, measured?: Measurement) {
    this.submit(id, measured).check(id)
    while (this.milestone(id).status === 'review') this.judge(id)
    return this
  }

  shelve(id: string, more = {}) {
    const shelved = {
      type: 'edits-shelved',
      milestone: id,
      shelf: [],
      folder: '/shelf',
      leftInPlace: [],
      ...more,
    } as const
    return this.do(({ state }) => finishShelving(state, shelved))
  }

  /** The owner's undo, up to the end of its move. It moves no file. */
  undo(id: string) {
    return this.do(({ state }) => undo(state, OWNER, move('undo', id))).do(({ state }) => endMove(state, id, []))
  }

  park(id: string, reason = 'It is stuck.') {
    return this.do(() => trackOf(this.milestone(id)).park(this.milestone(id), reason)).shelve(id)
  }

  spend(agent: string, fresh: number) {
    return this.play([{ type: 'tokens-used', agent, fresh, cached: 0 }])
  }
}

/** An approved campaign whose first workers have started. A milestone is given by its id, or in full. */
export function running(milestones: (string | object)[], terms = {}, approval: 'owner' | 'auto' = 'owner') {
  const specs = milestones.map((each) => (typeof each === 'string' ? milestone(each) : each))
  return new World(approval).approve({ milestones: specs, ...terms })
}
