import { expect, test } from 'vitest'
import { checksOf, isChecked, isCheckedNow, plannedChecks } from '../../../../src/engine/milestones/assurance.ts'
import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import { checked, command, crown, drop, lose, rivals, survive, working } from './givens.ts'

const checks = (id: string | null) => (world: World) => checksOf(world.state, world.gate(id))
const wonByX = (x: string | undefined, y: string | undefined) => crown(lose(survive(rivals(x, y), 'x'), 'y'), 'winner')

rules('the checks of a gate', {
  "a milestone has its own, and not the plan's": {
    given: () => running([checked('a'), checked('b')], { check: 'test all' }),
    when: checks('a'),
    then: { returns: ['test a'] },
  },
  'a milestone may have none': { given: working, when: checks('a'), then: { returns: [] } },
  "a prize without one is held to the winner's": {
    given: () => wonByX('test x', 'test y'),
    when: checks('winner'),
    then: { returns: ['test x'] },
  },
  "the final gate has each accepted milestone's once, then the plan's": {
    given: () =>
      running([checked('a'), milestone('b', { check: 'test a' })], { check: 'test all' })
        .accept('a')
        .accept('b'),
    when: checks(null),
    then: { returns: ['test a', 'test all'] },
  },
  'the final gate leaves out those of dropped work': {
    given: () => drop(running([checked('a'), checked('b')]), 'b').accept('a'),
    when: checks(null),
    then: { returns: ['test a'] },
  },
  'the final gate leaves out those of candidates': {
    given: () => survive(rivals('test x', 'test y'), 'x'),
    when: checks(null),
    then: { returns: [] },
  },
})

rules('the planned checks', {
  'are all that the plan names, each once': {
    given: () => running([checked('a'), 'b', milestone('c', { check: 'test a' })], { check: 'test all' }),
    when: ({ state }) => plannedChecks(state.approved?.plan),
    then: { returns: ['test a', 'test all'] },
  },
  'are none without a plan': { given: working, when: () => plannedChecks(undefined), then: { returns: [] } },
})

rules('in a plan', {
  'a prize is checked if all of its own candidates are': {
    given: () => rivals('test x', 'test y'),
    when: (world) => isChecked(world.milestone('winner').spec, world.state.approved!.plan.milestones),
    then: { returns: true },
  },
})

test.each<[string, boolean, () => World, string]>([
  ['a milestone with a check', true, () => running([checked('a')]), 'a'],
  ['a milestone with a command', true, command, 'gen'],
  ["a milestone with neither, whatever the plan's check", false, () => running(['a'], { check: 'test all' }), 'a'],
  ['a prize whose rivals all have checks', true, () => rivals('test x', 'test y'), 'winner'],
  ['a prize that a rival without a check may win', false, () => rivals('test x', undefined), 'winner'],
  ['a prize once that rival is out', true, () => lose(rivals('test x', undefined), 'y'), 'winner'],
  ['a prize whose rivals are all out', false, () => lose(lose(rivals('test x', 'test y'), 'x'), 'y'), 'winner'],
  ['a prize whose winner has a check', true, () => wonByX('test x', undefined), 'winner'],
  ['a prize whose winner has none', false, () => wonByX(undefined, 'test y'), 'winner'],
])('an exit code decides %s: %s', (_what, isDecided, given, id) => {
  const world = given()
  expect(isCheckedNow(world.state, world.milestone(id))).toBe(isDecided)
})
