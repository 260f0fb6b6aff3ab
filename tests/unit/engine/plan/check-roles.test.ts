import { expect, test } from 'vitest'
import { staffingProblems } from '../../../../src/engine/plan/check-roles.ts'
import { builtInPlaybook } from '../../../../src/runtime/playbook/load.ts'
import { spec } from './givens.ts'

const a = (more: object) => ({ milestones: [spec('a', more)] })
const api = (more = {}) => ({ name: 'api', boundary: ['src'], ...more })
const inApi = (files: string[], boundary = ['src']) => ({
  ...a({ territory: 'api', files }),
  territories: [api({ boundary })],
})
const problemsOf = (plan: object, foldCase = false) =>
  staffingProblems({ ...a({}), ...plan }, builtInPlaybook(), foldCase)

test.each([
  {},
  { verified_by: ['auditor'], ...a({ owner_role: 'worker', verified_by: ['critic'] }) },
  a({ owner_role: 'test-writer', files: ['test/a.test.js', 'src/**', 'src/*.js', 'src/v1.0/lib', 'fixtures'] }),
  inApi(['src/a.js', 'src/db/**']),
  { territories: [api(), api({ name: 'web' })] },
])('%j is staffed well', (plan) => expect(problemsOf(plan)).toEqual([]))

test.each([
  [a({ owner_role: 'wroker' }), /^milestones\[0\].owner_role: there is no role "wroker" \(did you mean "worker"/],
  [
    a({ owner_role: 'critic' }),
    /^milestones\[0\].owner_role: the critic is no author; the authors are (?!.*critic).*worker/,
  ],
  [a({ verified_by: ['worker'] }), /^milestones\[0\].verified_by: the worker is no verifier/],
  [{ verified_by: ['nobody'] }, /^verified_by: there is no role "nobody"/],
  [{ territories: [api({ verified_by: ['worker'] })] }, /^territories\[0\].verified_by: the worker is no verifier/],
  [a({ owner_role: 'test-writer', files: ['src/a.js'] }), /files: a test-writer may not write "src\/a.js"/],
  [
    { ...a({ territory: 'apy' }), territories: [api()] },
    /territory: "apy" is not in "territories" \(did you mean "api"/,
  ],
  [inApi(['src/**'], ['src/*.js']), /files: "src\/\*\*" lies outside the boundary of territory api/],
  [{ milestones: [spec('a'), spec('api')], territories: [api()] }, /^territories\[0\].name: "api" names a milestone/],
  [{ territories: [api(), api()] }, /^territories\[1\].name: "api" names a milestone or another territory/],
])('%j has one problem', (plan, problem) => expect(problemsOf(plan)).toEqual([expect.stringMatching(problem)]))

test('only three files outside a territory are named', () => expect(problemsOf(inApi([...'wxyz']))).toHaveLength(3))

test('a boundary ignores letter case where the disk does', () => {
  expect([true, false].map((foldCase) => problemsOf(inApi(['SRC/a.js']), foldCase).length)).toEqual([0, 1])
})
