import type { Event } from '../../../../src/engine/events.ts'
import { postEntries } from '../../../../src/engine/team/blackboard.ts'
import { notify } from '../../../../src/engine/team/inbox.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'
import { actorIn, asks, exploring, proposed, stopped, team } from './givens.ts'

const [FIRST, SECOND, THIRD] = ['teamwork-c-host-1', 'teamwork-c-host-2', 'teamwork-c-host-3']
const happens =
  (...events: Event[]) =>
  () =>
    events
const first = (fields: object, more = {}) => ({ state: { members: { [FIRST]: fields }, ...more } })
const nudged = () => team().record([{ type: 'member-nudged', member: FIRST }])

rules('a member', {
  'is an author or a verifier by the state of its gate': {
    given: () => running(['a']).accept('a'),
    when: (world) => world.check(null),
    then: {
      state: {
        members: {
          [FIRST]: { kind: 'author' },
          [SECOND]: { kind: 'verifier' },
          [THIRD]: { kind: 'verifier', milestone: null },
        },
        milestones: { a: { worker: FIRST } },
        final: { seats: [{ member: THIRD }] },
      },
    },
  },
  'is revived with a clean slate': {
    given: () => stopped(nudged(), 'a'),
    when: (world) => world.play(),
    then: first({ duty: 'on', shifts: 2, nudges: 0 }),
  },
  'that waits may finish its turn': {
    given: team,
    when: happens({ type: 'member-waiting', member: FIRST }),
    then: first({ duty: 'done' }),
  },
  'that is replaced is stopped for good, and no other is': {
    given: team,
    when: happens({ type: 'member-replaced', member: FIRST }),
    then: { state: { members: { [FIRST]: { duty: 'dismissed', revivable: false }, [THIRD]: { duty: 'on' } } } },
  },
  'that is lost cannot be revived': {
    given: () => running(['a']),
    when: (world) => stopped(world, 'a', true),
    then: first({ duty: 'done', revivable: false }, { runningMembers: [] }),
  },
  'keeps its helper on record after that has stopped': {
    given: () => team().record([{ type: 'helper-started', agent: 'x', principal: FIRST }]),
    when: happens({ type: 'helper-stopped', agent: 'x' }),
    then: { state: { helpers: { x: FIRST }, runningHelpers: [] } },
  },
})

const twoAdvisers = () => new World().do(asks('explorer', 'explorer'))
const posts =
  (who: string, ...keys: string[]) =>
  (world: World) =>
    postEntries(
      world.state,
      actorIn(world, who),
      keys.map((key) => ({ key, value: 'v' })),
    )

rules('advice', {
  'that vets no plan leaves the waiting one with the owner': {
    given: proposed,
    when: asks('explorer'),
    then: { decisions: ['plan'] },
  },
  'that is given ends the duty of its adviser alone, and is reported': {
    given: twoAdvisers,
    when: happens({ type: 'advice-concluded', advice: 1, outcome: 'given' }),
    then: {
      state: { members: { [FIRST]: { duty: 'done' }, [SECOND]: { duty: 'on' } }, unreported: true, sendBacks: 0 },
    },
  },
  'that fails has its adviser stopped': {
    given: exploring,
    when: happens({ type: 'advice-concluded', advice: 1, outcome: 'failed', reason: 'It hung.' }),
    then: first({ duty: 'dismissed' }, { advice: { 1: { outcome: 'failed', reason: 'It hung.' } } }),
  },
  'knows its own notes': {
    given: () => exploring().do(posts('lead', 'x')),
    when: posts('adviser', 'y'),
    then: { state: { advice: { 1: { posts: ['y'] } } } },
  },
  'and the blackboard is in order of last change': {
    given: () => team().do(posts('a', 'x', 'y')),
    when: (world) => [...world.do(posts('a', 'x')).state.blackboard.keys()],
    then: { returns: ['y', 'x'] },
  },
})

const letter = (inbox: string, text: string, from = 'the owner'): Event => ({
  type: 'message-sent',
  from,
  to: inbox,
  inbox,
  text,
})
const delivery = (inbox: string, agent = FIRST): Event => ({ type: 'notices-delivered', inboxes: [inbox], agent })
const mailed = () => new World().record([letter('a', 'One'), letter('b', 'One')])
const receipts = (...all: string[]) => all.map((receipt) => ({ receipt }))

rules('mail', {
  "of the owner is among the owner's words, once for all its readers": {
    given: mailed,
    when: happens(letter('a', 'Two'), letter('a', 'Three', 'the lead')),
    then: { state: { ownerWords: ['One', 'Two'], unreported: false } },
  },
  'for the lead wakes it': {
    given: () => new World(),
    when: happens(notify('lead', 'One'), notify('lead', 'Two')),
    then: { state: { notices: { lead: ['One', 'Two'] }, unreported: true } },
  },
  'is delivered from one inbox': {
    given: mailed,
    when: happens(delivery('a')),
    then: { state: { mail: receipts('delivered', 'queued'), notices: { a: undefined } } },
  },
  'is read once the model has answered': {
    given: () => mailed().record([delivery('a'), delivery('b')]),
    when: (world) => world.spend(FIRST, 1),
    then: { state: { mail: receipts('read', 'read'), unread: {} } },
  },
  'stays read': {
    given: () =>
      mailed()
        .record([delivery('a')])
        .spend(FIRST, 1),
    when: happens(delivery('a')),
    then: { state: { mail: receipts('read', 'queued'), unread: {} } },
  },
})
