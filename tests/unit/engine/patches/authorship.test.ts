import { describe, expect, test } from 'vitest'
import { CHECK } from '../../../../src/engine/files/blame.ts'
import {
  COMMAND,
  creditFor,
  creditOf,
  disownFile,
  recordChanges,
  recordPutBack,
  type Credit,
} from '../../../../src/engine/patches/authorship.ts'
import { busy, call, observed, suspect, takenOver, tournament } from '../files/givens.ts'
import { rules } from '../rules.ts'
import { edited, maker, step, tracking } from './givens.ts'

const nameOf = (credit: Credit) => (credit.kind === 'milestone' ? credit.milestone : credit.kind)
const atWork = () => edited(tracking(busy()), ['a', 'a/mine.js', 'v0', 'v1'], ['judged', 'judged/out.js', null, 'v1'])

const [a, b, critic] = [call('worker', 'a'), call('worker', 'b'), call('critic', 'judged')]
const testing = (role: string, id: string | null) => call(role, id, { onlyTests: true })
const job = (id: string, more = {}) => call('worker', id, { background: true, isLasting: true, ...more })
const command = { ...a, suspect: { ...suspect(CHECK, 'a'), tool: COMMAND } }
const REFORMATTED = { isReformatted: () => true }

describe('a file that a call names', () => {
  test.each([
    ["a worker's is its milestone's, wherever it lies", suspect('worker', 'a'), 'b/x', 'a'],
    ["that of an accepted milestone's worker is nobody's", suspect('worker', 'done'), 'done/x', 'unclear'],
    ["a critic's is put back", suspect('critic', 'judged'), 'judged/x', 'reader'],
    ["an unknown role's is put back", suspect('gone', 'a'), 'a/x', 'reader'],
    ["the lead's is the lead's", suspect('lead'), 'free/x', 'lead'],
    ["another chat's is the owner's", suspect('bystander'), 'free/x', 'outside'],
    ['and so is its shared file', suspect('bystander'), 'a/yarn.lock', 'outside'],
    ["but not a milestone's file", suspect('bystander'), 'a/x', 'unclear'],
  ])('%s', (_rule, who, path, expected) => {
    expect(nameOf(creditOf(atWork().state, who, path))).toBe(expected)
  })

  test("the lead's is that of the milestone it has taken over, or of the one that holds the file", () => {
    const credited = ({ state }, path: string) => nameOf(creditOf(state, suspect('lead'), path))
    const [one, two] = [takenOver(busy(), 'a'), takenOver(takenOver(busy(), 'a'), 'b')]
    expect([credited(one, 'free/x'), credited(two, 'b/x'), credited(two, 'free/x')]).toEqual(['a', 'b', 'lead'])
  })

  test("a candidate's is in no patch of the workspace", () => {
    expect(creditOf(tournament().state, suspect('worker', 'a.1'), 'a/x')).toEqual({ kind: 'unclear' })
  })
})

describe('a change that no call named', () => {
  test.each([
    ["with nothing running is the owner's", 'a/x.js', [], {}, 'outside'],
    ["is the only running call's, even in a file that it does not hold", 'free/gen.js', [b], {}, 'b'],
    ["is a milestone's when only its worker and its helper ran", 'free/gen.js', [a, a], {}, 'a'],
    ['between two workers goes to the holder', 'b/x.js', [a, b], {}, 'b'],
    ['unless the timing points at the other', 'a/x.js', [a, b], { authored: true }, 'unclear'],
    ['and to neither where nobody holds it', 'free/x.js', [a, b], {}, 'unclear'],
    ['in reviewed work goes to its verifier rather than a peer', 'judged/out.js', [a, critic], {}, 'reader'],
    ['elsewhere does not', 'free/x.js', [a, critic], {}, 'unclear'],
    ['beside a lasting job alone is unclear', 'a/x.js', [job('a')], {}, 'unclear'],
    ["beside a job and a call is the call's", 'free/x.js', [job('a'), b], {}, 'b'],
    ['unless the job has written that file before', 'free/x.js', [job('a', { again: true }), b], {}, 'unclear'],
    ['during a check is unclear', 'a/mine.js', [call(CHECK, 'a')], {}, 'unclear'],
    ["but for a new layout of the milestone's own work", 'a/mine.js', [call(CHECK, 'a')], REFORMATTED, 'a'],
    ['and of no other file', 'a/other.js', [call(CHECK, 'a')], REFORMATTED, 'unclear'],
    ["during a check and a peer's call is the peer's", 'free/x.js', [call(CHECK, 'a'), b], {}, 'b'],
    ["during a command milestone is that milestone's", 'free/x.js', [command], {}, 'a'],
    ['to code during a test run is unclear', 'a/x.js', [testing('worker', 'a')], {}, 'unclear'],
    ['and to a document', 'a/README.md', [testing('worker', 'a')], {}, 'unclear'],
    ['even if it is in the patch already', 'a/mine.js', [testing('worker', 'a')], {}, 'unclear'],
    ['but for a new layout of that', 'a/mine.js', [testing('worker', 'a')], REFORMATTED, 'a'],
    ["to a snapshot during a test run is the runner's", 'a/x.snap', [testing('worker', 'a')], {}, 'a'],
    ['to a style sheet then is unclear', 'a/x.css', [testing('worker', 'a')], {}, 'unclear'],
    ['and to settings', 'a/x.json', [testing('worker', 'a')], {}, 'unclear'],
    ["but a new report is the runner's", 'a/x.json', [testing('worker', 'a')], { before: null }, 'a'],
    [
      "to the work during its critic's test run is unclear",
      'judged/out.js',
      [testing('critic', 'judged')],
      {},
      'unclear',
    ],
    ["and during the auditor's", 'a/mine.js', [testing('success-auditor', null)], {}, 'unclear'],
    ["and during an adviser's", 'a/mine.js', [testing('explorer', null)], {}, 'unclear'],
  ])('%s', (_rule, path, calls, more, expected) => {
    expect(nameOf(creditFor(atWork().state, observed(path, calls, more)))).toBe(expected)
  })
})

