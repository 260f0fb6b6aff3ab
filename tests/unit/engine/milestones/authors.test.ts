import { expect, test } from 'vitest'
import { authoredBy, authorOf, submitWork } from '../../../../src/engine/milestones/authors.ts'
import { rules } from '../rules.ts'
import { change, driver, milestone, running, type World } from '../world.ts'
import {
  command,
  crown,
  decided,
  FIRST,
  inReview,
  lose,
  startParking,
  takenOver,
  takeOver,
  tournament,
  working,
} from './givens.ts'

const bothTakenOver = () => takeOver(takeOver(running(['a', 'b']), 'a'), 'b')
const textOnly = () => running([milestone('a', { files: [] })])
const leadWrites = (named?: string) => (world: World) => authoredBy(world.state, world.lead, named)
const submits = (id: string, summary: string) => (world: World) =>
  submitWork(world.state, world.onDuty(id), summary, change([]))

test.each<[string, string, () => World, string]>([
  ['an ordinary milestone', 'worker', working, 'a'],
  ['one that is taken over', 'lead', takenOver, 'a'],
  ['one with a command', 'command', command, 'gen'],
  ['one with a command that is taken over', 'lead', () => takeOver(command(), 'gen'), 'gen'],
  ['a prize with a surviving candidate', 'winner', decided, 'p'],
  ['a prize with none', 'worker', () => lose(lose(tournament(), 'p.1'), 'p.2'), 'p'],
  ['a prize whose winner has had its turn', 'worker', () => crown(decided(), 'p'), 'p'],
])('the next attempt at %s is made by the %s', (_what, author, given, id) => {
  const world = given()
  expect(authorOf(world.state, world.milestone(id))).toBe(author)
})

rules('the lead', {
  'writes the one milestone that it has taken over': {
    given: () => takeOver(running(['a', 'b']), 'b'),
    when: leadWrites(),
    then: { matches: { id: 'b' } },
  },
  'must name one of several': {
    given: bothTakenOver,
    when: leadWrites(),
    then: {
      refuses: '[BAD_INPUT] You have taken over several milestones. Name one: {"action":"submit","milestone":"b"}',
    },
  },
  'hands in the one that it names': {
    given: bothTakenOver,
    when: ({ state, lead }) => submitWork(state, lead, 'Done', change(['b/out']), 'b'),
    then: { records: [{ milestone: 'b', member: 'lead' }], statuses: { a: 'working', b: 'checking' } },
  },
  "cannot hand in a worker's": {
    given: working,
    when: leadWrites('a'),
    then: { refuses: /\[NOT_ALLOWED] .*you have taken none over\. End your turn/ },
  },
  'cannot hand one in twice': {
    given: () => takenOver().do(({ state, lead }) => submitWork(state, lead, 'Done', change(['a/out']))),
    when: leadWrites(),
    then: { refuses: '[NOT_ALLOWED]' },
  },
  'cannot hand in one that is being shelved': {
    given: () => startParking(takenOver(), 'a'),
    when: leadWrites(),
    then: { refuses: '[NOT_ALLOWED]' },
  },
})

rules('a submission', {
  "is of the worker's own milestone, whichever it names": {
    given: () => running(['a', 'b']),
    when: (world) => submitWork(world.state, world.onDuty('a'), 'Done', change(['a/out']), 'b'),
    then: {
      records: [{ type: 'work-submitted', milestone: 'a', member: FIRST }],
      state: { milestones: { a: { status: 'checking', summary: 'Done', measured: change(['a/out']) } } },
    },
  },
  'of files needs no summary': { given: working, when: submits('a', ''), then: { statuses: { a: 'checking' } } },
  'of text is its summary': { given: textOnly, when: submits('a', '42'), then: { statuses: { a: 'checking' } } },
  'of text cannot be empty': {
    given: textOnly,
    when: submits('a', ''),
    then: { refuses: /\[BAD_INPUT] a declares no files.* Send it: {"action":"submit","summary":/ },
  },
  'of a repair needs no summary, though the repair declares no files': {
    given: () => textOnly().accept('a').check(null).judge(null, 'NOT ACHIEVED'),
    when: submits('repair-1', ''),
    then: { statuses: { 'repair-1': 'checking' } },
  },
  "is not a verifier's to make": { given: inReview, when: submits('a', 'Done'), then: { refuses: '[NOT_ALLOWED]' } },
  'comes too late from a worker of an earlier lead': {
    given: () => working().play([{ type: 'driver-elected', driver: driver('owner'), lead: 'heir' }]),
    when: (world) => submitWork(world.state, world.actor(FIRST), 'Done', change([])),
    then: { refuses: '[OFF_DUTY]', state: { runningMembers: [{ milestone: 'a', duty: 'on' }] } },
  },
})
