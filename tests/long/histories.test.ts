import { expect, test } from 'vitest'
import { seeds } from '../../harness/random.ts'
import { History } from './history.ts'

const MOVES = 50
const SEEDS = seeds(60)
const totals: Record<string, number> = {}

test.each(SEEDS)(
  'the base plus the patches in force is the tree, and the owner loses nothing: seed %i',
  async (seed) => {
    const history = new History(seed)
    await expect(history.play(MOVES)).resolves.toBeUndefined()
    for (const [kind, count] of Object.entries(history.counts)) totals[kind] = (totals[kind] ?? 0) + count
  },
)

// Otherwise refusing every move would pass.
test('those histories reach every kind of move, and most files move', () => {
  expect(Math.min(...Object.values(totals)), JSON.stringify(totals)).toBeGreaterThan(SEEDS.length / 4)
  expect(totals.takenOut).toBeGreaterThan(2 * totals.conflicts!)
})
