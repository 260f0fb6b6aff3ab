// How the fold moves a gate, and what lapses when it does. Every change of status goes through `moveGate`.
import { blocksOf } from '../decisions/queue.ts'
import {
  serves,
  type Departure,
  type Draft,
  type GateDraft,
  type Member,
  type MilestoneDraft,
  type Status,
  type WaitingDecision,
} from '../state.ts'
import { isStranded } from './dependencies.ts'
import { mayMove } from './status.ts'

type FreshGate = Omit<GateDraft, 'kind' | 'id'>

export function freshGate(): FreshGate {
  return {
    status: 'pending',
    step: 0,
    repeats: 0,
    seats: [],
    runs: [],
    round: 0,
    isDeferred: false,
    plannedChanges: [],
    verdicts: [],
    failures: [],
  }
}

/**
 * Every move ends the duty of whoever worked on the step before. An illegal one is noted and still made, because a
 * journal that was repaired over a lost line must open; a driver that sees a new one stops.
 */
export function moveGate(draft: Draft, gate: GateDraft, status: Status): void {
  if (!mayMove(gate, status)) draft.illegalMoves.push(`${gate.id ?? 'the final gate'} from ${gate.status} to ${status}`)
  // Verifiers that judge beside the one who caused the move would never hear of it.
  const duty = gate.seats.filter(({ member }) => member !== undefined).length > 1 ? 'dismissed' : 'done'
  for (const member of draft.runningMembers) {
    if (serves(member, gate.id) && member.duty === 'on') member.duty = duty
  }
  if (gate.kind === 'milestone' && status !== 'working') dropRequests(draft, gate)
  if (gate.kind === 'milestone') gate.escalation = undefined
  withdrawDecisions(draft, (decision) => blocksOf(decision, gate) === 'gate')
  gate.status = status
  gate.step = ++draft.steps
  gate.seats = gate.seats.map(({ role }) => ({ role }))
  gate.isDeferred = false
}

export function dismissMembers(draft: Draft, which: (member: Member) => boolean): void {
  for (const member of draft.runningMembers) if (which(member)) member.duty = 'dismissed'
}

export function withdrawDecisions(draft: Draft, which: (decision: WaitingDecision) => boolean): void {
  for (const decision of draft.decisions.values()) if (which(decision)) draft.decisions.delete(decision.id)
}

/** What a milestone asked for lapses when its work is handed in or stopped. */
export function dropRequests(draft: Draft, milestone: MilestoneDraft): void {
  milestone.requests.clear()
  withdrawDecisions(draft, (decision) => blocksOf(decision, milestone) === 'author')
}

export function releaseLeases(draft: Draft, milestone: MilestoneDraft): void {
  for (const key of milestone.leases) draft.leases.delete(key)
  milestone.leases.clear()
  milestone.released.clear()
  milestone.sharedEdits.clear()
  milestone.takenOver = false
  for (const [id, grant] of draft.grants) if (grant.milestone === milestone.id) draft.grants.delete(id)
}

/** Stops a running milestone. It stays active, and so keeps its files, until its edits are shelved. */
export function withdraw(draft: Draft, milestone: MilestoneDraft, departure: Departure): void {
  dismissMembers(draft, (member) => serves(member, milestone.id))
  moveGate(draft, milestone, milestone.status)
  milestone.leaving = departure
}

/** Gives a milestone up, and with it everything that can no longer start. */
export function abandon(draft: Draft, milestone: MilestoneDraft, status: 'dropped' | 'skipped'): void {
  moveGate(draft, milestone, status)
  for (const dependent of draft.milestones.values()) {
    if (dependent.spec.blocked_by.includes(milestone.id) && isStranded(draft, dependent))
      abandon(draft, dependent, 'skipped')
  }
}

/** The whole has changed, so what the final gate found no longer counts. */
export function reopenFinal(draft: Draft): void {
  const { final } = draft
  dismissMembers(draft, (member) => serves(member, final.id))
  moveGate(draft, final, 'pending')
  final.unrepaired = undefined
  final.measured = undefined
  withdrawDecisions(draft, ({ kind }) => kind === 'final')
}
