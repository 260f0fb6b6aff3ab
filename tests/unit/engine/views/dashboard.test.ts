import { dashboardText, scheduleText } from '../../../../src/engine/views/dashboard.ts'
import { tournament } from '../files/givens.ts'
import { rules } from '../rules.ts'
import { milestone, World } from '../world.ts'
import { complete, DRIVEN, halfway, says } from './givens.ts'

const schedule = ({ state }: World) => scheduleText(state)
const page = ({ state }: World) => dashboardText(state, DRIVEN)
const proposing =
  (milestones: object[], terms = {}) =>
  () =>
    new World().propose({ milestones, ...terms })
const [a, b] = [milestone('a'), milestone('b')]

rules('the schedule', {
  'orders what is left': says(halfway, schedule, [
    'Batch 1: web\nBatch 2: docs\nCritical path: web → docs',
    'about 4 more agents, and the budget has 17.',
  ]),
  'keeps overlapping files apart': says(proposing([a, b, milestone('c', { files: ['a/x'] })]), schedule, [
    'Batch 1: a, b\nBatch 2: c',
  ]),
  'but not rivals': says(tournament, schedule, ['Batch 1: a.1, a.2, b']),
  'fits the limit on running at once': says(proposing([a, b], { budget: { parallel: 1 } }), schedule, ['Batch 2: b']),
  'needs a plan': says(() => new World(), schedule, ['no plan yet']),
  'and something to do': says(complete, schedule, ['No milestone is left']),
})

rules('the dashboard', {
  'has a bar, a graph and a table': says(halfway, page, [
    '# Build it\n\n`██████░░░░░░░░░░░░░░` 33%.',
    '```mermaid\ngraph LR\n  n0["api (accepted)"]\n  n1["web (working)"]\n  n2["docs (pending)"]\n  n1 --> n2\n```',
    '| api | accepted | 1 | Build api | test api | critic: SOUND |',
    '| docs | pending | 0 | Build docs | reviewed but not checked |  |',
  ]),
  "keeps a plan's text from being Markdown": says(proposing([milestone('a', { deliverable: 'x | <b>' })]), page, [
    '- Decision 1: Plan revision 1',
    '| a | proposed | 0 | x \\| \\<b\\> |',
  ]),
  'has no table without a plan': says(() => new World(), page, [' 0%.', 'no plan yet'], ['| Milestone']),
})
