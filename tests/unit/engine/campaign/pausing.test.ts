import { expect, test } from 'vitest'
import {
  hasOwnPause,
  mustWait,
  pause,
  providerFails,
  unpause,
  type ProviderFault,
} from '../../../../src/engine/campaign/pausing.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { askAdvice } from '../../../../src/engine/team/advisers.ts'
import { memberStops } from '../../../../src/engine/team/members.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { abort, aborted, FIRST, inReview, parked, paused, pausedBy, working } from '../milestones/givens.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'

type Who = 'owner' | 'lead'
const actor = (who: Who, world: World) => (who === 'owner' ? OWNER : world.lead)
const pauses = (who: Who, name?: string) => (world: World) => pause(world.state, actor(who, world), name)
const resumes = (who: Who, name?: string) => (world: World) => unpause(world.state, actor(who, world), name)
const held = (who: Who, name?: string) => () => pausedBy(who, working(), name)
const advised = (world: World) =>
  world.do(({ state, lead }) => askAdvice(state, lead, [{ role: roleOf(state, 'explorer'), task: 'Look' }]))
const nothing = { records: [] }

rules('a pause', {
  'holds the campaign': {
    given: working,
    when: pauses('lead'),
    then: { state: { pause: { by: 'lead', reason: 'The lead paused it.' } } },
  },
  'holds only the member that is named': {
    given: working,
    when: pauses('owner', 'A'),
    then: { state: { pause: undefined, milestones: { a: { pausedBy: 'owner' } } } },
  },
  "of a member is its own, beside the campaign's": {
    given: held('owner'),
    when: pauses('owner', 'a'),
    then: { records: ['milestone-paused'] },
  },
  "by the owner replaces the lead's": {
    given: held('lead'),
    when: pauses('owner'),
    then: { state: { pause: { by: 'owner' } } },
  },
  "by the lead leaves the owner's": { given: held('owner', 'a'), when: pauses('lead', 'a'), then: nothing },
  'changes nothing the second time': { given: held('lead'), when: pauses('lead'), then: nothing },
  'is possible while nobody runs': { given: parked, when: pauses('owner'), then: { records: ['campaign-paused'] } },
  'holds advisers before there is a plan': {
    given: () => advised(new World()),
    when: pauses('owner'),
    then: { records: ['campaign-paused'] },
  },
  'has nothing else to hold before approval': {
    given: () => new World(),
    when: pauses('owner'),
    then: { refuses: '[GATE_CLOSED] Nothing runs before a plan is approved. Leave the plan unanswered' },
  },
  "is not a member's to set": {
    given: working,
    when: (world) => pause(world.state, world.onDuty('a')),
    then: { refuses: 'Only the lead or the owner may pause;' },
  },
  'needs an open campaign': { given: aborted, when: pauses('owner'), then: { refuses: '[CAMPAIGN_ENDED]' } },
})

rules('resuming', {
  'lets the owner lift their pause': {
    given: held('owner'),
    when: resumes('owner'),
    then: { state: { pause: undefined } },
  },
  "lets the lead lift the provider's": {
    given: () => working().play([paused('provider')]),
    when: resumes('lead'),
    then: { state: { pause: undefined } },
  },
  "does not let the lead lift the owner's": {
    given: held('owner'),
    when: resumes('lead'),
    then: {
      refuses:
        '[PAUSED] The owner paused it, and only they can lift that. Tell them to run /teamwork-resume or dsh-teamwork resume.',
    },
  },
  "nor the owner's pause of a member": {
    given: held('owner', 'a'),
    when: resumes('lead', 'a'),
    then: { refuses: '/teamwork-resume a or dsh-teamwork resume a.' },
  },
  'a member leaves the campaign paused': {
    given: () => pausedBy('owner', held('lead', 'a')()),
    when: resumes('lead', 'a'),
    then: { state: { pause: { by: 'owner' }, milestones: { a: { pausedBy: undefined } } } },
  },
  'the campaign leaves a member paused': { given: held('owner', 'a'), when: resumes('owner'), then: nothing },
  'needs an open campaign': {
    given: () => abort(held('owner')()),
    when: resumes('owner'),
    then: { refuses: '[CAMPAIGN_ENDED]' },
  },
})

