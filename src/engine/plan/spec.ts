// One milestone as a plan gives it.
import type { MilestoneSpec } from '../events.ts'
import type { State } from '../state.ts'

/** Added by a pattern, and so not part of what the lead wrote. */
export const isGenerated = (spec: MilestoneSpec): boolean => (spec.candidate_of ?? spec.derives) !== undefined

/** Whether work on one is work on the other. The order of files and of dependencies does not matter. */
export function sameSpec(a: MilestoneSpec | undefined, b: MilestoneSpec): boolean {
  return a !== undefined && essenceOf(a) === essenceOf(b)
}

export const isFaulty = ({ faultyChecks }: State, check: string | undefined): boolean =>
  check !== undefined && faultyChecks.has(check)

/** It differs only in a check that has proved faulty, or in the tests that it may change. */
export function isAmendment(state: State, earlier: MilestoneSpec, spec: MilestoneSpec): boolean {
  const isCorrected = isFaulty(state, earlier.check) && spec.check !== earlier.check
  const changesOtherTests = String(spec.changes_tests) !== String(earlier.changes_tests)
  return (isCorrected || changesOtherTests) && sameSpec(isCorrected ? { ...spec, check: earlier.check } : spec, earlier)
}

function essenceOf(spec: MilestoneSpec): string {
  return JSON.stringify([
    spec.deliverable,
    spec.acceptance,
    spec.check,
    spec.command,
    spec.when,
    spec.owner_role,
    spec.verified_by,
    spec.territory,
    spec.route,
    spec.routes,
    spec.files.toSorted(),
    spec.blocked_by.toSorted(),
  ])
}
