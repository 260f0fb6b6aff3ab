// What follows when a member stops, or is stopped, before it has finished.
import { mustWait, providerFails, type ProviderFault } from '../campaign/pausing.ts'
import { isWaiting } from '../decisions/queue.ts'
import type { Event, EventOf } from '../events.ts'
import { fail, inconclusive, MAX_REPEATS } from '../milestones/attempts.ts'
import { failureOf } from '../milestones/failure.ts'
import { gateOf, known, memberOf, milestoneOf, principalOf, type Member, type State } from '../state.ts'
import { adviceFails } from './advisers.ts'
import { inboxOf } from './inbox.ts'
import { roleOf } from './roles.ts'

export const MAX_NUDGES = 2

export const hasHelper = (state: State, member: Member): boolean =>
  [...state.runningHelpers].some((helper) => principalOf(state, helper) === member.id)

/** A member is about to end its turn. */
export function memberPauses(state: State, member: Member): Event[] {
  // One that waits for its own helper will be woken by it.
  if (member.duty !== 'on' || hasHelper(state, member) || isHeldBack(state, member)) return []
  if (expectsNews(state, member)) return [{ type: 'member-waiting', member: member.id }]
  if (member.kind === 'adviser') {
    const { id, plan, posts } = known(state.advice, member.advice, 'advice')
    if (!plan && posts.length > 0) return [{ type: 'advice-concluded', advice: id, outcome: 'given' }]
  }
  if (member.nudges < MAX_NUDGES) return [{ type: 'member-nudged', member: member.id }]
  const missing = member.kind === 'verifier' ? 'a verdict' : 'submitting'
  return fallsShort(state, member, `The ${member.role} stopped without ${missing}.`)
}

const isHeldBack = (state: State, member: Member): boolean => state.pause !== undefined || mustWait(state, member)

/** An author that waits for an answer, or has one to read, is revived for it. */
function expectsNews(state: State, member: Member): boolean {
  if (member.kind !== 'author') return false
  return isWaiting(state, milestoneOf(state, member.milestone)) || state.notices.has(inboxOf(member.milestone))
}

export function outOfSteps(state: State, member: Member): Event[] {
  if (member.duty !== 'on') return []
  const cause = `The ${member.role} used its ${roleOf(state, member.role).steps} steps without finishing.`
  const replaced: Event[] = member.kind === 'verifier' ? [{ type: 'member-replaced', member: member.id }] : []
  return [...replaced, ...fallsShort(state, member, cause)]
}

function fallsShort(state: State, member: Member, cause: string): Event[] {
  switch (member.kind) {
    case 'adviser':
      return adviceFails(state, known(state.advice, member.advice, 'advice'), cause)
    // A silent verifier says nothing about the work, so the author does not pay for it.
    case 'verifier':
      return cutOff(state, member, cause)
    case 'author':
      return fail(state, milestoneOf(state, member.milestone), failureOf(cause))
  }
}

/** The scheduler counts an adviser's tries itself. */
function cutOff(state: State, { id, kind, milestone }: Member, reason: string): Event[] {
  if (kind === 'adviser') return []
  return inconclusive(state, gateOf(state, milestone), reason, kind === 'verifier' ? { member: id } : {})
}

export interface ShiftEnding {
  reason: string
  /** It could not be started or revived. */
  lost: boolean
  fault?: ProviderFault
}

/** One that is off duty may have outlived its milestone. */
const repeatsOf = (state: State, { duty, kind, milestone }: Member): number =>
  duty !== 'on' || kind === 'adviser' ? 0 : gateOf(state, milestone).repeats

/** A member's session has gone quiet. */
export function memberStops(state: State, id: string, { reason, lost, fault }: ShiftEnding): Event[] {
  const member = memberOf(state, id)
  if (!state.runningMembers.has(member)) return []
  const isRetried = fault === 'overflow' || (fault === 'rejected' && repeatsOf(state, member) < MAX_REPEATS)
  // What the provider could not take may be in the session itself, and would be sent again with every revival.
  const isSpoilt = fault === 'overflow' || fault === 'unknown' || (fault === 'rejected' && !isRetried)
  const stopped: EventOf<'member-stopped'> = { type: 'member-stopped', member: id, lost: lost || isSpoilt }
  if (member.duty !== 'on') return [stopped]
  if (fault && !isRetried) return [{ ...stopped, turnedAway: true }, ...providerFails(state, fault, reason)]
  // A session that cannot be revived simply gets a successor.
  const isReplaceable = lost && member.shifts > 1
  return isReplaceable || isHeldBack(state, member) ? [stopped] : [stopped, ...cutOff(state, member, reason)]
}

/** Its work so far stays, and no attempt is spent. */
export function replaceMember(state: State, id: string, reason: string): Event[] {
  const member = memberOf(state, id)
  return member.duty === 'on' ? [{ type: 'member-replaced', member: id }, ...cutOff(state, member, reason)] : []
}
