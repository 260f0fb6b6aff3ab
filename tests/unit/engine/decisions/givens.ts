// A campaign with a waiting decision of each kind. The plan was decision 1, so the next one is 2.
import { groundsOf, decisionDetail, decisionLabel, decisionLine } from '../../../../src/engine/decisions/kinds.ts'
import type { Weakening } from '../../../../src/engine/events.ts'
import { requestRight } from '../../../../src/engine/files/requests.ts'
import { milestone, runResult, running, World } from '../world.ts'

export const PUSH = { domain: 'command', subject: 'git push' } as const
export const SKIPPED: Weakening = { key: 'k1', path: 'a/x.test.js', what: 'A test is skipped', lines: ['+it.skip'] }

export const proposed = (terms = {}) => new World().propose({ milestones: [milestone('a')], ...terms })

export const parked = (id = 'a') => running([id, 'b']).park(id)

/** Parked for a failure that the owner may waive. */
export function parkedEmpty() {
  const submitNothing = (world: World) => world.submit('a', { hash: 'none', changes: [] }).check('a')
  return submitNothing(running(['a', 'b'], { rounds: 1 })).shelve('a')
}

/** Parked for a check that was red before any work. */
export function parkedRed() {
  const { run, failure } = runResult('test a', 'failed')
  return running([milestone('a', { check: 'test a' }), 'b'], { rounds: 1 })
    .submit('a')
    .check('a', { runs: [{ run, failure: { ...failure, waiver: 'test a' } }] })
    .shelve('a')
}

export const falsified = (approval: 'owner' | 'auto' = 'owner') =>
  running([milestone('a', { verified_by: 'challenger' }), 'b'], {}, approval)
    .submit('a')
    .check('a')
    .judge('a', 'FALSIFIED')
    .shelve('a')

export const ask = (world: World, id: string, why?: string) =>
  world.do(({ state }) => requestRight(state, id === 'lead' ? world.lead : world.onDuty(id), PUSH, why))

export const asking = () => ask(running(['a', 'b']), 'a', 'To release it')

export const weaken = (world: World, id: string, weakenings = [SKIPPED]) => world.submit(id).check(id, { weakenings })

export const weakened = () => weaken(running(['a', 'b']), 'a')

export const unjudged = (verified_by = ['auditor']) =>
  running([milestone('a', { verified_by }), 'b'])
    .submit('a')
    .check('a')
    .judge('a', 'BLOCKED', 'No database')

export const exhaust = (world: World, id: string, tokens: number) => {
  const member = world.member(id).id
  return world.spend(member, tokens).play([{ type: 'member-stopped', member, lost: false }])
}

export const overBudget = (id = 'a') => exhaust(running([id], { budget: { tokens: 1000 } }), id, 800)

export const overQuota = () => exhaust(running([milestone('a', { tokens: 100 }), 'b']), 'a', 100)

export const audited = (terms = {}) => running(['a'], terms).accept('a').check(null)

export const signingOff = () => audited({ sign_off: true }).judge(null, 'ACHIEVED', 'All there')

/** The audit has failed after the owner dropped `core`. */
export const failedWithoutCore = () =>
  running(['a', 'core'])
    .park('core')
    .answer('parked', false)
    .accept('a')
    .check(null)
    .judge(null, 'NOT ACHIEVED', 'No core')

/** All that the owner is shown of the oldest waiting decision. */
export function shown({ state }: World) {
  const decision = [...state.decisions.values()][0]!
  return {
    label: decisionLabel(decision),
    line: decisionLine(state, decision),
    detail: decisionDetail(state, decision),
    ...groundsOf(state, decision),
  }
}

/** Approves a new plan with these milestones. */
export const replan =
  (...milestones: object[]) =>
  (world: World) =>
    world.propose({ milestones }).answer('plan', true)
