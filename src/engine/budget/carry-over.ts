// A new campaign has a new budget, so beginning again must not be a way round a limit.
import { pendingPlan, waitingDecisions } from '../decisions/queue.ts'
import { isSettled } from '../milestones/status.ts'
import { loosenedTerms } from '../plan/terms.ts'
import { milestonesOf, type State } from '../state.ts'
import { outOfTokens, spentQuota } from './tokens.ts'

export const awaitsFirstBudget = ({ followsLimit, approved }: State): boolean => followsLimit === true && !approved

/** Whether it needs more than the owner has allowed. A limit is reached some time before its decision is queued. */
export function isAtLimit(state: State): boolean {
  const proposed = pendingPlan(state)
  return (
    awaitsFirstBudget(state) ||
    outOfTokens(state, 'author') ||
    waitingDecisions(state, 'budget').length > 0 ||
    milestonesOf(state).some((each) => !isSettled(each) && spentQuota(state, each) !== undefined) ||
    (proposed !== undefined && loosenedTerms(state, proposed.plan).includes('budget'))
  )
}

interface Opener {
  lead: string
  /** The owner began it with /teamwork. */
  isOrdered: boolean
  /** They have written to this session, if only to have the old job resumed. */
  isPrompted: boolean
}

/** Whether the campaign that follows `earlier` needs the owner for its budget. */
export function carriesLimit(earlier: State | undefined, { lead, isOrdered, isPrompted }: Opener): boolean {
  if (!earlier?.ended?.atLimit || isOrdered) return false
  // An owner who declined more has had their say, so whatever they ask for next is a new job.
  return earlier.ended.by === 'lead' || (lead === earlier.lead && !isPrompted)
}
