import { expect, test } from 'vitest'
import { postEntries, recordPitfall, relevance, visibleTo } from '../../../../src/engine/team/blackboard.ts'
import { tournament } from '../files/givens.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'
import { actorIn, cancelled, exploring, takenOver, team } from './givens.ts'

const note = (key: string, more = {}) => ({ key, value: 'UTC', ...more })
const posts =
  (who: string, ...notes: ReturnType<typeof note>[]) =>
  (world: World) =>
    postEntries(world.state, actorIn(world, who), notes)
const signed = (given: () => World, who: string, author: string, neutral: boolean) => ({
  given,
  when: posts(who, note('dates')),
  then: { state: { blackboard: { dates: { author, neutral, category: 'note', milestone: null } } } },
})
const nearlyFull = () => new World().do(posts('lead', ...Array.from({ length: 999 }, (_, index) => note(`k${index}`))))

rules('a note', {
  'of the lead is neutral': signed(team, 'lead', 'the lead', true),
  'unless the lead is an author': signed(() => takenOver(team(), 'a'), 'lead', 'the lead', false),
  'of an adviser is neutral': signed(exploring, 'adviser', 'the explorer', true),
  'of a worker is not': signed(team, 'a', 'the worker of a', false),
  'nor is that of a verifier': signed(team, 'b', 'the critic of b', false),
  'names a milestone in any letter case': {
    given: team,
    when: posts('lead', note('dates', { milestone: 'A' })),
    then: { state: { blackboard: { dates: { milestone: 'a' } } } },
  },
  'names none that the plan lacks': {
    given: team,
    when: posts('lead', note('k', { milestone: 'z' })),
    then: { refuses: 'no milestone "z"' },
  },
  'may name any before approval': {
    given: exploring,
    when: posts('adviser', note('k', { milestone: 'z' })),
    then: { state: { blackboard: { k: { milestone: 'z' } } } },
  },
  'may be the thousandth, or write over another': {
    given: nearlyFull,
    when: posts('lead', note('k1'), note('last')),
    then: { records: ['entries-posted'] },
  },
  'may not be one more': {
    given: nearlyFull,
    when: posts('lead', note('last'), note('more')),
    then: { refuses: '[BAD_INPUT] A campaign holds at most 1000 blackboard entries. Write over one' },
  },
  'comes too late after the end': {
    given: () => cancelled(team()),
    when: posts('lead', note('k')),
    then: { refuses: 'CAMPAIGN_ENDED' },
  },
  'or from a member that has finished': {
    given: team,
    when: (world) => {
      const worker = world.onDuty('a')
      return postEntries(world.submit('a').state, worker, [note('k')])
    },
    then: { refuses: 'OFF_DUTY' },
  },
})

const records =
  (round: number, reason = 'Slow') =>
  (world: World) =>
    recordPitfall(world.state, world.lead, { round, candidate: 'regex', verdict: 'FAILED', reason })

rules('a pitfall', {
  'replaces the one of its round and candidate': {
    given: () => new World().do(records(1)).do(records(2)),
    when: records(1, 'Wrong'),
    then: {
      state: { pitfalls: { '1 regex': { reason: 'Wrong', author: 'the lead' }, '2 regex': { reason: 'Slow' } } },
    },
  },
  'may not be the 1,001st': {
    given: () => new World().do((world) => Array.from({ length: 1000 }, (_, round) => records(round)(world)).flat()),
    when: records(1000),
    then: { refuses: 'at most 1000 pitfalls' },
  },
})

test.each([
  ['verifier', ['neutral']],
  ['author', ['neutral', 'partial']],
  [undefined, ['neutral', 'partial']],
] as const)('a reader of the kind %s sees the notes %j', (kind, keys) => {
  const { state } = team()
    .do(posts('lead', note('neutral')))
    .do(posts('a', note('partial')))
  expect(visibleTo(kind, state.blackboard).map(({ key }) => key)).toEqual(keys)
})

test.each([
  ['meant for it', 'api', '', 2],
  ['meant for another', 'web', 'api', -1],
  ['that names it', null, 'the api is slow', 1],
  ['that names its folder', undefined, 'see src/routes/x.js', 1],
  ['that is general', null, 'use x tabs', 0],
])('a note %s', (_kind, target, text, weight) => {
  const world = running([milestone('api', { files: ['src/routes/*.js', 'x', '*.md'] })])
  expect(relevance(world.milestone('api'), target, text)).toBe(weight)
  expect(relevance(undefined, target, text)).toBe(0)
})

test('a note for a prize is meant for its candidates', () => {
  expect(relevance(tournament().milestone('a.1'), 'a', '')).toBe(2)
})
