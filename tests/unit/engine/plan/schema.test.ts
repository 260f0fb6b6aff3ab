import { expect, test } from 'vitest'
import { z } from 'zod'
import { describeIssues, tidy } from '../../../../src/base/validation.ts'
import { acceptedPlan, draftPlan, planInput } from '../../../../src/engine/plan/schema.ts'
import { milestone } from '../world.ts'

const a = (more = {}) => ({ milestones: [milestone('a', more)] })
const problemsOf = (terms: object) => describeIssues(acceptedPlan, { ...a(), ...terms })
const times = <Item>(count: number, item: Item) => Array.from({ length: count }, () => item)
const api = (more = {}) => ({ name: 'api', boundary: ['src'], ...more })

test.each<[string, number, number, (figure: number) => object]>([
  ['rounds', 1, 8, (rounds) => ({ rounds })],
  ['check_timeout', 1, 3600, (check_timeout) => ({ check_timeout })],
  ['budget.spawns', 1, 10_000, (spawns) => ({ budget: { spawns } })],
  ['budget.parallel', 1, 64, (parallel) => ({ budget: { parallel } })],
  ['budget.tokens', 1, 1e12, (tokens) => ({ budget: { tokens } })],
  ['budget.reserve', 0, 0.9, (reserve) => ({ budget: { reserve } })],
  ['milestones', 1, 500, (count) => ({ milestones: times(count, milestone('a')) })],
  ['milestones[0].routes', 2, 8, (count) => a({ routes: times(count, 'A way') })],
  ['verified_by', 1, 8, (count) => ({ verified_by: times(count, 'critic') })],
])('%s goes from %d to %d', (field, least, most, plan) => {
  const refused = [expect.stringContaining(`${field}: `)]
  expect([least - 1, least, most, most + 1].map((figure) => problemsOf(plan(figure)))).toEqual([
    refused,
    [],
    [],
    refused,
  ])
})

test.each([
  [{ milestones: undefined }, 'milestones: missing'],
  [{ milestones: '[{"id":' }, 'milestones: expected array, received string'],
  [{ milestones: [7] }, 'milestones[0]: expected object'],
  [a({ id: 1 }), 'milestones[0].id: expected string'],
  [a({ id: '../x' }), 'milestones[0].id: must be'],
  [a({ files: 'src/a.js' }), 'milestones[0].files: expected array'],
  [a({ files: ['x'.repeat(1_001)] }), 'milestones[0].files[0]: Too big'],
  [a({ depends_on: ['b'] }), 'unknown field "depends_on" (did you mean "blocked_by"?); the fields are id, deliverable'],
  [a({ verified_by: 7 }), 'expected a role or a list of roles'],
  [{ budget: { spawns: 1.5 } }, 'budget.spawns'],
  [{ territories: [api({ boundary: [] })] }, 'territories[0].boundary: Too small'],
  [{ territories: times(51, api()) }, 'territories: Too big'],
])('malformed plan %# is told its problem', (terms, problem) => {
  expect(problemsOf(terms)).toEqual([expect.stringContaining(problem)])
})

test("a rival's route, and fields that only label a milestone, are let through", () => {
  const labels = { title: 'A', kind: 'candidate', candidate: 1, isolation: 'worktree', status: 'pending' }
  expect(problemsOf(a({ route: 'A trie', ...labels }))).toEqual([])
})

test('arrays and objects may come as JSON strings, at any depth, and null means absent', () => {
  const milestones = JSON.stringify([milestone('a', { files: '["src"]', check: null }), JSON.stringify(milestone('b'))])
  const sent = { milestones, budget: '{"parallel":2}', check: '', shared: null }
  expect(planInput.parse(tidy(sent, z.toJSONSchema(planInput)))).toEqual({
    milestones: [milestone('a', { files: ['src'] }), milestone('b')],
    budget: { parallel: 2 },
  })
})

test('the lead is shown no field with an empty description', () => {
  expect(JSON.stringify(z.toJSONSchema(planInput))).not.toContain('"description":""')
})

const BLANK = { id: '', deliverable: '', files: [], blocked_by: [] }

test.each([
  [{ check: 7 }, { milestones: [] }],
  [{ milestones: [7] }, { milestones: [BLANK] }],
  [{ milestones: [{ files: ['src', 3], when: 'x' }] }, { milestones: [{ ...BLANK, files: ['src'] }] }],
  [{ territories: [{}] }, { milestones: [], territories: [{ name: '', boundary: [] }] }],
  [
    { milestones: [{ owner_role: 'Worker', verified_by: 'Auditor' }] },
    { milestones: [{ ...BLANK, owner_role: 'worker', verified_by: ['auditor'] }] },
  ],
])('a draft keeps what is usable of %j', (input, draft) => expect(draftPlan.parse(input)).toEqual(draft))
