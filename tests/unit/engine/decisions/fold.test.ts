import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import { asking, failedWithoutCore, overBudget, overQuota, parked, proposed, replan } from './givens.ts'
import { signingOff, unjudged, weakened } from './givens.ts'

const [a, b, c] = [milestone('a'), milestone('b'), milestone('c')]
const reported = (world: World) => world.record([{ type: 'report-sent' }])

rules('queueing', {
  'a plan replaces the one that waits, and needs no report': {
    given: proposed,
    when: (world) => world.propose({ milestones: [b] }),
    then: { decisions: [{ id: 2, revision: 2 }], state: { revisions: 2, unreported: false } },
  },
  'a plan clears the last rejection and the count of send-backs': {
    given: () => proposed().answer('plan', false),
    when: (world) => world.propose({ milestones: [b] }),
    then: { state: { rejection: undefined, sendBacks: 0 } },
  },
  'any other decision is reported to the lead': {
    given: () => reported(running(['a'])),
    when: (world) => world.park('a'),
    then: { decisions: [{ id: 2, kind: 'parked' }], state: { unreported: true } },
  },
})

rules('answering', {
  "keeps the reason among the owner's words, and may have changed what a check finds": {
    given: asking,
    when: (world) => world.answer('scope', false, { why: 'Not yet' }),
    then: { decisions: [], state: { ownerWords: ['Not yet'], activityCount: 2 } },
  },
  'leaves the other decisions waiting': {
    given: () => overQuota().park('b'),
    when: (world) => world.answer('parked', true),
    then: { decisions: [{ kind: 'quota', id: 2 }] },
  },
})

const afterReplan = (given: () => World, milestones: object[], decisions: object[]) => ({
  given,
  when: replan(...milestones),
  then: { decisions },
})

rules('after a new plan', {
  'a milestone that stays parked is still asked about': afterReplan(parked, [a, b, c], [{ id: 2 }]),
  'one that is removed is not': afterReplan(parked, [b], []),
  'nor one that starts afresh': afterReplan(parked, [{ ...a, deliverable: 'Less' }, b], []),
  'a request still waits': afterReplan(asking, [a, b, c], [{ id: 2 }]),
  'so do weakened tests': afterReplan(weakened, [a, b, c], [{ id: 2 }]),
  'and a verdict': afterReplan(unjudged, [{ ...a, verified_by: 'auditor' }, b, c], [{ id: 2 }]),
  'the budget is asked about anew': afterReplan(overBudget, [a], [{ id: 4, kind: 'budget' }]),
  'so is a quota': afterReplan(overQuota, [{ ...a, tokens: 100 }, b], [{ id: 4, kind: 'quota' }]),
  'the sign-off lapses': afterReplan(signingOff, [a, c], []),
  'so does the question at the final gate': afterReplan(failedWithoutCore, [a, c], []),
})
