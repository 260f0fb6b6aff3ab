import { expect, test } from 'vitest'
import type { TestReport, TestResult } from '../../../../src/engine/results/report.ts'
import { found, type Change } from './changes.ts'

const OUTCOMES: Record<string, TestResult['outcome']> = { '!': 'failed', '~': 'skipped' }

/** A name may start with "!" for a failure or "~" for a skip, and end with "@" and its file. */
function report(names: string[], unnamed: Partial<TestReport['counts']> = {}): TestReport {
  const counts = { passed: 0, failed: 0, skipped: 0, ...unnamed }
  const tests = names.map((each): TestResult => {
    const [name = '', file] = each.replace(/^[!~]/, '').split('@')
    return { name, outcome: OUTCOMES[each[0]!] ?? 'passed', ...(file && { file }) }
  })
  for (const { outcome } of tests) counts[outcome]++
  return { runners: ['any'], tests, counts, isIncomplete: false }
}

const one = (title: string, value = 1) => `it('${title}', () => {\n  expect(f(${value})).toBe(${value})\n})\n`
const T = 'test/a.test.js'
const CODE: Change = ['src/a.js', 'a', 'b']
const CONFIG: Change = ['vite.config.ts', '', "exclude: ['b']"]
const passing = (names: TestReport) => ({ failed: false, report: names, excerpt: '' })
const lines = (...args: Parameters<typeof found>) => found(...args).flatMap((each) => each.lines)

test('failing approved tests come first, by file, without those that were known to fail', () => {
  const asApproved = { failed: true, report: report([`!adds@${T}`, '!old', 'other']), excerpt: 'noise' }
  const findings = found(
    [CODE, [T, one('adds'), one('adds', 2)]],
    {},
    { asApproved, now: report(['adds', '!old', 'other']) },
  )
  expect(findings).toMatchObject([
    { path: T, what: 'The approved tests fail against the new code', lines: ['fails: adds'] },
    { path: T, what: 'Tests are removed, skipped or changed' },
  ])
})

test('a failure that names no test shows the output, and one approval covers the next run', () => {
  const changes: Change[] = [CODE, [T, one('a'), one('a') + one('b')]]
  const [first, second] = ['took 1 s', 'took 2 s'].map(
    (excerpt) => found(changes, {}, { asApproved: { failed: true, excerpt } })[0]!,
  )
  expect(first).toMatchObject({ path: T, lines: ['took 1 s'], key: second!.key })
})

test('a new test that fails as approved is no approved test', () => {
  const asApproved = { failed: true, report: report([`!b@${T}`]), excerpt: '' }
  expect(found([[T, null, one('b')]], {}, { asApproved, now: report(['b']) })).toEqual([])
})

test.each<[string, TestReport, TestReport | undefined, string[]]>([
  ['all still run', report(['a']), report(['a', 'b', '~c']), []],
  ['one is gone and another added', report(['a', 'b']), report(['a', 'c']), ['not run: b']],
  ['one is skipped', report(['a', 'b']), report(['a', '~b']), ['not run: b']],
  ['one of two namesakes is gone', report(['a', 'a']), report(['a']), ['not run: a']],
  ['one without a title has moved down', report(['test 1']), report(['new', 'test 2']), []],
  ['a skipped one is gone', report(['a', '~b']), report(['a']), []],
  ['a doc example has moved', report(['src/lib.rs - add']), report(['src/sums.rs - add']), []],
  ['a file now loads', report([`!${T}@${T}`]), report([`a@${T}`]), []],
  ['a failing one is gone', report([`!a@${T}`]), report([`b@${T}`]), ['not run: a']],
  ['only failures are named', report(['!a'], { passed: 2 }), report([], { passed: 3 }), []],
  ['fewer are counted', report([], { passed: 3 }), report([], { passed: 2 }), ['3 ran before, and 2 now']],
  ['a counted failure is skipped', report([], { failed: 1 }), report([], { skipped: 1 }), ['1 ran before, and 0 now']],
  ['the runner no longer reports', report(['a']), undefined, ['1 ran before, and 0 now']],
])('what is said of the lists of tests when %s', (_when, before, now, said) => {
  expect(
    lines([CODE, CONFIG], {}, { asApproved: passing(before), now }).filter((line) => !line.startsWith('+')),
  ).toEqual(said)
})

