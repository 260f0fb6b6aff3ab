// Pauses, and everything else that stops a member through no fault of its own. None of it costs an attempt.
import { Refusal } from '../../base/refusal.ts'
import { oneLine } from '../../base/text.ts'
import { outOfTokens, spentQuota } from '../budget/tokens.ts'
import type { Event } from '../events.ts'
import { milestoneOfMember } from '../milestones/naming.ts'
import { isSettled } from '../milestones/status.ts'
import { findMilestone, milestonesOf, type Member, type Milestone, type State } from '../state.ts'
import { requireKind, type Actor } from '../team/actors.ts'
import { requireOpen } from './ending.ts'

/**
 * `busy` passes by itself, and `down` may. `spent` is an empty balance and `blocked` a refused key, which need a person,
 * as does an `unknown` one. `rejected` is about one request, and an `overflow` about one session.
 */
export type ProviderFault = 'busy' | 'down' | 'spent' | 'blocked' | 'unknown' | 'rejected' | 'overflow'

const MAX_OUTAGES = 6
const BACKOFF_MS = { first: 2_000, longest: 300_000 }

export const backOffMs = (count: number): number => Math.min(BACKOFF_MS.longest, BACKOFF_MS.first * 2 ** (count - 1))

const mayPass = (fault: ProviderFault, tries: number): boolean =>
  fault === 'busy' || (fault === 'down' && tries < MAX_OUTAGES)

/** While the team is at work, the lead waits out what a member would. */
export const leadTriesAgain = (state: State, fault: ProviderFault, tries: number): boolean =>
  state.approved !== undefined && !state.ended && !state.pause && mayPass(fault, tries)

export function stoppedByFailure(state: State): boolean {
  return state.approved?.plan.on_failure === 'stop' && milestonesOf(state).some(({ status }) => status === 'parked')
}

/** It has been paused by name, and has work left for that to hold back. */
export const hasOwnPause = (milestone: Milestone): boolean => milestone.pausedBy !== undefined && !isSettled(milestone)

/** Whether a member, and its helpers, must stop before their next request. */
export function mustWait(state: State, { kind, milestone: id }: Member): boolean {
  const milestone = findMilestone(state, id)
  if (milestone?.pausedBy) return true
  if (milestone && kind === 'author' && spentQuota(state, milestone)) return true
  // Under the engine's own pause a member may still read, and so hear why it was stopped.
  if (state.pause && state.pause.by !== 'engine') return true
  return outOfTokens(state, kind) || (kind !== 'adviser' && stoppedByFailure(state))
}

export function providerFails(state: State, fault: ProviderFault, reason: string): Event[] {
  if (state.pause) return []
  if (mayPass(fault, state.backoff.count)) return state.backoff.waiting ? [] : [{ type: 'backoff-started', reason }]
  const who = state.isOnFallback
    ? 'The model provider refuses requests for the fallback model too.'
    : 'The model provider refuses requests.'
  const why = `${who} ${oneLine(reason, 300)} Put that right first.`
  return [{ type: 'campaign-paused', by: 'provider', reason: why, refunds: true }]
}

/** Pauses the member that is named, or else the campaign. The owner's pause outranks the lead's. */
export function pause(state: State, actor: Actor, name?: string): Event[] {
  requireKind(actor, ['lead', 'owner'], 'pause')
  requireOpen(state)
  if (!state.approved && state.runningMembers.size === 0) {
    const nextStep = 'Leave the plan unanswered for as long as you like.'
    throw new Refusal('GATE_CLOSED', 'Nothing runs before a plan is approved.', nextStep)
  }
  const by = actor.kind === 'owner' ? 'owner' : 'lead'
  const milestone = name === undefined ? undefined : milestoneOfMember(state, name)
  const pausedBy = milestone ? milestone.pausedBy : state.pause?.by
  if (pausedBy === 'owner' || pausedBy === by) return []
  if (milestone) return [{ type: 'milestone-paused', milestone: milestone.id, by }]
  return [{ type: 'campaign-paused', by, reason: `The ${by} paused it.` }]
}

/** The host's Stop button ends one agent's turn, and the owner means all of them. Advisers end with the lead's turn. */
export function stopPressed(state: State): Event[] {
  if (state.ended || !state.approved || state.pause?.by === 'owner') return []
  return [{ type: 'campaign-paused', by: 'owner', reason: 'The owner pressed Stop.' }]
}

export function unpause(state: State, actor: Actor, name?: string): Event[] {
  requireOpen(state)
  const milestone = name === undefined ? undefined : milestoneOfMember(state, name)
  const pausedBy = milestone ? milestone.pausedBy : state.pause?.by
  if (pausedBy === undefined) return []
  if (pausedBy === 'owner' && actor.kind !== 'owner') {
    const verb = milestone ? `resume ${milestone.id}` : 'resume'
    const nextStep = `Tell them to run /teamwork-${verb} or dsh-teamwork ${verb}.`
    throw new Refusal('PAUSED', 'The owner paused it, and only they can lift that.', nextStep)
  }
  return [milestone ? { type: 'milestone-resumed', milestone: milestone.id } : { type: 'campaign-resumed' }]
}
