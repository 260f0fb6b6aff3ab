import { expect, test } from 'vitest'
import type { Event } from '../../../src/engine/events.ts'
import { fold } from '../../../src/engine/fold.ts'
import { abort, atFinalAudit, won } from './milestones/givens.ts'

const opening: Event = {
  type: 'campaign-opened',
  campaign: 'c',
  lead: 'lead',
  objective: 'Log in',
  request: 'Add a login',
  foldCase: true,
  saved: '/saved',
  projectRoles: 'hash',
  relayed: true,
}

test('a campaign opens with what it was told', () => {
  const { type: _type, campaign, ...told } = opening
  expect(fold(undefined, opening)).toMatchObject({ id: campaign, ...told })
})

test('a campaign opens with nothing said, spent or due, and with the default limits', () => {
  expect(fold(undefined, opening)).toMatchObject({
    ownerWords: [],
    mail: [],
    illegalMoves: [],
    tokens: { fresh: 0, cached: 0 },
    backoff: { count: 0, waiting: false },
    unreported: false,
    budget: { spawns: 16, parallel: 4 },
    final: {
      kind: 'final',
      id: null,
      status: 'pending',
      repairsLeft: 2,
      seats: [],
      runs: [],
      verdicts: [],
      failures: [],
    },
  })
})

test('a journal must begin by opening a campaign', () => {
  expect(() => fold(undefined, { type: 'report-sent' })).toThrow('the first event does not open a campaign')
})

test('a journal opens only one campaign', () => {
  expect(() => fold(fold(undefined, opening), opening)).toThrow('a campaign is opened twice')
})

test('an event that comes after the end leaves no gate open', () => {
  const world = abort(atFinalAudit()).record([{ type: 'milestone-undone', milestone: 'a' }])
  expect(world.statuses).toEqual({ a: 'stopped', final: 'skipped' })
})

test('the stored events alone give the same state, and folding leaves them as they were', () => {
  const { log, state } = won().check(null).judge(null)
  const stored = JSON.stringify(log)
  const events: Event[] = JSON.parse(stored)
  expect(events.reduce(fold, undefined)).toEqual(state)
  expect(JSON.stringify(events)).toBe(stored)
})
