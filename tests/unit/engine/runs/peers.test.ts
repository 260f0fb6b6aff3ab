import { ticketFor } from '../../../../src/engine/milestones/attempts.ts'
import { concludeRecheck } from '../../../../src/engine/runs/recheck.ts'
import { waitingOf } from '../../../../src/engine/views/waiting.ts'
import { rules } from '../rules.ts'
import { change, running, runResult, type World } from '../world.ts'
import { builds, edits, pair, ran, suite, tasksOf } from './givens.ts'

const disturbed = ran('failed', { disturbed: 'edits', beside: ['b'] })
const looking = () => builds(pair(), 'b').submit('a').check('a', disturbed)
const deferred = () => looking().submit('a').check('a', disturbed)
const unspent = { attempts: 1, strikes: [] }

rules('a failure beside others', {
  'goes back to its worker, and costs nothing': {
    given: looking,
    when: () => [],
    then: {
      state: { milestones: { a: { status: 'working', ...unspent } }, runningMembers: [{ shifts: 1 }, { shifts: 2 }] },
    },
  },
  'is shown again if the work has changed': {
    given: () => looking().submit('a', change(['a/out'], 'v2')),
    when: (world) => world.check('a', disturbed),
    then: { state: { milestones: { a: { status: 'working', ...unspent } } } },
  },
  'is shown three times at most': {
    given: looking,
    when: (world) =>
      ['v2', 'v3', 'v4'].map(
        (content) => world.submit('a', change(['a/out'], content)).check('a', disturbed).statuses.a,
      ),
    then: { returns: ['working', 'working', 'checking'] },
  },
  'that its worker stands by waits for the peer, and says so': {
    given: deferred,
    when: (world) => [tasksOf(world), waitingOf(world.state, world.milestone('a'))],
    then: {
      returns: [[], 'its check failed beside others, and runs again once these are at rest: b'],
      state: { milestones: { a: { status: 'checking', ...unspent } } },
    },
  },
  'runs again once the peer is at its own gate': {
    given: () => deferred().submit('b'),
    when: tasksOf,
    then: { returns: ['check a', 'check b'] },
  },
  'does not wait for a peer that has only written files': {
    given: () => pair().submit('a').check('a', disturbed).submit('a').check('a', disturbed),
    when: tasksOf,
    then: { returns: ['check a'] },
  },
  'waits for a peer whose edits another check has built': {
    given: () =>
      running([suite('a'), suite('b'), suite('c', { check: 'make' })])
        .play([edits('a'), edits('b')])
        .submit('c'),
    when(world) {
      const { run, failure } = runResult('make', 'passed')
      world.check('c', { runs: [{ run: { ...run, beside: ['b'] }, failure }] })
      return tasksOf(world.submit('a').check('a', disturbed).submit('a').check('a', disturbed))
    },
    then: { returns: [] },
  },
  'waits for the verdict on a peer that cannot be set aside': {
    given: () => pair().submit('b').submit('a').check('a', disturbed).submit('a'),
    when: (world) => tasksOf(world.check('a', ran('failed', { disturbed: 'edits', entangled: ['b'] }))),
    then: { returns: ['check b'] },
  },
  'is not starved by a milestone that could start': {
    given: deferred,
    when: (world) => world.accept('b'),
    then: { statuses: { b: 'accepted', c: 'pending' } },
  },
  'costs an attempt once the run is clean, and the queue moves on': {
    given: () => deferred().accept('b'),
    when: (world) => world.check('a', ran('failed')),
    then: { statuses: { c: 'working' }, state: { milestones: { a: { attempts: 2, looks: [] } } } },
  },
})

const passedBeside = () =>
  pair('owner', suite('d', { blocked_by: ['a', 'b'], when: 'all-finished' }))
    .submit('a')
    .check('a', ran('passed', { beside: ['b'] }))
    .judge('a')
const rechecks = (results: ReturnType<typeof ran>) => (world: World) =>
  concludeRecheck(world.state, ticketFor(world.milestone('a')), results.runs as never)
const apart = () =>
  running([suite('a'), suite('b')])
    .play([edits('a'), edits('b')])
    .submit('a')
    .submit('b')
    .check('a', ran('passed', { without: ['b'] }))

rules('a pass beside others', {
  'stands while their edits stay': { given: () => passedBeside().accept('b'), when: tasksOf, then: { returns: [] } },
  'is checked again once they are shelved, and what waits for it waits on': {
    given: () => passedBeside().park('b'),
    when: tasksOf,
    then: { returns: ['recheck a'], statuses: { d: 'pending' } },
  },
  'is checked again if their worker takes them back': {
    given: () => passedBeside().play([edits('b', null)]),
    when: tasksOf,
    then: { returns: ['recheck a'] },
  },
  'stays accepted if it passes then': {
    given: () => passedBeside().park('b'),
    when: (world) => tasksOf(world.do(rechecks(ran('passed')))),
    then: { returns: [], statuses: { a: 'accepted', d: 'working' } },
  },
  'is reopened for its own worker if it fails then': {
    given: () => passedBeside().park('b'),
    when: (world) => world.do(rechecks(ran('failed'))),
    then: {
      state: { milestones: { a: { status: 'working', worker: 'teamwork-c-host-1', strikes: [] } }, checkpoints: {} },
    },
  },
  'is not reopened by a run that was disturbed': {
    given: () => passedBeside().park('b'),
    when: rechecks(ran('failed', { disturbed: 'commands' })),
    then: { records: ['checks-deferred'], statuses: { a: 'accepted' } },
  },
})

rules('two that passed apart', {
  'are checked together once, before the final gate': {
    given: () =>
      apart()
        .check('b', ran('passed', { without: ['a'] }))
        .judge('a')
        .judge('b'),
    when: (world) => [world.statuses.final, tasksOf(world.do(rechecks(ran('passed'))))],
    then: { returns: ['pending', ['check null']] },
  },
  'need no more if the later run saw both': {
    given: () =>
      apart()
        .check('b', ran('passed', { beside: ['a'] }))
        .judge('b')
        .judge('a'),
    when: tasksOf,
    then: { returns: ['check null'] },
  },
})

rules('a check that fails and then passes', {
  'on the same content is flaky': {
    given: () => pair().submit('a'),
    when: (world) =>
      world
        .check('a', ran('failed', { content: 'x', failing: ['t'] }))
        .submit('a')
        .check('a', ran('passed', { content: 'x' })),
    then: { state: { flaky: { suite: ['t'] } } },
  },
  'is not, if another command was running': {
    given: () => pair().submit('a'),
    when: (world) =>
      world
        .check('a', ran('failed', { content: 'x', disturbed: 'commands' }))
        .submit('a')
        .check('a', ran('passed', { content: 'x' })),
    then: { state: { flaky: {} } },
  },
  'is not, on other content': {
    given: () => pair().submit('a'),
    when: (world) =>
      world
        .check('a', ran('failed', { content: 'x' }))
        .submit('a')
        .check('a', ran('passed', { content: 'y' })),
    then: { state: { flaky: {} } },
  },
})
