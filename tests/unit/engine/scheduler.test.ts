import { expect } from 'vitest'
import type { Event } from '../../../src/engine/events.ts'
import { requestFile } from '../../../src/engine/files/requests.ts'
import { next } from '../../../src/engine/scheduler.ts'
import { askAdvice } from '../../../src/engine/team/advisers.ts'
import { inboxOf, notify } from '../../../src/engine/team/inbox.ts'
import { roleOf } from '../../../src/engine/team/roles.ts'
import {
  abort,
  aborted,
  after,
  asking,
  atFinalAudit,
  atFinalChecks,
  chain,
  checked,
  checking,
  command,
  complete,
  decided,
  drop,
  FIRST,
  leaving,
  parked,
  paused,
  pausedBy,
  takenOver,
  undoing,
  weakening,
  working,
} from './milestones/givens.ts'
import { rules } from './rules.ts'
import { milestone, running, World } from './world.ts'

const effects = ({ state }: World) => next(state)
const due = (...tasks: (string | object)[]) => ({
  matches: {
    record: [],
    tasks: tasks.map((each) => (typeof each === 'string' ? { kind: each } : each)),
    standstill: false,
  },
})
const standstill = { returns: { record: [], tasks: [], standstill: true } }

const reported = (world: World) => world.play([{ type: 'report-sent' }])
const stopped: Event = { type: 'member-stopped', member: FIRST, lost: false }
const backoff: Event = { type: 'backoff-started', reason: 'Busy.' }
const prepared: Event = { type: 'milestone-prepared', milestone: 'a', origins: [], conflicts: [] }
const helper: Event = { type: 'helper-started', agent: 'helper', principal: 'lead' }
const oneAtATime = (milestones: (string | object)[] = ['a', 'b']) => running(milestones, { budget: { parallel: 1 } })
const explores = ({ state, lead }: World) => askAdvice(state, lead, [{ role: roleOf(state, 'explorer'), task: 'Look' }])
const requests = (id: string, path: string) => (world: World) => requestFile(world.state, world.milestone(id), path)

rules('the work that is due', {
  'is none before a plan is approved': {
    given: () => new World().propose({ milestones: [milestone('a')] }),
    when: effects,
    then: standstill,
  },
  'is the baseline alone, after approval': {
    given: () =>
      new World().propose({ milestones: [checked('a'), milestone('b')], check: 'test all' }).answer('plan', true),
    when: effects,
    then: due({ kind: 'baseline', commands: ['test a', 'test all'] }),
  },
  'is the baseline even where no check is planned': {
    given: () => new World().propose({ milestones: [milestone('a')] }).answer('plan', true),
    when: effects,
    then: due({ kind: 'baseline', commands: [] }),
  },
  'is the baseline of only the new checks after a new plan, beside the rest': {
    given: () =>
      running([checked('a')])
        .propose({ milestones: [checked('a'), checked('b')] })
        .answer('plan', true),
    when: effects,
    then: due('run-member', { kind: 'baseline', commands: ['test b'] }),
  },
  "is a running member's shift": {
    given: working,
    when: effects,
    then: due({ kind: 'run-member', member: FIRST, shift: 1 }),
  },
  'is also the stopping of a dismissed one': {
    given: () => working().play([{ type: 'member-replaced', member: FIRST }]),
    when: effects,
    then: due('run-member', { kind: 'dismiss', member: FIRST, shift: 1 }),
  },
  'is the check of what is handed in': {
    given: checking,
    when: effects,
    then: due({ kind: 'check', ticket: { milestone: 'a' } }),
  },
  'is the final run': {
    given: atFinalChecks,
    when: effects,
    then: due({ kind: 'check', ticket: { milestone: null } }),
  },
  "is a milestone's command": {
    given: command,
    when: effects,
    then: due({ kind: 'command', ticket: { milestone: 'gen' } }),
  },
  "is applying a winner's change": {
    given: decided,
    when: effects,
    then: due({ kind: 'apply', ticket: { milestone: 'p' } }),
  },
  'is shelving what is parked': { given: leaving, when: effects, then: due({ kind: 'shelve', milestone: 'a' }) },
  'is preparing what the lead has taken over': {
    given: takenOver,
    when: effects,
    then: due({ kind: 'prepare', milestone: 'a' }),
  },
  "is then the lead's own": { given: () => takenOver().play([prepared]), when: effects, then: standstill },
  "is nothing under a gate's last member until it has gone quiet": {
    given: () =>
      running(['a', 'b'])
        .submit('b')
        .play([{ type: 'parking-started', milestone: 'a', reason: 'Stuck.' }]),
    when: effects,
    then: due('run-member', { kind: 'check', ticket: { milestone: 'b' } }),
  },
  'is nothing for a gate that the owner holds': {
    given: () => reported(checking().check('a', { weakenings: [weakening()] })),
    when: effects,
    then: standstill,
  },
  'is a warning at the line': {
    given: () => running(['a'], { budget: { warn: 100 } }).spend(FIRST, 100),
    when: effects,
    then: due('run-member', { kind: 'warn', warn: 100 }),
  },
  'is waiting out a back-off, while checks go on': {
    given: () => checking().play([backoff]),
    when: effects,
    then: due({ kind: 'backoff', count: 1 }, 'check'),
  },
})

