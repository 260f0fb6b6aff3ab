// One report from all that was heard of a run. A runner may have been heard in several ways, and the best one counts.
import { startsOneRunner } from './commands.ts'
import type { Recorded } from './record.ts'
import type { TestReport, TestResult } from './report.ts'
import type { Launch, Stops } from './stops.ts'
import { noCounts, OUTCOMES, type Counts, type Tally } from './tally.ts'

export interface Heard extends Launch {
  /** From preloads and shims. */
  recorded: readonly Recorded[]
  /** From report files. */
  filed: readonly Tally[]
  printed: readonly Tally[]
  stops: Stops
  hadPreloads: boolean
  exitCode: number | null | undefined
}

/** Their report files say more than their output. */
const FILING_RUNNERS = ['Maven', 'Gradle', 'JUnit']
const PIPE = /(?<!\|)\|(?!\|)/
const MAY_LOSE_EXIT_CODE = /[|;\n]/

const total = ({ counts }: Tally): number => counts.passed + counts.failed + counts.skipped
const isRed = (tally: Tally): boolean => tally.hasFailures || tally.isIncomplete
const isBuild = ({ runner }: Tally): boolean => FILING_RUNNERS.includes(runner)
const scriptsOf = (runs: readonly Recorded[]): string[] => [...new Set(runs.map(({ script }) => script))]

function lastWordOf({ name }: TestResult): string {
  const words = name.slice(-100).match(/[\p{L}\p{N}_]+/gu)
  return words?.at(-1) ?? name
}

/** The command passed, and nothing in it could have lost a runner's exit code. */
const hasTrulyPassed = ({ exitCode, command, recorded }: Heard): boolean =>
  exitCode === 0 && ![command, ...scriptsOf(recorded)].some((text) => MAY_LOSE_EXIT_CODE.test(text))

function recordedIn(heard: Heard): Recorded[] {
  const shown = heard.printed.filter(({ isSeen }) => isSeen)
  const ran = new Set(shown.map(({ runner }) => runner))
  const foundNone = new Set(shown.filter((tally) => total(tally) === 0 && !isRed(tally)).map(({ runner }) => runner))
  const hasPassed = hasTrulyPassed(heard) && ![...heard.recipes.values()].some((text) => PIPE.test(text))
  const isAllEmpty = heard.recorded.every(({ tally }) => total(tally) === 0)
  return heard.recorded.filter(({ tally }) => {
    // What failed out of sight was meant to, as a fixture is.
    const isFixture = hasPassed && isRed(tally) && !ran.has(tally.runner)
    // Only the output tells a runner that failed for finding no test from one that could not start.
    return !isFixture && !(isAllEmpty && foundNone.has(tally.runner))
  })
}

/** Leaves out what repeats a recorded runner, and what its tests printed. */
function printedBeside(recorded: readonly Recorded[], heard: Heard): Tally[] {
  const { printed, command, hadPreloads } = heard
  const known = new Set(recorded.map(({ tally }) => tally.runner))
  if (known.size > 0 && startsOneRunner(command, scriptsOf(recorded))) return []
  const isTestsOutput = known.size > 0 && hasTrulyPassed(heard)
  return printed.filter((tally) => {
    if (!tally.isSeen && !(tally.isGlimpsed && hadPreloads)) return false
    // A build may pass through its test phase without being asked for tests.
    if (isBuild(tally) && total(tally) === 0 && !/[\s:]test\b|junit/i.test(command)) return false
    return !known.has(tally.runner) && !(isTestsOutput && isRed(tally))
  })
}

/** Leaves out files that repeat a runner which was heard otherwise. */
function filedBeside(others: readonly Tally[], heard: Heard): Tally[] {
  // Beside a runner that truly passed, a red report is something that its tests wrote.
  const isTestsOutput = others.some((tally) => total(tally) > 0) && hasTrulyPassed(heard)
  const filed = heard.filed.filter((tally) => !(isTestsOutput && isRed(tally)))
  if (filed.length === 0) return []
  const words = new Set(others.flatMap(({ tests }) => tests.map(lastWordOf)))
  const unnamedSizes = new Set(others.filter((tally) => tally.tests.length < total(tally)).map(total))
  return filed.filter(({ tests }) => {
    const repeated = tests.filter((test) => words.has(lastWordOf(test))).length
    return !unnamedSizes.has(tests.length) && repeated * 2 <= tests.length
  })
}

/** Leaves out each failure that passed when it was tried again. */
function afterRetries(tests: TestResult[]): TestResult[] {
  const lastPass = new Map(tests.flatMap(({ name, outcome }, at) => (outcome === 'passed' ? [[name, at]] : [])))
  return tests.filter(({ name, outcome }, at) => outcome !== 'failed' || at > (lastPass.get(name) ?? -1))
}

/** The number goes first, as it is the end of a name that is matched. */
function numbered(tests: TestResult[]): TestResult[] {
  const seen = new Map<string, number>()
  return tests.map((test) => {
    const count = (seen.get(test.name) ?? 0) + 1
    seen.set(test.name, count)
    return count === 1 ? test : { ...test, name: `(${count}) ${test.name}` }
  })
}

function sumOf(tallies: readonly Tally[]): Counts {
  const sum = noCounts()
  for (const { counts } of tallies) for (const outcome of OUTCOMES) sum[outcome] += counts[outcome]
  return sum
}

export function reportOf(heard: Heard): TestReport | undefined {
  const { exitCode, command, stops } = heard
  const recorded = recordedIn(heard)
  const printed = printedBeside(recorded, heard)
  const builds = printed.filter(isBuild)
  const others = [...recorded.map(({ tally }) => tally), ...printed.filter((tally) => !isBuild(tally))]
  const filed = filedBeside(others, heard)
  const counted = [...others, ...(filed.length > 0 ? filed : builds)]
  if (counted.length === 0) return undefined

  const counts = sumOf(counted)
  const found = counted.flatMap((tally) => tally.tests)
  const named = found.filter(({ outcome }) => outcome === 'failed').length
  const hasUnnamedFailure = Math.max(counts.failed, sumOf(builds).failed) > named
  const tests = numbered(exitCode === 0 && !PIPE.test(command) ? afterRetries(found) : found)
  counts.failed -= found.length - tests.length

  const all = [...others, ...builds, ...filed]
  const runners = [...new Set(all.map(({ runner }) => runner))]
  const red = recorded.filter(({ tally }) => tally.hasFailures)
  const redPlaces = [
    ...red.map(({ tally, folder }) => folder ?? tally),
    ...printed.filter((tally) => tally.hasFailures),
  ]
  const redRun = {
    failing: [...new Set(all.filter((tally) => tally.hasFailures).map(({ runner }) => runner))],
    scripts: scriptsOf(red),
    packages: new Set(redPlaces).size,
  }
  const failedOtherwise = (exitCode ?? 0) !== 0 && named === 0 && counts.passed + counts.skipped > 0
  const isIncomplete =
    hasUnnamedFailure ||
    failedOtherwise ||
    exitCode === null ||
    [...all, ...heard.printed.filter(isBuild)].some((tally) => tally.isIncomplete) ||
    (counts.failed > 0 && stops.leaveDoubt(redRun))
  return { runners, tests, counts, isIncomplete }
}
