import { expect, test } from 'vitest'
import type { MilestoneSpec } from '../../../../src/engine/events.ts'
import { conflictsWithProgress, graphProblems, lostDependencies } from '../../../../src/engine/plan/check-graph.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'
import { after, approved, midContest, spec, undone, wonContest } from './givens.ts'

test.each([
  [[spec('a'), after('b', 'a')], []],
  [[spec('a'), spec('A')], ['milestones[1].id: duplicate id "A"']],
  [[spec('m1'), spec('ｍ１')], ['milestones[1].id: duplicate id "ｍ１"']],
  [[spec('Repair-12')], ['milestones[0].id: "Repair-12" is reserved for the engine\'s own repairs']],
  [[spec('repair-1b'), spec('my-repair-1')], []],
  [[spec('core'), after('b', 'cor')], ['milestones[1].blocked_by: unknown dependency "cor" (did you mean "core"?)']],
  [[after('a', 'a')], ['blocked_by: dependency cycle a → a']],
  [[after('a', 'b'), after('b', 'a')], ['blocked_by: dependency cycle a → b → a']],
])('the graph of first plan %# has the problems that it should', (specs, problems) => {
  expect(graphProblems(specs, new World().state)).toEqual(problems)
})

test('ids that could not be read are no duplicates, and nothing can wait for them', () => {
  expect(graphProblems([spec(''), spec(''), after('a', '')], new World().state)).toEqual([
    expect.stringContaining('milestones[2].blocked_by: unknown dependency ""'),
  ])
})

const halfDone = () => running(['a', 'b']).accept('a')
const by =
  (check: typeof graphProblems, ...specs: MilestoneSpec[]) =>
  ({ state }: World) =>
    check(specs, state)
const unknown = (id: string) => [expect.stringContaining(`unknown dependency "${id}"`)]

rules('the ids of a revision', {
  'may build on accepted work that it leaves out': {
    given: halfDone,
    when: by(graphProblems, after('c', 'a')),
    then: { returns: [] },
  },
  'may not build on unfinished work that it leaves out': {
    given: halfDone,
    when: by(graphProblems, after('c', 'b')),
    then: { returns: unknown('b') },
  },
  'nor on a surviving candidate, which goes with its contest': {
    given: midContest,
    when: by(graphProblems, after('c', 'a.1')),
    then: { returns: unknown('a.1') },
  },
  'nor on a candidate that lost, though it may on the one that won': {
    given: wonContest,
    when: by(graphProblems, after('c', 'a.1', 'a.2')),
    then: { returns: unknown('a.2') },
  },
  'may respell an unfinished id, but no accepted one': {
    given: halfDone,
    when: by(graphProblems, spec('A'), spec('B')),
    then: { returns: ['milestones[0].id: duplicate id "A"'] },
  },
  'may restate an accepted repair': {
    given: () => approved().accept('a').check(null).judge(null, 'NOT ACHIEVED').accept('repair-1'),
    when: by(graphProblems, spec('repair-1')),
    then: { returns: [] },
  },
})

rules('a revision and the work so far', {
  'accepted work may be restated, and the rest changed': {
    given: halfDone,
    when: by(conflictsWithProgress, spec('a'), spec('b', { check: 'test b' }), spec('c')),
    then: { returns: [] },
  },
  'accepted work cannot change': {
    given: halfDone,
    when: by(conflictsWithProgress, spec('a', { check: 'test a' })),
    then: { returns: ['a is accepted and cannot change; leave it out and give the new work a new id'] },
  },
  'a surviving candidate can': {
    given: midContest,
    when: by(conflictsWithProgress, spec('a.1', { candidate_of: 'a' })),
    then: { returns: [] },
  },
  'new work cannot take the id of a candidate whose contest is over, as it would never start': {
    given: wonContest,
    when: by(conflictsWithProgress, spec('a.2')),
    then: { returns: ['a.2 competed for a, which is accepted; leave it out and give the new work a new id'] },
  },
  'a dependency is lost once the owner has undone it': {
    given: () => undone(halfDone(), 'a'),
    when: by(lostDependencies, spec('b'), after('c', 'a', 'b')),
    then: { returns: ['c waits for a, which is no longer accepted'] },
  },
})
