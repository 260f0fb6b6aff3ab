// What follows once no milestone is open or parked: the final run, a repair of what it found, or the owner's decision.
import { endCampaign } from '../campaign/ending.ts'
import { queueDecision, waitingDecisions } from '../decisions/queue.ts'
import type { Event, Failure, MilestoneSpec } from '../events.ts'
import { orphanedPatches } from '../patches/patches.ts'
import { doubtedMilestones } from '../runs/peers.ts'
import { milestonesOf, type State } from '../state.ts'
import { gistOf } from './failure.ts'
import { isAccepted, isSettled } from './status.ts'
import { abandonedDeliveries, deliveriesOf } from './track.ts'

export function closingMove(state: State): Event | undefined {
  if (!milestonesOf(state).every(isSettled) || orphanedPatches(state).length > 0) return undefined
  if (doubtedMilestones(state).length > 0) return undefined
  const { status, unrepaired } = state.final
  if (unrepaired) return repairOrAsk(state, unrepaired)
  if (status !== 'pending') return undefined
  if (deliveriesOf(state).some(isAccepted)) return { type: 'verification-started' }
  return endCampaign('partial', 'The owner dropped every milestone.')
}

function repairOrAsk(state: State, failure: Failure): Event | undefined {
  if (waitingDecisions(state, 'final').length > 0) return undefined
  const dropped = [...abandonedDeliveries(state).map(({ id }) => id), ...state.removedAfterDrop]
  // The failure may be the absence of what the owner dropped, which a repair would build after all.
  if (dropped.length > 0 && !failure.ordered)
    return queueDecision(state, { kind: 'final', reason: gistOf(failure), dropped })
  if (state.final.repairsLeft > 0) return { type: 'repair-added', spec: repairFor(state, failure) }
  return queueDecision(state, { kind: 'final', reason: `The repairs are used up. ${failure.cause}` })
}

function repairFor(state: State, failure: Failure): MilestoneSpec {
  const delivered = deliveriesOf(state).filter(isAccepted)
  return {
    id: `repair-${state.final.failures.length}`,
    deliverable: `Repair what the final gate found. ${failure.cause}`,
    acceptance: failure.detail || undefined,
    // Anything else that it needs, it leases as it goes: owning the whole boundary would lock the owner out too.
    files: [...new Set(delivered.flatMap(({ spec }) => spec.files))],
    check: failure.command,
    blocked_by: [],
  }
}
