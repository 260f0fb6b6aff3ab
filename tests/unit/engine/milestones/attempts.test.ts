import type { GateId, Measurement } from '../../../../src/engine/events.ts'
import { fail, gateAt, inconclusive, ticketFor } from '../../../../src/engine/milestones/attempts.ts'
import { failureOf } from '../../../../src/engine/milestones/failure.ts'
import { rules } from '../rules.ts'
import { change, type World } from '../world.ts'
import { atFinalChecks, checking, inReview, interrupted, tournament, working } from './givens.ts'

const fails = (id: GateId) => (world: World) => fail(world.state, world.gate(id), failureOf('Red.'))
const isCutOff = (id: GateId, recheck?: Measurement) => (world: World) =>
  inconclusive(world.state, world.gate(id), 'Cut off.', { recheck })

function redeemed(id: GateId, meanwhile: (world: World) => unknown = () => {}) {
  return (world: World) => {
    const ticket = ticketFor(world.gate(id))
    meanwhile(world)
    return gateAt(world.state, ticket)
  }
}

rules('a ticket', {
  'finds its milestone at the same step': { given: checking, when: redeemed('a'), then: { matches: { id: 'a' } } },
  'finds the final gate': { given: atFinalChecks, when: redeemed(null), then: { matches: { kind: 'final' } } },
  'is void once the step has begun anew': {
    given: checking,
    when: redeemed('a', (world) => interrupted(world, 'a')),
    then: { returns: undefined, statuses: { a: 'checking' } },
  },
  'is void for a milestone that is gone': {
    given: working,
    when: ({ state }) => gateAt(state, { milestone: 'gone', step: 1 }),
    then: { returns: undefined },
  },
})

rules('a failure', {
  'costs a milestone an attempt': {
    given: checking,
    when: fails('a'),
    then: {
      records: ['attempt-failed', 'attempt-started'],
      state: { milestones: { a: { status: 'working', attempts: 2 } } },
    },
  },
  'that no verifier found goes down as FAILED': {
    given: tournament,
    when: fails('p.1'),
    then: { records: ['attempt-failed', 'candidate-eliminated', { pitfall: { verdict: 'FAILED' } }] },
  },
  'leaves the final gate waiting for a repair': {
    given: atFinalChecks,
    when: fails(null),
    then: { records: ['attempt-failed'], state: { final: { status: 'working', unrepaired: { cause: 'Red.' } } } },
  },
})

rules('an inconclusive step', {
  'is repeated three times, and costs no attempt': {
    given: () => interrupted(checking(), 'a', 2),
    when: isCutOff('a'),
    then: {
      records: ['step-inconclusive'],
      state: { milestones: { a: { status: 'checking', attempts: 1, repeats: 3, interruption: 'Cut off.' } } },
    },
  },
  'sends changed content through its checks again': {
    given: inReview,
    when: isCutOff('a', change(['a/out'], 'v2')),
    then: {
      state: {
        milestones: { a: { status: 'checking', measured: change(['a/out'], 'v2'), seats: [{ member: undefined }] } },
      },
    },
  },
  'parks a milestone the fourth time': {
    given: () => interrupted(checking(), 'a', 3),
    when: isCutOff('a'),
    then: {
      records: ['step-inconclusive', { type: 'parking-started', reason: '4 tries were inconclusive. Cut off.' }],
      decisions: [],
    },
  },
  'takes the final gate to the owner the fourth time': {
    given: () => interrupted(atFinalChecks(), null, 3),
    when: isCutOff(null),
    then: {
      statuses: { final: 'parked' },
      decisions: [{ kind: 'final', reason: '4 tries were inconclusive. Cut off.' }],
    },
  },
})
