// Rules that move a milestone, or the final audit, through its gates.
import { offDuty, requireKind, type Actor, type AgentActor } from './actors.ts'
import { tokensExhausted } from './budget.ts'
import { queueDecision } from './campaign-rules.ts'
import type { CheckRun, Event, EventOf, Failure, Measurement } from './events.ts'
import { isShared } from './leases.ts'
import { inboxOf, notify } from './notices.ts'
import { kindOfFile, pathKey } from './patterns.ts'
import { Refusal } from './refusal.ts'
import { ROLES, type Role } from './roles.ts'
import { names } from './scope.ts'
import { checksOf, gateOf, isAbandoned, isWaiting, memberOf, milestoneOf, milestonesOf } from './state.ts'
import type { Gate, Member, Milestone, State } from './state.ts'
import { fenced, lines, listed } from './text/format.ts'

export const MAX_ATTEMPTS = 3
export const MAX_REPEATS = 3
export const MAX_NUDGES = 2

/** Names the step that a piece of outside work was started for. */
export interface Ticket {
  milestone: string | null
  step: number
}

function currentGate(state: State, { milestone, step }: Ticket): Gate | undefined {
  const gate = milestone === null ? state.final : state.milestones.get(milestone)
  return !state.ended && gate?.step === step ? gate : undefined
}

/** The calling member, if it has one of these roles and is on duty. */
export function requireDuty(actor: Actor, roles: readonly Role[]): Member {
  requireKind(actor, ['member'], 'submit or judge work')
  if (actor.kind !== 'member' || actor.member.duty !== 'on') throw offDuty()
  const { role } = actor.member
  if (roles.includes(role)) return actor.member
  throw new Refusal('NOT_ALLOWED', `That is not a ${role}'s action.`, `Yours is ${ROLES[role].closingCall}.`)
}

/** The milestone that the caller is writing: a worker's own, or one that the lead has taken over. */
export function authoredBy(state: State, actor: Actor, named?: string): Milestone {
  if (actor.kind !== 'lead') return milestoneOf(state, requireDuty(actor, ['worker']).milestone ?? '')
  const taken = milestonesOf(state).filter(
    ({ id, takenOver, status, leaving }) => takenOver && status === 'working' && !leaving && (named ?? id) === id,
  )
  if (taken[0] && !taken[1] && !state.ended) return taken[0]
  if (taken[1])
    throw new Refusal(
      'BAD_INPUT',
      'You have taken over several milestones.',
      `Name one: {"action":"submit","milestone":"${taken[1].id}"}`,
    )
  throw new Refusal(
    'NOT_ALLOWED',
    'Workers hand in their own milestones, and you have taken none over.',
    'End your turn; you are woken with the report.',
  )
}

export function submitWork(
  state: State,
  actor: AgentActor,
  summary: string,
  measured: Measurement,
  named?: string,
): Event[] {
  const milestone = authoredBy(state, actor, named)
  if (milestone.spec.files.length === 0 && !milestone.isRepair && summary === '') {
    const cause = `${milestone.id} declares no files, so the summary is its deliverable, and it is empty.`
    throw new Refusal('BAD_INPUT', cause, 'Send it: {"action":"submit","summary":"your whole answer"}.')
  }
  return [{ type: 'work-submitted', milestone: milestone.id, member: actor.id, summary, measured }]
}

/** The files that differ between two measurements, leaving out those that may change under a verdict. */
export function drift(state: State, earlier: Measurement, later: Measurement): string[] {
  const [was, is] = [earlier, later].map(({ changes }) => new Map(changes.map(({ path, after }) => [path, after])))
  const paths = new Set([...earlier.changes, ...later.changes].map(({ path }) => path))
  return [...paths].filter((path) => was?.get(path) !== is?.get(path) && isJudged(state, path))
}

export function isJudged(state: State, path: string): boolean {
  const key = pathKey(path, state.foldCase)
  return !isShared(state, key) && (!state.byproducts.has(kindOfFile(key)) || isAuthored(state, key))
}

