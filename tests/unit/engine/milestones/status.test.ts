import { describe, expect, test } from 'vitest'
import { isAbandoned, isAccepted, isActive, isSettled, mayMove } from '../../../../src/engine/milestones/status.ts'
import type { Gate, Status } from '../../../../src/engine/state.ts'

const STATUSES: Status[] = [
  'pending',
  'working',
  'checking',
  'review',
  'accepted',
  'parked',
  'dropped',
  'skipped',
  'stopped',
]

const gate = (status: Status, kind = 'milestone') => ({ kind, status }) as Gate
const movesOf = (from: Gate) => STATUSES.filter((to) => mayMove(from, to)).join(' ')

describe('a milestone', () => {
  test.each<[Status, string, string]>([
    [
      'pending',
      'is revised, starts, is undone, given up or stranded, or the campaign ends',
      'pending working parked dropped skipped stopped',
    ],
    [
      'working',
      'is tried again or handed in, and is never accepted unchecked',
      'working checking parked dropped stopped',
    ],
    [
      'checking',
      'fails, repeats or passes, or has nothing to review',
      'working checking review accepted parked dropped stopped',
    ],
    [
      'review',
      'fails, changes, meets its next verifier or passes',
      'working checking review accepted parked dropped stopped',
    ],
    ['accepted', 'is undone, or outranked as a candidate', 'pending dropped'],
    ['parked', 'is retried or dropped', 'pending dropped'],
    ['dropped', 'comes back only by a new plan', 'pending'],
    ['skipped', 'comes back only by a new plan', 'pending'],
    ['stopped', 'can still have its edits reach the shelf', 'parked'],
  ])('in %s %s', (from, _causes, legal) => {
    expect(movesOf(gate(from))).toBe(legal)
  })
})

describe('the final gate', () => {
  test.each<[Status, string, string]>([
    ['pending', 'starts, or the campaign ends without it', 'pending checking skipped'],
    ['checking', 'fails, repeats, passes or runs out of repeats', 'pending working checking review parked stopped'],
    [
      'review',
      'does the same, and only from here is accepted',
      'pending working checking review accepted parked stopped',
    ],
    ['working', 'waits for a repair', 'pending working stopped'],
    ['parked', 'waits for the owner', 'pending stopped'],
    ['accepted', 'is reopened by an undo', 'pending'],
    ['skipped', 'is reopened by an undo', 'pending'],
    ['stopped', 'is reopened by an undo', 'pending'],
    ['dropped', 'has no move, as it is never dropped', ''],
  ])('in %s %s', (from, _causes, legal) => {
    expect(movesOf(gate(from, 'final'))).toBe(legal)
  })
})

test.each([
  ['active', 'working checking review', isActive],
  ['accepted', 'accepted', isAccepted],
  ['abandoned', 'dropped skipped', isAbandoned],
  ['settled', 'accepted dropped skipped stopped', isSettled],
])('a gate is %s in: %s', (_word, statuses, holds) => {
  expect(STATUSES.filter((status) => holds(gate(status))).join(' ')).toBe(statuses)
})
