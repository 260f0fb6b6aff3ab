import { answerDecision } from '../../../../src/engine/decisions/answer.ts'
import type { Answer } from '../../../../src/engine/decisions/kind.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'
import { overBudget, parked, proposed } from './givens.ts'

const byOwner =
  (decision: number, more: Partial<Answer> = {}) =>
  ({ state }: World) =>
    answerDecision(state, OWNER, { decision, approved: true, via: 'command', ...more })
const byLead =
  (decision: number, more: Partial<Answer> = {}) =>
  ({ state, lead }: World) =>
    answerDecision(state, lead, { decision, approved: true, via: 'auto', ...more })
const unattended = () => new World('auto').propose({ milestones: [milestone('a')] })
const OWNER_ONLY = '[NOT_ALLOWED] Only the owner may answer a decision'

rules('an answer', {
  'is recorded before what follows from it': {
    given: overBudget,
    when: byOwner(2, { approved: false, why: 'Enough' }),
    then: { records: [{ type: 'decision-answered', decision: 2, approved: false, why: 'Enough' }, 'campaign-ended'] },
  },
  'to a decision that does not wait lists those that do, by names that work': {
    given: () => running(['a', '3']).park('a').park('3'),
    when: byOwner(1),
    then: {
      refuses: '[NO_DECISION] Decision 1 is not waiting. Name one of these by its number: 2 (a parked), #3 (3 parked).',
    },
  },
  'is not needed when nothing waits': {
    given: () => running(['a']),
    when: byOwner(1),
    then: { refuses: 'Nothing needs an answer' },
  },
  'comes too late after the end': {
    given: () => overBudget().answer('budget', false),
    when: byOwner(2),
    then: { refuses: 'CAMPAIGN_ENDED' },
  },
  'waives only what can be waived': {
    given: parked,
    when: byOwner(2, { waive: true }),
    then: { refuses: /BAD_INPUT.*can be waived. Run \/teamwork-approve 2 or \/teamwork-reject 2/ },
  },
})

rules('the lead', {
  'cannot approve a plan for the owner': { given: proposed, when: byLead(1), then: { refuses: OWNER_ONLY } },
  'approves it under approval: auto': {
    given: unattended,
    when: byLead(1),
    then: { state: { approved: { automatic: true } } },
  },
  "cannot use the owner's channel even then": {
    given: unattended,
    when: byLead(1, { via: 'command' }),
    then: { refuses: OWNER_ONLY },
  },
  'cannot reject it': { given: unattended, when: byLead(1, { approved: false }), then: { refuses: OWNER_ONLY } },
  'answers no other kind of decision': {
    given: () => running(['a'], {}, 'auto').park('a'),
    when: byLead(2),
    then: { refuses: OWNER_ONLY },
  },
})
