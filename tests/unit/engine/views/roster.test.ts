import { rosterOf } from '../../../../src/engine/views/roster.ts'
import { rules } from '../rules.ts'
import { proposed } from '../team/givens.ts'
import { milestone, World } from '../world.ts'
import { halfway } from './givens.ts'

const roster = ({ state }: World) =>
  rosterOf(state).map(({ spec, status, open, checked }) => `${spec.id} ${status} ${open} ${checked}`)

// Each with its status, whether it is open, and whether it is checked.
rules('the roster', {
  'is empty without a plan': { given: () => new World(), when: roster, then: { returns: [] } },
  'is the proposal before approval': { given: proposed, when: roster, then: { returns: ['a proposed true false'] } },
  'is the approved plan while another waits': {
    given: () => halfway().propose({ milestones: [milestone('x')] }),
    when: roster,
    then: { returns: ['api accepted false true', 'web working true false', 'docs pending true false'] },
  },
})