rules('the lead', {
  'gets a report when only decisions remain': { given: parked, when: effects, then: due('report') },
  'gets it once': { given: () => reported(parked()), when: effects, then: standstill },
  'gets none while work goes on': {
    given: () => running(['a', 'b']).park('b'),
    when: effects,
    then: due('run-member'),
  },
  'gets one at the end': { given: complete, when: effects, then: due('report') },
  'gets none for an end that was ordered': { given: aborted, when: effects, then: standstill },
  'waits while a member waits for room': {
    given: () => oneAtATime(['a']).play([helper, stopped]),
    when: effects,
    then: due(),
  },
  'waits while an adviser does': {
    given: () => oneAtATime(['a']).park('a').play([helper]).do(explores),
    when: effects,
    then: due(),
  },
})

const stopping = () => running(['a', 'b', after('c', 'a')], { on_failure: 'stop' })

rules('work is held back', {
  "by the campaign's pause": { given: () => pausedBy('owner', checking()), when: effects, then: standstill },
  'by that pause only once a running member has stopped': {
    given: () => working().play([paused('owner')]),
    when: effects,
    then: due('run-member'),
  },
  "by a milestone's own pause": { given: () => pausedBy('owner', checking(), 'a'), when: effects, then: standstill },
  'by that pause, but not from the shelf': {
    given: () => pausedBy('owner', leaving(), 'a'),
    when: effects,
    then: due('shelve'),
  },
  'by the end': { given: () => abort(leaving()), when: effects, then: standstill },
  'by a parked milestone under on_failure: stop': {
    given: () => stopping().submit('a').park('b'),
    when: effects,
    then: due('report'),
  },
  'from starting, too': {
    given: () => running(['a', 'b'], { on_failure: 'stop', budget: { parallel: 1 } }),
    when: (world) => world.park('a'),
    then: { statuses: { b: 'pending' } },
  },
  'until the owner has answered': {
    given: () => drop(stopping().submit('a'), 'b'),
    when: effects,
    then: due('check'),
  },
})

const rests = (world: World) => world.play([{ type: 'member-waiting', member: FIRST }, stopped])

