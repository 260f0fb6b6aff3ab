import type { Event } from '../../../../src/engine/events.ts'
import { holdersOf } from '../../../../src/engine/files/path-set.ts'
import { milestonesOf } from '../../../../src/engine/state.ts'
import { builtInPlaybook } from '../../../../src/runtime/playbook/load.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'
import { after, approved, CONTEST, midContest, planOf, revise, spec, undone, wonContest } from './givens.ts'

const CHANGED = spec('a', { files: ['new/**'] })
const orderIn = ({ state }: World) => Object.fromEntries(milestonesOf(state).map((m) => [m.id, m.spec.blocked_by]))
const holders = ({ state }: World) => ['a/x', 'new/x'].map((path) => holdersOf(state.declared, path))
const prepared = (id: string): Event[] => [
  { type: 'milestone-prepared', milestone: id, origins: [['a/out', 'v0']], conflicts: [] },
]

function adopt(world: World, more: object, via: 'command' | 'auto' = 'command') {
  const decision = { id: 1, kind: 'plan', revision: 1, plan: { ...planOf(), ...more } } as const
  return world.record([
    { type: 'decision-queued', decision },
    { type: 'decision-answered', decision: 1, approved: true, via },
  ])
}

rules('an approved plan', {
  'becomes the milestones, the budget and the fences': {
    given: () => new World(),
    when: (world) => adopt(world, planOf({ boundary: ['src'], territories: [{ name: 'api', boundary: ['a'] }] })),
    then: {
      statuses: { a: 'pending' },
      state: {
        objective: 'Build it',
        budget: { grows: true },
        approved: {
          revision: 1,
          automatic: false,
          boundary: { src: [{ rest: '' }] },
          territories: { api: { a: [{ rest: '' }] } },
        },
        milestones: { a: { isRepair: false, takenOver: false, prepared: false, strikes: [], conflicts: [] } },
      },
    },
  },
  'is marked when no owner saw it': {
    given: () => new World('auto'),
    when: (world) => adopt(world, {}, 'auto'),
    then: { state: { approved: { automatic: true } } },
  },
  'may restate the objective, which later plans keep': {
    given: () => approved({ objective: 'Build it well' }),
    when: revise(['a']),
    then: { state: { objective: 'Build it well', request: 'Build it' } },
  },
  'adds its roles, and replaces none that members may be using': {
    given: () => new World(),
    when: (world) => {
      const critic = builtInPlaybook().roles.get('critic')!
      return adopt(world, { roles: ['critic', 'locks'].map((name) => ({ ...critic, name, model: 'big' })) })
    },
    then: { state: { roles: { critic: { model: undefined }, locks: { model: 'big' } } } },
  },
})

rules('under a new plan', {
  'accepted work stays though it is left out, and the final gate starts over': {
    given: () => running(['a']).accept('a').check(null),
    when: revise(['b']),
    then: { statuses: { a: 'accepted', b: 'working', final: 'pending' }, state: { removed: {} } },
  },
  'a running milestone that is unchanged goes on': {
    given: () => running(['a']).submit('a'),
    when: revise(['a', 'b']),
    then: { state: { milestones: { a: { status: 'checking', leaving: undefined } } } },
  },
  'a running one that is changed keeps its files until its edits are shelved': {
    given: approved,
    when: (world) => holders(revise([CHANGED])(world)),
    then: { returns: [['a'], []], state: { milestones: { a: { leaving: { to: 'replanned' } } } } },
  },
  'it then starts as the new plan has it': {
    given: () => revise([CHANGED])(approved()),
    when: (world) => holders(world.shelve('a')),
    then: { returns: [[], ['a']], state: { milestones: { a: { status: 'working', paths: { a: undefined } } } } },
  },
  'a running one that is left out is remembered as removed': {
    given: () => revise(['b'])(approved()),
    when: (world) => world.shelve('a'),
    then: { statuses: { a: undefined }, state: { removed: { a: 'Build a' } } },
  },
  'one that comes back is removed no more': {
    given: () => revise(['b'])(approved().park('a')),
    when: revise(['a', 'b']),
    then: { statuses: { a: 'working' }, state: { removed: {} } },
  },
  'nor is one that comes back before it was shelved': {
    given: () => revise(['b'])(approved()),
    when: (world) => revise(['a', 'b'])(world).shelve('a'),
    then: { statuses: { a: 'working' }, state: { removed: {} } },
  },
  'a parked one that is changed gets a new worker and all its attempts, and its last submission is remembered': {
    given: () =>
      running([spec('a', { check: 'test a' })], { rounds: 1 })
        .submit('a')
        .failCheck('a')
        .shelve('a'),
    when: revise([spec('a', { blocked_by: ['b'] }), 'b']),
    then: {
      decisions: [],
      state: {
        milestones: { a: { status: 'pending', strikes: [], worker: undefined, measured: { hash: 'a/out v1' } } },
      },
    },
  },
  'a candidate of a changed contest starts from nothing': {
    given: () => midContest().record(prepared('a.1')),
    when: revise([{ ...CONTEST, deliverable: 'Faster' }]),
    then: { state: { milestones: { 'a.1': { prepared: false, origins: {}, measured: undefined } } } },
  },
  'candidates are not counted as removed work': {
    given: midContest,
    when: (world) => Object.fromEntries(revise(['b'])(world).shelve('a.2').state.removed),
    then: { returns: { a: 'Build a' }, statuses: { 'a.1': undefined, 'a.2': undefined } },
  },
  'a contest that is won stays as it ended': {
    given: wonContest,
    when: revise(['b']),
    then: { statuses: { a: 'accepted', 'a.1': 'accepted', 'a.2': 'dropped' } },
  },
})

