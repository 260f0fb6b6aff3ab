import { expect, test } from 'vitest'
import type { Event } from '../../../../../src/engine/events.ts'
import { ENTRIES_PER_TOPIC } from '../../../../../src/engine/views/live/timeline.ts'
import { change, checkRun, driver } from '../../world.ts'
import { chronicleOf, used } from '../givens.ts'

const started: Event = { type: 'member-dispatched', member: 'm', role: 'worker', milestone: 'a' }
const stopped: Event = { type: 'member-stopped', member: 'm', lost: false }
const elected: Event = { type: 'driver-elected', driver: driver('owner'), lead: 'lead' }
const submitted: Event = {
  type: 'work-submitted',
  milestone: 'a',
  member: 'm',
  summary: 'Done',
  measured: change(['x']),
}
const refused = used('m', { outcome: 'refused' })
const run = (outcome: 'passed' | 'failed', more = {}) => ({ ...checkRun('test', outcome), durationMs: 300, ...more })
const checked = (...runs: ReturnType<typeof run>[]): Event => ({
  type: 'checks-ran',
  milestone: 'a',
  runs,
  byproducts: [],
})

test.each<[string, Event[], object[]]>([
  ['a shift is open while it lasts', [started], [{ member: 'm', role: 'worker', milestone: 'a', from: 1000 }]],
  ['each shift is a span', [started, stopped, started], [{ from: 1000, to: 2000 }, { from: 3000 }]],
  ['a shift ends with its host', [started, { type: 'driver-released' }], [{ to: 2000 }]],
  ['or at the last line of one that died', [started, used('m'), elected], [{ to: 2000 }]],
  [
    'checks last as long as they ran',
    [submitted, checked(run('passed'), run('failed'))],
    [{ from: 1400, to: 2000, failed: true }],
  ],
  ['checks that pass are no failure', [checked(run('passed'))], [{ failed: false }]],
  ['nor is a red baseline', [{ type: 'baseline-ran', runs: [run('failed')], byproducts: [] }], [{ failed: false }]],
  ['a command is a span too', [{ type: 'command-ran', milestone: 'a', run: run('passed') }], [{ milestone: 'a' }]],
  ['a reused run is none', [checked(run('passed', { reused: true }))], []],
])('%s', (_rule, events, spans) => {
  expect(chronicleOf(events).spans).toMatchObject(spans)
})

test.each<[string, Event[], object]>([
  ['from the submission', [submitted], { a: 1000 }],
  ['or the start of the final run', [{ type: 'verification-started' }], { null: 1000 }],
  ['anew after a pause', [submitted, { type: 'campaign-resumed' }], { a: 2000 }],
  ['until they have run', [submitted, checked()], {}],
])('checks are under way %s', (_rule, events, since) => {
  expect(Object.fromEntries(chronicleOf(events).checkingSince)).toEqual(since)
})

test("a helper's doings count as its principal's", () => {
  const spent: Event = { type: 'tokens-used', agent: 'h', fresh: 3, cached: 4 }
  const { agents } = chronicleOf([
    elected,
    started,
    { type: 'helper-started', agent: 'h', principal: 'm' },
    spent,
    refused,
    used('h'),
  ])
  expect(Object.fromEntries(agents)).toMatchObject({
    m: { parent: 'lead', tokens: { fresh: 3, cached: 4 }, refusal: { seq: 5 }, lastAction: { seq: 6 } },
  })
})

test('a hand-over names who let go of the file', () => {
  const { handovers } = chronicleOf([
    { type: 'file-released', milestone: 'b', path: 'x' },
    { type: 'file-handed-over', milestone: 'a', path: 'x' },
    { type: 'file-handed-over', milestone: 'c', path: 'y' },
  ])
  expect(Object.fromEntries(handovers)).toEqual({ a: { path: 'x', from: 'b' }, c: { path: 'y' } })
})

test('entries come in order, after the cursor', () => {
  const entries = chronicleOf([used('m'), submitted, used('m')]).entriesAfter(1)
  expect(entries.map(({ what }) => what)).toEqual(['work-submitted', 'change-measured', 'ran'])
})

test('many calls do not push out a refusal', () => {
  const entries = chronicleOf([refused, ...Array.from({ length: 130 }, () => used('m'))]).entriesAfter(0)
  expect([entries[0]?.what, entries.length]).toEqual(['refused', ENTRIES_PER_TOPIC + 1])
})

test('past 800 spans the oldest that has ended is left out', () => {
  const { spans, omittedSpans } = chronicleOf([started, ...Array.from({ length: 800 }, () => checked(run('passed')))])
  expect([spans.length, spans[0]?.member, omittedSpans]).toEqual([800, 'm', 1])
})