rules('a place under parallel', {
  'stays taken while the work is checked': {
    given: oneAtATime,
    when: (world) => world.submit('a'),
    then: { statuses: { b: 'pending' } },
  },
  'is freed by acceptance': {
    given: oneAtATime,
    when: (world) => world.accept('a'),
    then: { statuses: { b: 'working' } },
  },
  'is freed by a pause': {
    given: () => oneAtATime().submit('a'),
    when: (world) => pausedBy('lead', world, 'a'),
    then: { statuses: { b: 'working' } },
  },
  'is freed by a question about the work': {
    given: () => oneAtATime().submit('a'),
    when: (world) => world.check('a', { weakenings: [weakening()] }),
    then: { statuses: { b: 'working' } },
  },
  'is freed by a worker that waits for an answer': {
    given: () => asking(oneAtATime()),
    when: rests,
    then: { state: { runningMembers: [{ milestone: 'b' }] } },
  },
  'stays with such a worker if it has news to read': {
    given: () => asking(oneAtATime()).play([notify(inboxOf('a'), 'News.')]),
    when: rests,
    then: { statuses: { b: 'pending' }, state: { runningMembers: [{ id: FIRST, shifts: 2 }] } },
  },
  'goes to a review before a worker': {
    given: () =>
      running(['a', 'b'], { budget: { parallel: 2 } })
        .submit('b')
        .play([backoff, stopped, helper])
        .check('b'),
    when: (world) => world.play([{ type: 'backoff-ended' }]),
    then: { state: { runningMembers: [{ milestone: 'b', role: 'critic' }] } },
  },
})

/** No spawn is left. */
const spent = (world: World) =>
  world.play([{ type: 'budget-changed', budget: { spawns: world.state.members.size, parallel: 4 } }])

rules('the owner is asked for more spawns', {
  'when nothing else can happen': {
    given: () => spent(checking()),
    when: (world) => world.check('a'),
    then: { decisions: ['budget'] },
  },
  'not while a member runs': {
    given: () => spent(running(['a', 'b']).submit('a')),
    when: (world) => world.check('a'),
    then: { decisions: [] },
  },
  'not while a check runs': {
    given: () => spent(running(['a', 'b']).submit('a').submit('b')),
    when: (world) => world.check('a'),
    then: { decisions: [] },
  },
})

const recordsNext = (world: World) => next(world.state).record
const released: Event = { type: 'file-released', milestone: 'b', path: 'b/x' }

rules('the scheduler itself', {
  'dispatches an adviser, even before a plan': {
    given: () => new World().record(explores(new World())),
    when: effects,
    then: { matches: { record: [{ type: 'member-dispatched', role: 'explorer' }], tasks: [], standstill: false } },
  },
  'starts a milestone with its worker': {
    given: () =>
      chain()
        .submit('a')
        .check('a')
        .record([{ type: 'milestone-accepted', milestone: 'a' }]),
    when: recordsNext,
    then: { records: ['attempt-started', { type: 'member-dispatched', milestone: 'b', role: 'worker' }] },
  },
  'calls the auditor': {
    given: atFinalAudit,
    when: (world) => world.member(null),
    then: { matches: { role: 'success-auditor' } },
  },
  'skips a retried milestone whose dependency was dropped meanwhile': {
    given: () =>
      undoing(chain().accept('a').park('b'), 'a').play([{ type: 'milestone-failed', milestone: 'a', reason: 'No.' }]),
    when: (world) => world.answer('parked', true),
    then: { statuses: { b: 'skipped' } },
  },
  'hands a freed file to the milestone that asked for it': {
    given: () => running(['a', 'b']).do(requests('a', 'b/x')).record([released]),
    when: effects,
    then: {
      matches: {
        record: [{ type: 'file-handed-over', milestone: 'a' }, { type: 'notice-posted' }],
        tasks: [{ kind: 'run-member' }, { kind: 'run-member' }],
      },
    },
  },
  'cancels a request where a hand-over leaves two milestones waiting for each other': {
    given: () => running(['a', 'b', 'c']).do(requests('a', 'b/x')).do(requests('a', 'c/x')).do(requests('c', 'b/x')),
    when: (world) => world.play([released]),
    then: {
      state: {
        milestones: { a: { requests: {} }, c: { requests: { 'b/x': 'b/x' } } },
        notices: {
          'milestone a': [expect.stringContaining('b/x is yours'), expect.stringContaining('[REQUEST_CYCLE]')],
        },
      },
    },
  },
})
