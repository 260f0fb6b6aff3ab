import { reasonsForOwner } from '../../../../src/engine/decisions/auto-approval.ts'
import { concludeBaseline, standingSurprises } from '../../../../src/engine/runs/surprises.ts'
import { rules } from '../rules.ts'
import { checkRun, planFrom, running, World } from '../world.ts'
import { ran, suite, SUITE, tasksOf } from './givens.ts'

const CANNOT_START = { kind: 'start', cause: 'cannot start.', corrected: 'npx suite' } as const
const NO_TESTS = ran('failed', { exitCode: 0, fault: { kind: 'no-tests', cause: 'runs no test.' } })
const submitted = (terms = {}) => running([suite('a')], terms, 'auto').submit('a')
const faulty = () => submitted().check('a', ran('failed', { fault: CANNOT_START }))
const withoutTests = () => submitted().check('a', NO_TESTS).submit('a').check('a', NO_TESTS)
const revised = (more: object, terms = {}) => ({ milestones: [suite('a', more)], ...terms })
const needsOwnerFor = (plan: object) => (world: World) =>
  reasonsForOwner(world.state, planFrom({ ...plan }, world.state))

rules("a fault of the plan's", {
  'costs no attempt, and wakes the lead with the correction': {
    given: faulty,
    when: tasksOf,
    then: {
      returns: ['alert'],
      decisions: ['check'],
      state: {
        milestones: { a: { attempts: 1, strikes: [] } },
        notices: {
          lead: [
            'a cannot be checked. The check suite cannot start. This may be what is meant: npx suite\nSend the plan again with only that check corrected; the work so far is kept.',
          ],
        },
      },
    },
  },
  'with no correction in sight is shown to the worker first': {
    given: submitted,
    when: (world) => world.check('a', NO_TESTS),
    then: { statuses: { a: 'working' }, decisions: [] },
  },
  'is corrected without the owner': {
    given: faulty,
    when: needsOwnerFor(revised({ check: 'npx suite' })),
    then: { returns: [] },
  },
  'is corrected with the work kept, which is then checked': {
    given: faulty,
    when: (world) => world.approve(revised({ check: 'npx suite' })),
    then: { decisions: [], state: { milestones: { a: { status: 'checking', attempts: 1, leaving: undefined } } } },
  },
  'is not checked before the new baseline': {
    given: () =>
      faulty()
        .propose(revised({ check: 'npx suite' }))
        .answer('plan', true),
    when: tasksOf,
    then: { returns: ['alert'] },
  },
  'goes to the worker if the owner says no': {
    given: faulty,
    when: (world) => world.answer('check', false),
    then: { state: { milestones: { a: { status: 'working', attempts: 2 } } } },
  },
  'can be waived where the check only runs no test': {
    given: () => withoutTests().answer('check', true, { waive: true }),
    when: (world) => world.check('a', NO_TESTS),
    then: { statuses: { a: 'review' } },
  },
  'cannot be waived otherwise': {
    given: faulty,
    when: (world) => world.answer('check', true, { waive: true }),
    then: { refuses: 'can be waived' },
  },
})

rules('under automatic approval, the owner is needed', {
  'to replace a sound check': {
    given: submitted,
    when: needsOwnerFor(revised({ check: 'other' })),
    then: { returns: ['it loosens milestones'] },
  },
  'to add a known failure': {
    given: () => submitted({ known_failures: ['old'] }),
    when: needsOwnerFor(revised({}, { known_failures: ['old', 'new'] })),
    then: { returns: ['it loosens known_failures'] },
  },
  'to let a milestone change more tests': {
    given: submitted,
    when: needsOwnerFor(revised({ changes_tests: ['a/a.test.js'] })),
    then: { returns: ['it loosens milestones'] },
  },
  'for neither if they shrink': {
    given: () => running([suite('a', { changes_tests: ['a/**'] })], { known_failures: ['old'] }, 'auto'),
    when: needsOwnerFor(revised({ changes_tests: ['a/a.test.js'] }, { known_failures: [] })),
    then: { returns: [] },
  },
})

const approved = (terms: object) => new World().propose({ milestones: [suite('a')], ...terms }).answer('plan', true)
const tests = { runners: ['pytest'], passed: 1, failed: 1, skipped: 0, list: 'l' }
const red = (command: string, more = {}) => ({ ...checkRun(command, 'failed'), tests, failing: ['t.py::old'], ...more })
const surprisedBy =
  (...runs: object[]) =>
  (world: World) => {
    world.play(concludeBaseline(world.state, runs as never, []))
    return [tasksOf(world), standingSurprises(world.state).map((text) => text.split('. ')[0])]
  }

rules('the baseline', {
  "says nothing of a milestone's red check": {
    given: () => approved({}),
    when: surprisedBy(red(SUITE)),
    then: { returns: [[], []] },
  },
  'tells of a red final check at once': {
    given: () => approved({ check: 'all' }),
    when: surprisedBy(red(SUITE), red('all')),
    then: { returns: [['alert'], ['The final check all is red before any work: t.py::old']] },
  },
  'does not if it looks for a file that the plan is to write': {
    given: () => approved({ check: 'test -f ./a/out.txt' }),
    when: surprisedBy(red(SUITE), checkRun('test -f ./a/out.txt', 'failed')),
    then: { returns: [[], []] },
  },
  'does not if its failures are known': {
    given: () => approved({ check: 'all', known_failures: ['old'] }),
    when: surprisedBy(red(SUITE), red('all')),
    then: { returns: [[], []] },
  },
  'tells of a known failure that is not red': {
    given: () => approved({ known_failures: ['old', 'green'] }),
    when: surprisedBy(red(SUITE)),
    then: {
      returns: [
        ['alert'],
        ['No check names these known_failures as red before any work, so they excuse nothing: green.'],
      ],
    },
  },
  'tells of a check that cannot start': {
    given: () => approved({}),
    when: surprisedBy(red(SUITE, { fault: CANNOT_START })),
    then: { returns: [['alert'], ['The check suite cannot start']] },
  },
})
