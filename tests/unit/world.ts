// The pure engine with nothing around it: a test plays the agents, the owner and the outside world.
import { posix } from 'node:path'
import { actorOf, OWNER } from '../../src/engine/team/actors.ts'
import { answerDecision, proposePlan } from '../../src/engine/decisions/answer.ts'
import type { CheckRun, Event } from '../../src/engine/events.ts'
import { fold } from '../../src/engine/fold.ts'
import { readPlan } from '../../src/engine/plan/read.ts'
import { next } from '../../src/engine/scheduler.ts'
import { plannedChecks, type State } from '../../src/engine/state.ts'
import { builtInPlaybook, builtInRoles } from '../../src/runtime/playbook/load.ts'

export function locate(path: string) {
  const relative = posix.relative('/ws', posix.resolve('/ws', path))
  return relative === '..' || relative.startsWith('../') ? undefined : relative
}

export const planFrom = (input: Record<string, unknown>, state: State, playbook = builtInPlaybook()) =>
  readPlan(input, state, locate, playbook)

export const driver = (approval: 'owner' | 'auto') => ({ id: 'host', pid: 1, machine: 'here', approval })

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

export class World {
  state!: State
  readonly log: Event[] = []
  onEvent = (_event: Event) => {}

  constructor(approval: 'owner' | 'auto' = 'owner', foldCase = false) {
    this.record([
      {
        type: 'campaign-opened',
        campaign: 'c',
        lead: 'lead',
        objective: 'Build it',
        request: 'Build it',
        foldCase,
        saved: '/saved',
      },
      { type: 'roles-loaded', roles: builtInRoles() },
      { type: 'driver-elected', driver: driver(approval), lead: 'lead' },
    ])
  }

  actor(id: string, ...ancestors: string[]) {
    return actorOf(this.state, [id, ...ancestors])
  }

  record(events: Event[]) {
    for (const event of events) {
      this.onEvent(event)
      this.state = fold(this.state, event)
      this.log.push(event)
    }
  }

  /** Records, then lets the scheduler record whatever follows. */
  play(events: Event[]) {
    this.record(events)
    for (let moves = 0; moves < 1_000; moves++) {
      const effects = next(this.state)
      if (effects.record.length === 0) return effects
      this.record(effects.record)
    }
    throw new Error('the scheduler never comes to rest')
  }

  baseline() {
    this.play([
      {
        type: 'baseline-ran',
        runs: plannedChecks(this.state.approved?.plan).map((command) => checkRun(command, 'failed')),
        byproducts: [],
      },
    ])
  }

  approve(plan: Record<string, unknown>) {
    this.play(proposePlan(this.state, this.actor(this.state.lead), planFrom(plan, this.state)))
    this.play(answerDecision(this.state, OWNER, { decision: this.state.decisionCount, approved: true, via: 'command' }))
    this.baseline()
    return this
  }
}
