import { expect, test } from 'vitest'
import { z } from 'zod'
import { tidy } from '../../src/base/validation.ts'
import { planInput } from '../../src/engine/plan/schema.ts'
import { Refusal } from '../../src/base/refusal.ts'
import { seeded, seeds } from '../../harness/random.ts'
import { planFrom, World } from './engine/world.ts'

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

test('a plan needs only ids, deliverables and files', () => {
  expect(read({ milestones: [m('m1')] })).toMatchObject({
    milestones: [{ id: 'm1', blocked_by: [] }],
    boundary: ['**'],
    shared: expect.arrayContaining(['**/package-lock.json']),
    budget: { spawns: 16, parallel: 4 },
  })
})

test('arrays and objects may come as JSON strings, at any depth, and null means absent', () => {
  const plain = { milestones: [m('a', { files: ['src'] }), m('b', { blocked_by: ['a'] })], budget: { parallel: 2 } }
  const milestones = JSON.stringify([
    m('a', { files: '["src"]', check: null }),
    JSON.stringify(m('b', { blocked_by: '["a"]' })),
  ])
  expect(read({ milestones, budget: '{"parallel":2}', check: '', shared: null })).toEqual(read(plain))
})

test.each([
  [{}, 'milestones: missing'],
  [{ milestones: [] }, 'milestones: Too small'],
  [{ milestones: '[{"id":' }, 'milestones: expected array, received string'],
  [{ milestones: [7] }, 'milestones[0]: expected object'],
  [{ milestones: [m(1)] }, 'milestones[0].id: expected string'],
  [{ milestones: [m('../x')] }, 'milestones[0].id: must be'],
  [{ milestones: [m('a'), m('A')] }, 'duplicate id "A"'],
  [{ milestones: [m('repair-1')] }, 'reserved'],
  [{ milestones: [m('a', { files: 'src/a.js' })] }, 'milestones[0].files: expected array'],
  [
    { milestones: [m('a', { depends_on: ['b'] })] },
    'unknown field "depends_on" (did you mean "blocked_by"?); the fields are id, deliverable',
  ],
  [{ milestones: [m('a', { blocked_by: ['a'] })] }, 'cycle a → a'],
  [{ milestones: [m('a', { blocked_by: ['b'] }), m('b', { blocked_by: ['a'] })] }, 'cycle a → b → a'],
  [{ milestones: [m('a')], boundary: ['/etc'] }, 'boundary: "/etc" is outside'],
  [{ milestones: [m('a')], budget: { parallel: 0 } }, 'budget.parallel'],
  [{ milestones: [m('a')], budget: { spawns: 1.5 } }, 'budget.spawns'],
  [{ milestones: [m('a'), m('b')], budget: { spawns: 4 } }, 'need at least 5'],
  [{ milestones: Array.from({ length: 501 }, (_, index) => m(`m${index}`)) }, 'at most 500 milestones'],
])('refusal %# names its problem', (input, problem) => {
  expect(refusalOf(input)).toContain(problem)
})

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
