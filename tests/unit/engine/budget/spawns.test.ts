import { expect, test } from 'vitest'
import {
  admitHelper,
  helperRefusal,
  nextMemberId,
  spawnsFree,
  spawnsNeeded,
  spawnsOwed,
} from '../../../../src/engine/budget/spawns.ts'
import { CONTEST, midContest, planOf, spec } from '../plan/givens.ts'
import { rules } from '../rules.ts'
import { driver, running, World } from '../world.ts'
import { withHelper } from './givens.ts'

const one = (terms = {}) => running(['a'], terms)
const inReview = () => one({ tier: 'L2' }).submit('a').check('a')
const queued = (milestone: object) => running(['first', { ...milestone, blocked_by: ['first'] }])
const lost = (world: World) => world.record([{ type: 'member-stopped', member: world.member('a').id, lost: true }])
const eliminated = (world: World, ...ids: string[]) =>
  world.record(ids.map((milestone) => ({ type: 'candidate-eliminated', milestone })))

test.each<[string, number, () => World]>([
  ['waiting', 2, () => queued(spec('a'))],
  ['waiting, with a command for its worker', 1, () => queued(spec('a', { command: 'make' }))],
  ['with its worker', 1, one],
  ['whose worker is lost', 2, () => lost(one())],
  ['being checked, with two verifiers to come', 2, () => one({ tier: 'L2' }).submit('a')],
  ['with both of them', 0, inReview],
  [
    'with room for only one of them',
    1,
    () =>
      one({ tier: 'L2', budget: { parallel: 1 } })
        .submit('a')
        .check('a'),
  ],
  ['whose first verifier is lost', 1, () => lost(inReview())],
  ['accepted', 0, () => one().accept('a')],
  ['parked', 0, () => one().park('a')],
  ['that a candidate may still win', 1, () => eliminated(running([CONTEST]), 'a.1')],
  ['whose candidates are all out', 2, () => eliminated(running([CONTEST]), 'a.1', 'a.2')],
  [
    'whose winner has had its turn',
    2,
    () => midContest().record([{ type: 'winner-chosen', milestone: 'a', winner: 'a.1' }]),
  ],
])('a milestone %s is owed %i spawns', (_state, spawns, given) => {
  const world = given()
  expect(spawnsOwed(world.state, world.milestone('a'))).toBe(spawns)
})

test.each<[string, number, () => World]>([
  ['before any plan', 16, () => new World()],
  ['after a helper of the lead', 15, () => withHelper(new World())],
  ['beside a worker, its critic and the final audit', 13, one],
  ['when the final audit has begun', 13, () => one().accept('a').check(null)],
  ['when the critic is the final audit too', 14, () => one({ mode: 'quick' })],
])('%s, %i of 16 spawns are free', (_state, spawns, given) => expect(spawnsFree(given().state)).toBe(spawns))

test.each([
  ['a worker and a critic each, and the final audit', 5, { milestones: [spec('a'), spec('b')] }],
  ['no audit for one quick milestone', 2, { mode: 'quick' }],
  ['no worker for a command', 2, { milestones: [spec('a', { command: 'make' })] }],
  ['two for each candidate, and no worker for the prize', 6, { milestones: [CONTEST] }],
])('a plan needs %s', (_rule, spawns, terms) => expect(spawnsNeeded(planOf(terms))).toBe(spawns))

test.each<[string, number, object, () => World]>([
  ['accepted', 1, spec('a'), () => one().accept('a')],
  ['under way', 2, spec('a'), one],
  ['under way, and changed', 3, spec('a', { check: 'test a' }), one],
  ['dropped', 3, spec('a'), () => running(['a', 'b']).park('a').answer('parked', false)],
])('a revision whose milestone is %s needs %i more', (_state, spawns, milestone, given) => {
  expect(spawnsNeeded(planOf({ milestones: [milestone] }), given().state)).toBe(spawns)
})

const admit = (parent: string | ((world: World) => string)) => (world: World) =>
  admitHelper(world.state, world.actor('helper', typeof parent === 'string' ? parent : parent(world)))
const nextId = ({ state }: World) => nextMemberId(state)

rules('a helper', {
  'may take the last free spawn': {
    given: () => one({ budget: { spawns: 4 } }),
    when: admit('lead'),
    then: { records: [{ type: 'helper-started', agent: 'helper', principal: 'lead' }] },
  },
  'works for the member that started it': {
    given: one,
    when: admit((world) => world.member('a').id),
    then: { records: [{ principal: 'teamwork-c-host-1' }] },
  },
  'cannot take what the plan still needs': {
    given: () => one({ budget: { spawns: 3 } }),
    when: ({ state }) => helperRefusal(state),
    then: { refuses: '[SPAWN_BUDGET] 1 of 3 spawns are used and 2 are reserved for the plan. Do this part yourself' },
  },
  'is told what is reserved even when the budget is overdrawn': {
    given: () => withHelper(one({ budget: { spawns: 3 } })),
    when: ({ state }) => helperRefusal(state),
    then: { refuses: '2 of 3 spawns are used and 2 are reserved' },
  },
  'is paid for once': {
    given: () => withHelper(one({ budget: { spawns: 4 } })),
    when: admit('lead'),
    then: { records: ['helper-started'] },
  },
  'needs a place beside the running members and helpers': {
    given: () => withHelper(one({ budget: { parallel: 2 } })),
    when: (world) => admitHelper(world.state, world.actor('second', 'lead')),
    then: { refuses: '[PARALLEL_LIMIT] 2 agents are running, and the limit is 2. Do this part yourself' },
  },
  "of another chat is none of the campaign's": { given: one, when: admit('stranger'), then: { records: [] } },
  'is not counted after the end': {
    given: () => one().park('a').answer('parked', false),
    when: admit('lead'),
    then: { records: [] },
  },
})

rules("a new member's id", {
  'names the campaign, the host and its number': {
    given: () => one().record([{ type: 'driver-elected', driver: { ...driver('owner'), id: 'abcdef' }, lead: 'lead' }]),
    when: nextId,
    then: { returns: 'teamwork-c-abcd-2' },
  },
  'does without a host': {
    given: () => new World().record([{ type: 'driver-released' }]),
    when: nextId,
    then: { returns: 'teamwork-c--1' },
  },
})
