import { expect, test } from 'vitest'
import { correctedExample } from '../../../../src/engine/plan/example.ts'
import { spec } from './givens.ts'

test('with nothing usable, the example is a plan of two milestones in order', () => {
  expect(JSON.parse(correctedExample())).toEqual({
    action: 'plan',
    milestones: [
      { id: 'm1', deliverable: 'What this milestone delivers', files: ['src/m1/**'], check: 'npm test' },
      { id: 'm2', deliverable: 'What this milestone delivers', files: ['src/m2/**'], blocked_by: ['m1'] },
    ],
  })
})

test('it keeps a little of the refused deliverables and files', () => {
  const usable = [spec('a', { deliverable: 'x'.repeat(81), files: [...'abcd'] }), spec('b', { files: [] })]
  expect(JSON.parse(correctedExample(usable)).milestones).toMatchObject([
    { deliverable: 'x'.repeat(80), files: [...'abc'] },
    { deliverable: 'Build b', files: ['src/m2/**'] },
  ])
})
