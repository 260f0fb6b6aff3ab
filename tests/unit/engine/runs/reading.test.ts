import { describe, expect, test } from 'vitest'
import { seeded, seeds } from '../../../../harness/random.ts'
import { readRun } from '../../../../src/engine/runs/reading.ts'
import { checkRun, World } from '../world.ts'
import { suite, SUITE } from './givens.ts'

interface Seen {
  exitCode?: number
  failed?: string[]
  passed?: string[]
  isIncomplete?: boolean
  more?: object
}

function observation({ exitCode = 1, failed, passed, isIncomplete = false, more }: Seen) {
  const tests = [
    ...(failed ?? []).map((name) => ({ name, outcome: 'failed', message: 'expected 5' }) as const),
    ...(passed ?? []).map((name) => ({ name, outcome: 'passed' }) as const),
  ]
  const counts = { passed: passed?.length ?? 0, failed: failed?.length ?? 0, skipped: 0 }
  return {
    run: { ...checkRun(SUITE, exitCode === 0 ? 'passed' : 'failed'), exitCode },
    output: 'Error: it broke',
    seconds: 60,
    tests: (failed || passed) && { report: { runners: ['pytest'], tests, counts, isIncomplete }, list: 'l' },
    expectsFailure: false,
    doesMoreThanTest: false,
    correct: () => undefined,
    readEvidence: () => 'Error: it broke',
    ...more,
  }
}

function read(baseline: Seen, now: Seen, known_failures: string[] = []) {
  const world = new World().propose({ milestones: [suite('a')], known_failures }).answer('plan', true)
  world.play([
    { type: 'baseline-ran', runs: [readRun(world.state, undefined, observation(baseline)).run], byproducts: [] },
  ])
  return readRun(world.state, world.gate('a'), observation(now))
}

describe('a known failure', () => {
  test.each([
    ['tests/test_a.py::test_old', 'test_old'],
    ['tests/test_a.py::Old::test_x', 'Old.test_x'],
    ['tests/test_a.py::test_old[1-2]', 'test_old'],
    ['a.test.js > legacy > parses dates', 'legacy parses dates'],
    ['com.x.CalcTest.divides()', 'CalcTest#divides'],
  ])('%s is excused as %s', (name, known) => {
    expect(read({ failed: [name, 'new'] }, { failed: [name] }, [known]).run.excused).toBe(true)
  })

  test('covers its subtests and its parents, and not their other subtests', () => {
    const red = { failed: ['p.TestA', 'p.TestA/x', 'p.TestA/y'] }
    expect(read(red, red, ['TestA']).run.excused).toBe(true)
    expect(read(red, { failed: ['p.TestA', 'p.TestA/x'] }, ['TestA/x']).run.excused).toBe(true)
    expect(read(red, red, ['TestA/x']).run.excused).toBeUndefined()
  })

  test.each<[string, Seen, Seen]>([
    ['was green at the baseline', { passed: ['old'], exitCode: 0 }, { failed: ['old'] }],
    ['comes with another', { failed: ['old', 'other'] }, { failed: ['old', 'other'] }],
    ['only begins another name', { failed: ['old', 'old dates'] }, { failed: ['old dates'] }],
    ['only ends a word', { failed: ['old', 'threshold'] }, { failed: ['threshold'] }],
    ['fails more often than it did', { failed: ['old'] }, { failed: ['old', 'old'] }],
    ['comes with tests left unrun', { failed: ['old'] }, { failed: ['old'], isIncomplete: true }],
    ['ends the command early', { failed: ['old'] }, { failed: ['old'], more: { doesMoreThanTest: true } }],
  ])('excuses nothing if it %s', (_what, baseline, now) => {
    expect(read(baseline, now, ['old']).run).toSatisfy((run: any) => run.outcome === 'failed' && !run.excused)
  })

  test('is excused exactly when every failure is listed and was red', () => {
    const names = ['a::one', 'a::two', 'b::three', 'b::four']
    let excused = 0
    for (const seed of seeds(200)) {
      const random = seeded(seed)
      const [red, failed, known] = [0.7, 0.3, 0.7].map((share) => names.filter(() => random.chance(share))) as [
        string[],
        string[],
        string[],
      ]
      const { run } = read(
        { failed: red },
        { failed, passed: ['fine'] },
        known.map((name) => name.slice(3)),
      )
      const isDue = failed.length > 0 && failed.every((name) => red.includes(name) && known.includes(name))
      expect(run.excused ?? false).toBe(isDue)
      excused += Number(isDue)
    }
    expect(excused).toBeGreaterThan(10)
  })
})

test('reported failures fail it whatever its exit code, unless they are what it expects', () => {
  const piped = { exitCode: 0, failed: ['adds'] }
  expect(read({}, piped).failure.cause).toBe('The check suite exited 0 but reported failing tests. Failing: adds.')
  expect(read({}, { ...piped, more: { expectsFailure: true } }).run.outcome).toBe('passed')
})

test('findings lead with the failing tests that are not excused', () => {
  const red = { failed: ['old', 'adds'] }
  expect(read(red, red, ['old']).failure.detail).toBe('1 test failed:\n- adds: expected 5\n\nError: it broke')
})

test.each<[string, Seen, Seen, boolean]>([
  ['fewer of the same tests', { failed: ['a', 'b'] }, { failed: ['a'] }, true],
  ['another test, in the same words', { failed: ['a'] }, { failed: ['b'] }, false],
  [
    'the same collection error',
    { failed: ['t.py'], isIncomplete: true },
    { failed: ['t.py'], isIncomplete: true },
    false,
  ],
  ['the same output of an unknown runner', {}, {}, true],
])('a waiver is on offer for %s: %4$s', (_what, baseline, now, isOffered) => {
  expect(read(baseline, now).failure.waiver).toBe(isOffered ? SUITE : undefined)
})

const lacking = (kind: string, name: string): Seen => ({
  more: { startFault: { cause: 'It is missing.', missing: { kind, name } } },
})
const EMPTY = { exitCode: 0, passed: [] }
const STOPPED = { failed: ['old'], isIncomplete: true }

test.each<[string, Seen, Seen, string | undefined]>([
  ['a program that was never there', lacking('program', 'pytest'), lacking('program', 'pytest'), 'start'],
  ['a file that is not its own', lacking('file', 'b/t.js'), lacking('file', 'b/t.js'), 'start'],
  ['a file that it was to write', lacking('file', 'a/t.js'), lacking('file', 'a/t.js'), undefined],
  ['a script that the change removed', { failed: ['a'] }, lacking('file', 'package.json'), undefined],
  ['no tests, then or now', EMPTY, EMPTY, 'no-tests'],
  ['tests that the change dropped', { failed: ['a'] }, EMPTY, undefined],
  ['a runner that quits at once and passes', EMPTY, { ...EMPTY, isIncomplete: true }, 'no-tests'],
  ['a script that only echoes', {}, { exitCode: 0, more: { hasEmptyScript: true } }, 'no-tests'],
  ['code that does not compile', EMPTY, { passed: [], isIncomplete: true }, undefined],
  ['a runner that always stops at a known failure', STOPPED, STOPPED, 'stops'],
])("the plan's fault, for %s, is %4$s", (_what, baseline, now, kind) => {
  expect(read(baseline, now, ['old']).run.fault?.kind).toBe(kind)
})
