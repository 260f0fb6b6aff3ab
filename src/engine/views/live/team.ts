// Who is doing what, read from the state alone, and what stands between them.
import { claimsOn } from '../../files/judge-write.ts'
import { pathKey } from '../../files/globs.ts'
import { mustWait, stoppedByFailure } from '../../team/pausing.ts'
import { findRole } from '../../team/roles.ts'
import { holdersOf } from '../../files/path-set.ts'
import {
  isActive,
  isHeld,
  isWaiting,
  milestonesOf,
  type Gate,
  type Member,
  type Milestone,
  type State,
} from '../../state.ts'
import type { Health } from '../summary.ts'
import type { Chronicle } from './timeline.ts'
import type { Activity, LiveMember, Signal } from './types.ts'

const FINISHED_MEMBERS = 300

/** Somebody who is no longer needed is `done` only if it got to the end of its duty. */
function endingOf(state: State, { id, kind, advice }: Member, gate: Gate | undefined): Activity {
  const concluded = state.advice.get(advice ?? NaN)
  const isDone = {
    adviser: concluded?.member === id && concluded.outcome !== undefined && concluded.outcome !== 'failed',
    author: gate?.id !== null && gate?.worker === id && gate.status === 'accepted',
    verifier: gate?.verdicts.some(({ member }) => member === id),
  }
  return isDone[kind] ? 'done' : 'stopped'
}

const isPaused = (state: State, gate: Gate | undefined): boolean =>
  state.paused !== undefined || (!!gate?.id && gate.pausedBy !== undefined)

/** A pause or a waiting decision stops a gate's check, and leaves its status as it was. */
export const isChecking = (state: State, { driven }: Health, gate: Gate): boolean =>
  driven &&
  !state.ended &&
  gate.status === 'checking' &&
  !isPaused(state, gate) &&
  !isHeld(state, gate) &&
  !stoppedByFailure(state)

const isGone = ({ activity }: LiveMember): boolean => activity === 'done' || activity === 'stopped'

/** An author stays on the team until its milestone is settled, since a failure goes back to it. */
function activityOf(state: State, health: Health, member: Member): Activity {
  const { kind } = member
  const gate =
    kind === 'adviser' ? undefined : member.milestone === null ? state.final : state.milestones.get(member.milestone)
  const own = gate?.id !== null && gate?.worker === member.id && !gate.takenOver ? gate : undefined
  const judging = gate?.verifier === member.id && gate.status === 'review'
  const onDuty = member.duty === 'on' && state.runningMembers.has(member)
  if (state.ended) return endingOf(state, member, gate)
  if (own?.status === 'parked') return 'blocked'
  if (!onDuty && !judging && !(own && isActive(own))) return endingOf(state, member, gate)
  if (!health.driven) return state.driver ? 'recovering' : 'paused'
  if (gate && (isHeld(state, gate) || (own && isWaiting(state, own)))) return 'blocked'
  const halted = isPaused(state, gate) ? 'paused' : 'blocked'
  if (own?.status === 'checking') return isChecking(state, health, own) ? 'checking' : halted
  if (own?.status === 'review') return 'waiting'
  if (mustWait(state, member)) return halted
  if (gate?.interruption !== undefined || (state.backoff.waiting && !onDuty)) return 'recovering'
  return !onDuty ? 'waiting' : kind === 'verifier' ? 'reviewing' : 'working'
}

export function membersOf(state: State, health: Health, chronicle: Chronicle): LiveMember[] {
  const helped = [...state.runningHelpers].map((helper) => state.helpers.get(helper))
  const all = [...state.members.values()].map((member): LiveMember => {
    const { id, role, kind, milestone } = member
    const duty = findRole(state, role)?.description ?? ''
    const { parent = state.lead, tokens = { fresh: 0, cached: 0 }, lastAction } = chronicle.agents.get(id) ?? {}
    const helpers = helped.filter((principal) => principal === id).length
    const activity = activityOf(state, health, member)
    return { id, parent, role, kind, duty, milestone, activity, tokens, helpers, lastAction }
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
