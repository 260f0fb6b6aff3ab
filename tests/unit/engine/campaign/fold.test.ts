import { describe, expect, test } from 'vitest'
import { cancelCampaign, endForOwner } from '../../../../src/engine/campaign/ending.ts'
import type { Event } from '../../../../src/engine/events.ts'
import { sendMessage } from '../../../../src/engine/team/messages.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import {
  abort,
  after,
  asking,
  atFinalAudit,
  atFinalChecks,
  chain,
  checking,
  complete,
  drop,
  FIRST,
  inReview,
  interrupted,
  leaving,
  parked,
  paused,
  recorded,
  SECOND,
  takenOver,
  tournament,
  undoing,
  working,
} from '../milestones/givens.ts'
import { rules } from '../rules.ts'
import { driver, running, World } from '../world.ts'

const elected = (lead: string): Event => ({ type: 'driver-elected', driver: { ...driver('owner'), pid: 2 }, lead })
const backoff: Event = { type: 'backoff-started', reason: 'Busy.' }
const helped = () => working().play([{ type: 'helper-started', agent: 'helper', principal: FIRST }])
const nobodyRuns = { runningMembers: [], runningHelpers: [] }

rules('the campaign keeps', {
  'its latest objective, beside the request': {
    given: working,
    when: recorded({ type: 'objective-restated', objective: 'Build less' }),
    then: { state: { objective: 'Build less', request: 'Build it' } },
  },
  'all that the owner says': {
    given: working,
    when: recorded({ type: 'owner-spoke', text: 'One' }, { type: 'owner-spoke', text: 'Two' }),
    then: { state: { ownerWords: ['One', 'Two'] } },
  },
  'the presets that a later choice does not mention': {
    given: () => new World().play([{ type: 'presets-chosen', presets: { mode: 'quick', tier: 'L1' } }]),
    when: recorded({ type: 'presets-chosen', presets: { mode: 'strict' } }),
    then: { state: { presets: { mode: 'strict', tier: 'L1' } } },
  },
  'count of overruled lines': {
    given: working,
    when: recorded({ type: 'lines-overruled' }),
    then: { state: { overruled: 1 } },
  },
})

const withMail = () =>
  working()
    .do(({ state }) => sendMessage(state, OWNER, 'lead', 'Hello'))
    .do(({ state }) => sendMessage(state, OWNER, 'a', 'Hurry'))

rules('a change of driver', {
  'leaves nobody running, and the same lead can revive its members': {
    given: helped,
    when: recorded(elected('lead')),
    then: { state: { ...nobodyRuns, driver: { pid: 2 }, members: { [FIRST]: { duty: 'done', revivable: true } } } },
  },
  'to none does the same': {
    given: helped,
    when: recorded({ type: 'driver-released' }),
    then: { state: { ...nobodyRuns, driver: undefined } },
  },
  'under a new lead gives members successors, and costs no attempt': {
    given: working,
    when: (world) => world.play([elected('heir')]),
    then: {
      state: { lead: 'heir', runningMembers: [{ id: SECOND }], milestones: { a: { attempts: 1 } }, notices: {} },
    },
  },
  'under a new lead ends a take-over': {
    given: takenOver,
    when: recorded(elected('heir')),
    then: { state: { milestones: { a: { takenOver: false } } } },
  },
  "under a new lead passes on the old one's mail, and no other": {
    given: withMail,
    when: recorded(elected('heir')),
    then: {
      state: {
        notices: { lead: undefined, heir: [expect.stringContaining('Hello')] },
        mail: [{ inbox: 'heir' }, { inbox: 'milestone a' }],
      },
    },
  },
})

describe('a pause', () => {
  test.each([
    ['owner', true, false],
    ['lead', true, false],
    ['provider', false, true],
    ['engine', false, true],
  ] as const)('by the %s outlasts a restart: %s, and is reported to the lead: %s', (by, outlasts, isReported) => {
    const world = working().record([paused(by)])
    expect(world.state.unreported).toBe(isReported)
    expect(world.record([elected('lead')]).state.pause?.by).toBe(outlasts ? by : undefined)
  })

  test.each([
    ['owner', 'engine', 'owner'],
    ['lead', 'engine', 'engine'],
  ] as const)('by the %s and then the %s belongs to the %s', (first, second, holder) => {
    expect(working().record([paused(first), paused(second)]).state.pause?.by).toBe(holder)
  })
})

rules('back-offs', {
  'are counted in a row': {
    given: working,
    when: recorded(backoff, { type: 'backoff-ended' }, backoff, { type: 'backoff-ended' }),
    then: { state: { backoff: { count: 2, waiting: false } } },
  },
  'are forgotten on resuming': {
    given: () => working().play([backoff, paused('provider')]),
    when: recorded({ type: 'campaign-resumed' }),
    then: { state: { backoff: { count: 0, waiting: false } } },
  },
})

