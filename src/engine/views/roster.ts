// The milestones to show: the approved ones or, before approval, the proposed ones.
import { pendingPlan } from '../decisions/queue.ts'
import type { MilestoneSpec, Plan } from '../events.ts'
import { isChecked, isCheckedNow } from '../milestones/assurance.ts'
import { isSettled } from '../milestones/status.ts'
import { milestonesOf, type Milestone, type State, type Status } from '../state.ts'

export interface RosterEntry {
  spec: MilestoneSpec
  /** Absent while it is only proposed. */
  milestone?: Milestone
  status: Status | 'proposed'
  /** Work on it is still to come. */
  open: boolean
  checked: boolean
}

export const shownPlan = (state: State): Plan | undefined => state.approved?.plan ?? pendingPlan(state)?.plan

export function rosterOf(state: State): RosterEntry[] {
  if (!state.approved) {
    const specs = shownPlan(state)?.milestones ?? []
    return specs.map((spec) => ({ spec, status: 'proposed', open: true, checked: isChecked(spec, specs) }))
  }
  return milestonesOf(state).map((milestone) => ({
    spec: milestone.spec,
    milestone,
    status: milestone.status,
    open: !isSettled(milestone),
    checked: isCheckedNow(state, milestone),
  }))
}

export const openSpecs = (state: State): MilestoneSpec[] =>
  rosterOf(state).flatMap(({ spec, open }) => (open ? spec : []))
