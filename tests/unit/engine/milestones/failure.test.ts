import { expect, test } from 'vitest'
import { failureOf, gistOf, lessonOf } from '../../../../src/engine/milestones/failure.ts'

test('failures with one cause are the same failure, whatever their detail', () => {
  expect(failureOf('Red.', 'line 1').signature).toBe(failureOf('Red.', 'line 2').signature)
  expect(failureOf('Red.').signature).not.toBe(failureOf('Empty.').signature)
})

test.each([
  ['the cause alone', undefined, 'Red.'],
  ['the detail on one line', 'one\n  two', 'Red. one two'],
  ['at most 1,000 characters of detail', 'x'.repeat(1_001), `Red. ${'x'.repeat(999)}…`],
])('the gist of a failure gives %s', (_what, detail, gist) => {
  expect(gistOf(failureOf('Red.', detail))).toBe(gist)
})

test("a lesson is the engine's own, so a verifier may read it", () => {
  const lesson = { round: 1, candidate: 'a', verdict: 'FAILED', reason: 'Red.' }
  expect(lessonOf(lesson)).toEqual({
    type: 'pitfall-recorded',
    pitfall: { ...lesson, author: 'the engine', neutral: true },
  })
})
