import { describe, expect, test } from 'vitest'
import { dependentsOf, isStranded, readinessOf } from '../../../../src/engine/milestones/dependencies.ts'
import type { Milestone, State, Status } from '../../../../src/engine/state.ts'
import { rules } from '../rules.ts'
import { running } from '../world.ts'
import { after } from './givens.ts'

type Dependency = Status | { status: Status; candidate_of?: string; derives?: string }

/** The milestone `it`, and a state that holds only what it waits for. */
function waitingFor(dependencies: Dependency[], when?: string, status: Status = 'pending') {
  const entries = dependencies.map((each, index) => {
    const { status: reached, ...spec } = typeof each === 'string' ? { status: each } : each
    return [`d${index}`, { status: reached, spec }] as const
  })
  const waiter = { id: 'it', status, spec: { when, blocked_by: entries.map(([id]) => id) } }
  return [{ milestones: new Map(entries) } as unknown as State, waiter as unknown as Milestone] as const
}

describe('readiness', () => {
  test.each<[string | undefined, Status[], string]>([
    [undefined, [], 'ready'],
    [undefined, ['accepted', 'review'], 'waiting'],
    ['all-succeeded', ['accepted', 'accepted'], 'ready'],
    ['all-succeeded', ['accepted', 'parked'], 'waiting'],
    ['all-succeeded', ['working', 'dropped'], 'never'],
    ['all-succeeded', ['accepted', 'skipped'], 'never'],
    ['any-succeeded', [], 'ready'],
    ['any-succeeded', ['dropped', 'accepted'], 'ready'],
    ['any-succeeded', ['dropped', 'parked'], 'waiting'],
    ['any-succeeded', ['dropped', 'skipped'], 'never'],
    ['all-finished', ['accepted', 'parked', 'dropped', 'skipped'], 'ready'],
    ['all-finished', ['accepted', 'review'], 'waiting'],
  ])('with %s and dependencies %j is %s', (when, statuses, readiness) => {
    expect(readinessOf(...waitingFor(statuses, when))).toBe(readiness)
  })

  const candidate = (status: Status, candidate_of = 'it') => ({ status, candidate_of })
  const derivation = (status: Status, derives = 'it') => ({ status, derives })

  test.each<[string, string, Dependency[], string]>([
    ['a prize waits for every candidate', 'any-succeeded', [candidate('accepted'), candidate('working')], 'waiting'],
    ['its candidates need only be over', 'all-succeeded', [candidate('dropped'), candidate('dropped')], 'ready'],
    [
      'a surviving candidate is no success of a dependency',
      'any-succeeded',
      [candidate('accepted'), 'working'],
      'waiting',
    ],
    ["another's candidate is an ordinary dependency", 'all-succeeded', [candidate('dropped', 'other')], 'never'],
    ['its derivation must be accepted', 'all-finished', [derivation('parked')], 'waiting'],
    ['it cannot do without its derivation', 'any-succeeded', [derivation('dropped'), 'accepted'], 'never'],
    ['its derivation is no success of a dependency', 'any-succeeded', [derivation('accepted'), 'working'], 'waiting'],
    ["another's derivation is an ordinary dependency", 'all-finished', [derivation('dropped', 'other')], 'ready'],
  ])('%s, under %s', (_rule, when, dependencies, readiness) => {
    expect(readinessOf(...waitingFor(dependencies, when))).toBe(readiness)
  })
})

test.each<[Status, Status, boolean]>([
  ['pending', 'dropped', true],
  ['pending', 'parked', false],
  ['working', 'dropped', false],
])('a %s milestone after a %s one is stranded: %s', (status, dependency, stranded) => {
  expect(isStranded(...waitingFor([dependency], undefined, status))).toBe(stranded)
})

const diamond = () => running([after('far', 'left', 'right'), after('left', 'a'), after('right', 'a'), 'a', 'apart'])

rules('the dependents of a milestone', {
  'are all that wait for it, each once and the nearest first': {
    given: diamond,
    when: ({ state }) => dependentsOf(state, 'a'),
    then: { matches: [{ id: 'left' }, { id: 'right' }, { id: 'far' }] },
  },
  'are none at the end of a chain': {
    given: diamond,
    when: ({ state }) => dependentsOf(state, 'far'),
    then: { returns: [] },
  },
})
