import { expect, test } from 'vitest'
import { CUT, excerpt, failuresIn, showsNothingNew, signatureOf } from '../../../../src/engine/proof/output.ts'

test.each([
  ['not ok 1 - sums', true],
  ['TypeError: a is not a function', true],
  ['✖ sums', true],
  ['sh: a: not found', true],
  ['ok 1 - reports an error', false],
  ['test_error PASSED [ 50%]', false],
  ['# fail 0', false],
  ['compiling', false],
])('the line %j reports a failure: %s', (line, isFailure) => {
  expect(failuresIn(line, 100)).toBe(isFailure ? `${line}\n` : '')
})

test.each([
  [100, 'FAIL\n1\n2\n3\n4\n5\n6\n7\n8\n'],
  [7, 'FAIL\n1\n'],
])('within %i characters a failure is kept as %j', (limit, kept) => {
  expect(failuresIn('0\nFAIL\n1\n2\n3\n4\n5\n6\n7\n8\n9', limit)).toBe(kept)
})

test.each([
  ['fits', 'a'.repeat(24), 'a'.repeat(24)],
  ['is too long', 'abcdefghijklmnopqrstuvwxyz', `abc\n${CUT}\nstuvwxyz`],
])('the excerpt of an output that %s', (_when, text, kept) => {
  expect(excerpt(text, 24)).toBe(kept)
})

test.each([
  ['failed in 1.25 s', 'failed in 30ms', true],
  ['12:00:01 failed', '12:59:07.123 failed', true],
  ['(node:12) at 0xdeadbeef in /tmp/a1', '(node:345) at 0x00c0ffee in /tmp/b2', true],
  ['expected 1', 'expected 2', false],
])('%j and %j have one signature: %s', (one, other, isSame) => {
  expect(signatureOf(one) === signatureOf(other)).toBe(isSame)
})

const LEGACY = 'not ok 1 - legacy (3ms)\nnot ok 2 - sums\n'

test.each([
  [LEGACY, 'ok 1 - new\nnot ok 2 - legacy (9ms)\n', true],
  [LEGACY, 'not ok 1 - dates\n', false],
  [LEGACY, 'not ok 1 - sums\nnot ok 2 - sums\n', false],
  [LEGACY, '', false],
  [LEGACY, `not ok 2 - sums\n${CUT}`, false],
  ['Error at a.js:10:2', 'Error at a.js:14:2', true],
  ['exit 3', 'exit 3', true],
])('after %j, the failure %j is an old one: %s', (earlier, now, isOld) => {
  expect(showsNothingNew(earlier, now)).toBe(isOld)
})

test('an excerpt keeps a failure from the middle, within its limit', () => {
  const passes = 'ok 1 - fine, no error\n'.repeat(5_000)
  const kept = excerpt(`${passes}not ok 2 - sums\n  expected: 5\n${passes}`, 4_000)
  expect([kept.includes('not ok 2 - sums\n  expected: 5'), kept.length < 4_500]).toEqual([true, true])
})
