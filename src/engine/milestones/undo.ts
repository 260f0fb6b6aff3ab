// Taking an accepted milestone back.
import { Refusal } from '../../base/refusal.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, EventOf, FileChange } from '../events.ts'
import type { Milestone, State } from '../state.ts'
import { requireKind, type Actor } from '../team/actors.ts'
import { dependentsOf } from './dependencies.ts'
import { namedMilestone } from './naming.ts'
import { isAccepted, isActive } from './status.ts'
import { requireInWorkspace, trackOf } from './track.ts'

export interface Undoing {
  milestone: Milestone
  /** From what the milestone found to what it left. */
  edits: FileChange[]
  /** What was built on it, and has to be done again. */
  reopened: Milestone[]
}

/** An accepted milestone's edits, from what it found to what it left. */
export function checkpointOf({ origins, measured }: Milestone): FileChange[] {
  return (measured?.changes ?? [])
    .map((change) => {
      const found = origins.get(change.path)
      return found === undefined ? change : { ...change, before: found }
    })
    .filter(({ before, after }) => before !== after)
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
  return { milestone, edits: checkpointOf(milestone), reopened }
}

/** The milestone is parked, so that nothing rebuilds it before the owner says so. An aborted campaign stays over. */
export function undo(state: State, actor: Actor, shelved: EventOf<'edits-shelved'>): Event[] {
  const { id } = planUndo(state, actor, shelved.milestone).milestone
  const undone: Event[] = [{ type: 'milestone-undone', milestone: id }, shelved]
  if (state.ended?.ending === 'aborted') return undone
  return [...undone, queueDecision(state, { kind: 'parked', milestone: id, reason: 'The owner undid it.' })]
}
