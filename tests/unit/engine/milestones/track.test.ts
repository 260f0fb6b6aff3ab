import { expect, test } from 'vitest'
import type { MilestoneSpec } from '../../../../src/engine/events.ts'
import { submitWork } from '../../../../src/engine/milestones/authors.ts'
import { failMilestone } from '../../../../src/engine/milestones/reassign.ts'
import {
  abandonedDeliveries,
  areRivals,
  deliveriesOf,
  requireInWorkspace,
  trackOf,
} from '../../../../src/engine/milestones/track.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { change, milestone, running, type World } from '../world.ts'
import {
  after,
  atFinalChecks,
  checked,
  checking,
  decided,
  drop,
  inReview,
  interrupted,
  lose,
  parked,
  survive,
  takeOver,
  tournament,
  won,
  working,
} from './givens.ts'

const failedWith = (world: World, ...outputs: string[]) =>
  outputs.reduce((each, output) => each.failCheck('a', output).submit('a'), world)
const failsWith = (output: string) => (world: World) => world.failCheck('a', output)
const isParkedAs = (reason: string) => ({ state: { milestones: { a: { leaving: { to: 'parked', reason } } } } })
const givesUp = (id: string) => (world: World) => failMilestone(world.state, OWNER, id)
const writtenByLead = () =>
  takeOver(running([checked('a')]), 'a').do(({ state, lead }) => submitWork(state, lead, 'Done', change(['a/out'])))
const lessons = ({ state }: World) => [...state.pitfalls.values()]

rules('a delivery that fails', {
  'goes back to the same worker, and nobody else hears of it': {
    given: () => failedWith(checking(), 'one'),
    when: failsWith('two'),
    then: {
      state: {
        milestones: { a: { attempts: 3, leaving: undefined } },
        runningMembers: [{ shifts: 3 }],
        pitfalls: {},
        notices: {},
      },
    },
  },
  'is parked after three attempts': {
    given: () => failedWith(checking(), 'one', 'two'),
    when: failsWith('three'),
    then: isParkedAs('It failed 3 attempts. The check test a failed.'),
  },
  "is parked after the plan's rounds": {
    given: () => checking({ rounds: 1 }),
    when: failsWith('one'),
    then: isParkedAs('It failed 1 attempt. The check test a failed.'),
  },
  'is parked when an earlier failure comes back': {
    given: () => failedWith(checking({ rounds: 8 }), 'one', 'two'),
    when: failsWith('one'),
    then: isParkedAs('It failed twice in the same way. The check test a failed.'),
  },
  'leaves a lesson for the next round of iterative coding': {
    given: () => checking({ pattern: 'iterative-coding' }),
    when: (world) => lessons(world.failCheck('a', 'one')),
    then: {
      matches: [
        { round: 1, candidate: 'a', milestone: 'a', verdict: 'FAILED', reason: 'The check test a failed. one' },
      ],
    },
  },
  'tells a lead that wrote it': {
    given: writtenByLead,
    when: failsWith('one'),
    then: { state: { notices: { lead: ['a was not accepted. The check test a failed.\n```\none\n```'] } } },
  },
  'shows that lead no empty output': {
    given: writtenByLead,
    when: failsWith(''),
    then: { state: { notices: { lead: ['a was not accepted. The check test a failed.'] } } },
  },
  'on its premise is parked for a new plan, which the lead is asked for': {
    given: inReview,
    when: (world) =>
      trackOf(world.milestone('a')).afterFalsifying(world.state, world.milestone('a'), 'No such API.', 'FALSIFIED'),
    then: {
      records: [
        { pitfall: { round: 1, candidate: 'a', verdict: 'FALSIFIED', reason: 'No such API.' } },
        { type: 'parking-started', reason: 'No such API. It needs a new plan.', replan: true },
        { to: 'lead', text: 'a needs a new plan. No such API.' },
      ],
    },
  },
})

const isOut = (lesson: object) => ({
  matches: [{ candidate: 'p.1', ...lesson }],
  statuses: { 'p.1': 'dropped', 'p.2': 'working' },
  decisions: [],
})

