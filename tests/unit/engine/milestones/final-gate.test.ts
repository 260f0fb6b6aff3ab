import { reasonsForOwner } from '../../../../src/engine/decisions/auto-approval.ts'
import { closingMove } from '../../../../src/engine/milestones/final-gate.ts'
import { rules } from '../rules.ts'
import { milestone, planFrom, running, type World } from '../world.ts'
import { drop } from './givens.ts'

const move = ({ state }: World) => [closingMove(state) ?? []].flat()
const audited = (terms = {}) => running(['a'], terms).accept('a').check(null)
const withDropped = (terms = {}) =>
  running([milestone('a', { check: 'test a' }), 'core'], terms)
    .park('core')
    .answer('parked', false, { why: 'I will write it myself' })
    .accept('a')
const failedRepair = (world: World, id: string) => world.accept(id).check(null).judge(null, 'NOT ACHIEVED')

rules('the final gate', {
  'waits while a milestone is open': {
    given: () => running(['a', 'b']).accept('a'),
    when: move,
    then: { records: [] },
  },
  'waits while a milestone is parked': {
    given: () => running(['a', 'b']).accept('a').park('b'),
    when: move,
    then: { records: [] },
  },
  'starts once all are accepted': {
    given: () => running(['a']),
    when: (world) => world.accept('a'),
    then: { statuses: { final: 'checking' } },
  },
  'is skipped when the owner has dropped everything': {
    given: () => running(['a']).park('a'),
    when: (world) => world.answer('parked', false),
    then: {
      statuses: { final: 'skipped' },
      state: { ended: { ending: 'partial', reason: 'The owner dropped every milestone.' } },
    },
  },
})

rules('a failure at the final gate', {
  'adds a repair that holds the accepted files and the finding': {
    given: audited,
    when: (world) => world.judge(null, 'NOT ACHIEVED', 'No docs'),
    then: {
      statuses: { 'repair-1': 'working', final: 'pending' },
      state: {
        milestones: {
          'repair-1': {
            isRepair: true,
            spec: {
              deliverable: 'Repair what the final gate found. The success-auditor judged it NOT ACHIEVED.',
              acceptance: 'No docs',
              files: ['a/**'],
              check: undefined,
              blocked_by: [],
            },
          },
        },
      },
    },
  },
  'holds the repair to the check that failed': {
    given: () => running(['a'], { check: 'test all' }).accept('a'),
    when: (world) => world.failCheck(null, ''),
    then: { state: { milestones: { 'repair-1': { spec: { check: 'test all', acceptance: undefined } } } } },
  },
  'goes to the owner after two repairs': {
    given: () => failedRepair(audited().judge(null, 'NOT ACHIEVED'), 'repair-1'),
    when: (world) => failedRepair(world, 'repair-2'),
    then: {
      decisions: [{ kind: 'final', reason: 'The repairs are used up. The success-auditor judged it NOT ACHIEVED.' }],
      statuses: { 'repair-3': undefined },
    },
  },
})

rules('once the owner has dropped work', {
  'a failed audit is a decision, and nothing is rebuilt unasked': {
    given: () => withDropped().check(null),
    when: (world) => world.judge(null, 'NOT ACHIEVED', 'No core'),
    then: {
      decisions: [{ kind: 'final', dropped: ['core'], reason: 'The success-auditor judged it NOT ACHIEVED. No core' }],
      statuses: { 'repair-1': undefined },
    },
  },
  'so is a failed check, which may need what was dropped': {
    given: withDropped,
    when: (world) => world.failCheck(null),
    then: { decisions: [{ kind: 'final', dropped: ['core'] }] },
  },
  'a yes starts a repair of the accepted files': {
    given: () => withDropped().failCheck(null),
    when: (world) => world.answer('final', true),
    then: { decisions: [], state: { milestones: { 'repair-1': { spec: { files: ['a/**'] } } } } },
  },
  'a no ends the campaign as it is': {
    given: () => withDropped().failCheck(null),
    when: (world) => world.answer('final', false),
    then: { statuses: { a: 'accepted', final: 'stopped' }, state: { ended: { ending: 'partial' } } },
  },
  'a repair that the owner asks for at the sign-off needs no second answer': {
    given: () => withDropped({ sign_off: true }).check(null).judge(null),
    when: (world) => world.answer('sign-off', false, { why: 'Rename it' }),
    then: { decisions: [], statuses: { 'repair-1': 'working' } },
  },
})

const leftOutAfterDrop = () => drop(running(['core', 'a']), 'core').approve({ milestones: [milestone('a')] })

rules('dropped work that a revision then leaves out', {
  'is not repaired unasked': {
    given: () => leftOutAfterDrop().accept('a').check(null),
    when: (world) => world.judge(null, 'NOT ACHIEVED', 'The core is missing.'),
    then: { decisions: [{ kind: 'final', dropped: ['core'] }] },
  },
  'comes back only with the owner': {
    given: leftOutAfterDrop,
    when: ({ state }) => reasonsForOwner(state, planFrom({ milestones: [milestone('a'), milestone('core')] }, state)),
    then: { returns: ['it brings back core, which the owner dropped'] },
  },
})
