// Why a milestone is not moving.
import { listed, type Part } from '../../base/text.ts'
import { hasOwnPause, stoppedByFailure } from '../campaign/pausing.ts'
import { isEscalated, milestoneIn } from '../decisions/queue.ts'
import { readinessOf } from '../milestones/dependencies.ts'
import { isSettled } from '../milestones/status.ts'
import { isDoubted, unsettledPeers } from '../runs/peers.ts'
import type { Milestone, State } from '../state.ts'

export function queueLine(state: State, milestone: Milestone): Part {
  const peers = milestone.isDeferred ? unsettledPeers(state, milestone).map(({ id }) => id) : []
  return peers.length > 0 && `its check failed beside others, and runs again once these are at rest: ${listed(peers)}`
}

function dependencyLine(state: State, milestone: Milestone): Part {
  if (milestone.status !== 'pending') return undefined
  const isReady = readinessOf(state, milestone) === 'ready'
  const open = milestone.spec.blocked_by
    .flatMap((id) => state.milestones.get(id) ?? [])
    .filter((dependency) => isDoubted(state, dependency) || (!isReady && !isSettled(dependency)))
  return open.length > 0 ? `for ${listed(open.map(({ id }) => id))}` : 'for its turn to start'
}

export function waitingOf(state: State, milestone: Milestone): string | null {
  if (state.ended || isSettled(milestone)) return null
  const decision = [...state.decisions.values()].find((each) => milestoneIn(each) === milestone.id)
  if (decision) return `for decision ${decision.id}`
  if (state.pause || hasOwnPause(milestone)) return 'for the pause to be lifted'
  if (stoppedByFailure(state)) return 'for the parked milestone'
  if (isEscalated(state, milestone)) return 'for the lead or the owner to answer its escalation'
  if (milestone.requests.size > 0) return `for ${listed(milestone.requests.values())}`
  return queueLine(state, milestone) || dependencyLine(state, milestone) || null
}
