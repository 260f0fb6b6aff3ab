// Taking an accepted milestone back.
import { Refusal } from '../../base/refusal.ts'
import type { Event, EventOf } from '../events.ts'
import type { Milestone, State } from '../state.ts'
import { requireKind, type Actor } from '../team/actors.ts'
import { dependentsOf } from './dependencies.ts'
import { namedMilestone } from './naming.ts'
import { isAccepted, isActive } from './status.ts'
import { requireInWorkspace, trackOf } from './track.ts'

export interface Undoing {
  milestone: Milestone

  /** What was built on it, and has to be done again. */
  reopened: Milestone[]
}

export function planUndo(state: State, actor: Actor, name: string): Undoing {
  requireKind(actor, ['owner'], 'undo a milestone')
  const milestone = namedMilestone(state, name)
  requireInWorkspace(milestone, 'undo')
  if (!isAccepted(milestone)) {
    const cause = `${milestone.id} is ${milestone.status}, and only an accepted milestone has a checkpoint.`
    throw new Refusal('GATE_CLOSED', cause, '/teamwork-status shows which do.')
  }
  const reopened = dependentsOf(state, milestone.id).filter(
    (dependent) => trackOf(dependent).delivers && (isAccepted(dependent) || isActive(dependent)),
  )
  return { milestone, reopened }
}

/** Its acceptance is taken back with the first file, so that a half-undone campaign never shows as complete. */
export function undo(state: State, actor: Actor, move: EventOf<'move-begun'>): Event[] {
  const { id } = planUndo(state, actor, move.milestone).milestone
  return [{ type: 'milestone-undone', milestone: id }, move]
}
