// Who judges a milestone.
import { pathKey } from '../../base/paths.ts'
import type { MilestoneSpec, Mode, Plan } from '../events.ts'
import { covers } from '../files/path-set.ts'
import { INTEGRITY, TIERS } from '../plan/presets.ts'
import { isGenerated } from '../plan/spec.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'
import { CRITIC } from '../team/roles.ts'

type ReviewTerms = Pick<Plan, 'mode' | 'tier' | 'integrity' | 'verified_by' | 'territories'>

/** The numbers of changed files at which one more verifier of each role joins. */
const JOINS_AT: Record<Mode, Record<string, number[]>> = {
  quick: { critic: [0] },
  standard: { critic: [0], challenger: [8] },
  strict: { critic: [0, 5, 12], challenger: [3, 8], auditor: [0] },
}

/** The verifiers that a mode gives a change to this many files, in the order in which they judge. */
export function verifiersByMode(mode: Mode, files: number): string[] {
  return Object.entries(JOINS_AT[mode]).flatMap(([role, sizes]) =>
    sizes.filter((size) => files >= size).map(() => role),
  )
}

/** Named verifiers replace the usual ones; strict review, the tier, the integrity level and territories add to them. */
export function plannedVerifiers(
  plan: ReviewTerms,
  spec: MilestoneSpec,
  files = spec.command !== undefined && spec.files.length === 0 ? 0 : 1,
  entered: readonly string[] = [],
): readonly string[] {
  // A command that changes no file leaves nothing to read, so its exit code alone decides.
  if (spec.command !== undefined && files === 0) return []
  // What a candidate or a derivation leads to is judged again, in full.
  if (isGenerated(spec)) return spec.verified_by ?? [CRITIC]
  const ofTerritory = (name: string | undefined): readonly string[] | undefined =>
    plan.territories?.find((territory) => territory.name === name)?.verified_by
  const named = spec.verified_by ?? ofTerritory(spec.territory) ?? plan.verified_by
  const usual = verifiersByMode(plan.mode, files)
  const first = plan.mode === 'strict' ? usual : (named ?? usual)
  const added = [
    named,
    plan.tier && TIERS[plan.tier].scrutiny,
    plan.integrity && INTEGRITY[plan.integrity].scrutiny,
    ...[spec.territory, ...entered].map(ofTerritory),
  ]
  return added.reduce<readonly string[]>(
    (all, more = []) => [...all, ...more.filter((role) => !all.includes(role))],
    first,
  )
}

/** A change that reaches into a territory meets that territory's verifiers, whichever milestone made it. */
export function verifiersOf(
  { approved, foldCase }: State,
  milestone: Milestone,
  changes = milestone.measured?.changes,
): readonly string[] {
  if (!approved) return []
  const entered = [...approved.territories]
    .filter(([, boundary]) => changes?.some(({ path }) => covers(boundary, pathKey(path, foldCase))))
    .map(([name]) => name)
  return plannedVerifiers(approved.plan, milestone.spec, changes?.length, entered)
}

/** In a quick campaign of one milestone, its critic is asked about the whole request, and is the final audit too. */
export function needsNoAuditor(mode: Mode | undefined, specs: readonly MilestoneSpec[]): boolean {
  return mode === 'quick' && specs.length === 1 && specs.every(({ command }) => command === undefined)
}

export function isAuditedByCritic(state: State): boolean {
  const specs = milestonesOf(state).map(({ spec }) => spec)
  return needsNoAuditor(state.approved?.plan.mode, specs)
}