const found = (who: string, path: string, calls = [] as (typeof a)[], more = {}) => ({
  change: observed(path, calls, more),
  by: maker(who),
})
const toldOfEdit = (to: string, path: string) => ({
  to,
  text: expect.stringContaining(`The owner has edited ${path}, among`),
})

rules('recording what a sweep found', {
  'gives one event to each maker': {
    given: atWork,
    when: ({ state }) => recordChanges(state, [found('a', 'a/1', [a]), found('b', 'b/1', [b]), found('a', 'a/2', [a])]),
    then: {
      records: [
        { by: maker('a'), changes: [step('a/1', 'v1', 'v2'), step('a/2', 'v1', 'v2')] },
        { by: maker('b'), changes: [step('b/1', 'v1', 'v2')] },
      ],
    },
  },
  "tells the holder of the owner's edit, and raises no alarm": {
    given: atWork,
    when: ({ state }) => recordChanges(state, [found('outside', 'a/x', [b]), found('outside', 'later/x')]),
    then: { records: ['files-changed', toldOfEdit('milestone a', 'a/x')] },
  },
  'tells it once for a run of edits': {
    given: () => edited(atWork(), ['outside', 'a/log', 'v0', 'v1'], ['outside', 'a/x', 'v0', 'v9']),
    when: ({ state }) => recordChanges(state, [found('outside', 'a/log'), found('outside', 'a/x')]),
    then: { records: ['files-changed', toldOfEdit('milestone a', 'a/x')] },
  },
  "keeps an intruder's change as its own, and raises the alarm": {
    given: atWork,
    when: ({ state }) => recordChanges(state, [found('b', 'a/x', [b])]).slice(0, 2),
    then: { records: [{ by: maker('b') }, 'breach-found'] },
  },
})

rules("a verifier's change", {
  'is told to it as put back': {
    given: atWork,
    when: () => recordPutBack(critic.suspect, [step('judged/out.js', 'v1', 'v2')], '/kept', []),
    then: {
      records: [
        'changes-put-back',
        {
          to: critic.suspect.agent,
          text: expect.stringMatching(/^\[PUT_BACK\].*judged\/out\.js.*That has been put back.*\/kept/),
        },
      ],
      state: { putBack: [{ folder: '/kept' }], patches: { unclear: {} }, versions: { 'judged/out.js': 'v1' } },
    },
  },
  "is nobody's where it could not be put back": {
    given: atWork,
    when: () => recordPutBack(critic.suspect, [step('x', 'v1', 'v2'), step('y', 'v1', 'v2')], '/kept', ['y']),
    then: {
      records: ['changes-put-back', { text: expect.stringContaining('All but y has been put back') }],
      state: { patches: { unclear: { x: undefined, y: [step('y', 'v1', 'v2')] } } },
    },
  },
})

const disowns = (path: string) => (world) => disownFile(world.state, world.milestone('a'), path)

rules('an author', {
  'may give up a file that the plan does not give it': {
    given: () => edited(atWork(), ['a', 'free/x', 'v0', 'v1'], ['unclear', 'free/x', 'v1', 'v2']),
    when: disowns('free/x'),
    then: {
      state: {
        patches: {
          milestones: { a: { 'free/x': undefined } },
          unclear: { 'free/x': [{ after: 'v1' }, { after: 'v2' }] },
        },
      },
    },
  },
  'may not give up its own': { given: atWork, when: disowns('a/mine.js'), then: { records: [] } },
  'nor one that it never changed': { given: atWork, when: disowns('free/x'), then: { records: [] } },
})
