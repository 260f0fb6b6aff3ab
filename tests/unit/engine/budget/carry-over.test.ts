import { expect, test } from 'vitest'
import { carriesLimit } from '../../../../src/engine/budget/carry-over.ts'
import { cancelCampaign, endForOwner } from '../../../../src/engine/campaign/ending.ts'
import { approvesItself } from '../../../../src/engine/decisions/auto-approval.ts'
import { overBudget, overQuota } from '../decisions/givens.ts'
import { milestone, planFrom, running, World } from '../world.ts'

const ONE = { milestones: [milestone('a')] }
const cancelled = (world: World) => world.do(({ state, lead }) => cancelCampaign(state, lead, 'Again'))
const carries = ({ state }: World, opener = {}) =>
  carriesLimit(state, { lead: 'lead', isOrdered: false, isPrompted: false, ...opener })
const limited = () => running(['a'], { budget: { tokens: 1000 } })
const successor = () => new World('auto', false, { followsLimit: true })
const isAutomatic = ({ state }: World) => approvesItself(state, planFrom(ONE, state))

test.each([
  ['with a budget decision waiting', overBudget],
  ['before that is queued', () => limited().spend('lead', 800)],
  ['with a quota spent', overQuota],
  ['with a larger budget proposed', () => limited().propose({ ...ONE, budget: { tokens: 2000 } })],
  ['for a second time', successor],
])('a lead that cancels %s leaves the next budget to the owner, in any session', (_when, given) => {
  expect(carries(cancelled(given()), { lead: 'other', isPrompted: true })).toBe(true)
})

test.each([
  ['within its limits', limited],
  ['after the owner has raised them', () => overBudget().answer('budget', true)],
  ['after the owner has approved the next plan', () => successor().approve(ONE)],
])('one that cancels %s does not', (_when, given) => expect(carries(cancelled(given()))).toBe(false))

test('an owner who ends the campaign, or orders the next, is not asked', () => {
  expect(carries(overBudget().do(({ state }) => endForOwner(state)))).toBe(false)
  expect(carries(cancelled(overBudget()), { isOrdered: true })).toBe(false)
})

test('a budget that the owner declined binds its lead until they ask for something else', () => {
  const world = overBudget().answer('budget', false)
  const openers = [{}, { isPrompted: true }, { lead: 'other' }]
  expect(openers.map((opener) => carries(world, opener))).toEqual([true, false, false])
})

test('only the first plan after a limit needs the owner', () => {
  expect([successor(), successor().approve(ONE)].map(isAutomatic)).toEqual([false, true])
})
