import { expect } from 'vitest'
import type { GateId } from '../../../../src/engine/events.ts'
import { ticketFor } from '../../../../src/engine/milestones/attempts.ts'
import { concludeChecks, type CheckResults } from '../../../../src/engine/milestones/checks.ts'
import { rules } from '../rules.ts'
import { change, checkRun, milestone, running, runResult, type World } from '../world.ts'
import { atFinalAudit, atFinalChecks, checked, checking, drop, interrupted, weakening, working } from './givens.ts'

const finds =
  (more: Partial<CheckResults> = {}, id: GateId = 'a') =>
  (world: World) =>
    concludeChecks(world.state, ticketFor(world.gate(id)), { ...world.results(id), ...more })

const passes = { records: ['checks-ran', 'review-opened'] }
const failsWith = (failure: object) => ({
  records: ['checks-ran', { type: 'attempt-failed', failure }, 'attempt-started'],
})
const repeatsAs = (reason: unknown) => ({ records: ['checks-ran', { type: 'step-inconclusive', reason }] })

const red = runResult('test a', 'failed')
const noWorse = { run: { ...red.run, noWorse: true }, failure: { ...red.failure, waiver: 'test a' } }
const waiving = (world: World) => world.shelve('a').answer('parked', true, { waive: true })
const waived = () => waiving(checking({ rounds: 1 }).check('a', { runs: [noWorse] })).submit('a')
const withDropped = () => drop(running([checked('a'), 'b', 'c', checked('d')], { check: 'test all' }), 'd').accept('b')
const finalRuns = (a: 'passed' | 'failed') => ({ runs: [runResult('test a', a), runResult('test all', 'failed')] })

rules('checks', {
  'that pass open the review, and what they found is kept': {
    given: checking,
    when: finds({ citations: { sound: 2, broken: [] }, rank: { weakened: 0, lines: 3 } }),
    then: {
      ...passes,
      state: { milestones: { a: { runs: [checkRun('test a', 'passed')], cited: 2, rank: { lines: 3 } } } },
    },
  },
  'that fail cost an attempt': { given: checking, when: finds({ runs: [red] }), then: failsWith(red.failure) },
  'that are interrupted are repeated': {
    given: checking,
    when: finds({ runs: [runResult('test a', 'interrupted')] }),
    then: repeatsAs('The check test a interrupted.'),
  },
  'are not passed by the run of another command': {
    given: checking,
    when: finds({ runs: [runResult('true', 'passed')] }),
    then: repeatsAs('The check "test a" did not run.'),
  },
  'of an earlier step are dropped': {
    given: checking,
    when(world) {
      const ticket = ticketFor(world.gate('a'))
      return concludeChecks(interrupted(world, 'a').state, ticket, world.results('a'))
    },
    then: { records: [] },
  },
  'of work that is not handed in are dropped': { given: working, when: finds(), then: { records: [] } },
})

rules('a red check', {
  'does not pass merely for being no worse than the baseline': {
    given: checking,
    when: finds({ runs: [noWorse] }),
    then: failsWith({ waiver: 'test a' }),
  },
  'passes once the owner has waived it': { given: waived, when: finds({ runs: [noWorse] }), then: passes },
  'that is waived still fails on something new': {
    given: waived,
    when: finds({ runs: [red] }),
    then: { records: ['checks-ran', 'attempt-failed', 'parking-started'] },
  },
  'of the plan fails the final gate': {
    given: () => atFinalChecks({ check: 'test all' }),
    when: finds(finalRuns('passed'), null),
    then: { records: ['checks-ran', 'attempt-failed'] },
  },
  'of the plan is excused once work is dropped': {
    given: () => withDropped().accept('a').accept('c'),
    when: finds(finalRuns('passed'), null),
    then: passes,
  },
  'of the plan is excused though the dropped milestone had the same': {
    given: () => drop(running(['a', checked('b')], { check: 'test b' }), 'b').accept('a'),
    when: finds({ runs: [runResult('test b', 'failed')] }, null),
    then: passes,
  },
  'of an accepted milestone is not excused by dropped work': {
    given: () => withDropped().accept('a').accept('c'),
    when: finds(finalRuns('failed'), null),
    then: { records: ['checks-ran', { type: 'attempt-failed', failure: { command: 'test a' } }] },
  },
  'of a running milestone is not either': {
    given: () => withDropped().submit('a'),
    when: finds({ runs: [red] }),
    then: failsWith(red.failure),
  },
})

