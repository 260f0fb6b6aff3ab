// The states of a gate, and the moves between them that the rules may make.
import type { Gate, Status } from '../state.ts'

type Moves = Record<Status, readonly Status[]>

/** From any active state: parked, out of a tournament, or caught by the end of the campaign. */
const EXITS = ['parked', 'dropped', 'stopped'] as const

/** A move to the same state begins that step anew. docs/campaigns.md says what causes each move. */
const TRANSITIONS: Record<Gate['kind'], Moves> = {
  milestone: {
    // An undone milestone passes through here on its way to the shelf.
    pending: ['pending', 'working', 'skipped', ...EXITS],
    working: ['working', 'checking', ...EXITS],
    // Only a command that changed no file needs no review.
    checking: ['working', 'checking', 'review', 'accepted', ...EXITS],
    review: ['working', 'checking', 'review', 'accepted', ...EXITS],
    // It is undone, or it is a candidate that has been outranked.
    accepted: ['pending', 'dropped'],
    parked: ['pending', 'dropped'],
    dropped: ['pending'],
    skipped: ['pending'],
    // Its edits were on their way to the shelf.
    stopped: ['parked'],
  },
  // A new plan or an undo sends it back to `pending` from anywhere.
  final: {
    pending: ['pending', 'checking', 'skipped'],
    checking: ['pending', 'checking', 'review', 'working', 'parked', 'stopped'],
    review: ['pending', 'checking', 'review', 'working', 'parked', 'stopped', 'accepted'],
    working: ['pending', 'working', 'stopped'],
    parked: ['pending', 'stopped'],
    accepted: ['pending'],
    skipped: ['pending'],
    stopped: ['pending'],
    dropped: [],
  },
}

export const mayMove = (gate: Gate, to: Status): boolean => TRANSITIONS[gate.kind][gate.status].includes(to)

export const isActive = ({ status }: Gate): boolean =>
  status === 'working' || status === 'checking' || status === 'review'

export const isAccepted = ({ status }: Gate): boolean => status === 'accepted'

export const isAbandoned = ({ status }: Gate): boolean => status === 'dropped' || status === 'skipped'

/** Nothing more will be done about it. A parked one still has a decision to come. */
export const isSettled = (gate: Gate): boolean => isAccepted(gate) || isAbandoned(gate) || gate.status === 'stopped'
