// What follows once the engine has run a gate's checks and looked the change over.
import { lines, listed } from '../../base/text.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { CheckRun, Event, Failure, Measurement, Rank, Weakening } from '../events.ts'
import { byproductsAmong, drift } from '../files/changes.ts'
import { offLimitsWrites } from '../files/off-limits.ts'
import { brokenCause } from '../proof/citations.ts'
import { weakeningLines } from '../proof/weakening-lines.ts'
import { blameThePlan, withoutTests } from '../runs/faults.ts'
import { mayLook } from '../runs/peers.ts'
import type { RunResult } from '../runs/reading.ts'
import type { Gate, State } from '../state.ts'
import { checkOf, checksOf } from './assurance.ts'
import { fail, gateAt, inconclusive, type Ticket } from './attempts.ts'
import { failureOf } from './failure.ts'
import { openReview } from './review.ts'
import { isAccepted } from './status.ts'
import { abandonedDeliveries, deliveriesOf } from './track.ts'

const SHOWN_CITATIONS = 50

export interface CheckResults {
  runs: RunResult[]
  /** The runs that did not decide it. */
  others?: CheckRun[]
  discriminates?: boolean
  before: Measurement
  after: Measurement
  weakenings: Weakening[]
  /** Files that the change leaves as placeholders. */
  stubs: string[]
  citations?: { sound: number; broken: string[] }
  rank?: Rank
}

export function concludeChecks(state: State, ticket: Ticket, results: CheckResults): Event[] {
  const gate = gateAt(state, ticket)
  if (gate?.status !== 'checking') return []
  const moved = drift(state, results.before, results.after)
  const byproducts = byproductsAmong(state, moved)
  const planned = results.weakenings.filter((finding) => finding.planned)
  const ran: Event = {
    type: 'checks-ran',
    milestone: gate.id,
    runs: results.runs.map(({ run }) => run),
    byproducts,
    cited: results.citations?.sound,
    standing: results.rank,
    others: results.others?.length ? results.others : undefined,
    discriminates: results.discriminates,
    planned: planned.length > 0 ? planned : undefined,
  }
  const setback = setbackIn(state, gate, results.runs)
  if (setback) return [ran, ...setback]
  const disturbed = moved.filter((path) => !byproducts.includes(path))
  if (disturbed.length === 0) return [ran, ...afterPassing(state, gate, results)]
  const reason = `${listed(disturbed)} changed while the checks ran. A file that a check rewrites belongs in the plan's "shared".`
  return [ran, ...inconclusive(state, gate, reason, { recheck: results.after, changed: disturbed })]
}

/** What follows from the first check that did not pass, if there is one. */
function setbackIn(state: State, gate: Gate, runs: RunResult[]): Event[] | undefined {
  for (const command of checksOf(state, gate)) {
    const result = runs.find(({ run }) => run.command === command)
    if (!result) return inconclusive(state, gate, `The check "${command}" did not run.`)
    if (result.run.outcome === 'interrupted') return inconclusive(state, gate, result.failure.cause)
    if (isRed(state, gate, result.run)) return afterRed(state, gate, result)
  }
  return undefined
}

/** An attempt is spent only on a failure that neither others nor the plan can be the cause of. */
function afterRed(state: State, gate: Gate, { run, failure }: RunResult): Event[] {
  const { command, disturbed, entangled, fault } = run
  // With no correction in sight, what the check lacks may be something that the author forgot.
  const mayBeItsOwn = disturbed !== undefined || (fault !== undefined && fault.corrected === undefined)
  if (mayBeItsOwn && mayLook(state, gate))
    return [{ type: 'checks-disturbed', milestone: gate.id, failure, hash: gate.measured?.hash ?? '' }]
  if (disturbed) return [{ type: 'checks-deferred', milestone: gate.id, entangled }]
  return fault ? blameThePlan(state, gate, command, fault, failure) : fail(state, gate, failure)
}

/** It failed, and nothing lets that pass. */
export const isRed = (state: State, gate: Gate, run: CheckRun): boolean =>
  run.outcome === 'failed' && !isExcused(state, gate, run)

function isExcused(state: State, gate: Gate, { command, noWorse, excused, fault }: CheckRun): boolean {
  if (excused || (noWorse && state.waived.has(command))) return true
  if (fault?.kind === 'no-tests' && state.waived.has(withoutTests(command))) return true
  if (gate.kind === 'milestone') return false
  // The plan-wide check may need what the owner dropped; repairing it would undo that decision.
  const isVouchedFor = deliveriesOf(state).some((each) => isAccepted(each) && checkOf(state, each) === command)
  return abandonedDeliveries(state).length > 0 && !isVouchedFor
}

function afterPassing(state: State, gate: Gate, results: CheckResults): Event[] {
  const findings = [
    ...results.weakenings.filter(({ planned }) => !planned),
    ...offLimitsWrites(state, gate, results.after),
  ]
  const refused = findings.filter(({ key }) => state.testRulings.get(key)?.approved === false)
  if (refused.length > 0) return fail(state, gate, refusedChange(refused))
  const unseen = findings.filter(({ key }) => !state.testRulings.has(key))
  if (unseen.length > 0) return [queueDecision(state, { kind: 'tests', milestone: gate.id, findings: unseen })]
  const failure = hollowness(state, gate, results) ?? miscitation(results)
  return failure ? fail(state, gate, failure) : openReview(state, gate, results.after)
}

export function refusedChange(findings: readonly Weakening[], why?: string): Failure {
  const paths = new Set(findings.map(({ path }) => path))
  const cause = `The owner refused the change to ${listed(paths)}; put it back as it was.`
  return { ...failureOf(cause, lines(why, ...weakeningLines(findings))), ordered: true }
}

/** A change that delivers nothing, whatever its check says. */
function hollowness(state: State, gate: Gate, { before, stubs }: CheckResults): Failure | undefined {
  if (gate.kind === 'final') return undefined
  const owesFiles = !gate.isRepair && gate.spec.files.length > 0 && gate.spec.command === undefined
  // A job that it left running, or a host that died, can make its own work look like anyone's.
  const mayBeItsOwn = before.beside?.some(({ path }) => state.patches.unclear.has(path)) ?? false
  const isEmpty = before.changes.length === 0 && !mayBeItsOwn
  if (!owesFiles || (!isEmpty && stubs.length === 0)) return undefined
  const cause = isEmpty ? 'No file was changed.' : `${listed(stubs)} is only a placeholder.`
  const waiver = `${gate.id}: ${cause}`
  return state.waived.has(waiver) ? undefined : { ...failureOf(cause), waiver }
}

function miscitation({ citations }: CheckResults): Failure | undefined {
  if (!citations || citations.broken.length === 0) return undefined
  const detail = citations.broken.slice(0, SHOWN_CITATIONS).join('\n')
  return { cause: brokenCause(citations.broken), detail, signature: detail }
}
