import type { Event, Version } from '../../../../src/engine/events.ts'
import { rules } from '../rules.ts'
import { change, checkRun, running, runResult, type World } from '../world.ts'
import {
  atFinalAudit,
  atFinalChecks,
  chain,
  checked,
  checking,
  inReview,
  interrupted,
  recorded,
  SECOND,
  shelved,
  startParking,
  undoing,
  working,
} from './givens.ts'

const ofA = (fields: object) => ({ state: { milestones: { a: fields } } })
const prepared = (id: string, origins: Record<string, Version>, conflicts: string[] = []): Event => ({
  type: 'milestone-prepared',
  milestone: id,
  origins: Object.entries(origins),
  conflicts,
})
const leased: Event = { type: 'file-leased', milestone: 'a', path: 'free.js', origin: 'v0' }
const cutOff = recorded({ type: 'step-inconclusive', milestone: 'a', reason: 'Cut off.' })
const noInterruption = { repeats: 0, interruption: undefined }

rules('progress', {
  'a new attempt is counted, known by its step, and has all of its repeats': {
    given: () => interrupted(working(), 'a'),
    when: recorded({ type: 'attempt-started', milestone: 'a' }),
    then: ofA({ attempts: 2, step: 4, attemptStep: 4, ...noInterruption }),
  },
  'a submission has all of its repeats': {
    given: () => interrupted(working(), 'a'),
    when: (world) => world.submit('a'),
    then: ofA(noInterruption),
  },
  'so has a new final run, which measures the tree anew': {
    given: () => interrupted(atFinalAudit(), null),
    when: recorded({ type: 'verification-started' }),
    then: { state: { final: { status: 'checking', repeats: 0, measured: undefined } } },
  },
  'a failure is kept, and counts as a strike': {
    given: checking,
    when: (world) => world.failCheck('a'),
    then: ofA({ failures: [{ command: 'test a' }], strikes: [{ command: 'test a' }] }),
  },
  "the final gate's runs are kept": {
    given: () => atFinalChecks({ check: 'test all' }),
    when: (world) => world.check(null),
    then: { state: { final: { runs: [{ command: 'test all' }] } } },
  },
  'a later baseline adds to the first': {
    given: checking,
    when: recorded({ type: 'baseline-ran', runs: [checkRun('lint', 'passed')], byproducts: ['out/run-12.log'] }),
    then: {
      state: {
        baseline: { 'test a': { outcome: 'failed' }, lint: { outcome: 'passed' } },
        byproducts: ['out/run-#.log'],
      },
    },
  },
})

rules('a verifier', {
  'that was cut off keeps its seat': {
    given: inReview,
    when: cutOff,
    then: ofA({ status: 'review', seats: [{ member: SECOND }], measured: change(['a/out']) }),
  },
  'that ignored its nudges loses it': {
    given: () => inReview().play([{ type: 'member-nudged', member: SECOND }]),
    when: cutOff,
    then: ofA({ status: 'review', seats: [{ member: undefined }] }),
  },
  'that has passed the work makes room for a fresh one': {
    given: () => inReview({ verified_by: ['critic', 'auditor'], budget: { parallel: 1 } }),
    when: (world) => world.judge('a'),
    then: { state: { runningMembers: [{ role: 'auditor', shifts: 1 }] } },
  },
})

rules('preparing a milestone', {
  'notes what its files held, and what could not come back from the shelf': {
    given: () => working().play([leased]),
    when: recorded(prepared('a', { 'a/x': 'v1' }, ['a/y'])),
    then: ofA({ prepared: true, origins: { 'free.js': 'v0', 'a/x': 'v1' }, conflicts: ['a/y'] }),
  },
  'is due again once it is shelved, which frees its leases': {
    given: () => startParking(working().play([prepared('a', { 'a/x': 'v1' }), leased]), 'a'),
    when: recorded(shelved('a')),
    then: { state: { leases: {}, milestones: { a: { prepared: false, origins: {} } } } },
  },
  'is due again once it is reopened, and an old shelf stays out of it': {
    given: () =>
      chain()
        .accept('a')
        .park('b')
        .answer('parked', true)
        .play([prepared('b', {})])
        .accept('b'),
    when: (world) => undoing(world, 'a'),
    then: { state: { milestones: { b: { prepared: false, shelved: undefined } } } },
  },
})

const red = runResult('test a', 'failed')
const excused = (evidence: string) => ({
  runs: [{ run: { ...red.run, noWorse: true, evidence }, failure: { ...red.failure, waiver: 'test a' } }],
})
const accepts = (world: World) => world.accept('a')

rules('acceptance', {
  'is a checkpoint, frees the leases, and is news for the lead': {
    given: () => running([checked('a'), 'b']).play([leased]),
    when: accepts,
    then: { state: { checkpoints: { 'a/out': 'v1' }, leases: {}, unreported: true, waivedRuns: {} } },
  },
  'makes the run of a waived check the one that later runs are held to': {
    given: () =>
      checking({ rounds: 1 })
        .check('a', excused('first'))
        .shelve('a')
        .answer('parked', true, { waive: true })
        .submit('a'),
    when: (world) => world.check('a', excused('second')).judge('a'),
    then: { state: { waivedRuns: { 'test a': { evidence: 'second' } } } },
  },
})

rules('parking', {
  'keeps a milestone where it is until it is shelved': {
    given: inReview,
    when: (world) => startParking(world, 'a'),
    then: { statuses: { a: 'review' }, decisions: [], state: { runningMembers: [] } },
  },
  'takes one that has not started to the shelf as well': {
    given: chain,
    when: (world) => startParking(world, 'b'),
    then: { state: { milestones: { b: { status: 'working', attempts: 0, leaving: { to: 'parked' } } } } },
  },
})
