// One milestone as a plan gives it.
import type { MilestoneSpec } from '../events.ts'

/** Added by a pattern, and so not part of what the lead wrote. */
export const isGenerated = (spec: MilestoneSpec): boolean => (spec.candidate_of ?? spec.derives) !== undefined

/** Whether work on one is work on the other. The order of files and of dependencies does not matter. */
export function sameSpec(a: MilestoneSpec | undefined, b: MilestoneSpec): boolean {
  return a !== undefined && essenceOf(a) === essenceOf(b)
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
