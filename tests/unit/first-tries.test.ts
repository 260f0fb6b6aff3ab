import { expect, test } from 'vitest'
import { FirstTries } from '../../src/runtime/runs/first-tries.ts'

test('a check skips its try beside others for longer each time that was wasted, until one passes there', () => {
  const tries = new FirstTries()
  const skipsAfter = (event: 'passedOnlyWithout' | 'passedBeside') => {
    tries[event]('suite')
    let count = 0
    while (tries.skips('suite')) count++
    return count
  }
  expect(Array.from({ length: 5 }, () => skipsAfter('passedOnlyWithout'))).toEqual([2, 4, 8, 16, 16])
  expect([skipsAfter('passedBeside'), skipsAfter('passedOnlyWithout'), tries.skips('other')]).toEqual([0, 2, false])
})
