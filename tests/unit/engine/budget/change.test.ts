import { changeBudget, raisedBudget } from '../../../../src/engine/budget/change.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'
import { set, spent, withHelper } from './givens.ts'

const one = (budget = {}) => running(['a'], { budget })
const raised = (isShortOfSpawns: boolean) => (world: World) => raisedBudget(world.state, isShortOfSpawns)

rules('changing the budget', {
  'sets limits and quotas together, and keeps the rest': {
    given: () => one({ warn: 5 }),
    when: set('tokens=2m A=300k'),
    then: {
      records: ['budget-changed'],
      state: { budget: { spawns: 16, grows: true, warn: 5, tokens: 2e6, quotas: [{ milestone: 'a', tokens: 3e5 }] } },
    },
  },
  'lifts them': {
    given: () => one({ tokens: 900 }).do(set('a=5')),
    when: set('tokens=none a=none'),
    then: { state: { budget: { tokens: undefined, quotas: [] } } },
  },
  'records nothing if nothing is named': { given: one, when: set(''), then: { records: [] } },
  'changes nothing if one value is bad': { given: one, when: set('tokens=2m warn=x'), then: { refuses: 'warn: "x"' } },
  'takes spawns that just finish the plan, which then stop growing': {
    given: one,
    when: set('spawns=3'),
    then: { state: { budget: { spawns: 3, grows: undefined } } },
  },
  'refuses fewer': {
    given: one,
    when: set('spawns=2'),
    then: { refuses: '[BAD_INPUT] 2 spawns cannot finish the plan. Give at least spawns=3.' },
  },
  'changes another limit even when the spawns are short already': {
    given: () => withHelper(one({ spawns: 3 })),
    when: set('parallel=2'),
    then: { records: ['budget-changed'] },
  },
  'waits for an approved plan': {
    given: () => new World(),
    when: set('tokens=2m'),
    then: { refuses: /^\[GATE_CLOSED\] The budget is part of the plan .* Approve the plan first/ },
  },
  'needs an open campaign': {
    given: () => one().park('a').answer('parked', false),
    when: set('tokens=2m'),
    then: { refuses: 'partial' },
  },
  'is for the owner alone': {
    given: one,
    when: ({ state, lead }) => changeBudget(state, lead, 'tokens=2m'),
    then: { refuses: '[NOT_ALLOWED] Only the owner may change the budget' },
  },
})

rules('the budget that is proposed', {
  'has twice the spawns that are still needed, on top of the used ones': {
    given: () => withHelper(one({ spawns: 3 })),
    when: raised(true),
    then: { matches: { spawns: 6, parallel: 4 } },
  },
  'has no fewer than before': { given: one, when: raised(true), then: { matches: { spawns: 16 } } },
  'lets builders spend half as much again, beside the reserve': {
    given: () => spent(one({ spawns: 3, tokens: 1000 }), 'a', 800),
    when: raised(false),
    then: { returns: { spawns: 3, parallel: 4, tokens: 1500 } },
  },
  'leaves tokens that still reach': {
    given: () => spent(one({ tokens: 1000 }), 'a', 799),
    when: raised(true),
    then: { matches: { tokens: 1000 } },
  },
})