rules('a candidate is simply out', {
  'after one failure': {
    given: tournament,
    when: (world) => lessons(lose(world, 'p.1')),
    then: isOut({ verdict: 'FALSIFIED', reason: 'The empirical-challenger judged it FALSIFIED. It hangs' }),
  },
  'when its premise is wrong': {
    given: tournament,
    when: (world) =>
      lessons(
        world.do(({ state }) =>
          trackOf(world.milestone('p.1')).afterFalsifying(state, world.milestone('p.1'), 'No.', 'FALSIFIED'),
        ),
      ),
    then: isOut({ verdict: 'FALSIFIED', reason: 'No.' }),
  },
  'where a delivery would be parked': {
    given: tournament,
    when: (world) => lessons(interrupted(world, 'p.1', 4)),
    then: isOut({ verdict: 'FAILED', reason: '4 tries were inconclusive. Cut off.' }),
  },
  'when the owner fails it': {
    given: tournament,
    when: (world) => lessons(world.do(givesUp('p.1'))),
    then: isOut({ verdict: 'FAILED', reason: 'The owner failed p.1.' }),
  },
  'when the owner fails its prize, unless it is over already': {
    given: () => survive(tournament(), 'p.2'),
    when: givesUp('p'),
    then: { records: ['milestone-failed', { type: 'candidate-eliminated', milestone: 'p.1' }, 'pitfall-recorded'] },
  },
})

rules('a candidate is no delivery', {
  'it does not count as progress': {
    given: () => tournament('a'),
    when: ({ state }) => deliveriesOf(state),
    then: { matches: [{ id: 'p' }, { id: 'a' }] },
  },
  'its defeat is no dropped work': {
    given: () => drop(decided('a', after('b', 'a')), 'a'),
    when: ({ state }) => abandonedDeliveries(state),
    then: { matches: [{ id: 'a' }, { id: 'b' }] },
  },
  'its acceptance is no checkpoint, and no news': {
    given: tournament,
    when: (world) => survive(world, 'p.1'),
    then: { statuses: { 'p.1': 'accepted' }, state: { checkpoints: {}, unreported: false } },
  },
  'a campaign completes without the losers': {
    given: won,
    when: (world) => world.check(null).judge(null),
    then: { state: { checkpoints: { 'p/out': 'v1' }, ended: { ending: 'complete' } } },
  },
})

test.each([
  ['lease', '[NOT_ALLOWED] p.1 is a candidate, and leases no file. Work in your own copy.'],
  ['take-over', '[NOT_ALLOWED] p.1 is a candidate, and works in a copy. Let the tournament finish.'],
  ['undo', '[BAD_INPUT] p.1 is a candidate, and changed only a copy. Run /teamwork-undo p.'],
] as const)('%s is for a delivery, and not for a candidate', (deed, refusal) => {
  const world = tournament()
  expect(() => requireInWorkspace(world.milestone('p'), deed)).not.toThrow()
  expect(() => requireInWorkspace(world.milestone('p.1'), deed)).toThrow(refusal)
})

test.each([
  ['p', 'p', true],
  ['p', 'q', false],
  ['p', undefined, false],
  [undefined, undefined, false],
])('candidates of %s and of %s are rivals: %s', (a, b, expected) => {
  expect(areRivals({ candidate_of: a } as MilestoneSpec, { candidate_of: b } as MilestoneSpec)).toBe(expected)
})

test.each<[string, boolean, () => World, string, string?]>([
  ['a running delivery that it repeats', true, working, 'a'],
  ['a parked delivery that it repeats', true, parked, 'a'],
  ['a running delivery that it rewrites', false, working, 'a', 'a'],
  ['an accepted delivery, whatever it says', true, atFinalChecks, 'a', 'a'],
  ['a dropped delivery that it asks for again', false, () => drop(running([milestone('a'), 'b']), 'a'), 'a'],
  ['a defeat in the same contest', true, decided, 'p.2'],
  ['a candidate that it rewrites', false, decided, 'p.1', 'p.1'],
  ['a candidate whose prize it rewrites', false, decided, 'p.1', 'p'],
  ['a candidate whose prize is gone', false, () => tournament().approve({ milestones: [milestone('a')] }), 'p.1'],
  ['a candidate whose prize is accepted, whatever it says', true, won, 'p.2', 'p.2'],
])('a new plan leaves alone %s: %s', (_what, outlives, given, id, rewritten) => {
  const world = given()
  const specs = new Map(
    world.state.approved!.plan.milestones.map((spec) => [
      spec.id,
      spec.id === rewritten ? { ...spec, deliverable: 'Another' } : spec,
    ]),
  )
  expect(trackOf(world.milestone(id)).outlives(world.state, world.milestone(id), specs)).toBe(outlives)
})
