// Pauses, and everything else that stops a member through no fault of its own.
import { requireKind, requireOpen, type Actor } from './actors.ts'
import type { Event } from '../events.ts'
import { Refusal } from '../../base/refusal.ts'
import { isSettled, milestonesOf, type Member, type Milestone, type State } from '../state.ts'
import { didYouMean } from '../../base/did-you-mean.ts'
import { listed, oneLine } from '../../base/text.ts'
import { outOfTokens, spentQuota } from '../budget/tokens.ts'

/** `busy` passes by itself, `down` may, and `blocked` needs a person. */
export type ProviderFault = 'busy' | 'down' | 'blocked'

const MAX_OUTAGES = 6

export function stoppedByFailure(state: State): boolean {
  return state.approved?.plan.on_failure === 'stop' && milestonesOf(state).some(({ status }) => status === 'parked')
}

/** Whether a member, and its helpers, must stop before their next request. */
export function mustWait(state: State, { kind, milestone: id }: Member): boolean {
  const milestone = id === null ? undefined : state.milestones.get(id)
  if (milestone && (milestone.pausedBy || (kind === 'author' && spentQuota(state, milestone)))) return true
  return (
    (state.paused !== undefined && state.pausedBy !== 'engine') ||
    outOfTokens(state, kind) ||
    (kind !== 'adviser' && stoppedByFailure(state))
  )
}

export function providerFails(state: State, fault: ProviderFault, reason: string): Event[] {
  if (state.paused !== undefined) return []
  if (fault === 'busy' || (fault === 'down' && state.backoff.count < MAX_OUTAGES))
    return state.backoff.waiting ? [] : [{ type: 'backoff-started', reason }]
  return [
    {
      type: 'campaign-paused',
      by: 'provider',
      reason: `The model provider refuses requests. ${oneLine(reason, 300)} Put that right first.`,
    },
  ]
}

/** A member is named by its milestone or by its own id. */
export function milestoneOfMember(state: State, name: string): Milestone {
  const milestone = state.milestones.get(state.members.get(name)?.milestone ?? name)
  if (milestone && !isSettled(milestone)) return milestone
  const open = milestonesOf(state).flatMap((each) => (isSettled(each) ? [] : each.id))
  const cause = milestone
    ? `${milestone.id} is ${milestone.status}, so nobody works on it.`
    : `There is no member ${JSON.stringify(oneLine(name, 60))}${didYouMean(name, open)}.`
  throw new Refusal(
    'BAD_INPUT',
    cause,
    open.length > 0 ? `Name one by its milestone: ${listed(open, 20)}.` : 'No milestone is open.',
  )
}

export function pause(state: State, actor: Actor, name?: string): Event[] {
  requireKind(actor, ['lead', 'owner'], 'pause')
  requireOpen(state)
  if (!state.approved && state.runningMembers.size === 0)
    throw new Refusal(
      'GATE_CLOSED',
      'Nothing runs before a plan is approved.',
      'Leave the plan unanswered for as long as you like.',
    )
  const by = actor.kind === 'owner' ? 'owner' : 'lead'
  const milestone = name === undefined ? undefined : milestoneOfMember(state, name)
  const { pausedBy } = milestone ?? state
  if (pausedBy === 'owner' || pausedBy === by) return []
  return [
    milestone
      ? { type: 'milestone-paused', milestone: milestone.id, by }
      : { type: 'campaign-paused', by, reason: `The ${by} paused it.` },
  ]
}

export function unpause(state: State, actor: Actor, name?: string): Event[] {
  requireOpen(state)
  const milestone = name === undefined ? undefined : milestoneOfMember(state, name)
  const { pausedBy } = milestone ?? state
  if (pausedBy === 'owner' && actor.kind !== 'owner') {
    const rest = milestone ? ` ${milestone.id}` : ''
    throw new Refusal(
      'PAUSED',
      'The owner paused it, and only they can lift that.',
      `Tell them to run /teamwork-resume${rest} or dsh-teamwork resume${rest}.`,
    )
  }
  return pausedBy === undefined
    ? []
    : [milestone ? { type: 'milestone-resumed', milestone: milestone.id } : { type: 'campaign-resumed' }]
}
