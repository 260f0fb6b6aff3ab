// Who is doing what, read from the state alone, and what stands between them.
import { pathKey } from '../../../base/paths.ts'
import { mustWait, stoppedByFailure } from '../../campaign/pausing.ts'
import { isHeld, isWaiting } from '../../decisions/queue.ts'
import { claimsOn } from '../../files/claims.ts'
import { holdersOf } from '../../files/path-set.ts'
import { isSeated } from '../../milestones/seats.ts'
import { isAccepted, isActive } from '../../milestones/status.ts'
import { findMilestone, milestonesOf, serves, type Gate, type Member, type Milestone, type State } from '../../state.ts'
import { findRole } from '../../team/roles.ts'
import type { Health } from '../progress.ts'
import type { Chronicle } from './timeline.ts'
import type { Activity, LiveMember, Signal } from './types.ts'

const FINISHED_MEMBERS = 300

/** Somebody who is no longer needed is `done` only if it got to the end of its duty. */
function endingOf(state: State, member: Member): Activity {
  return hasFinished(state, member) ? 'done' : 'stopped'
}

function hasFinished(state: State, member: Member): boolean {
  if (member.kind === 'adviser') {
    const advice = state.advice.get(member.advice)
    return advice?.member === member.id && advice.outcome !== undefined && advice.outcome !== 'failed'
  }
  const gate = gateServedBy(state, member)
  if (member.kind === 'verifier') return gate?.verdicts.some((verdict) => verdict.member === member.id) ?? false
  return gate?.kind === 'milestone' && gate.worker === member.id && isAccepted(gate)
}

/** None for an adviser, or where a later plan has removed the milestone. */
function gateServedBy(state: State, member: Member): Gate | undefined {
  return serves(member, state.final.id) ? state.final : findMilestone(state, member.milestone)
}

const isOnPause = (state: State, gate: Gate | undefined): boolean =>
  state.pause !== undefined || (gate?.kind === 'milestone' && gate.pausedBy !== undefined)

/** A pause or a waiting decision stops a gate's check, and leaves its status as it was. */
export function isChecking(state: State, { driven }: Health, gate: Gate): boolean {
  const isHeldUp = isOnPause(state, gate) || isHeld(state, gate) || stoppedByFailure(state)
  return driven && gate.status === 'checking' && !isHeldUp
}

const isGone = ({ activity }: LiveMember): boolean => activity === 'done' || activity === 'stopped'

const isOnDuty = (state: State, member: Member): boolean => member.duty === 'on' && state.runningMembers.has(member)

/** An author stays on the team until its milestone is settled, since a failure goes back to it. */
function activityOf(state: State, health: Health, member: Member): Activity {
  if (state.ended) return endingOf(state, member)
  const gate = gateServedBy(state, member)
  const own = gate?.kind === 'milestone' && gate.worker === member.id && !gate.takenOver ? gate : undefined
  if (own?.status === 'parked') return 'blocked'
  const isJudging = gate?.status === 'review' && isSeated(gate, member)
  const isNeeded = isOnDuty(state, member) || isJudging || (own !== undefined && isActive(own))
  if (!isNeeded) return endingOf(state, member)
  if (!health.driven) return state.driver ? 'recovering' : 'paused'
  if (gate && isHeld(state, gate)) return 'blocked'
  return (own && activityWhileJudged(state, health, own)) ?? activityOnShift(state, member, gate)
}

const haltedAt = (state: State, gate: Gate | undefined): Activity => (isOnPause(state, gate) ? 'paused' : 'blocked')

/** For an author whose milestone is in somebody else's hands. */
function activityWhileJudged(state: State, health: Health, own: Milestone): Activity | undefined {
  if (isWaiting(state, own)) return 'blocked'
  if (own.status === 'checking') return isChecking(state, health, own) ? 'checking' : haltedAt(state, own)
  return own.status === 'review' ? 'waiting' : undefined
}

function activityOnShift(state: State, member: Member, gate: Gate | undefined): Activity {
  if (mustWait(state, member)) return haltedAt(state, gate)
  if (gate?.interruption !== undefined) return 'recovering'
  if (!isOnDuty(state, member)) return state.backoff.waiting ? 'recovering' : 'waiting'
  return member.kind === 'verifier' ? 'reviewing' : 'working'
}

export function membersOf(state: State, health: Health, chronicle: Chronicle): LiveMember[] {
  const helped = [...state.runningHelpers].map((helper) => state.helpers.get(helper))
  const all = [...state.members.values()].map((member): LiveMember => {
    const { id, role, kind, milestone } = member
    const description = findRole(state, role)?.description ?? ''
    const { parent = state.lead, tokens = { fresh: 0, cached: 0 }, lastAction } = chronicle.agents.get(id) ?? {}
    const helpers = helped.filter((principal) => principal === id).length
    const activity = activityOf(state, health, member)
    return { id, parent, role, kind, duty: description, milestone, activity, tokens, helpers, lastAction }
  })
  const forgotten = new Set(all.filter(isGone).slice(0, -FINISHED_MEMBERS))
  return all.filter((member) => !forgotten.has(member))
}

/** A signal lasts as long as its cause is current, never for a length of time. */
export function signalsOf(state: State, members: LiveMember[], chronicle: Chronicle): Signal[] {
  if (state.ended) return []
  const holderOf = (path: string, asker: string | null): string | undefined => {
    const key = pathKey(path, state.foldCase)
    // One that is done with a file has no claim on it, but is where it came from.
    return [...claimsOn(state, key).open.map(({ id }) => id), ...holdersOf(state.declared, key)].find(
      (id) => id !== asker,
    )
  }
  const live = new Map(members.flatMap((each) => (isGone(each) ? [] : [[each.id, each] as const])))

  const refusals = [...chronicle.agents].flatMap(([id, { refusal, lastAction }]): Signal[] => {
    const member = live.get(id)
    if (!refusal || !(member || (!state.members.has(id) && refusal === lastAction))) return []
    const { code, subject = '', role = '' } = refusal
    const milestone = member?.milestone ?? null
    const other = code === 'LEASE_HELD' ? holderOf(subject, milestone) : undefined
    return [{ kind: 'refusal', role, milestone, member: member?.id, other, code, subject }]
  })

  const ofMilestone = ({ id, worker, requests, strikes, status }: Milestone): Signal[] => {
    const author = live.get(worker ?? '')
    const who = { role: author?.role ?? 'lead', milestone: id, member: author?.id }
    const [wanted] = requests.values()
    const [handed, strike] = [chronicle.handovers.get(id), strikes.at(-1)]
    const signals: (Signal | false | undefined)[] = [
      wanted !== undefined && { kind: 'request', ...who, other: holderOf(wanted, id), subject: wanted },
      handed && { kind: 'handover', ...who, other: handed.from ?? holderOf(handed.path, id), subject: handed.path },
      status === 'working' && strike && { kind: 'rework', ...who, subject: strike.cause },
    ]
    return signals.filter((signal) => typeof signal === 'object')
  }
  return [...refusals, ...milestonesOf(state).filter(isActive).flatMap(ofMilestone)]
}
