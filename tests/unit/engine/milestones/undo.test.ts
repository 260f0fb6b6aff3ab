import { expect, test } from 'vitest'
import { checkpointOf, planUndo, undo } from '../../../../src/engine/milestones/undo.ts'
import type { Milestone } from '../../../../src/engine/state.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { change, milestone, running, type World } from '../world.ts'
import {
  abort,
  after,
  complete,
  atFinalAudit,
  atFinalChecks,
  chain,
  shelved,
  survive,
  undoing,
  won,
  working,
} from './givens.ts'

const plans = (name: string) => (world: World) => planUndo(world.state, OWNER, name)
const undoes = (id: string) => (world: World) => undo(world.state, OWNER, shelved(id))

/** On `a` are built `b`, which is accepted, `c`, which runs, and `d`, which waits. */
const builtOn = () =>
  running(['a', after('b', 'a'), after('c', 'b'), after('d', 'c'), 'apart'])
    .accept('a')
    .accept('b')
    .accept('apart')
const contestOn = () =>
  survive(running(['a', milestone('p', { routes: ['Loop', 'Recurse'], blocked_by: ['a'] })]).accept('a'), 'p.1')

test.each([
  ['the accepted tree, where it found nothing else', [], [{ path: 'x', before: 'v0', after: 'v2' }]],
  ['what it found', [['x', 'v1']], [{ path: 'x', before: 'v1', after: 'v2' }]],
  ['no file, where it found none', [['x', null]], [{ path: 'x', before: null, after: 'v2' }]],
  ['nothing, where it left a file as it found it', [['x', 'v2']], []],
] as const)('a checkpoint goes back to %s', (_what, origins, edits) => {
  const measured = { changes: [{ path: 'x', before: 'v0', after: 'v2' }] }
  expect(checkpointOf({ origins: new Map<string, unknown>(origins), measured } as unknown as Milestone)).toEqual(edits)
})

rules('the preview of an undo', {
  'names the edits, and the begun work that is built on them': {
    given: builtOn,
    when: plans('A'),
    then: {
      matches: { milestone: { id: 'a' }, edits: change(['a/out']).changes, reopened: [{ id: 'b' }, { id: 'c' }] },
    },
  },
  'names no candidates': { given: contestOn, when: plans('a'), then: { matches: { reopened: [] } } },
  'needs an accepted milestone': {
    given: working,
    when: plans('a'),
    then: { refuses: '[GATE_CLOSED] a is working, and only an accepted milestone has a checkpoint. /teamwork-status' },
  },
  'points from a candidate to its prize': {
    given: won,
    when: plans('p.1'),
    then: { refuses: 'Run /teamwork-undo p.' },
  },
  "is the owner's to ask for": {
    given: atFinalChecks,
    when: ({ state, lead }) => planUndo(state, lead, 'a'),
    then: { refuses: 'Only the owner may undo a milestone' },
  },
})

rules('an undo', {
  'parks the milestone, and asks the owner': {
    given: atFinalAudit,
    when: undoes('a'),
    then: {
      statuses: { a: 'parked', final: 'pending' },
      decisions: [{ kind: 'parked', milestone: 'a', reason: 'The owner undid it.' }],
    },
  },
  'reopens a campaign that has ended': {
    given: complete,
    when: undoes('a'),
    then: { decisions: ['parked'], state: { ended: undefined } },
  },
  'asks nothing once the campaign is aborted': {
    given: () => abort(atFinalAudit()),
    when: undoes('a'),
    then: { records: ['milestone-undone', 'edits-shelved'], state: { ended: { ending: 'aborted' } } },
  },
  'reopens accepted dependents with their edits in place, and shelves running ones': {
    given: builtOn,
    when: undoes('a'),
    then: {
      statuses: { b: 'pending', c: 'working', d: 'pending', apart: 'accepted' },
      state: {
        milestones: {
          b: { firstOrigins: { 'b/out': null }, leaving: undefined },
          c: { leaving: { to: 'replanned' } },
          d: { leaving: undefined, firstOrigins: undefined },
        },
        checkpoints: { 'a/out': undefined, 'b/out': undefined, 'apart/out': 'v1' },
      },
    },
  },
  'leaves a surviving candidate as it is, and out of the accepted tree': {
    given: contestOn,
    when: undoes('a'),
    then: { statuses: { 'p.1': 'accepted' }, state: { checkpoints: {} } },
  },
  'leaves the other checkpoints in the order of their acceptance': {
    given: () =>
      running([after('late', 'early'), 'early', 'a'])
        .accept('early', change(['x'], 'v1'))
        .accept('late', change(['x'], 'v2'))
        .accept('a'),
    when: undoes('a'),
    then: { state: { checkpoints: { x: 'v2' } } },
  },
  'is reworked by a new worker after a yes': {
    given: () => undoing(chain().accept('a'), 'a').shelve('b'),
    when: (world) => world.answer('parked', true),
    then: { statuses: { a: 'working', b: 'pending' }, state: { runningMembers: [{ milestone: 'a', shifts: 1 }] } },
  },
})
