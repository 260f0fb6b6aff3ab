import { expect, test } from 'vitest'
import { fallBack } from '../../../../src/engine/campaign/fallback.ts'
import { stopPressed, unpause, type ProviderFault } from '../../../../src/engine/campaign/pausing.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { memberStops } from '../../../../src/engine/team/members.ts'
import { statusText } from '../../../../src/engine/views/report.ts'
import { faultOf } from '../../../../src/host/faults.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'

const [from, to] = [
  { provider: 'p', model: 'first' },
  { provider: 'q', model: 'second' },
]
const fails = (fault: ProviderFault) => (world: World) =>
  fallBack(world.state, { actor: world.onDuty('a'), fault, reason: 'No balance.', from, to })
const stops = (fault: ProviderFault) => (world: World) =>
  memberStops(world.state, world.member('a').id, { reason: 'It failed.', lost: false, fault })
const outage = (world: World) => world.do(stops('down')).play([{ type: 'backoff-ended' }])
const working = () => running(['a'])
const onFallback = () => working().do(fails('spent'))

rules('the fallback model', {
  'takes over an empty balance at once': {
    given: working,
    when: fails('spent'),
    then: { records: [{ type: 'fallback-started', during: ['a'] }], state: { isOnFallback: true } },
  },
  'sits out a short outage': { given: () => outage(working()), when: fails('down'), then: { records: [] } },
  'takes over one that lasts, with all of its own tries': {
    given: () => outage(outage(working())),
    when: fails('down'),
    then: { records: ['fallback-started'], state: { backoff: { count: 0 } } },
  },
  'takes over at once for the lead, whom nothing would try again': {
    given: () => new World(),
    when: ({ state, lead }) => fallBack(state, { actor: lead, fault: 'down', reason: '', from, to }),
    then: { records: ['fallback-started'] },
  },
  'leaves a refused key to the owner': { given: working, when: fails('blocked'), then: { records: [] } },
  'does not take over from itself': { given: onFallback, when: fails('spent'), then: { records: [] } },
  'pauses if it fails too': {
    given: onFallback,
    when: stops('spent'),
    then: { records: ['member-stopped', 'campaign-paused'] },
  },
  'gives way to the first when that pause is lifted': {
    given: () => onFallback().do(stops('spent')),
    when: ({ state }) => unpause(state, OWNER),
    then: { records: ['campaign-resumed'], state: { isOnFallback: false } },
  },
})

test('the report says where the fallback took over', () => {
  expect(statusText(onFallback().state, { driven: true, skippedLines: [] })).toContain(
    'The fallback model q/second took over from p/first during a: No balance.',
  )
})

test.each([
  ['busy', 'RATE_LIMIT'],
  ['down', 'SERVER TRANSPORT TIMEOUT LLM_STREAM_IDLE_TIMEOUT STREAM_CLOSED'],
  ['down', 'EMPTY_RESPONSE MALFORMED_RESPONSE INSUFFICIENT_SYSTEM_RESOURCE'],
  ['spent', 'QUOTA ACCOUNT_QUOTA HTTP_402'],
  ['blocked', 'AUTH MISSING_CREDENTIAL ACCOUNT_SIGN_IN_REQUIRED ACCOUNT_TOKEN_INVALID CLIENT_UPGRADE_REQUIRED'],
  ['overflow', 'CONTEXT_WINDOW_EXCEEDED'],
  ['rejected', 'INVALID_REQUEST CONTENT_FILTER'],
  ['unknown', 'UNKNOWN_MODEL HTTP_404 NEW_IN_A_LATER_HOST'],
  [undefined, 'ABORTED'],
])('these codes are %s: %s', (fault, codes) => {
  expect(new Set(codes.split(' ').map((code) => faultOf({ code })))).toEqual(new Set([fault]))
})

test('an unknown error pauses however often it comes, and each resume tries a fresh session', () => {
  const world = working()
  for (let tries = 0; tries < 6; tries++) {
    expect(world.do(stops('unknown')).state.pause?.by).toBe('provider')
    world.do(({ state }) => unpause(state, OWNER))
  }
  expect(world.milestone('a')).toMatchObject({ status: 'working', attempts: 1, repeats: 0 })
  expect(world.state.members.size).toBe(7)
})

test('a rejected request is sent three more times, and then pauses', () => {
  const world = working()
  const pauses = [1, 2, 3, 4].map(() => world.do(stops('rejected')).state.pause?.by)
  expect([...pauses, world.state.members.size]).toEqual([undefined, undefined, undefined, 'provider', 1])
  expect(world.do(({ state }) => unpause(state, OWNER)).state.members.size).toBe(2)
})

test('an overflow gets a successor, with no pause and no attempt spent', () => {
  const world = working()
  const { id } = world.member('a')
  expect(world.do(stops('overflow')).member('a').id).not.toBe(id)
  expect([world.state.pause, world.milestone('a').attempts]).toEqual([undefined, 1])
})

rules('the Stop button', {
  "is the owner's pause": {
    given: working,
    when: ({ state }) => stopPressed(state),
    then: { records: [{ type: 'campaign-paused', by: 'owner' }] },
  },
  'pauses nothing while only the lead is at work': {
    given: () => new World(),
    when: ({ state }) => stopPressed(state),
    then: { records: [] },
  },
})
