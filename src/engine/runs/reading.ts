// What one run of a check comes to, once its exit code is put beside what its runners reported.
import { pathKey } from '../../base/paths.ts'
import { counted, exactly, lines, oneLine, paragraphs } from '../../base/text.ts'
import type { CheckFault, CheckRun, Failure } from '../events.ts'
import { covers } from '../files/path-set.ts'
import { excerpt, showsNothingNew, signatureOf } from '../proof/output.ts'
import { surplus } from '../proof/rows.ts'
import type { StartFault } from '../proof/start-faults.ts'
import type { TestReport } from '../results/report.ts'
import type { Gate, State } from '../state.ts'
import { endOf } from '../views/evidence.ts'
import { faultText, testsText } from './faults.ts'
import { namesEveryFailure, unexcusedFailures, unlistedFailures } from './known-failures.ts'

const FINDING_CHARACTERS = 4_000
const SHOWN_TESTS = 20
/** A run with more failures than this is past excusing. */
const MAX_NAMED_FAILURES = 1_000

const STOPS =
  'cannot show that the known failures are all that is wrong, as it stops at them or does more than test. Have its runner leave them out, or check the rest in a command of its own.'

/** The deciding run of a command, with what to tell the author if it did not pass. */
export interface RunResult {
  run: CheckRun
  failure: Failure
  report?: TestReport
  /** It could not start or found no test, and had not done better at the baseline. */
  hadNothingToRun: boolean
}

/** A gate's checks, run on one tree. */
export interface Round {
  /** One for each check, on the true content. */
  results: RunResult[]
  /** Those with part of the change taken out. */
  variants: RunResult[]
  /** For a check that has lost tests, what it ran without the change. */
  before: Map<string, TestReport>
}

/** All that was seen of a run. */
export interface Observation {
  /** With the outcome that its exit code gives. */
  run: CheckRun
  output: string
  seconds: number
  tests?: { report: TestReport; list: string }
  startFault?: StartFault
  /** The command succeeds by a runner's failure, as `! pytest` does. */
  expectsFailure: boolean
  /** Where tests fail, the rest of the command is skipped, or its failure cannot be told from theirs. */
  doesMoreThanTest: boolean
  /** The script or target that it calls tests nothing. */
  hasEmptyScript: boolean
  correct(fault: StartFault | 'no-tests'): string | undefined
  readEvidence(name: string): string | undefined
}

const ranTests = (run: CheckRun | undefined): boolean =>
  run?.tests !== undefined && run.tests.passed + run.tests.failed > 0

/** Without a gate, the run is a baseline. */
export function readRun(state: State, gate: Gate | undefined, seen: Observation): RunResult {
  const reported = withReport(seen)
  const fault = faultIn(state, gate, reported, seen)
  const run: CheckRun = fault ? { ...reported, outcome: 'failed', fault } : withExcuses(state, reported, seen)
  const baseline = state.baseline?.get(run.command)
  const isEmpty = foundNoTest(run) || seen.hasEmptyScript || (!ranTests(run) && seen.startFault !== undefined)
  const hadNothingToRun = isEmpty && !ranTests(baseline)
  return { run, failure: failureIn(state, run, seen), report: seen.tests?.report, hadNothingToRun }
}

function withReport({ run, tests, startFault, expectsFailure }: Observation): CheckRun {
  if (run.outcome === 'interrupted' || expectsFailure) return run
  if (!tests) return startFault ? { ...run, outcome: 'failed' } : run
  const { runners, counts, isIncomplete } = tests.report
  const failing = tests.report.tests.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name)
  return {
    ...run,
    outcome: counts.failed > 0 ? 'failed' : run.outcome,
    tests: { runners, ...counts, incomplete: isIncomplete || undefined, list: tests.list },
    failing: failing.length > 0 ? failing.slice(0, MAX_NAMED_FAILURES) : undefined,
  }
}

const passedAny = (run: CheckRun | undefined): boolean => (run?.tests?.passed ?? 0) > 0

function faultIn(state: State, gate: Gate | undefined, run: CheckRun, seen: Observation): CheckFault | undefined {
  if (run.outcome === 'interrupted' || run.timedOut || (seen.expectsFailure && run.outcome === 'passed'))
    return undefined
  const baseline = gate && state.baseline?.get(run.command)
  if (stopsAtKnownFailures(state, run, seen) && (!gate || baseline?.fault?.kind === 'stops'))
    return { kind: 'stops', cause: STOPS }
  const { startFault } = seen
  // A runner reports each file that the sandbox kept it from starting as a failed test.
  const hasWorked = startFault?.kind === 'pipes' ? passedAny : ranTests
  // Where it worked before, it is the change that has broken it.
  if (hasWorked(run) || hasWorked(baseline)) return undefined
  if (!startFault) return lackOfTests(gate, run, seen)
  if (baseline?.outcome === 'passed' || isYetToBeWritten(state, gate, startFault)) return undefined
  return { kind: 'start', cause: `cannot start. ${startFault.cause}`, corrected: seen.correct(startFault) }
}

