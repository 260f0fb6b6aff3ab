import { expect, test } from 'vitest'
import { closingCall, closingCallFor, effectOf, findRole, roleOf, seatFor } from '../../../../src/engine/team/roles.ts'
import { rules } from '../rules.ts'
import { milestone, planFrom, running, World } from '../world.ts'
import { team } from './givens.ts'

const builtIn = (name: string) => roleOf(new World().state, name)
const verdict = (action: string, result: string) => ({ action, verdicts: [{ result, reason: 'what you found' }] })

test.each([
  ['worker', false, 'author', { action: 'submit', summary: 'what changed and why' }],
  ['explorer', true, 'adviser', { action: 'submit', summary: 'your findings' }],
  ['orchestrator', true, 'planner', { action: 'plan' }],
  ['sentinel', true, 'vetter', verdict('verify', 'CLEARED')],
  ['critic', false, 'verifier', verdict('verify', 'SOUND')],
  ['success-auditor', true, 'final-auditor', verdict('final', 'ACHIEVED')],
] as const)('a %s (for the whole campaign: %s) sits as %s, and ends with %j', (name, isFinal, seat, call) => {
  expect(seatFor(builtIn(name), isFinal)).toBe(seat)
  expect(JSON.parse(closingCallFor(builtIn(name), seat))).toMatchObject(call)
})

test.each([
  ['SURVIVED', 'pass'],
  ['FALSIFIED', 'replan'],
  ['SOUND', undefined],
])("a challenger's %s means %s", (word, effect) => {
  expect(effectOf(builtIn('challenger'), word)).toBe(effect)
})

const reminder = (id: string | null) => (world: World) => closingCall(world.state, world.member(id))

function withOwnCritic() {
  const world = new World()
  const critic = { ...builtIn('critic'), steps: 7, verdicts: builtIn('critic').verdicts.toReversed() }
  const plan = { ...planFrom({ milestones: [milestone('a')] }, world.state), roles: [critic] }
  return world
    .record([{ type: 'decision-queued', decision: { id: 1, kind: 'plan', revision: 1, plan } }])
    .answer('plan', true)
}

rules('a role', {
  'runs as the approved plan has it': {
    given: withOwnCritic,
    when: ({ state }) => ['critic', 'worker', 'poet'].map((name) => findRole(state, name)?.steps),
    then: { returns: [7, builtIn('worker').steps, undefined] },
  },
  'is reminded of its closing call': {
    given: team,
    when: reminder('a'),
    then: { returns: '{"action":"submit","summary":"what changed and why"}' },
  },
  'with every verdict word': {
    given: () => running(['a']).accept('a').check(null),
    when: reminder(null),
    then: { returns: `${JSON.stringify(verdict('final', 'ACHIEVED'))} (or PARTIALLY ACHIEVED, or NOT ACHIEVED)` },
  },
  'and the passing one first': {
    given: () => withOwnCritic().baseline().submit('a').check('a'),
    when: reminder('a'),
    then: { returns: `${JSON.stringify(verdict('verify', 'SOUND'))} (or UNSOUND)` },
  },
})

test('a role that was never loaded is a fault', () => {
  expect(() => builtIn('poet')).toThrow('unknown role poet')
})