function isAuthored(state: State, key: string): boolean {
  return state.written.has(key) || names(state.declared, key)
}

export interface CheckResults {
  /** The deciding run of each command, with what to tell the author if it did not pass. */
  runs: { run: CheckRun; failure: Failure }[]
  before: Measurement
  after: Measurement
}

export function concludeChecks(state: State, ticket: Ticket, { runs, before, after }: CheckResults): Event[] {
  const gate = currentGate(state, ticket)
  if (gate?.status !== 'checking') return []
  const moved = drift(state, before, after)
  const disturbed = moved.filter((path) => isAuthored(state, pathKey(path, state.foldCase)))
  const byproducts = moved.filter((path) => !isAuthored(state, pathKey(path, state.foldCase)))
  const ran: Event = { type: 'checks-ran', milestone: gate.id, runs: runs.map(({ run }) => run), byproducts }

  for (const command of checksOf(state, gate)) {
    const result = runs.find(({ run }) => run.command === command)
    if (!result || result.run.outcome === 'interrupted') {
      return [ran, ...inconclusive(state, gate, result?.failure.cause ?? `The check "${command}" did not run.`)]
    }
    if (result.run.outcome === 'failed' && !isExcused(state, gate, command))
      return [ran, ...fail(state, gate, result.failure)]
  }
  if (disturbed.length === 0) return [ran, { type: 'review-opened', milestone: gate.id, measured: after }]
  return [
    ran,
    ...inconclusive(
      state,
      gate,
      `${listed(disturbed)} changed while the checks ran. A file that a check rewrites belongs in the plan's "shared".`,
      after,
    ),
  ]
}

/** The plan-wide check may need what the owner dropped; repairing it would undo that decision. */
function isExcused(state: State, gate: Gate, command: string): boolean {
  const milestones = milestonesOf(state)
  const vouchedFor = milestones.some(({ status, spec }) => status === 'accepted' && spec.check === command)
  return gate.id === null && milestones.some(isAbandoned) && !vouchedFor
}

export interface Judgement {
  milestone?: string
  role?: string
  result: string
  reason?: string
}

/** `measured` is the content as it is now; a verdict on anything else than what was checked is void. */
export function giveVerdict(state: State, actor: Actor, judgement: Judgement, measured: Measurement): Event[] {
  const member = requireDuty(actor, ['critic', 'success-auditor'])
  const gate = gateOf(state, member.milestone)
  const result = verdictWord(member, judgement)
  const reviewed = gate.measured ?? measured
  const changed = drift(state, reviewed, measured)
  if (changed.length > 0) return inconclusive(state, gate, `${listed(changed)} changed during the review.`, measured)

  const { role, id } = member
  const { reason } = judgement
  const given: Event = {
    type: 'verdict-given',
    milestone: gate.id,
    verdict: { member: id, role, result, reason, hash: reviewed.hash },
  }
  const partial = gate.id === null && milestonesOf(state).some(isAbandoned)
  if (result !== ROLES[role].verdicts[0] && !(partial && result === 'PARTIALLY ACHIEVED')) {
    const [cause, detail] = [`The ${role} judged it ${result}.`, reason ?? '']
    return [given, ...fail(state, gate, { cause, detail, signature: cause + detail })]
  }
  if (gate.id !== null) return [given, { type: 'milestone-accepted', milestone: gate.id }]
  const why = partial ? 'The owner dropped part of the plan; the rest passed its audit.' : 'The final audit passed.'
  return [given, { type: 'campaign-ended', ending: partial ? 'partial' : 'complete', reason: why, by: 'engine' }]
}