const acceptedPastParked = () =>
  running(['base', 'b', spec('a', { blocked_by: ['base', 'b'], when: 'all-finished' })])
    .accept('base')
    .park('b')
    .accept('a')
const orderUnder = (milestones: (string | object)[]) => (world: World) => orderIn(revise(milestones)(world))

/** The plan in force names only `c`. The owner has undone `a`, so `b` is being done again. */
function redoingEarlierWork() {
  const world = revise([after('c', 'b')])(
    running(['a', after('b', 'a')])
      .accept('a')
      .accept('b'),
  )
  return undone(world, 'a').shelve('c').answer('parked', true).accept('a')
}

rules('the order across revisions has no cycle and no loose end', {
  'accepted work no longer waits for what now comes after it': {
    given: acceptedPastParked,
    when: orderUnder([after('b', 'a')]),
    then: { returns: { base: [], a: ['base'], b: ['a'] } },
  },
  'also by way of others': {
    given: acceptedPastParked,
    when: orderUnder([after('b', 'c'), after('c', 'a')]),
    then: { returns: { base: [], a: ['base'], b: ['c'], c: ['a'] } },
  },
  'nor for what is gone': {
    given: acceptedPastParked,
    when: orderUnder(['c']),
    then: { returns: { base: [], a: ['base'], c: [] } },
  },
  'it still waits for the rest, so that an undo reaches it': {
    given: acceptedPastParked,
    when: orderUnder(['b']),
    then: { returns: { base: [], a: ['base', 'b'], b: [] } },
  },
  'a running milestone gives way even before it is shelved': {
    given: () => running(['b', spec('a', { blocked_by: ['b'], when: 'all-finished' })]).park('b'),
    when: orderUnder(['a', after('b', 'a')]),
    then: { returns: { a: [], b: ['a'] } },
  },
  'a cycle that closes only once the edits are shelved is cut then': {
    given: () => revise([after('b', 'a')])(acceptedPastParked().answer('parked', true)),
    when: (world) => orderIn(world.shelve('b')),
    then: { returns: { base: [], a: ['base'], b: ['a'] } },
  },
  'so is a loose end': {
    given: () => revise(['c'])(acceptedPastParked().answer('parked', true)),
    when: (world) => orderIn(world.shelve('b')),
    then: { returns: { base: [], a: ['base'], c: [] } },
  },
  "an earlier plan's work is not lost when an undo stops it": {
    given: redoingEarlierWork,
    when: (world) => orderIn(undone(world, 'a').shelve('b')),
    then: { returns: { a: [], b: ['a'], c: ['b'] }, statuses: { b: 'pending', c: 'pending' }, state: { removed: {} } },
  },
})

const vetting = (advice: number): Event => ({
  type: 'advice-asked',
  advice,
  role: 'sentinel',
  task: 'Vet',
  plan: planOf(),
})
const exploring: Event = { type: 'advice-asked', advice: 2, role: 'explorer', task: 'Look' }
const propose = (world: World) => world.propose({ milestones: [spec('b')] })
const duties = ({ state }: World) => [...state.members.values()].map(({ role, duty }) => `${role} ${duty}`)

rules('a newer plan', {
  'takes the place of the one that waits, and of no other decision': {
    given: () => propose(approved().park('a')),
    when: propose,
    then: { decisions: ['parked', { kind: 'plan', revision: 3 }] },
  },
  'ends the vetting of an older one, and nobody else is stopped': {
    given: () => approved().play([vetting(1), exploring]),
    when: (world) => duties(world.record([vetting(3)])),
    then: {
      returns: ['worker on', 'sentinel dismissed', 'explorer on'],
      state: {
        advice: {
          1: { outcome: 'failed', reason: 'A newer plan replaced the one that it was reading.' },
          2: { outcome: undefined },
        },
      },
    },
  },
  'leaves a finished vetting as it ended': {
    given: () => new World().record([vetting(1), { type: 'advice-concluded', advice: 1, outcome: 'sent-back' }]),
    when: propose,
    then: { state: { advice: { 1: { outcome: 'sent-back' } } } },
  },
})

rules('a repair', {
  'is marked as one, and declares its files': {
    given: () => approved().accept('a').check(null),
    when: (world) => holders(world.judge(null, 'NOT ACHIEVED', 'No docs')),
    then: { returns: [['a', 'repair-1'], []], state: { milestones: { 'repair-1': { isRepair: true } } } },
  },
})
