import { pendingPlan } from '../../../../../src/engine/decisions/queue.ts'
import { planOf, proposalOf } from '../../../../../src/engine/views/live/plan.ts'
import { tournament } from '../../files/givens.ts'
import { rules } from '../../rules.ts'
import { proposed, team } from '../../team/givens.ts'
import { change, milestone, type World } from '../../world.ts'
import { complete, halfway } from '../givens.ts'

const plan = ({ state }: World) => planOf(state)

rules("the panel's plan", {
  'is the proposal before approval': {
    given: proposed,
    when: plan,
    then: {
      matches: {
        nodes: [{ id: 'a', status: 'proposed', files: ['a/**'], runs: [], changed: [], paused: false }],
        final: undefined,
      },
    },
  },
  'has the evidence, and the longest chain that is left': {
    given: halfway,
    when: plan,
    then: {
      matches: {
        nodes: [
          {
            status: 'accepted',
            check: 'test api',
            runs: [{ outcome: 'passed' }],
            verdicts: [{ current: true }],
            changed: ['api/out'],
          },
          { status: 'working', leased: [], changedCount: 0 },
          { after: ['web'] },
        ],
        criticalPath: ['web', 'docs'],
      },
    },
  },
  'marks a verdict on other content': {
    given: () =>
      team()
        .judge('b', 'UNSOUND')
        .submit('b', change(['b/out'], 'v2')),
    when: (world) => plan(world).nodes[1],
    then: { matches: { verdicts: [{ current: false }], failures: ['The critic judged it UNSOUND.'] } },
  },
  'calls a beaten candidate eliminated': {
    given: () =>
      tournament()
        .record([{ type: 'candidate-eliminated', milestone: 'a.1' }])
        .park('b')
        .answer('parked', false),
    when: (world) => plan(world).nodes.map(({ status }) => status),
    then: { returns: ['eliminated', 'working', 'pending', 'dropped'] },
  },
  'keeps its longest chain at the end': {
    given: complete,
    when: plan,
    then: { matches: { criticalPath: ['a'], final: { status: 'accepted' } } },
  },
  'shows a new proposal against the baseline': {
    given: () => halfway().propose({ milestones: [milestone('web', { check: 'test api' })], check: 'test all' }),
    when: ({ state }) => proposalOf(state, pendingPlan(state)!),
    then: {
      matches: {
        revision: 2,
        checks: [{ baseline: 'failed' }, { command: 'test all', baseline: undefined }],
        roles: [],
        removed: ['docs'],
      },
    },
  },
})
