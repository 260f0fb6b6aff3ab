import { describe, expect, test } from 'vitest'
import type { Event } from '../../../../src/engine/events.ts'
import { fold } from '../../../../src/engine/fold.ts'
import {
  abandon,
  moveGate,
  releaseLeases,
  reopenFinal,
  withdraw,
} from '../../../../src/engine/milestones/transitions.ts'
import { gateOf, milestoneOf, type Draft, type Status } from '../../../../src/engine/state.ts'
import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import {
  after,
  asking,
  atFinalAudit,
  chain,
  checking,
  drop,
  FIRST,
  inReview,
  takeOver,
  weakening,
  working,
} from './givens.ts'

const draftOf = ({ state }: World) => state as Draft
const a = (world: World) => milestoneOf(draftOf(world), 'a')
const moves = (id: string, to: Status) => (world: World) => moveGate(draftOf(world), gateOf(draftOf(world), id), to)
const pair = () => running(['a', 'b'])
const wanting = () => asking(pair()).play([{ type: 'file-requested', milestone: 'a', path: 'b/x' }])

describe('an illegal move', () => {
  test.each<[string, Event, object]>([
    ['b from pending to accepted', { type: 'milestone-accepted', milestone: 'b' }, { b: 'accepted' }],
    [
      'the final gate from pending to review',
      { type: 'review-opened', milestone: null, measured: { hash: '', changes: [] }, panel: [] },
      { final: 'review' },
    ],
  ])('of %s is noted, and still made', (note, event, statuses) => {
    const world = chain()
    expect(fold(world.state, event).illegalMoves).toEqual([note])
    expect(world.statuses).toMatchObject(statuses)
  })

  test('does not keep a journal that lost a line from opening', () => {
    const { log } = atFinalAudit().judge(null)
    const state = log.filter(({ type }) => type !== 'work-submitted').reduce(fold, undefined)
    expect(state).toMatchObject({ illegalMoves: ['a from working to review'], ended: { ending: 'complete' } })
  })
})

rules('a move', {
  "ends the duty of that gate's member, and no other's": {
    given: pair,
    when: moves('a', 'checking'),
    then: { state: { runningMembers: [{ duty: 'done' }, { duty: 'on' }], illegalMoves: [] } },
  },
  'does not take back a dismissal': {
    given: () => working().record([{ type: 'member-replaced', member: FIRST }]),
    when: moves('a', 'working'),
    then: { state: { runningMembers: [{ duty: 'dismissed' }] } },
  },
  'has a step that comes after all before it': {
    given: pair,
    when: moves('a', 'working'),
    then: { state: { milestones: { a: { step: 4 }, b: { step: 3 } } } },
  },
  'unseats the verifier': {
    given: inReview,
    when: moves('a', 'review'),
    then: { state: { milestones: { a: { verifier: undefined } } } },
  },
  'withdraws the question that held the gate': {
    given: () => checking().check('a', { weakenings: [weakening()] }),
    when: moves('a', 'checking'),
    then: { decisions: [] },
  },
  'out of working drops what the worker asked for': {
    given: wanting,
    when: moves('a', 'checking'),
    then: { decisions: [], state: { milestones: { a: { requests: {} } } } },
  },
  'to another attempt keeps that': {
    given: wanting,
    when: moves('a', 'working'),
    then: { decisions: ['scope'], state: { milestones: { a: { requests: { 'b/x': 'b/x' } } } } },
  },
  'of another gate keeps that too': { given: wanting, when: moves('b', 'checking'), then: { decisions: ['scope'] } },
})

const holding = () =>
  takeOver(asking(pair()).answer('scope', true), 'a').play([
    { type: 'file-leased', milestone: 'a', path: 'one.js', origin: null },
    { type: 'file-leased', milestone: 'b', path: 'two.js', origin: null },
    { type: 'file-released', milestone: 'a', path: 'a/x' },
    { type: 'shared-file-edited', milestone: 'a', path: 'yarn.lock', origin: null },
  ])

rules("releasing a milestone's leases", {
  'frees all that it held beyond the plan': {
    given: holding,
    when: (world) => releaseLeases(draftOf(world), a(world)),
    then: {
      state: {
        leases: { 'one.js': undefined, 'two.js': 'b' },
        grants: {},
        milestones: { a: { leases: [], released: [], sharedEdits: {}, takenOver: false } },
      },
    },
  },
  "leaves another's grant": {
    given: holding,
    when: (world) => releaseLeases(draftOf(world), milestoneOf(draftOf(world), 'b')),
    then: { state: { grants: { 2: { milestone: 'a' } } } },
  },
})

rules('a milestone that is', {
  'withdrawn loses its member, and stays active until it is shelved': {
    given: pair,
    when: (world) => withdraw(draftOf(world), a(world), { to: 'replanned' }),
    then: {
      state: {
        runningMembers: [{ duty: 'dismissed' }, { duty: 'on' }],
        milestones: { a: { status: 'working', step: 4, leaving: { to: 'replanned' } } },
      },
    },
  },
  'abandoned takes along all that can no longer start': {
    given: () =>
      running([after('c', 'b'), after('b', 'a'), 'a', milestone('d', { blocked_by: ['a'], when: 'all-finished' })]),
    when: (world) => abandon(draftOf(world), a(world), 'dropped'),
    then: { statuses: { a: 'dropped', b: 'skipped', c: 'skipped', d: 'pending' } },
  },
})

const reopens = (world: World) => reopenFinal(draftOf(world))

rules('reopening the final gate', {
  'stops the auditor, and forgets what it was shown': {
    given: atFinalAudit,
    when: reopens,
    then: { state: { final: { status: 'pending', measured: undefined }, runningMembers: [{ duty: 'dismissed' }] } },
  },
  'forgets its failure, and the question about that': {
    given: () => drop(pair(), 'b').accept('a').check(null).judge(null, 'NOT ACHIEVED'),
    when: reopens,
    then: { decisions: [], state: { final: { unrepaired: undefined } } },
  },
  'leaves workers and other questions alone': {
    given: () => pair().park('b'),
    when: reopens,
    then: { decisions: ['parked'], state: { runningMembers: [{ duty: 'on' }] } },
  },
})
