import { requireKind, type Actor } from '../team/actors.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, EventOf, FileChange } from '../events.ts'
import { namedMilestone } from '../files/requests.ts'
import { Refusal } from '../../base/refusal.ts'
import { checkpointOf, dependentsOf, isAbandoned, type Milestone, type State } from '../state.ts'

export interface Undoing {
  milestone: Milestone
  /** From what the milestone found to what it left. */
  edits: FileChange[]
  reopened: Milestone[]
}

export function planUndo(state: State, actor: Actor, id: string): Undoing {
  requireKind(actor, ['owner'], 'undo a milestone')
  const milestone = namedMilestone(state, id)
  const prize = milestone.spec.candidate_of
  if (prize !== undefined)
    throw new Refusal('BAD_INPUT', `${id} is a candidate, and changed only a copy.`, `Run /teamwork-undo ${prize}.`)
  if (milestone.status !== 'accepted') {
    throw new Refusal(
      'GATE_CLOSED',
      `${id} is ${milestone.status}, and only an accepted milestone has a checkpoint.`,
      '/teamwork-status shows which do.',
    )
  }
  const edits = checkpointOf(milestone)
  const reopened = dependentsOf(state, id).filter(
    (each) => each.status !== 'pending' && each.status !== 'parked' && !isAbandoned(each) && !each.spec.candidate_of,
  )
  return { milestone, edits, reopened }
}

/** The milestone is parked, so that nothing rebuilds it before the owner says so. An aborted campaign stays over. */
export function undo(state: State, actor: Actor, shelved: EventOf<'edits-shelved'>): Event[] {
  const { id } = planUndo(state, actor, shelved.milestone).milestone
  const undone: Event[] = [{ type: 'milestone-undone', milestone: id }, shelved]
  if (state.ended?.ending === 'aborted') return undone
  return [...undone, queueDecision(state, { kind: 'parked', milestone: id, reason: 'The owner undid it.' })]
}
