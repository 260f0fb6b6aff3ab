// Who else may have had a hand in a check's result. An attempt is spent only on a failure that nobody else can explain.
import { outOfTokens, spentQuota } from '../budget/tokens.ts'
import { revivable } from '../budget/spawns.ts'
import { isHeld, isWaiting } from '../decisions/queue.ts'
import { checksOf } from '../milestones/assurance.ts'
import { authorOf } from '../milestones/authors.ts'
import { isAccepted, isActive } from '../milestones/status.ts'
import { trackOf } from '../milestones/track.ts'
import { patchOf, unacceptedPatches } from '../patches/patches.ts'
import { milestonesOf, serves, type Gate, type Milestone, type State } from '../state.ts'

/** An author that keeps changing its work is shown this many failures beside others in one attempt. */
const MAX_LOOKS = 3

/** The other milestones whose unaccepted edits are in the workspace, and may yet be accepted. */
export function peersOf(state: State, gate?: Gate): Milestone[] {
  return unacceptedPatches(state)
    .flatMap((id) => (id === gate?.id ? [] : (state.milestones.get(id) ?? [])))
    .filter((peer) => isActive(peer) || peer.status === 'pending')
}

function isAtWork(state: State, milestone: Milestone): boolean {
  if (milestone.status !== 'working' || milestone.leaving || milestone.pausedBy) return false
  return (
    milestone.takenOver ||
    authorOf(state, milestone) === 'command' ||
    [...state.runningMembers].some((each) => serves(each, milestone.id))
  )
}

/** A build or an install stays when its patch is set aside. Only the check that made a build makes it anew. */
function reachesBeyondPatch({ hasRunCommands, builtBy, runs, spec }: Milestone, checks: string[]): boolean {
  const isBuiltByOthers = [...builtBy].some((command) => !checks.includes(command))
  return hasRunCommands || isBuiltByOthers || runs.length > 0 || spec.command !== undefined
}

/** It is on its way to being accepted or parked, and waits for nobody. */
function movesOn(state: State, peer: Milestone): boolean {
  const waits = peer.isDeferred || peer.takenOver || isHeld(state, peer) || isWaiting(state, peer)
  return isActive(peer) && !peer.pausedBy && !waits
}

/** Those that could be the cause of a failure however much is set aside, and that will cease to be. */
export function unsettledPeers(
  state: State,
  gate: Gate,
  entangled = gate.isDeferred ? gate.entangled : [],
): Milestone[] {
  const checks = checksOf(state, gate)
  const unsettled = peersOf(state, gate).filter(
    (peer) =>
      (isAtWork(state, peer) && reachesBeyondPatch(peer, checks)) ||
      (entangled?.includes(peer.id) && movesOn(state, peer)),
  )
  return isAccepted(gate) ? unsettled : [...unsettled, ...doubtedMilestones(state)]
}

export const awaitsPeers = (state: State, gate: Gate): boolean =>
  gate.isDeferred && unsettledPeers(state, gate).length > 0

export function needsRest(state: State, milestone: Milestone): boolean {
  if (!milestone.isDeferred || milestone.pausedBy) return false
  return milestone.status === 'checking' || isDoubted(state, milestone)
}

/** It was accepted on a tree that is no longer the one that counts, so its check must run again. */
export function isDoubted(state: State, milestone: Milestone): boolean {
  if (!isAccepted(milestone) || !trackOf(milestone).delivers) return false
  return milestone.runs.some(
    ({ beside = [], without = [] }) =>
      beside.some((id) => hasLeft(state, id)) || without.some((id) => wasAcceptedApart(state, id, milestone)),
  )
}

export const doubtedMilestones = (state: State): Milestone[] =>
  milestonesOf(state).filter((milestone) => isDoubted(state, milestone))

/** Lines that could not be taken out may have stayed behind. */
function hasLeft(state: State, id: string): boolean {
  return patchOf(state, id).size === 0 || state.milestones.get(id)?.status === 'parked' || state.tidied.has(id)
}

/** Each of the two has passed, but no check has seen them together. */
function wasAcceptedApart(state: State, id: string, own: Milestone): boolean {
  const other = state.milestones.get(id)
  if (!other || !isAccepted(other)) return false
  return other.round < own.round || other.runs.some(({ without = [] }) => without.includes(own.id))
}

/** Its author has seen a failure beside others, and has handed in the same work again. */
export function standsBy(gate: Gate): boolean {
  return gate.kind === 'milestone' && gate.looks.length > 0 && gate.looks.at(-1)?.hash === gate.measured?.hash
}

/** Whether its worker can be shown a failure at no cost but one more turn. */
export function mayLook(state: State, gate: Gate): gate is Milestone {
  if (gate.kind === 'final' || gate.status !== 'checking' || !trackOf(gate).delivers) return false
  if (gate.isDeferred || standsBy(gate) || gate.looks.length >= MAX_LOOKS) return false
  const canBeRevived = authorOf(state, gate) === 'worker' && revivable(state, gate, 'author') !== undefined
  return canBeRevived && !outOfTokens(state, 'author') && !spentQuota(state, gate)
}
