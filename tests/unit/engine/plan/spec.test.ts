import { expect, test } from 'vitest'
import { isGenerated, sameSpec } from '../../../../src/engine/plan/spec.ts'
import { spec } from './givens.ts'

test.each([
  [{}, false],
  [{ routes: ['x', 'y'] }, false],
  [{ candidate_of: 'b' }, true],
  [{ derives: 'b' }, true],
])('a milestone with %j was added by a pattern: %s', (more, is) => expect(isGenerated(spec('a', more))).toBe(is))

test.each([
  { deliverable: 'Other' },
  { acceptance: 'It works' },
  { check: 'test a' },
  { command: 'make' },
  { when: 'all-finished' },
  { owner_role: 'test-writer' },
  { verified_by: ['auditor'] },
  { territory: 'api' },
  { route: 'A trie' },
  { routes: ['x', 'y'] },
  { files: ['b'] },
  { blocked_by: ['b'] },
])('%j makes it other work', (more) => expect(sameSpec(spec('a'), spec('a', more))).toBe(false))

test.each(['files', 'blocked_by'])('the order of its %s does not', (field) => {
  expect(sameSpec(spec('a', { [field]: ['x', 'y'] }), spec('a', { [field]: ['y', 'x'] }))).toBe(true)
})

test('no milestone is the same as a missing one', () => expect(sameSpec(undefined, spec('a'))).toBe(false))
