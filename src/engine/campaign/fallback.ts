// The operator's fallback model takes over from a provider that has no balance left, or stays down.
import { oneLine } from '../../base/text.ts'
import type { Event, Route } from '../events.ts'
import { isActive } from '../milestones/status.ts'
import { milestonesOf, type State } from '../state.ts'
import type { AgentActor } from '../team/actors.ts'
import type { ProviderFault } from './pausing.ts'

const OUTAGES_BEFORE_FALLBACK = 2

export interface FailedRequest {
  actor: AgentActor
  fault: ProviderFault
  reason: string
  from: Route
  to: Route
}

export const sameRoute = (a: Route, b: Route): boolean => a.provider === b.provider && a.model === b.model

export const routeName = ({ provider, model }: Route): string => `${provider}/${model}`

/** For a request that the host has given up on. The lead's outages start no back-off, so the first one counts. */
export function fallBack(state: State, { actor, fault, reason, from, to }: FailedRequest): Event[] {
  const staysDown = fault === 'down' && (actor.kind === 'lead' || state.backoff.count >= OUTAGES_BEFORE_FALLBACK)
  if (state.isOnFallback || sameRoute(from, to) || !(fault === 'spent' || staysDown)) return []
  const during = milestonesOf(state).flatMap((milestone) => (isActive(milestone) ? milestone.id : []))
  return [{ type: 'fallback-started', from, to, reason: oneLine(reason, 200), during }]
}
