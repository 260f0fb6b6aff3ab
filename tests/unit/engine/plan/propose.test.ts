import { leftOutBy, proposePlan, wantsVetting } from '../../../../src/engine/plan/propose.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'
import { approved, planOf, spec } from './givens.ts'

const propose = ({ state, lead }: World) => proposePlan(state, lead, planOf())
const vetting = (world: World) => [{}, { vet: true }].map((terms) => wantsVetting(world.state, planOf(terms)))

rules('proposing a plan', {
  'asks the owner, and starts nothing': {
    given: () => new World(),
    when: propose,
    then: { decisions: [{ kind: 'plan', revision: 1 }], state: { approved: undefined, milestones: {} } },
  },
  'numbers it after the last one, even if that was rejected': {
    given: () => new World().do(propose).answer('plan', false),
    when: propose,
    then: { decisions: [{ revision: 2 }] },
  },
  'is for the lead alone': {
    given: approved,
    when: (world) => proposePlan(world.state, world.onDuty('a'), planOf()),
    then: { refuses: '[NOT_ALLOWED] Only the lead may plan' },
  },
  'needs an open campaign': {
    given: () => approved().park('a').answer('parked', false),
    when: propose,
    then: { refuses: 'partial' },
  },
  'names the unfinished milestones that it would remove': {
    given: () => running(['a', 'b', 'c']).accept('a'),
    when: ({ state }) => leftOutBy(state, planOf({ milestones: [spec('b')] })),
    then: { returns: ['c'] },
  },
})

rules('the sentinel', {
  'reads a plan that asks for it': { given: () => new World(), when: vetting, then: { returns: [false, true] } },
  'reads any plan after sending one back': {
    given: () =>
      new World().record([
        { type: 'advice-asked', advice: 1, role: 'sentinel', task: 'Vet it' },
        { type: 'advice-concluded', advice: 1, outcome: 'sent-back' },
      ]),
    when: vetting,
    then: { returns: [true, true] },
  },
})