test.each<[string, boolean, () => World]>([
  ['is paused by name', true, held('lead', 'a')],
  ['is paused with the campaign', false, held('lead')],
  ['was paused by name before the end', false, () => abort(held('lead', 'a')())],
])('a milestone that %s has a pause of its own: %s', (_what, expected, given) => {
  expect(hasOwnPause(given().milestone('a'))).toBe(expected)
})

const withQuota = () => running([milestone('a', { tokens: 100 })])
const stopping = (world = running(['a', 'b'], { on_failure: 'stop' })) => world.park('b')

test.each<[string, string, boolean, () => World]>([
  ['worker', 'as a rule', false, working],
  ['worker', 'under its own pause', true, held('lead', 'a')],
  ['critic', "under its milestone's pause", true, () => pausedBy('lead', inReview(), 'a')],
  ['worker', "under the campaign's pause", true, held('owner')],
  ['worker', "under the engine's pause", false, () => working().play([paused('engine')])],
  ['worker', 'within its quota', false, () => withQuota().spend(FIRST, 99)],
  ['worker', 'at its quota', true, () => withQuota().spend(FIRST, 100)],
  ['critic', "at its worker's quota", false, () => withQuota().spend(FIRST, 100).submit('a').check('a')],
  ['worker', 'when only the reserve is left', true, () => running(['a'], { budget: { tokens: 100 } }).spend(FIRST, 80)],
  ['critic', 'when only the reserve is left', false, () => inReview({ budget: { tokens: 100 } }).spend(FIRST, 80)],
  ['worker', 'beside a parked milestone', false, () => running(['a', 'b']).park('b')],
  ['worker', 'beside one under on_failure: stop', true, stopping],
  ['explorer', 'beside one under on_failure: stop', false, () => advised(stopping())],
])('the %s must wait %s: %s', (role, _when, expected, given) => {
  const { state } = given()
  expect(
    mustWait(
      state,
      [...state.runningMembers].find((member) => member.role === role)!,
    ),
  ).toBe(expected)
})

/** The provider turns the worker away, and each back-off is waited out. */
function turnedAway(fault: ProviderFault, times: number) {
  const world = working()
  for (let tries = 0; tries < times; tries++)
    world
      .play(memberStops(world.state, FIRST, { reason: 'No answer.', lost: false, fault }))
      .play([{ type: 'backoff-ended' }])
  return world
}

const is = (fault: ProviderFault) => (world: World) => providerFails(world.state, fault, 'No\nanswer.')
const sameWorkerAndAttempt = { milestones: { a: { worker: FIRST, attempts: 1, repeats: 0 } } }

rules('a provider', {
  'that is busy is waited for however often, at no cost': {
    given: () => turnedAway('busy', 20),
    when: is('busy'),
    then: { records: ['backoff-started'], state: { backoff: { count: 21, waiting: true }, ...sameWorkerAndAttempt } },
  },
  'that is down is waited for six times': {
    given: () => turnedAway('down', 5),
    when: is('down'),
    then: { records: ['backoff-started'] },
  },
  'that stays down then pauses the campaign, at no cost': {
    given: () => turnedAway('down', 6),
    when: is('down'),
    then: { state: { pause: { by: 'provider' }, ...sameWorkerAndAttempt } },
  },
  'that needs a person pauses it at once': {
    given: working,
    when: is('blocked'),
    then: {
      state: {
        pause: { by: 'provider', reason: 'The model provider refuses requests. No answer. Put that right first.' },
      },
    },
  },
  'that turns several members away is waited for once': {
    given: () => working().do(is('busy')),
    when: is('busy'),
    then: nothing,
  },
  'changes nothing about a paused campaign': { given: held('lead'), when: is('blocked'), then: nothing },
})

test('refused requests that end in a pause leave the next fault all of its tries', () => {
  const world = turnedAway('rejected', 4).do(({ state }) => unpause(state, OWNER))
  world.play(memberStops(world.state, world.member('a').id, { reason: 'Too long.', lost: false, fault: 'overflow' }))
  expect(world.milestone('a')).toMatchObject({ status: 'working', repeats: 1 })
  expect(world.milestone('a').leaving).toBeUndefined()
})

test('a stored pause that refunds nothing leaves the tries as they were', () => {
  const world = turnedAway('rejected', 2).record([{ type: 'campaign-paused', by: 'provider', reason: 'No.' }])
  expect(world.milestone('a').repeats).toBe(2)
})