test.each<[string, Change[], string[], string[], string[]]>([
  ['retitled', [[T, one('adds'), one('sums up')]], ['a > adds'], ['a > sums up'], []],
  [
    'moved',
    [
      [T, one('adds'), null],
      ['test/b.test.js', null, one('adds')],
    ],
    ['a > adds'],
    ['b > adds'],
    [],
  ],
  ['put in a group', [[T, one('adds'), `describe('f', () => {\n${one('adds')}})`]], ['adds'], ['f > adds'], []],
  ['retitled with its rows', [[T, one('adds %i'), one('sums %i')]], ['adds 1', 'adds 2'], ['sums 1', 'sums 2'], []],
  [
    'renamed in Go',
    [['a_test.go', 'func TestA(t) {\nf()\n}', 'func TestB(t) {\nf()\n}']],
    ['p.TestA/x', 'p.TestA'],
    ['p.TestB/x', 'p.TestB'],
    [],
  ],
  [
    'a file that is renamed',
    [
      ['t/a.t', 'ok(1);', null],
      ['t/b.t', null, 'ok(1);'],
    ],
    ['t/a.t'],
    ['t/b.t'],
    [],
  ],
  [
    'retitled out of the filter',
    [[T, one('adds'), one('slow') + one('fast', 2)]],
    ['adds'],
    ['fast'],
    ['not run: adds'],
  ],
  [
    'hidden behind a longer title',
    [[T, one('adds'), one('adds') + one('adds more', 2)]],
    ['adds'],
    ['adds more'],
    ['not run: adds'],
  ],
])('what is said of a test that is %s', (_how, changes, before, now, said) => {
  expect(lines(changes, {}, { asApproved: passing(report(before)), now: report(now) })).toEqual(said)
})

test('lists of tests acquit settings and moves that the source alone would doubt', () => {
  const text = 'assert(a)'
  const changes: Change[] = [CONFIG, ['tests/a_test.lua', text, null], ['tests/unit/a_test.lua', null, text]]
  expect(found(changes)).toHaveLength(2)
  expect(found(changes, {}, { asApproved: passing(report(['a'])), now: report(['a']) })).toEqual([])
})

test.each<[string, TestReport, TestReport | undefined, string[]]>([
  ['one is gone', report(['a', 'b']), report(['a']), ['not run: b']],
  ['the runner no longer reports', report(['a', '!b']), undefined, ['2 ran before, and 0 now']],
  ['the run is cut short', report(['a', '!b']), { ...report(['a']), isIncomplete: true }, ['not run: b']],
  ['a title is computed', report([`takes ten@${T}`]), report([`takes twenty@${T}`]), []],
  ['one file loses what another gains', report([`a@${T}`]), report(['b@tests/other.py']), ['not run: a']],
  ['an example moves with its code', report(['calc.add@calc.py']), report(['sums.add@sums.py']), []],
])('what the run without the change shows when %s', (_when, baseline, now, said) => {
  expect(lines([CODE], {}, { baseline, now })).toEqual(said)
})

test('the baseline shows a test that the code keeps from running even as approved', () => {
  const runs = { asApproved: passing(report(['a'])), baseline: report(['a', 'b']), now: report(['a']) }
  expect(lines([CODE], {}, runs)).toEqual(['not run: b'])
})

test('what the plan means to change is still found, and marked', () => {
  const changes: Change[] = [
    CODE,
    [T, one('adds') + one('old', 2), one('adds')],
    ['test/b.test.js', one('b'), one('b', 3)],
  ]
  const runs = {
    baseline: report(['adds', 'old', 'b']),
    now: report(['adds', 'b']),
    isPlanned: (path: string) => path === T,
  }
  expect(found(changes, {}, runs).map(({ path, planned }) => [path, planned])).toEqual([
    [T, true],
    [T, true],
    ['test/b.test.js', undefined],
  ])
})