rules('the end of a campaign', {
  'stops its members, withdraws its questions and frees its files': {
    given: () =>
      asking(running(['a', 'b']).park('b')).play([
        { type: 'file-leased', milestone: 'a', path: 'free.js', origin: null },
      ]),
    when: ({ state }) => endForOwner(state),
    then: { decisions: [], state: { runningMembers: [{ duty: 'dismissed' }], leases: {} } },
  },
  'lets a member that has done its part finish its turn': {
    given: () => working().record([{ type: 'member-waiting', member: FIRST }]),
    when: ({ state }) => endForOwner(state),
    then: { state: { runningMembers: [{ duty: 'done' }] } },
  },
  'is news for the lead if the engine brought it about': {
    given: () => atFinalAudit().play([{ type: 'report-sent' }]),
    when: (world) => world.judge(null),
    then: { state: { unreported: true } },
  },
  'is no news for a lead that cancelled it': {
    given: atFinalAudit,
    when: ({ state, lead }) => cancelCampaign(state, lead, 'Enough.'),
    then: { state: { unreported: false } },
  },
  'is reported once': {
    given: complete,
    when: recorded({ type: 'report-sent' }),
    then: { state: { unreported: false } },
  },
})

const withDropped = () =>
  drop(running(['a', 'b', after('c', 'b')]), 'b')
    .accept('a')
    .check(null)
const partial = () => withDropped().judge(null)
const unrepaired = () => withDropped().judge(null, 'NOT ACHIEVED').answer('final', false)
const dropped = { b: 'dropped', c: 'skipped' }

test.each<[string, string, () => World, object]>([
  ['complete', 'by its audit', complete, { a: 'accepted', final: 'accepted' }],
  ['complete', 'by its critic', () => atFinalAudit({ mode: 'quick' }), { a: 'accepted', final: 'accepted' }],
  [
    'complete',
    'by a sign-off',
    () => atFinalAudit({ sign_off: true }).judge(null).answer('sign-off', true),
    { a: 'accepted', final: 'accepted' },
  ],
  ['partial', 'by its audit', partial, { a: 'accepted', ...dropped, final: 'accepted' }],
  ['partial', 'with a failed audit', unrepaired, { a: 'accepted', ...dropped, final: 'stopped' }],
  ['partial', 'with nothing left', () => drop(chain(), 'a'), { a: 'dropped', b: 'skipped', final: 'skipped' }],
])('a campaign that ends %s %s leaves no gate open', (ending, _how, given, statuses) => {
  const world = given()
  expect([world.state.ended?.ending, world.statuses]).toEqual([ending, statuses])
})

const retryWaiting = () =>
  parked()
    .play([paused('owner')])
    .answer('parked', true)
const stopped = { a: 'stopped', final: 'skipped' }
const stoppedAtFinal = { a: 'accepted', final: 'stopped' }

test.each<[string, () => World, object]>([
  ['before any plan', () => new World(), { final: 'skipped' }],
  ['while one works and one waits', chain, { ...stopped, b: 'skipped' }],
  ['during a check', checking, stopped],
  ['during a review', inReview, stopped],
  ['on the way to the shelf', leaving, stopped],
  ['while a retry waits to start', retryWaiting, stopped],
  ['with a milestone parked', parked, { a: 'parked', final: 'skipped' }],
  ['during a tournament', tournament, { 'p.1': 'stopped', 'p.2': 'stopped', p: 'skipped', final: 'skipped' }],
  ['during the final checks', atFinalChecks, stoppedAtFinal],
  ['during the final audit', atFinalAudit, stoppedAtFinal],
  ['before the sign-off', () => atFinalAudit({ sign_off: true }).judge(null), stoppedAtFinal],
  ['with the final gate parked', () => interrupted(atFinalChecks(), null, 4), stoppedAtFinal],
  [
    'during a repair',
    () => atFinalAudit().judge(null, 'NOT ACHIEVED'),
    { a: 'accepted', 'repair-1': 'stopped', final: 'skipped' },
  ],
])('a campaign that is aborted %s leaves no gate open', (_when, given, statuses) => {
  expect(abort(given()).statuses).toEqual(statuses)
})

const undoes = (world: World) => undoing(world, 'a')

rules('an undo after the end', {
  'reopens a complete campaign': {
    given: complete,
    when: undoes,
    then: { statuses: { a: 'parked', final: 'pending' }, decisions: ['parked'], state: { ended: undefined } },
  },
  'lets it complete again': {
    given: () => undoes(complete()).answer('parked', true),
    when: (world) => world.accept('a').check(null).judge(null),
    then: { statuses: { a: 'accepted', final: 'accepted' }, state: { ended: { ending: 'complete' } } },
  },
  'reopens a partial campaign, in which dropped work stays dropped': {
    given: unrepaired,
    when: undoes,
    then: {
      statuses: { a: 'parked', ...dropped, final: 'pending' },
      decisions: ['parked'],
      state: { ended: undefined },
    },
  },
  'leaves an aborted campaign over, with no gate open and no question': {
    given: () =>
      abort(
        running(['a', after('b', 'a'), after('c', 'b')])
          .accept('a')
          .accept('b'),
      ),
    when: undoes,
    then: {
      statuses: { a: 'parked', b: 'stopped', c: 'stopped', final: 'skipped' },
      decisions: [],
      state: { ended: { ending: 'aborted' }, checkpoints: {} },
    },
  },
})
