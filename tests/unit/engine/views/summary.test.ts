import { summarize } from '../../../../src/engine/views/summary.ts'
import { breached, overwritten, suspect } from '../files/givens.ts'
import { rules } from '../rules.ts'
import { proposed } from '../team/givens.ts'
import type { World } from '../world.ts'
import { DRIVEN, halfway } from './givens.ts'

const summary = ({ state }: World) => summarize(state, DRIVEN)

rules('the summary', {
  'has no revision before approval': {
    given: proposed,
    when: summary,
    then: { matches: { phase: 'charter', revision: null, baseline: [], decisions: [{ id: 1, kind: 'plan' }] } },
  },
  'gives the campaign as data': {
    given: () => halfway().park('web').spend('lead', 5),
    when: summary,
    then: {
      matches: {
        revision: 1,
        milestones: [
          { id: 'api', checked: true, attempts: 1 },
          { status: 'parked', checked: false },
          { status: 'pending' },
        ],
        decisions: [{ milestone: 'web' }],
        baseline: [{ command: 'test api', outcome: 'failed' }],
        spawns: { used: 3, limit: 20 },
        tokens: { fresh: 5 },
      },
    },
  },
  'lists only the breaches that raised an alarm': {
    given: () =>
      breached(breached(halfway(), overwritten('x'), { suspects: [suspect('worker', 'web')] }), overwritten('y'), {
        ambiguous: true,
      }),
    when: summary,
    then: { matches: { breaches: [{ file: 'x', holder: null, suspects: ['worker web'] }] } },
  },
})
