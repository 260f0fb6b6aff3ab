import { planUndo, undo } from '../../../../src/engine/milestones/undo.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { change, milestone, move, running, type World } from '../world.ts'
import { abort, after, atFinalAudit, atFinalChecks, chain, complete, survive, undoing, won, working } from './givens.ts'

const plans = (name: string) => (world: World) => planUndo(world.state, OWNER, name)
const undoes = (id: string) => (world: World) => world.undo(id)

/** On `a` are built `b`, which is accepted, `c`, which runs, and `d`, which waits. */
const builtOn = () =>
  running(['a', after('b', 'a'), after('c', 'b'), after('d', 'c'), 'apart'])
    .accept('a')
    .accept('b')
    .accept('apart')
const contestOn = () =>
  survive(running(['a', milestone('p', { routes: ['Loop', 'Recurse'], blocked_by: ['a'] })]).accept('a'), 'p.1')

rules('the preview of an undo', {
  'names the begun work that is built on it': {
    given: builtOn,
    when: plans('A'),
    then: {
      matches: { milestone: { id: 'a' }, reopened: [{ id: 'b' }, { id: 'c' }] },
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
  'takes the acceptance back before the first file moves, and asks nothing until the last has': {
    given: complete,
    when: ({ state }) => undo(state, OWNER, move('undo', 'a')),
    then: {
      records: ['milestone-undone', 'move-begun'],
      decisions: [],
      state: { ended: undefined, moves: { a: { purpose: 'undo' } } },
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
    then: { decisions: [], state: { ended: { ending: 'aborted' } } },
  },
  'reopens accepted dependents with their edits in place, and shelves running ones': {
    given: builtOn,
    when: undoes('a'),
    then: {
      statuses: { b: 'pending', c: 'working', d: 'pending', apart: 'accepted' },
      state: {
        milestones: {
          b: { leaving: undefined, measured: undefined, runs: [] },
          c: { leaving: { to: 'replanned' } },
          d: { leaving: undefined },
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
