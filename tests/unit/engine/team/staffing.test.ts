import { isActive } from '../../../../src/engine/milestones/status.ts'
import { fillVacancy } from '../../../../src/engine/team/staffing.ts'
import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import { backingOff, paused, stopped, team } from './givens.ts'

const fills =
  (ids: (string | null)[], isBusy = false) =>
  (world: World) =>
    fillVacancy(
      world.state,
      ids.map((id) => world.gate(id)),
      [...world.state.milestones.values()].filter(isActive),
      isBusy,
    )
const limited = (world: World, limits: object) =>
  world.record([{ type: 'budget-changed', budget: { ...world.state.budget, ...limits } }])
const spent = (world: World, agent: string, fresh: number) =>
  world.record([{ type: 'tokens-used', agent, fresh, cached: 0 }])

/** Nobody runs, and `a` and `b` have spent three spawns. */
const vacant = (lost = false) => stopped(stopped(team(), 'a', lost), 'b', lost)
/** `a` runs, and `next` has yet to start. */
const withNext = () => running(['a', milestone('next', { blocked_by: ['a'], owner_role: 'test-writer' })])
const onReserve = () => spent(limited(vacant(), { tokens: 1000 }), 'lead', 800)
const overQuota = (id: string) => () => {
  const world = vacant()
  return spent(limited(world, { quotas: [{ milestone: id, tokens: 100 }] }), world.milestone(id).worker!, 101)
}

const starts = (...record: object[]) => ({ matches: { record } })
const NOBODY = { returns: { record: [] } }

rules('a vacancy', {
  'begins an attempt, with the role that the plan names': {
    given: withNext,
    when: fills(['next']),
    then: starts({ type: 'attempt-started', milestone: 'next' }, { type: 'member-dispatched', role: 'test-writer' }),
  },
  'goes to the first gate, and its own worker': {
    given: vacant,
    when: fills(['a', 'b']),
    then: starts({ member: 'teamwork-c-host-1', role: 'worker' }),
  },
  'goes to a successor if that is lost': {
    given: () => vacant(true),
    when: fills(['a']),
    then: starts({ member: 'teamwork-c-host-4' }),
  },
  'in a review goes to the next verifier': {
    given: () => stopped(team({ verified_by: ['auditor', 'critic'] }), 'b'),
    when: fills(['b']),
    then: starts({ member: 'teamwork-c-host-3', role: 'auditor', milestone: 'b' }),
  },
  'at the final gate goes to its auditor': {
    given: () => paused(running(['a']).accept('a')).check(null),
    when: fills([null]),
    then: starts({ role: 'success-auditor', milestone: null }),
  },
  'waits for room': {
    given: () => limited(withNext(), { parallel: 1 }),
    when: fills(['next']),
    then: { returns: { record: [], queued: true } },
  },
  'waits out a backoff': { given: () => backingOff(vacant()), when: fills(['a']), then: NOBODY },
  'is needed for anything to happen': { given: vacant, when: fills([]), then: NOBODY },
})

rules('the budget', {
  'must cover a new milestone with every review to come': {
    given: () => limited(withNext(), { spawns: 4 }),
    when: fills(['next'], true),
    then: NOBODY,
  },
  'and no more': {
    given: () => limited(withNext(), { spawns: 5 }),
    when: fills(['next']),
    then: starts({ type: 'attempt-started' }, { milestone: 'next' }),
  },
  'gives its last spawn to work that is under way': {
    given: () => limited(vacant(true), { spawns: 4 }),
    when: fills(['a']),
    then: starts({ milestone: 'a' }),
  },
  'needs none to revive a member': {
    given: () => limited(vacant(), { spawns: 3 }),
    when: fills(['a']),
    then: starts({ milestone: 'a' }),
  },
  'is put to the owner when nothing else can move': {
    given: () => limited(vacant(true), { spawns: 3 }),
    when: fills(['a']),
    then: starts({ decision: { kind: 'budget', budget: { spawns: 11 } } }),
  },
  'keeps its reserve for verifiers': { given: onReserve, when: fills(['a', 'b']), then: starts({ role: 'critic' }) },
  'is raised only in what is short': {
    given: () => limited(onReserve(), { spawns: 3 }),
    when: fills(['a']),
    then: starts({ decision: { budget: { spawns: 3, tokens: 1500 } } }),
  },
  'is asked about once': {
    given: () => onReserve().do((world) => fills(['a'])(world).record),
    when: fills(['a']),
    then: NOBODY,
  },
})

rules('a spent quota', {
  'is put to the owner at once, raised by half': {
    given: overQuota('a'),
    when: fills(['b', 'a'], true),
    then: starts({ decision: { kind: 'quota', milestone: 'a', tokens: 152 } }),
  },
  'stops no review': { given: overQuota('b'), when: fills(['b']), then: starts({ role: 'critic' }) },
})
