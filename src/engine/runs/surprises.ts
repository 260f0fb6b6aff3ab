// What the baseline has shown that the plan did not expect. The owner and the lead hear of it at once.
import { exactly, lines, listed, oneLine, present, type Part } from '../../base/text.ts'
import type { CheckRun, Event } from '../events.ts'
import { byproductsAmong } from '../files/changes.ts'
import { overlaps, pathSetOf } from '../files/path-set.ts'
import { plannedChecks } from '../milestones/assurance.ts'
import { startsNothing } from '../results/commands.ts'
import type { State } from '../state.ts'
import { alertLead } from '../team/inbox.ts'
import { CORRECT_THE_CHECK, faultText, testsText } from './faults.ts'
import { absentFailures, namesEveryFailure, unlistedFailures } from './known-failures.ts'

/** A check that looks for files, or names one that the plan is to write, is meant to be red until the work is there. */
function awaitsFiles({ declared, foldCase }: State, command: string): boolean {
  const paths = command
    .split(/[\s'"();&|<>$`]+/)
    .filter((word) => /\w[./]|[./][\w*]/.test(word))
    .map((path) => path.replace(/^\.\//, ''))
  return paths.length > 0 && (startsNothing(command) || overlaps(declared, pathSetOf(paths, foldCase)))
}

function redFinalCheck(state: State, run: CheckRun): Part {
  if (run.command !== state.approved?.plan.check || run.outcome !== 'failed' || run.timedOut) return undefined
  if (!run.failing && awaitsFiles(state, run.command)) return undefined
  const unlisted = unlistedFailures(state, run.failing ?? [])
  if (namesEveryFailure(run) && unlisted.length === 0) return undefined
  const tests = unlisted.length > 0 ? `: ${testsText(unlisted)}` : ''
  return `The final check ${exactly(run.command)} is red before any work${tests}. What no milestone mends, and known_failures does not list, ends in a repair.`
}

const surpriseIn = (state: State, run: CheckRun): Part =>
  run.fault ? faultText(run.command, run.fault) : redFinalCheck(state, run)

function neverRed(state: State, runs: readonly CheckRun[]): Part {
  const absent = absentFailures(state, runs).map((name) => oneLine(name, 200))
  return (
    absent.length > 0 &&
    `No check names these known_failures as red before any work, so they excuse nothing: ${listed(absent)}.`
  )
}

/** `leftBehind` changed while the first baseline ran. */
export function concludeBaseline(state: State, runs: CheckRun[], leftBehind: readonly string[]): Event[] {
  const ran: Event = { type: 'baseline-ran', runs, byproducts: byproductsAmong(state, leftBehind) }
  const surprises = present([...runs.map((run) => surpriseIn(state, run)), !state.baseline && neverRed(state, runs)])
  if (surprises.length === 0) return [ran]
  const nextStep = runs.some(({ fault }) => fault)
    ? CORRECT_THE_CHECK
    : 'If that is as the plan expects, end your turn.'
  return [ran, alertLead(state, lines('Tell the owner what the baseline shows.', ...surprises, nextStep))]
}

/** Those that no later run has put right. */
export function standingSurprises(state: State): string[] {
  const checks = plannedChecks(state.approved?.plan)
  const runs = checks.flatMap((command) => state.baseline?.get(command) ?? [])
  const stands = ({ command, fault }: CheckRun): boolean =>
    fault ? state.faultyChecks.has(command) : !state.acceptedRuns.has(command) && state.final.runs.length === 0
  const isMeasured = state.baseline !== undefined && runs.length === checks.length
  return present([...runs.filter(stands).map((run) => surpriseIn(state, run)), isMeasured && neverRed(state, runs)])
}
