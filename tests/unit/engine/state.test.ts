import { expect, test } from 'vitest'
import {
  findMilestone,
  gateOf,
  known,
  memberOf,
  milestoneOf,
  milestonesOf,
  principalOf,
  serves,
  type Member,
  type State,
} from '../../../src/engine/state.ts'

const state = {
  milestones: new Map([
    ['b', 'B'],
    ['a', 'A'],
  ]),
  members: new Map([['worker', 'W']]),
  final: 'FINAL',
}

test.each<[string, () => unknown, unknown]>([
  ['milestones come in the order in which they were added', () => milestonesOf(state), ['B', 'A']],
  ["a gate's id is a milestone's", () => gateOf(state, 'a'), 'A'],
  ['null is the final gate', () => gateOf(state, null), 'FINAL'],
  ['a member is found by its id', () => memberOf(state, 'worker'), 'W'],
  ['a value may be falsy', () => known(new Map([[1, 0]]), 1, 'advice'), 0],
])('%s', (_rule, lookUp, found) => {
  expect(lookUp()).toEqual(found)
})

test.each([
  ['unknown milestone gone', () => milestoneOf(state, 'gone')],
  ['unknown member gone', () => memberOf(state, 'gone')],
])('a lookup that must succeed throws "%s"', (message, lookUp) => {
  expect(lookUp).toThrow(message)
})

test.each([
  ['a', 'A'],
  ['gone', undefined],
  [null, undefined],
  [undefined, undefined],
])('looking for the milestone %s finds %s', (id, found) => {
  expect(findMilestone(state, id)).toBe(found)
})

test.each([
  ['helper', 'worker'],
  ['worker', 'worker'],
])('the %s acts for the %s', (agent, principal) => {
  expect(principalOf({ helpers: new Map([['helper', 'worker']]) } as unknown as State, agent)).toBe(principal)
})

test.each([
  ['author', 'a', 'a', true],
  ['author', 'a', 'b', false],
  ['verifier', 'a', null, false],
  ['verifier', null, null, true],
  ['adviser', null, null, false],
])('the %s of %s serves the gate %s: %s', (kind, milestone, gate, expected) => {
  expect(serves({ kind, milestone } as Member, gate)).toBe(expected)
})