rules('a file that changes while the checks run', {
  'is their output, if nobody wrote it': {
    given: checking,
    when: finds({ after: change(['a/out', 'a/report-1.xml']) }),
    then: { ...passes, state: { byproducts: ['a/report-#.xml'] } },
  },
  'has them run again on the new content, if it is code': {
    given: checking,
    when: finds({ after: change(['a/out', 'a/main.js']) }),
    then: {
      ...repeatsAs(expect.stringMatching(/^a\/main\.js changed while the checks ran\..*"shared"/)),
      state: { milestones: { a: { measured: change(['a/out', 'a/main.js']) } } },
    },
  },
})

const weakened = (...keys: string[]) => ({ weakenings: keys.map((key) => weakening(key)) })
const ruledOn = (approved: boolean) =>
  checking().check('a', weakened('k')).answer('tests', approved, { why: 'Keep it' })
const refusal = 'The owner refused the change to a/a.test.js; put it back as it was.'

rules('a weakened test', {
  'goes to the owner': {
    given: checking,
    when: finds(weakened('k')),
    then: { statuses: { a: 'checking' }, decisions: [{ kind: 'tests', milestone: 'a', findings: [weakening('k')] }] },
  },
  'passes once it is allowed': { given: () => ruledOn(true), when: finds(weakened('k')), then: passes },
  'is asked about only once': {
    given: () => ruledOn(true),
    when: finds(weakened('k', 'new')),
    then: { decisions: [{ findings: [{ key: 'new' }] }] },
  },
  "goes back to the worker with the owner's reason and the lines": {
    given: () => checking().check('a', weakened('k')),
    when: (world) => world.answer('tests', false, { why: 'Keep it' }).milestone('a').failures,
    then: {
      matches: [{ cause: refusal, detail: 'Keep it\nA test is removed: a/a.test.js\n  - test(1)', ordered: true }],
    },
  },
  'that was refused fails without another question': {
    given: () => ruledOn(false).submit('a'),
    when: finds(weakened('k')),
    then: { records: ['checks-ran', { failure: { cause: refusal } }, 'parking-started'], decisions: [] },
  },
  'is treated like a file that the role may not write': {
    given: () => running([milestone('a', { owner_role: 'test-writer' })]).submit('a', change(['a/main.js'])),
    when: finds(),
    then: { decisions: [{ kind: 'tests', findings: [{ path: 'a/main.js', trespass: true }] }] },
  },
})

const empty = (world: World, id = 'a') => world.submit(id, change([]))

rules('a change that delivers nothing', {
  'fails if it is empty': {
    given: () => empty(working()),
    when: finds(),
    then: failsWith({ cause: 'No file was changed.', waiver: 'a: No file was changed.' }),
  },
  'fails if it is a placeholder': {
    given: checking,
    when: finds({ stubs: ['a/out'] }),
    then: failsWith({ cause: 'a/out is only a placeholder.' }),
  },
  'passes once the owner has waived that': {
    given: () => empty(waiving(empty(running(['a'], { rounds: 1 })).check('a'))),
    when: finds(),
    then: passes,
  },
  'passes if its files changed and nobody can say by whom': {
    given: () => {
      const { changes } = change(['a/x'])
      return working()
        .play([{ type: 'files-changed', by: { kind: 'unclear' }, changes }])
        .submit('a', { hash: '', changes: [], beside: changes })
    },
    when: finds(),
    then: passes,
  },
  'passes where the deliverable is text': {
    given: () => empty(running([milestone('a', { files: [] })])),
    when: finds(),
    then: passes,
  },
  'passes as a repair': {
    given: () => empty(atFinalAudit().judge(null, 'NOT ACHIEVED'), 'repair-1'),
    when: finds({}, 'repair-1'),
    then: passes,
  },
})

const nowhere = (count: number) => Array.from({ length: count }, (_, line) => `x.js:${line}`)

rules('citations', {
  'that lead nowhere fail the attempt': {
    given: checking,
    when: finds({ citations: { sound: 1, broken: ['x.js:1', 'y.js:2'] } }),
    then: failsWith({ cause: 'These citations lead nowhere: x.js:1, y.js:2.', detail: 'x.js:1\ny.js:2' }),
  },
  'are shown up to the fiftieth': {
    given: checking,
    when: finds({ citations: { sound: 0, broken: nowhere(51) } }),
    then: failsWith({ detail: nowhere(50).join('\n') }),
  },
})