/** A runner that failed part way, as on a compile error, may have had tests to run. */
export const foundNoTest = (run: CheckRun): boolean =>
  run.tests !== undefined && !ranTests(run) && !(run.tests.incomplete && run.exitCode !== 0)

function lackOfTests(gate: Gate | undefined, run: CheckRun, seen: Observation): CheckFault | undefined {
  if (!foundNoTest(run) && !seen.hasEmptyScript) return undefined
  const corrected = seen.correct('no-tests')
  // Before the work, its tests may be yet to come.
  return gate || corrected !== undefined ? { kind: 'no-tests', cause: 'runs no test.', corrected } : undefined
}

function isYetToBeWritten(state: State, gate: Gate | undefined, { missing }: StartFault): boolean {
  if (missing?.kind !== 'file') return false
  const planned = gate?.kind === 'milestone' ? gate.paths : state.declared
  return [missing.name, ...(missing.others ?? [])].some((path) => covers(planned, pathKey(path, state.foldCase)))
}

/** Its named failures are all that is wrong with it. */
const isExplained = (run: CheckRun, { doesMoreThanTest }: Observation): boolean =>
  namesEveryFailure(run) && !run.tests?.incomplete && !run.timedOut && !doesMoreThanTest

function stopsAtKnownFailures(state: State, run: CheckRun, seen: Observation): boolean {
  return namesEveryFailure(run) && !isExplained(run, seen) && unlistedFailures(state, run.failing ?? []).length === 0
}

function withExcuses(state: State, run: CheckRun, seen: Observation): CheckRun {
  if (run.outcome !== 'failed') return run
  if (isExplained(run, seen) && unexcusedFailures(state, run.failing ?? []).length === 0)
    return { ...run, excused: true }
  return failsAsBefore(state, run, seen) ? { ...run, noWorse: true } : run
}

function failsAsBefore(state: State, run: CheckRun, seen: Observation): boolean {
  const earlier = state.waivedRuns.get(run.command) ?? state.baseline?.get(run.command)
  if (run.timedOut || earlier?.outcome !== 'failed' || earlier.exitCode !== run.exitCode) return false
  // Failures that a runner only counts make its report incomplete too, but then the output says what they are.
  if (run.tests?.incomplete && (run.failing !== undefined || run.tests.failed === 0)) return false
  if (run.failing && earlier.failing)
    return isExplained(run, seen) && surplus([...run.failing], [...earlier.failing]).length === 0
  const output = seen.readEvidence(earlier.evidence)
  return output !== undefined && showsNothingNew(output, seen.output)
}

function failureIn(state: State, run: CheckRun, seen: Observation): Failure {
  const { command, fault, noWorse, failing = [] } = run
  const blamed = unexcusedFailures(state, failing)
  const cause = fault ? faultText(command, fault) : `The check ${exactly(command)} ${endingOf(run, seen, blamed)}`
  const reported = failingTestsText(seen.tests?.report, new Set(blamed))
  const failure = {
    cause,
    detail: paragraphs(reported, excerpt(seen.output, FINDING_CHARACTERS - reported.length)),
    signature: signatureOf(cause + seen.output),
    command,
  }
  if (!noWorse) return failure
  return { ...failure, cause: `${cause} It shows no failure that it did not show before any work.`, waiver: command }
}

function endingOf(run: CheckRun, { output, seconds, startFault }: Observation, blamed: readonly string[]): string {
  if (run.outcome === 'interrupted') return `was cut off. ${oneLine(output, 200)}`.trim()
  const ending = `${endOf(run)}${run.timedOut ? ` after ${seconds} s` : ''}.`
  if (blamed.length > 0) return `${ending} Failing: ${testsText(blamed)}.`
  return run.exitCode === 0 && startFault ? `${ending} ${oneLine(startFault.cause, 300)}` : ending
}

function failingTestsText(report: TestReport | undefined, blamed: ReadonlySet<string>): string {
  const failed = report?.tests.filter(({ name, outcome }) => outcome === 'failed' && blamed.has(name)) ?? []
  if (failed.length === 0) return ''
  const room = FINDING_CHARACTERS / 2 / Math.min(failed.length, SHOWN_TESTS)
  const shown = failed
    .slice(0, SHOWN_TESTS)
    .map(({ name, message }) => `- ${oneLine(message ? `${name}: ${message}` : name, room)}`)
  return lines(`${counted(failed.length, 'test')} failed:`, ...shown)
}
