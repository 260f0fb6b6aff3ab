import { isHeld, isWaiting, milestoneIn, pendingPlan, referenceTo } from '../../../../src/engine/decisions/queue.ts'
import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import { ask, asking, overBudget, overQuota, parked, signingOff, unjudged, weakened } from './givens.ts'

const blocked = (given: () => World, held: (string | null)[], waiting: string[] = []) => ({
  given,
  when: ({ state }: World) => ({
    held: [...state.milestones.values(), state.final].filter((gate) => isHeld(state, gate)).map(({ id }) => id),
    waiting: [...state.milestones.values()].filter((each) => isWaiting(state, each)).map(({ id }) => id),
  }),
  then: { returns: { held, waiting } },
})
const requested = () => running(['a', 'b']).record([{ type: 'file-requested', milestone: 'a', path: 'b/x' }])

rules('a decision blocks only what depends on it', {
  'weakened tests hold their gate': blocked(weakened, ['a']),
  'so does a verdict': blocked(unjudged, ['a']),
  'and a quota': blocked(overQuota, ['a']),
  'the sign-off holds the final gate': blocked(signingOff, [null]),
  'a request keeps only its author waiting': blocked(asking, [], ['a']),
  'as does a request for a file': blocked(requested, [], ['a']),
  "the lead's request blocks nothing": blocked(() => ask(running(['a']), 'lead'), []),
  'nor does a parked milestone': blocked(parked, []),
  'nor the budget': blocked(overBudget, []),
})

const described = ({ state }: World) =>
  [...state.decisions.values()].map((decision) => [referenceTo(state, decision), milestoneIn(decision)])

rules('a decision is named', {
  'by its number and its milestone': { given: parked, when: described, then: { returns: [['2', 'a']] } },
  'after "#" if a milestone has that number': {
    given: () => parked('2'),
    when: described,
    then: { returns: [['#2', '2']] },
  },
  'with no milestone at the final gate': { given: signingOff, when: described, then: { returns: [['2', undefined]] } },
  'as the pending plan only if it is one': {
    given: () => parked().propose({ milestones: [milestone('c')] }),
    when: ({ state }) => pendingPlan(state)?.id,
    then: { returns: 3 },
  },
})
