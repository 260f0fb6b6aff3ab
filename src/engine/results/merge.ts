// One report from all that was heard of a run. A runner may have been heard in several ways, and the best one counts.
import { startsOneRunner } from './commands.ts'
import type { TestReport, TestResult } from './report.ts'
import type { Launch, Stops } from './stops.ts'
import { noCounts, OUTCOMES, type Tally } from './tally.ts'

export interface Heard extends Launch {
  /** From preloads and shims, each with the package script that it ran under. */
  recorded: readonly { tally: Tally; script: string }[]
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

const lastWordOf = (name: string): string =>
  name
    .slice(-100)
    .match(/[\p{L}\p{N}_]+/gu)
    ?.at(-1) ?? name
const total = ({ counts }: Tally): number => counts.passed + counts.failed + counts.skipped

/** A command that passes, and cannot have lost an exit code, meant whatever failed out of sight: a fixture, say. */
function withoutFixtures({ recorded, printed, command, recipes, exitCode }: Heard): Tally[] {
  const mayHide = /[|>]/.test(command) || [...recipes.values()].some((text) => PIPE.test(text))
  const shown = new Set(printed.filter(({ isSeen }) => isSeen).map(({ runner }) => runner))
  const isFixture = ({ tally, script }: Heard['recorded'][number]): boolean =>
    exitCode === 0 &&
    !mayHide &&
    !/[|>]/.test(script) &&
    !shown.has(tally.runner) &&
    (tally.hasFailures || tally.isIncomplete)
  return recorded.filter((run) => !isFixture(run)).map(({ tally }) => tally)
}

/** Leaves out what repeats a recorded runner, and what its tests printed. */
function printedBeside(recorded: readonly Tally[], heard: Heard): Tally[] {
  const { printed, command, exitCode, hadPreloads } = heard
  const known = new Set(recorded.map(({ runner }) => runner))
  const scripts = [...new Set(heard.recorded.map(({ script }) => script))]
  if (known.size > 0 && startsOneRunner(command, scripts)) return []
  const isTestsOutput = known.size > 0 && exitCode === 0 && ![command, ...scripts].some((text) => /[|;\n]/.test(text))
  return printed.filter((tally) => {
    if (known.has(tally.runner) || (tally.runner === 'TAP' && known.has('node:test') && total(tally) === 0))
      return false
    if (isTestsOutput && (tally.hasFailures || tally.isIncomplete)) return false
    return tally.isSeen || (tally.isGlimpsed && hadPreloads)
  })
}

/** Leaves out files that repeat a runner which was heard otherwise. */
function filedBeside(others: readonly Tally[], filed: readonly Tally[]): Tally[] {
  if (filed.length === 0) return []
  const words = new Set(others.flatMap(({ tests }) => tests.map(({ name }) => lastWordOf(name))))
  const sizes = new Set(others.map(total))
  return filed.filter((tally) => {
    const { tests } = tally
    const repeated = tests.filter(({ name }) => words.has(lastWordOf(name))).length
    return tally.isSeen && !sizes.has(tests.length) && repeated * 2 <= tests.length
  })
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

export function reportOf(heard: Heard): TestReport | undefined {
  const recorded = withoutFixtures(heard)
  const printed = printedBeside(recorded, heard)
  const builds = heard.printed.filter(({ runner }) => FILING_RUNNERS.includes(runner))
  const others = [...recorded, ...printed.filter((tally) => !builds.includes(tally))]
  const filed = filedBeside(others, heard.filed)
  const counted = [...others, ...(filed.length > 0 ? filed : printed.filter((tally) => builds.includes(tally)))]
  if (counted.length === 0) return undefined

  const counts = noCounts()
  for (const { counts: own } of counted) for (const outcome of OUTCOMES) counts[outcome] += own[outcome]
  const tests = numbered(counted.flatMap((tally) => tally.tests))
  const all = [...new Set([...recorded, ...printed, ...filed])]
  const runners = [...new Set(all.map(({ runner }) => runner))]
  const failing = all.filter(({ hasFailures }) => hasFailures).map(({ runner }) => runner)
  const scripts = new Set(heard.recorded.filter(({ tally }) => tally.hasFailures).map(({ script }) => script))

  const named = tests.filter(({ outcome }) => outcome === 'failed').length
  const hasUnnamedFailure = counts.failed > named || builds.some((build) => build.counts.failed > named)
  const failedOtherwise = (heard.exitCode ?? 0) !== 0 && named === 0 && counts.passed + counts.skipped > 0
  const isIncomplete =
    hasUnnamedFailure ||
    failedOtherwise ||
    heard.exitCode === null ||
    [...counted, ...builds].some((tally) => tally.isIncomplete) ||
    (named > 0 && heard.stops.leaveDoubt([...scripts], runners, failing))
  return { runners, tests, counts, isIncomplete }
}
