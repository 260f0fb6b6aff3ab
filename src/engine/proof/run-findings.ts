// What the runs of a check show: approved tests that fail against the new code, and tests that no longer run.
import type { TestReport, TestResult } from '../results/report.ts'
import type { Pairing } from './pairing.ts'
import { rowsOf, type Loss } from './rows.ts'
import { countRun, filesOf, namesAll, testsGone } from './test-lists.ts'

/** What running one check showed. A report is absent where no reader knows the runner. */
export interface TestRuns {
  /** With the files of `asApproved` in place. `failed` is net of known failures. */
  asApproved?: { failed: boolean; report?: TestReport | undefined; excerpt: string } | undefined
  /** Without this change, and with everyone else's as they are now. */
  baseline?: TestReport | undefined
  /** On the true content. */
  now?: TestReport | undefined
  /** The plan means to change this file's tests. */
  isPlanned(path: string): boolean
}

const FAILING = 'The approved tests fail against the new code'
const GONE = 'Tests that ran before no longer run'
const MAX_EXCERPT_LINES = 12

export const isFromRuns = ({ what }: Pick<Loss, 'what'>): boolean => what === FAILING || what === GONE

const failuresIn = (report: TestReport | undefined): TestResult[] =>
  report?.tests.filter(({ outcome }) => outcome === 'failed') ?? []

function byFile(tests: TestResult[], pairing: Pairing, fallback: string): [string, TestResult[]][] {
  const files = filesOf(tests, pairing)
  const sorted = tests.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
  return [...Map.groupBy(sorted, (test) => files.get(test) ?? fallback)]
}

function failing({ asApproved, now }: TestRuns, pairing: Pairing, suspect: string): Loss[] {
  if (!asApproved?.failed) return []
  const stillRed = new Set(failuresIn(now).map(({ name }) => name))
  const failures = failuresIn(asApproved.report).filter(({ name }) => !stillRed.has(name))
  if (failures.length === 0) {
    return [{ path: suspect, what: FAILING, lines: [], notes: rowsOf(asApproved.excerpt).slice(-MAX_EXCERPT_LINES) }]
  }
  // A new test that the check asks for stayed in the run, and may miss a helper that was put back.
  const added = new Set(pairing.files.flatMap(({ path, before }) => (before === null ? path : [])))
  const approved = failures.filter(({ file }) => !added.has(file ?? ''))
  return byFile(approved, pairing, suspect).map(([path, tests]) => ({
    path,
    what: FAILING,
    lines: tests.map(({ name }) => `fails: ${name}`),
    notes: tests.slice(0, 3).flatMap(({ message }) => message ?? []),
  }))
}

/** Some runners count a failed test but only a passed package, so a failure that is gone proves nothing alone. */
function hasShrunk(before: TestReport, now: TestReport): boolean {
  const skipsMore = now.counts.skipped > before.counts.skipped
  return countRun(now) < (skipsMore ? countRun(before) : before.counts.passed)
}

function gone(
  before: TestReport | undefined,
  now: TestReport | undefined,
  pairing: Pairing,
  suspect: string,
  hasOtherCode = false,
): Loss[] {
  // This is asked only of a check that passed, so a run that was cut short has lost what it did not get to.
  if (!before) return []
  const fewer = (count: number): Loss[] => [
    { path: suspect, what: GONE, lines: [], notes: [`${countRun(before)} ran before, and ${count} now`] },
  ]
  if (!now) return countRun(before) > 0 ? fewer(0) : []
  const tests = testsGone(before, now, pairing, hasOtherCode)
  if (tests.length === 0)
    return !(namesAll(before) && namesAll(now)) && hasShrunk(before, now) ? fewer(countRun(now)) : []
  return byFile(tests, pairing, suspect).map(([path, lost]) => ({
    path,
    what: GONE,
    lines: lost.map(({ name }) => `not run: ${name}`),
  }))
}

/** `suspects` are the changed files, those most likely to be the cause first. */
export function runLosses(runs: TestRuns, pairing: Pairing, suspects: string[]): Loss[] {
  const { asApproved, baseline, now } = runs
  const unplanned = suspects.find((path) => !runs.isPlanned(path)) ?? suspects[0] ?? ''
  // A check may show its runner's output only when it fails.
  const byTests = now || asApproved?.failed === false ? gone(asApproved?.report, now, pairing, unplanned) : []
  // Only the baseline lacks the planned changes, and only it shows tests that the code itself keeps from running.
  const planned = suspects.find((path) => runs.isPlanned(path))
  const byAll = byTests.length === 0 ? gone(baseline, now, pairing, planned ?? unplanned, true) : []
  return [...failing(runs, pairing, unplanned), ...byTests, ...byAll]
}
