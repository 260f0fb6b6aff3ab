// The part of the fold that keeps the owner's queue. What an answer changes is in the table of kinds.
import { withdrawDecisions } from '../milestones/transitions.ts'
import { withdrawPlans } from '../plan/fold.ts'
import { known, type Handlers } from '../state.ts'
import { kindOf } from './kinds.ts'

export const DECISION_HANDLERS = {
  'decision-queued'(draft, { decision }) {
    if (decision.kind === 'plan') {
      withdrawPlans(draft)
      draft.revisions = decision.revision
      draft.rejection = undefined
      draft.sendBacks = 0
    } else {
      // The lead asks about a plan itself, and hears of all else by a report.
      draft.unreported = true
    }
    draft.decisions.set(decision.id, { ...decision, blocks: kindOf(decision).blocks })
    draft.decisionCount = decision.id
  },
  'decision-answered'(draft, answer) {
    const decision = known(draft.decisions, answer.decision, 'decision')
    const earlierPlan = draft.approved
    draft.decisions.delete(decision.id)
    draft.activityCount++
    if (answer.why !== undefined) draft.ownerWords.push(answer.why)
    kindOf(decision).fold(draft, decision, answer)
    if (draft.approved !== earlierPlan) withdrawDecisions(draft, (other) => !kindOf(other).outlivesPlan(draft, other))
  },
} satisfies Partial<Handlers>
