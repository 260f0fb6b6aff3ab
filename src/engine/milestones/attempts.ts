// Rules that move a milestone, or the final audit, through its gates.
import { offDuty, requireKind, type Actor, type AgentActor } from '../team/actors.ts'
import { adviceFails } from '../team/advisers.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, EventOf, Failure, Measurement, RoleKind } from '../events.ts'
import { isInCommonUse, isShared } from '../files/judge-write.ts'
import { inboxOf, notify } from '../team/inbox.ts'
import { kindOfFile, pathKey } from '../files/globs.ts'
import { mustWait, providerFails, type ProviderFault } from '../team/pausing.ts'
import { isCode } from '../proof/test-files.ts'
import { Refusal } from '../../base/refusal.ts'
import { closingCall, roleOf } from '../team/roles.ts'
import { names } from '../files/path-set.ts'
import { isCandidate, gateOf, isWaiting, known, memberOf, milestoneOf, milestonesOf } from '../state.ts'
import type { Gate, Member, Milestone, State } from '../state.ts'
import { counted, fenced, lines, oneLine } from '../../base/text.ts'
import { eliminate } from './tournament.ts'

export const MAX_ATTEMPTS = 3
export const MAX_REPEATS = 3
export const MAX_NUDGES = 2

/** Names the step that a piece of outside work was started for. */
export interface Ticket {
  milestone: string | null
  step: number
}

/** The calling member, if it is of this kind and is on duty. */
export function requireDuty(state: State, actor: Actor, kind: RoleKind): Member {
  requireKind(actor, ['member'], 'submit or judge work')
  if (actor.kind !== 'member' || actor.member.duty !== 'on') throw offDuty()
  const { member } = actor
  if (member.kind === kind) return member
  throw new Refusal('NOT_ALLOWED', `That is not a ${member.role}'s action.`, `Yours is ${closingCall(state, member)}.`)
}

/** The milestone that the caller is writing: a worker's own, or one that the lead has taken over. */
export function authoredBy(state: State, actor: Actor, named?: string): Milestone {
  if (actor.kind !== 'lead') return milestoneOf(state, requireDuty(state, actor, 'author').milestone ?? '')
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
  return !isInCommonUse(state, key) && !isByproduct(state, path)
}

export function isByproduct(state: State, path: string): boolean {
  const key = pathKey(path, state.foldCase)
  return state.byproducts.has(kindOfFile(key)) && !isAuthored(state, key) && !isShared(state, key)
}

/** Code always counts, or a check could rewrite the very work that it passed. */
export function isAuthored(state: State, key: string): boolean {
  return isCode(key) || state.written.has(key) || names(state.declared, key)
}

/** A member is about to end its turn. One that waits for its own helper will be woken by it. */
export function memberPauses(state: State, member: Member): Event[] {
  const waiting = [...state.runningHelpers].some((helper) => state.helpers.get(helper) === member.id)
  if (member.duty !== 'on' || waiting || state.paused !== undefined || mustWait(state, member)) return []
  const gate = gateOf(state, member.milestone)
  if (
    gate.id !== null &&
    (isWaiting(state, gate) || (gate.status === 'working' && state.notices.has(inboxOf(gate.id))))
  ) {
    return [{ type: 'member-waiting', member: member.id }]
  }
  const advice = state.advice.get(member.advice ?? 0)
  if (advice && !advice.plan && advice.posts.length > 0)
    return [{ type: 'advice-concluded', advice: advice.id, outcome: 'given' }]
  if (member.nudges < MAX_NUDGES) return [{ type: 'member-nudged', member: member.id }]
  return fallsShort(
    state,
    member,
    `The ${member.role} stopped without ${member.kind === 'verifier' ? 'a verdict' : 'submitting'}.`,
  )
}

export function outOfSteps(state: State, member: Member): Event[] {
  if (member.duty !== 'on') return []
  const cause = `The ${member.role} used its ${roleOf(state, member.role).steps} steps without finishing.`
  const replaced: Event[] = member.kind === 'verifier' ? [{ type: 'member-replaced', member: member.id }] : []
  return [...replaced, ...fallsShort(state, member, cause)]
}

