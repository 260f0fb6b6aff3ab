// What follows once the engine has run a gate's checks and looked the change over.
import { queueDecision } from '../decisions/queue.ts'
import type { CheckRun, Event, Failure, Measurement, Standing, Weakening } from '../events.ts'
import { drift, fail, inconclusive, isAuthored, type Ticket } from './attempts.ts'
import { pathKey } from '../files/globs.ts'
import { panelOf } from './verifiers.ts'
import { brokenCause } from '../proof/citations.ts'
import { passSeat } from './review.ts'
import { FINAL_AUDITOR } from '../team/roles.ts'
import {
  checksOf,
  deliveriesOf,
  isAbandoned,
  isAuditedByCritic,
  milestonesOf,
  type Gate,
  type State,
} from '../state.ts'
import { weakeningLines } from '../decisions/text.ts'
import { listed } from '../../base/text.ts'
import { trespassesOf } from '../files/off-limits.ts'

export interface CheckResults {
  /** The deciding run of each command, with what to tell the author if it did not pass. */
  runs: { run: CheckRun; failure: Failure }[]
  before: Measurement
  after: Measurement
  weakenings: Weakening[]
  /** Files that the change leaves as placeholders. */
  stubs: string[]
  citations?: { sound: number; broken: string[] }
  standing?: Standing
}

/** Of the files that moved while checks ran, those that no agent wrote and no plan names are the checks' own output. */
export function byproductsAmong(state: State, paths: string[]): string[] {
  return paths.filter((path) => !isAuthored(state, pathKey(path, state.foldCase)))
}

export function concludeChecks(state: State, ticket: Ticket, results: CheckResults): Event[] {
  const gate = ticket.milestone === null ? state.final : state.milestones.get(ticket.milestone)
  if (state.ended || gate?.step !== ticket.step || gate.status !== 'checking') return []
  const { runs, before, after, citations, standing } = results
  const moved = drift(state, before, after)
  const byproducts = byproductsAmong(state, moved)
  const ran: Event = {
    type: 'checks-ran',
    milestone: gate.id,
    runs: runs.map(({ run }) => run),
    byproducts,
    cited: citations?.sound,
    standing,
  }

  for (const command of checksOf(state, gate)) {
    const result = runs.find(({ run }) => run.command === command)
    if (!result || result.run.outcome === 'interrupted') {
      return [ran, ...inconclusive(state, gate, result?.failure.cause ?? `The check "${command}" did not run.`)]
    }
    if (result.run.outcome === 'failed' && !isExcused(state, gate, result.run))
      return [ran, ...fail(state, gate, result.failure)]
  }
  const disturbed = moved.filter((path) => !byproducts.includes(path))
  if (disturbed.length === 0) return [ran, ...afterPassing(state, gate, results)]
  const reason = `${listed(disturbed)} changed while the checks ran. A file that a check rewrites belongs in the plan's "shared".`
  return [ran, ...inconclusive(state, gate, reason, after)]
}

function isExcused(state: State, gate: Gate, { command, noWorse }: CheckRun): boolean {
  if (noWorse && state.waived.has(command)) return true
  // The plan-wide check may need what the owner dropped; repairing it would undo that decision.
  const milestones = deliveriesOf(state)
  const vouchedFor = milestones.some(({ status, spec }) => status === 'accepted' && spec.check === command)
  return gate.id === null && milestones.some(isAbandoned) && !vouchedFor
}

/** A change that delivers nothing, whatever its check says. */
function hollowness(state: State, gate: Gate, { before, stubs }: CheckResults): Failure | undefined {
  if (gate.id === null || gate.isRepair || gate.spec.files.length === 0 || gate.spec.command !== undefined)
    return undefined
  const isEmpty = before.changes.length === 0 && gate.sharedEdits.size === 0
  const cause = isEmpty
    ? 'No file was changed.'
    : stubs.length > 0
      ? `${listed(stubs)} is only a placeholder.`
      : undefined
  const waiver = `${gate.id}: ${cause}`
  return cause === undefined || state.waived.has(waiver) ? undefined : { cause, detail: '', signature: cause, waiver }
}

function miscitation({ citations: { broken } = { sound: 0, broken: [] } }: CheckResults): Failure | undefined {
  const detail = broken.slice(0, 50).join('\n')
  return broken.length === 0 ? undefined : { cause: brokenCause(broken), detail, signature: detail }
}

function afterPassing(state: State, gate: Gate, results: CheckResults): Event[] {
  const { after: measured } = results
  const weakenings = [...results.weakenings, ...trespassesOf(state, gate, measured)]
  const refused = weakenings.filter(({ key }) => state.testRulings.get(key)?.approved === false)
  const failure =
    refused.length > 0 ? weakenedFailure(refused) : (hollowness(state, gate, results) ?? miscitation(results))
  const findings = weakenings.filter(({ key }) => !state.testRulings.has(key))
  if (findings.length > 0 && refused.length === 0)
    return [queueDecision(state, { kind: 'tests', milestone: gate.id, findings })]
  if (failure) return fail(state, gate, failure)

  if (gate.id !== null && gate.spec.command !== undefined && measured.changes.length === 0)
    return [{ type: 'milestone-accepted', milestone: gate.id }]
  const panel = gate.id === null ? [FINAL_AUDITOR] : panelOf(state, gate, measured.changes)
  const opened: Event = { type: 'review-opened', milestone: gate.id, measured, panel }
  // In a quick campaign of one milestone its critic was asked about the whole request, if this is all that it saw.
  const [only] = milestonesOf(state)
  const verdict =
    gate.id === null && isAuditedByCritic(state) && only?.measured && drift(state, only.measured, measured).length === 0
      ? only.verdicts.at(-1)
      : undefined
  return verdict ? [opened, { type: 'verdict-given', milestone: null, verdict }, ...passSeat(state, gate)] : [opened]
}

export function weakenedFailure(findings: Weakening[], why?: string): Failure {
  const cause = `The owner refused the change to ${listed(new Set(findings.map(({ path }) => path)))}; put it back as it was.`
  return { cause, detail: [why ?? [], weakeningLines(findings)].flat().join('\n'), signature: cause }
}
