import { expect, test } from 'vitest'
import { changeBudget, raisedBudget } from '../../../../src/engine/budget/change.ts'
import { outOfTokens } from '../../../../src/engine/budget/tokens.ts'
import { reasonsForOwner } from '../../../../src/engine/decisions/auto-approval.ts'
import { unfinishedPlan } from '../../../../src/engine/plan/leftover.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { money, spentLine } from '../../../../src/engine/views/limits.ts'
import { planText } from '../../../../src/engine/views/plan-text.ts'
import { summarize } from '../../../../src/engine/views/summary.ts'
import { costOf, unpricedFallbackWarning } from '../../../../src/runtime/prices.ts'
import { rules } from '../rules.ts'
import { driver, milestone, planFrom, running, World } from '../world.ts'

const planOf = (ids: string[], budget?: object) => ({ milestones: ids.map((id) => milestone(id)), budget })
const limitUnder = (plan: object) => (world: World) => {
  const next = planFrom({ ...plan }, world.state)
  return [next.budget.tokens, reasonsForOwner(world.state, next)]
}
const unattended = (terms = {}) => running(['a'], terms, 'auto')
const set = (settings: string) => (world: World) => changeBudget(world.state, OWNER, settings)

rules('the default token limit', {
  'is shown at approval': {
    given: () => new World().propose(planOf(['a'])),
    when: (world) => planText(world.state, world.decision('plan') as never).includes('8,000,000 fresh tokens'),
    then: { returns: true },
  },
  'grows with the plan, and that needs no owner': {
    given: unattended,
    when: limitUnder(planOf(['a', 'b'])),
    then: { returns: [12_000_000, []] },
  },
  'does not grow with what was spent': {
    given: () => unattended().spend('lead', 6_000_000),
    when: limitUnder(planOf(['a'])),
    then: { returns: [8_000_000, []] },
  },
  'is not raised by the lead alone': {
    given: unattended,
    when: limitUnder(planOf(['a'], { tokens: 9_000_000 })),
    then: { returns: [9_000_000, ['it loosens budget']] },
  },
  'gives way to one that was chosen, which does not grow': {
    given: () => unattended().do(set('tokens=1m')),
    when: limitUnder(planOf(['a', 'b'])),
    then: { returns: [1_000_000, []] },
  },
  'stays lifted': {
    given: () => unattended().do(set('tokens=none')),
    when: limitUnder(planOf(['a', 'b'])),
    then: { returns: [undefined, []] },
  },
  'is not carried into a reopened campaign as chosen': {
    given: unattended,
    when: ({ state }) => unfinishedPlan(state),
    then: { matches: { budget: { tokens: undefined } } },
  },
})

const priced = () =>
  new World()
    .record([{ type: 'driver-elected', driver: { ...driver('auto'), currency: 'USD' }, lead: 'lead' }])
    .approve(planOf(['a'], { cost: 10 }))
const pay = (world: World, cost?: number) =>
  world.play([{ type: 'tokens-used', agent: 'lead', fresh: 100, cached: 0, cost }])
const HEALTHY = { driven: true, skippedLines: [] }

rules('a limit on cost', {
  'stops builders short of the reserve, and is raised by itself alone': {
    given: () => pay(priced(), 8),
    when: ({ state }) => [outOfTokens(state, 'author'), outOfTokens(state, 'verifier'), raisedBudget(state, false)],
    then: { matches: [true, false, { cost: 15, tokens: 8_000_000 }] },
  },
  'is read with its sign': { given: priced, when: set('cost=$12.50'), then: { state: { budget: { cost: 12.5 } } } },
  'is refused without prices': { given: unattended, when: set('cost=5'), then: { refuses: 'no prices' } },
  'is refused in a plan without them too': {
    given: unattended,
    when: limitUnder(planOf(['a'], { cost: 5 })),
    then: { refuses: 'budget.cost: there are no prices' },
  },
  'says what it does not cover': {
    given: () => pay(pay(priced(), 1.5)),
    when: ({ state }) => ({ line: spentLine(state).split('cached). ')[1], ...summarize(state, HEALTHY) }),
    then: {
      matches: {
        line: 'That cost 1.50 USD, without 100 fresh tokens that had no price.',
        cost: { amount: 1.5, currency: 'USD', limit: 10 },
        warnings: [expect.stringContaining('had no price')],
      },
    },
  },
})

test.each([
  [0, '0.00 ¥'],
  [0.00123, '0.0012 ¥'],
  [1234.5, '1,234.50 ¥'],
])('%d is shown as %s', (amount, text) => expect(money(amount, '¥')).toBe(text))

test.each([
  ['small', 1 + 2 * 0.1 + 3 + 4 * 2],
  ['constructor', 10 + 2 + 3 * 12.5 + 4 * 20],
])('a request to %s is priced by each kind of token', (model, cost) => {
  const models = {
    small: { input: 1, cached: 0.1, output: 2 },
    '*': { input: 10, cached: 1, output: 20, cache_write: 12.5 },
  }
  const usage = { model, input: 1e6, cacheRead: 2e6, cacheWrite: 3e6, output: 4e6, isCompaction: false }
  expect(costOf({ currency: 'USD', models }, usage)).toBeCloseTo(cost)
  expect(costOf({ currency: 'USD', models: {} }, usage)).toBeUndefined()
})

test('a fallback model is warned of only where there are prices and none is for it', () => {
  const rates = { input: 1, cached: 1, output: 1 }
  const warningWith = (name: string) => unpricedFallbackWarning({ currency: 'USD', models: { [name]: rates } }, 'spare')
  expect(warningWith('first')).toContain('spare has no price')
  expect([warningWith('spare'), warningWith('*'), unpricedFallbackWarning(undefined, 'spare')]).toEqual([
    undefined,
    undefined,
    undefined,
  ])
})