function fallsShort(state: State, { kind, milestone, advice = 0 }: Member, cause: string): Event[] {
  if (kind === 'adviser') return adviceFails(state, known(state.advice, advice, 'advice'), cause)
  const gate = gateOf(state, milestone)
  // A silent verifier says nothing about the work, so the author does not pay for it.
  return kind === 'verifier'
    ? inconclusive(state, gate, cause)
    : fail(state, gate, { cause, detail: '', signature: cause })
}

/** The scheduler counts an adviser's tries itself. */
const cutOff = (state: State, { kind, milestone }: Member, reason: string): Event[] =>
  kind === 'adviser' ? [] : inconclusive(state, gateOf(state, milestone), reason)

/** A member's session has gone quiet. `lost` means that it could not be started or revived. */
export function memberStops(
  state: State,
  id: string,
  ending: { reason: string; lost: boolean; fault?: ProviderFault },
): Event[] {
  const member = memberOf(state, id)
  if (!state.runningMembers.has(member)) return []
  const stopped: Event = { type: 'member-stopped', member: id, lost: ending.lost }
  if (ending.fault && member.duty === 'on') return [stopped, ...providerFails(state, ending.fault, ending.reason)]
  const replaceable = ending.lost && member.shifts > 1
  if (member.duty !== 'on' || replaceable || mustWait(state, member) || state.paused !== undefined) return [stopped]
  return [stopped, ...cutOff(state, member, ending.reason)]
}

/** Its work so far stays, and no attempt is spent. */
export function replaceMember(state: State, id: string, reason: string): Event[] {
  const member = memberOf(state, id)
  return member.duty === 'on' ? [{ type: 'member-replaced', member: id }, ...cutOff(state, member, reason)] : []
}

export function finishShelving(state: State, shelved: EventOf<'edits-shelved'>): Event[] {
  const { leaving, id } = milestoneOf(state, shelved.milestone)
  if (leaving?.to !== 'parked' || state.ended) return [shelved]
  return [
    shelved,
    queueDecision(state, { kind: 'parked', milestone: id, reason: leaving.reason, replan: leaving.replan }),
  ]
}

export function fail(state: State, gate: Gate, failure: Failure): Event[] {
  const failed: Event = { type: 'attempt-failed', milestone: gate.id, failure }
  if (gate.id === null) return [failed]
  const repeated = gate.strikes.some(({ signature }) => signature === failure.signature)
  const why = `${failure.cause} ${oneLine(failure.detail, 600)}`.trim()
  if (isCandidate(gate)) return [failed, ...eliminate(gate, 'FAILED', why)]
  const { rounds = MAX_ATTEMPTS, pattern } = state.approved?.plan ?? {}
  if (!repeated && gate.strikes.length + 1 < rounds) {
    const lesson = { round: gate.attempts, candidate: gate.id, milestone: gate.id, verdict: 'FAILED', reason: why }
    const lessons: Event[] =
      pattern === 'iterative-coding'
        ? [{ type: 'pitfall-recorded', pitfall: { ...lesson, author: 'the engine', neutral: true } }]
        : []
    const findings = lines(
      `${gate.id} was not accepted. ${failure.cause}`,
      failure.detail !== '' && fenced(failure.detail),
    )
    return [
      failed,
      ...lessons,
      { type: 'attempt-started', milestone: gate.id },
      ...(gate.takenOver ? [notify(state.lead, findings)] : []),
    ]
  }
  const reason = `${repeated ? 'It failed twice in the same way' : `It failed ${counted(rounds, 'attempt')}`}. ${failure.cause}`
  return [failed, { type: 'parking-started', milestone: gate.id, reason }]
}

export function inconclusive(state: State, gate: Gate, reason: string, recheck?: Measurement): Event[] {
  const noted: Event = { type: 'step-inconclusive', milestone: gate.id, reason, recheck }
  if (gate.repeats < MAX_REPEATS) return [noted]
  const summary = `${MAX_REPEATS + 1} tries were inconclusive. ${reason}`
  const asked = gate.id === null ? [queueDecision(state, { kind: 'final', reason: summary })] : []
  return [noted, ...park(gate, summary), ...asked]
}

/** A candidate that cannot go on is simply out: the owner need not decide on what its rivals may deliver. */
export function park(gate: Gate, reason: string): Event[] {
  if (gate.id !== null && isCandidate(gate)) return eliminate(gate, 'FAILED', reason)
  return [{ type: 'parking-started', milestone: gate.id, reason }]
}
