import { expect } from 'vitest'
import { rules } from '../../rules.ts'
import { milestone, running, type World } from '../../world.ts'
import { audited, parked, parkedEmpty, parkedRed, shown, SKIPPED, unjudged, weaken, weakened } from '../givens.ts'

const waive = (world: World) => world.answer('parked', true, { waive: true })

rules('a parked milestone', {
  'is shown with its reason': {
    given: parked,
    when: shown,
    then: {
      matches: {
        line: 'a is parked. It is stuck. Approve to retry it, reject to drop it.',
        reason: 'It is stuck.',
        hasEvidence: true,
      },
    },
  },
  'offers to waive an empty change': {
    given: parkedEmpty,
    when: shown,
    then: { matches: { line: expect.stringMatching(/No file was changed.*"waive" to let that pass/) } },
  },
  'offers to waive only the old failures of a red check': {
    given: parkedRed,
    when: shown,
    then: { matches: { line: expect.stringContaining('to let the failures that were there before any work pass') } },
  },
  'gets its attempts anew on a yes, and nothing is waived': {
    given: parkedEmpty,
    when: (world) => world.answer('parked', true),
    then: { statuses: { a: 'working' }, state: { milestones: { a: { strikes: [] } }, waived: [] } },
  },
  'may pass with what the owner waived': {
    given: parkedEmpty,
    when: waive,
    then: { state: { waived: ['a: No file was changed.'], waivedRuns: {} } },
  },
  'is held to the run that was waived': {
    given: parkedRed,
    when: waive,
    then: { state: { waived: ['test a'], waivedRuns: { 'test a': { outcome: 'failed' } } } },
  },
  'is dropped on a no, and its dependents are skipped': {
    given: () => running(['a', milestone('b', { blocked_by: ['a'] }), 'c']).park('a'),
    when: (world) => world.answer('parked', false),
    then: { statuses: { a: 'dropped', b: 'skipped', c: 'working' } },
  },
})

const TRESPASS = { key: 'k2', path: 'lib/x.js', what: 'Changed while a ran', lines: [], trespass: true }
const breached = (...paths: string[]) =>
  running(['a', 'b']).record([
    {
      type: 'breach-found',
      changes: paths.map((path) => ({ path, before: 'v1', after: 'v2' })),
      holder: null,
      suspects: [],
      ambiguous: false,
    },
  ])
const withBoth = () => weaken(breached(SKIPPED.path, TRESPASS.path), 'a', [SKIPPED, TRESPASS])
const breachesAfter = (approved: boolean) => (world: World) => [
  ...world.answer('tests', approved).state.breaches.keys(),
]

rules('weakened tests', {
  'are shown line by line': {
    given: weakened,
    when: shown,
    then: {
      matches: {
        line: expect.stringMatching(/^a passes, but the checks prove less than they did/),
        detail: 'A test is skipped: a/x.test.js\n  +it.skip',
        title: { en: 'a weakens tests', zh: 'a 削弱了测试' },
        findings: [{ path: 'a/x.test.js', what: 'A test is skipped', lines: ['+it.skip'] }],
        trespass: false,
      },
    },
  },
  'are told from writes beyond a role': {
    given: () => weaken(running(['a']), 'a', [TRESPASS]),
    when: shown,
    then: {
      matches: {
        line: expect.stringContaining('files that it may not write have changed'),
        title: { en: 'a changed files that it may not write', zh: 'a 改动了无权写入的文件' },
        trespass: true,
      },
    },
  },
  'come first where there are both': { given: withBoth, when: shown, then: { matches: { trespass: false } } },
  'can hold the final run': {
    given: () =>
      running(['a'])
        .accept('a')
        .check(null, { weakenings: [SKIPPED] }),
    when: shown,
    then: {
      matches: {
        label: 'tests of the final run',
        line: expect.stringMatching(/^The final run passes/),
        title: { en: 'Final audit weakens tests', zh: '终审 削弱了测试' },
      },
    },
  },
  'pass after a yes': {
    given: weakened,
    when: (world) => world.answer('tests', true).check('a', { weakenings: [SKIPPED] }),
    then: { statuses: { a: 'review' }, state: { testRulings: { k1: { approved: true } } } },
  },
  'are to be put back after a no': {
    given: weakened,
    when: (world) => world.answer('tests', false, { why: 'Mend it' }),
    then: {
      statuses: { a: 'working' },
      state: { milestones: { a: { strikes: [{ detail: expect.stringMatching(/^Mend it\nA test is skipped/) }] } } },
    },
  },
  'need one answer for every gate that is held for the same lines, and for no more': {
    given: () => weaken(weaken(weaken(running(['a', 'b', 'c']), 'a'), 'b'), 'c', [SKIPPED, TRESPASS]),
    when: (world) => world.answer('tests', true),
    then: { decisions: [{ milestone: 'c' }] },
  },
  'a write that the owner allows is no breach any more': {
    given: withBoth,
    when: breachesAfter(true),
    then: { returns: [SKIPPED.path] },
  },
  'one that is refused still is': {
    given: withBoth,
    when: breachesAfter(false),
    then: { returns: [SKIPPED.path, TRESPASS.path] },
  },
})

rules('work that could not be judged', {
  'is shown with what the verifier said': {
    given: unjudged,
    when: shown,
    then: {
      matches: {
        line: expect.stringMatching(/^a could not be judged. The auditor judged it BLOCKED. No database Approve/),
        hasEvidence: true,
      },
    },
  },
  'may be the whole': {
    given: () =>
      audited().record([
        { type: 'decision-queued', decision: { id: 2, kind: 'verdict', milestone: null, reason: 'No.' } },
      ]),
    when: shown,
    then: { matches: { label: 'verdict on the whole', line: expect.stringMatching(/^The whole could not be judged/) } },
  },
  'passes that verifier on a yes, and no other': {
    given: () => unjudged(['auditor', 'critic']),
    when: (world) => world.answer('verdict', true),
    then: { state: { milestones: { a: { status: 'review', seats: [{ role: 'critic' }] } } } },
  },
  'goes back to its worker on a no': {
    given: unjudged,
    when: (world) => world.answer('verdict', false, { why: 'Use SQLite' }).milestone('a'),
    then: {
      matches: {
        status: 'working',
        strikes: [
          { cause: expect.stringMatching(/did not let it pass.*No database/), detail: 'Use SQLite', ordered: true },
        ],
      },
    },
  },
})
