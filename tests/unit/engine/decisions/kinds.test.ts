import { expect, test } from 'vitest'
import { kindOf } from '../../../../src/engine/decisions/kinds.ts'
import { asking, failedWithoutCore, overBudget, overQuota, parked, parkedEmpty, proposed } from './givens.ts'
import { shown, signingOff, unjudged, weakened } from './givens.ts'

const CHINESE = /\p{Script=Han}/u

test.each([
  // The kind, its label, whether a no is final, and its option.
  ['plan', 'plan revision 1', false, undefined, proposed],
  ['parked', 'a parked', true, undefined, parked],
  ['parked', 'a parked', true, 'waive', parkedEmpty],
  ['scope', 'request of a', false, 'once', asking],
  ['tests', 'tests of a', false, undefined, weakened],
  ['verdict', 'verdict on a', false, undefined, unjudged],
  ['sign-off', 'sign-off', false, undefined, signingOff],
  ['budget', 'budget', true, undefined, overBudget],
  ['quota', 'quota of a', false, undefined, overQuota],
  ['final', 'final gate', true, undefined, failedWithoutCore],
] as const)('a %s decision is "%s", and has a card in both languages', (kind, label, isFinal, option, given) => {
  const world = given()
  const card = shown(world)
  expect([card.id, card.label, card.option]).toEqual([world.decision(kind).id, label, option])
  expect(kindOf({ kind }).rejectionIsFinal).toBe(isFinal)
  expect(card.title).toEqual({ en: expect.stringMatching(/^\w+ \w+/), zh: expect.stringMatching(CHINESE) })
  if (kind !== 'plan')
    expect(card.effect).toEqual({ en: expect.stringMatching(/^A yes/), zh: expect.stringMatching(/^批准/) })
})