function verdictWord({ role, milestone }: Member, judgement: Judgement): string {
  const { verdicts, closingCall } = ROLES[role]
  const word = judgement.result.trim().toUpperCase().replace(/[_-]/g, ' ')
  if ((judgement.role?.toLowerCase() ?? role) !== role || (judgement.milestone ?? milestone) !== milestone) {
    const cause = `You are the ${role} of ${milestone ?? 'the whole campaign'} and can give no other verdict.`
    throw new Refusal('NOT_ALLOWED', cause, `Send ${closingCall}.`)
  }
  if (verdicts.includes(word)) return word
  throw new Refusal('BAD_INPUT', `A ${role}'s result is one of ${verdicts.join(', ')}.`, `Send ${closingCall}.`)
}

/** A member is about to end its turn. One that waits for its own helper will be woken by it. */
export function memberPauses(state: State, member: Member): Event[] {
  const waiting = [...state.runningHelpers].some((helper) => state.helpers.get(helper) === member.id)
  if (member.duty !== 'on' || waiting || state.paused !== undefined) return []
  const gate = gateOf(state, member.milestone)
  if (
    gate.id !== null &&
    (isWaiting(state, gate) || (gate.status === 'working' && state.notices.has(inboxOf(gate.id))))
  ) {
    return [{ type: 'member-waiting', member: member.id }]
  }
  if (member.nudges < MAX_NUDGES) return [{ type: 'member-nudged', member: member.id }]
  // A silent verifier says nothing about the work, so the author does not pay for it.
  if (member.role !== 'worker') return inconclusive(state, gate, `The ${member.role} stopped without a verdict.`)
  const cause = 'The worker stopped without submitting.'
  return fail(state, gate, { cause, detail: '', signature: cause })
}

/** A member's session has gone quiet. `lost` means that it could not be started or revived. */
export function memberStops(state: State, id: string, ending: { reason: string; lost: boolean }): Event[] {
  const member = memberOf(state, id)
  if (!state.runningMembers.has(member)) return []
  const stopped: Event = { type: 'member-stopped', member: id, lost: ending.lost }
  const replaceable = ending.lost && member.shifts > 1
  if (member.duty !== 'on' || replaceable || tokensExhausted(state) || state.paused !== undefined) return [stopped]
  return [stopped, ...inconclusive(state, gateOf(state, member.milestone), ending.reason)]
}

export function finishShelving(state: State, shelved: EventOf<'edits-shelved'>): Event[] {
  const { leaving, id } = milestoneOf(state, shelved.milestone)
  if (leaving?.to !== 'parked' || state.ended) return [shelved]
  return [shelved, queueDecision(state, { kind: 'parked', milestone: id, reason: leaving.reason })]
}

function fail(state: State, gate: Gate, failure: Failure): Event[] {
  const failed: Event = { type: 'attempt-failed', milestone: gate.id, failure }
  if (gate.id === null) return [failed]
  const repeated = gate.strikes.some(({ signature }) => signature === failure.signature)
  if (!repeated && gate.strikes.length + 1 < MAX_ATTEMPTS) {
    const findings = lines(
      `${gate.id} was not accepted. ${failure.cause}`,
      failure.detail !== '' && fenced(failure.detail),
    )
    return [
      failed,
      { type: 'attempt-started', milestone: gate.id },
      ...(gate.takenOver ? [notify(state.lead, findings)] : []),
    ]
  }
  const reason = `${repeated ? 'It failed twice in the same way' : `It failed ${MAX_ATTEMPTS} attempts`}. ${failure.cause}`
  return [failed, { type: 'parking-started', milestone: gate.id, reason }]
}

function inconclusive(state: State, gate: Gate, reason: string, recheck?: Measurement): Event[] {
  const noted: Event = { type: 'step-inconclusive', milestone: gate.id, reason, recheck }
  if (gate.repeats < MAX_REPEATS) return [noted]
  const summary = `${MAX_REPEATS + 1} tries were inconclusive. ${reason}`
  const parked: Event = { type: 'parking-started', milestone: gate.id, reason: summary }
  return gate.id === null ? [noted, parked, queueDecision(state, { kind: 'final', reason: summary })] : [noted, parked]
}
