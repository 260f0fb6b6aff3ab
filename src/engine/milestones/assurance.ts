// What stands behind a milestone's acceptance: the commands that the engine runs. Every view asks here.
import type { MilestoneSpec, Plan } from '../events.ts'
import { findMilestone, type Gate, type Milestone, type State } from '../state.ts'
import { isAbandoned, isAccepted } from './status.ts'
import { candidatesOf } from './tournament.ts'
import { deliveriesOf } from './track.ts'

/** A prize whose rivals brought checks of their own is held to the winner's. */
export function checkOf(state: State, { spec, winner }: Milestone): string | undefined {
  return spec.check ?? findMilestone(state, winner)?.spec.check
}

/** The distinct commands that must exit 0 before this gate goes to review. */
export function checksOf(state: State, gate: Gate): string[] {
  if (gate.kind === 'milestone') return distinct([checkOf(state, gate)])
  const accepted = deliveriesOf(state).filter(isAccepted)
  return distinct([...accepted.map((milestone) => checkOf(state, milestone)), state.approved?.plan.check])
}

export function plannedChecks(plan: Plan | undefined): string[] {
  return plan ? distinct([...plan.milestones.map(({ check }) => check), plan.check]) : []
}

const distinct = (commands: (string | undefined)[]): string[] => [
  ...new Set(commands.filter((command) => command !== undefined)),
]

const hasRealCheck = ({ check, vacuous }: MilestoneSpec): boolean => check !== undefined && !vacuous

/** Whether an exit code decides it: its check's, its own command's, or that of whichever candidate wins. */
export function isChecked(spec: MilestoneSpec, plan: readonly MilestoneSpec[]): boolean {
  if (hasRealCheck(spec) || spec.command !== undefined) return true
  const candidates = plan.filter(({ candidate_of }) => candidate_of === spec.id)
  return candidates.length > 0 && candidates.every(hasRealCheck)
}

/** The same for a milestone under way, whose winner may be known. */
export function isCheckedNow(state: State, milestone: Milestone): boolean {
  const winner = findMilestone(state, milestone.winner)
  if (milestone.winner !== undefined)
    return hasRealCheck(milestone.spec) || (winner !== undefined && hasRealCheck(winner.spec))
  const remaining = candidatesOf(state, milestone).filter((candidate) => !isAbandoned(candidate))
  return isChecked(
    milestone.spec,
    remaining.map(({ spec }) => spec),
  )
}

export const UNCHECKED = 'reviewed but not checked'
