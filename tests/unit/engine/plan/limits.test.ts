import { expect, test } from 'vitest'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'
import { approved, CONTEST, planOf, spec } from './givens.ts'

const ids = (count: number, prefix = 'm') => Array.from({ length: count }, (_, index) => `${prefix}${index}`)
const sized = (count: number, prefix?: string) => ({ milestones: ids(count, prefix).map((id) => spec(id)) })
const spawnsOf = (terms: object) => (world: World) => planOf(terms, world).budget.spawns
const withHelpers = (world: World, count: number) =>
  world.record(ids(count, 'helper').map((agent) => ({ type: 'helper-started', agent, principal: 'lead' })))

test.each([
  [1, {}, 16],
  [2, {}, 16],
  [3, {}, 20],
  [10, {}, 48],
  [1, { mode: 'strict' }, 20],
  [10, { mode: 'strict' }, 128],
  [1, { tier: 'L1' }, 4],
  [2, { tier: 'L1' }, 16],
  [3, { tier: 'L2' }, 12],
  [4, { tier: 'L2' }, 32],
  [1, { tier: 'L3' }, 32],
])('a first plan of %i milestones with %j gets %i spawns, which grow with it', (count, terms, spawns) => {
  expect(planOf({ ...sized(count), ...terms }).budget).toMatchObject({ spawns, grows: true })
})

test.each([
  [{}, 4],
  [{ tier: 'L2' }, 2],
  [{ tier: 'L2', pattern: 'iterative-coding' }, 1],
  [{ tier: 'L2', pattern: 'iterative-coding', budget: { parallel: 3 } }, 3],
])('%j runs %i at once', (terms, parallel) => expect(planOf(terms).budget.parallel).toBe(parallel))

test("a prize's quota is each of its candidates' too", () => {
  const { quotas } = planOf({
    milestones: [
      { ...CONTEST, tokens: 500 },
      { ...CONTEST, id: 'b' },
    ],
  }).budget
  expect(quotas).toEqual(['a', 'a.1', 'a.2'].map((milestone) => ({ milestone, tokens: 500 })))
})

rules('the spawns of a first plan', {
  'come on top of those that scoping used': {
    given: () => withHelpers(new World(), 5),
    when: spawnsOf(sized(3)),
    then: { returns: 25 },
  },
  "so do a tier's": {
    given: () => withHelpers(new World(), 5),
    when: spawnsOf({ tier: 'L1' }),
    then: { returns: 9 },
  },
  'are as the lead chose them, if they just suffice': {
    given: () => withHelpers(new World(), 1),
    when: (world) => planOf({ budget: { spawns: 4 } }, world).budget,
    then: { matches: { spawns: 4, parallel: 4, grows: undefined } },
  },
  'are refused if they cannot finish it': {
    given: () => withHelpers(new World(), 1),
    when: spawnsOf({ budget: { spawns: 3 } }),
    then: { refuses: /budget.spawns: 3 cannot finish this plan; .* the 1 already used need at least 4/ },
  },
})

rules('the spawns of a revision', {
  'do not rise by planning again': {
    given: () => withHelpers(running(ids(3)), 5),
    when: spawnsOf(sized(3)),
    then: { returns: 20 },
  },
  'do not fall for a smaller plan': {
    given: () => running(ids(3)),
    when: spawnsOf(sized(1)),
    then: { returns: 20 },
  },
  'grow for a larger one': {
    given: () => running(ids(3)),
    when: spawnsOf(sized(4)),
    then: { returns: 24 },
  },
  'count accepted work that it leaves out, and no unfinished work': {
    given: () => running(ids(3)).accept('m0'),
    when: spawnsOf(sized(3, 'new')),
    then: { returns: 24 },
  },
  'count accepted work that it restates once': {
    given: () => running(ids(3)).accept('m0'),
    when: spawnsOf(sized(3)),
    then: { returns: 20 },
  },
  'stay while they just suffice': {
    given: () => withHelpers(approved(), 12),
    when: spawnsOf(sized(1)),
    then: { returns: 16 },
  },
  'are counted anew from here once they do not': {
    given: () => withHelpers(approved(), 13),
    when: spawnsOf(sized(1)),
    then: { returns: 26 },
  },
  'never grow once somebody chose them': {
    given: () => approved({ budget: { spawns: 3 } }),
    when: spawnsOf(sized(2)),
    then: { refuses: /the approved limit of 3 cannot finish this plan; .* need at least 6/ },
  },
})
