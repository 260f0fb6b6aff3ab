import { expect, test } from 'vitest'
import { z } from 'zod'
import { tidy } from '../../src/base/validation.ts'
import { planInput } from '../../src/engine/plan/schema.ts'
import { Refusal } from '../../src/base/refusal.ts'
import { seeded, seeds } from '../../harness/random.ts'
import { planFrom, World } from '../unit/engine/world.ts'

const m = (id: unknown, more = {}) => ({ id, deliverable: 'Something', files: [], ...more })
const read = (input: object) => planFrom(tidy(input, z.toJSONSchema(planInput)) as any, new World().state)

function refusalOf(input: object) {
  try {
    read(input)
  } catch (error) {
    if (error instanceof Refusal) return error.message
    throw error
  }
  return undefined
}

test('any input is either read or refused with an example that is itself a valid plan', () => {
  const junk = [null, 7, true, '', 'x', '../x', 'src/{a,b}', 'm1', [], ['m1'], ['src', 3], {}, '[', '["a"]', '{{x}}']
  let refused = 0
  for (const seed of seeds(300)) {
    const random = seeded(seed)
    const spoil = (good: Record<string, unknown>, fields: string[]) => ({
      ...good,
      ...Object.fromEntries(random.list(0, 2, () => [random.pick(fields), random.pick(junk)])),
    })
    const milestones = random.list(1, 3, (index) =>
      spoil(m(`m${index}`), ['id', 'deliverable', 'files', 'blocked_by', 'x']),
    )
    const refusal = refusalOf(spoil({ milestones }, ['milestones', 'check', 'boundary', 'shared', 'budget']))
    if (refusal === undefined) continue
    refused++
    const { action: _action, ...example } = JSON.parse(refusal.slice(refusal.indexOf('{"action":"plan"')))
    expect(refusalOf(example), refusal).toBeUndefined()
  }
  expect(refused).toBeGreaterThan(100)
})
