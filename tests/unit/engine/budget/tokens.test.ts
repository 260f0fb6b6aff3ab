import { expect, test } from 'vitest'
import { outOfTokens, quotaOf, spentQuota, warningDue, withQuota } from '../../../../src/engine/budget/tokens.ts'
import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import { set, spent } from './givens.ts'

test.each([
  [{}, 6e6, 0, []],
  [{}, 1e9, 0, ['adviser', 'author', 'verifier']],
  [{ tokens: 1000 }, 799, 0, []],
  [{ tokens: 1000 }, 800, 0, ['adviser', 'author']],
  [{ tokens: 1000 }, 799, 200, []],
  [{ tokens: 1000 }, 800, 199, ['adviser', 'author']],
  [{ tokens: 1000 }, 100, 900, ['adviser', 'author', 'verifier']],
  [{ tokens: 1000, reserve: 0.5 }, 500, 0, ['adviser', 'author']],
  [{ tokens: 1000, reserve: 0 }, 999, 0, []],
])('under %j, %d tokens of building and %d of review stop %j', (budget, building, review, stopped) => {
  const built = running(['a'], { budget }).submit('a').check('a')
  const { state } = spent(built, 'a', review).record([
    { type: 'tokens-used', agent: 'lead', fresh: building, cached: 9 },
  ])
  expect((['adviser', 'author', 'verifier'] as const).filter((kind) => outOfTokens(state, kind))).toEqual(stopped)
})

test.each([
  ['c', 3, [1, 2, 3]],
  ['a', 3, [3, 2, undefined]],
  ['a', undefined, [undefined, 2, undefined]],
])('setting the quota of %s to %s leaves the others', (name, tokens, quotas) => {
  const budget = withQuota(withQuota(withQuota({}, 'a', 1), 'b', 2), name, tokens)
  expect([...'abc'].map((each) => quotaOf(budget, each))).toEqual(quotas)
})

const quotas = (settings: string) =>
  running([milestone('a', { territory: 'api' }), milestone('b', { territory: 'api' }), 'c'], {
    territories: [{ name: 'api', boundary: ['a', 'b'] }],
  }).do(set(settings))
const spentBy = (tokens: Record<string, number>) => (world: World) => {
  for (const [id, fresh] of Object.entries(tokens)) spent(world, id, fresh)
  return spentQuota(world.state, world.milestone('a'))
}

rules('a quota', {
  'lasts to its last token': {
    given: () => quotas('a=10'),
    when: spentBy({ a: 9, b: 9 }),
    then: { returns: undefined },
  },
  'is then spent': { given: () => quotas('a=10'), when: spentBy({ a: 10 }), then: { returns: { used: 10 } } },
  "of a territory is its milestones' together": {
    given: () => quotas('api=10'),
    when: spentBy({ a: 4, b: 6 }),
    then: { returns: { used: 10, territory: 'api' } },
  },
  "and nobody else's": { given: () => quotas('api=10'), when: spentBy({ a: 9, c: 9 }), then: { returns: undefined } },
})

const warned = (fresh: number) => spent(running(['a'], { budget: { warn: 10 } }), 'a', fresh)
const told = () => warned(20).record([{ type: 'token-warning-sent', warn: 10 }])
const due = ({ state }: World) => warningDue(state)

rules('the warning', {
  'is not due before its line': { given: () => warned(9), when: due, then: { returns: undefined } },
  'is due at it': { given: () => warned(10), when: due, then: { returns: 10 } },
  'is given once': { given: told, when: due, then: { returns: undefined } },
  'is due again for a new line': { given: () => told().do(set('warn=15')), when: due, then: { returns: 15 } },
})
