// Who judges a milestone.
import type { MilestoneSpec, Mode, Plan } from '../events.ts'
import { pathKey } from '../files/globs.ts'
import { INTEGRITY, TIERS } from '../plan/presets.ts'
import { covers } from '../files/path-set.ts'
import type { Milestone, State } from '../state.ts'

const times = (count: number, role: string): string[] => Array.from({ length: count }, () => role)

/** The verifiers that a mode gives a change to this many files, in the order in which they judge. */
export function panelFor(mode: Mode, files: number): string[] {
  if (mode !== 'strict') return mode === 'standard' && files >= 8 ? ['critic', 'challenger'] : ['critic']
  const [critics, challengers] = [files >= 12 ? 3 : files >= 5 ? 2 : 1, files >= 8 ? 2 : files >= 3 ? 1 : 0]
  return [...times(critics, 'critic'), ...times(challengers, 'challenger'), 'auditor']
}

type Review = Pick<Plan, 'mode' | 'tier' | 'integrity' | 'verified_by' | 'territories'>

const joined = (panel: string[], more: string[]): string[] => [
  ...panel,
  ...more.filter((role) => !panel.includes(role)),
]

/** Named verifiers replace the usual ones; strict review, the tier, the integrity level and territories add to them. */
export function plannedPanel(plan: Review, spec: MilestoneSpec, files = 1, entered: string[] = []): string[] {
  // What a candidate or a derivation leads to is judged again, in full.
  if (spec.candidate_of !== undefined || spec.derives !== undefined) return spec.verified_by ?? ['critic']
  const ofTerritory = (name?: string): string[] | undefined =>
    plan.territories?.find((territory) => territory.name === name)?.verified_by
  const named = spec.verified_by ?? ofTerritory(spec.territory) ?? plan.verified_by
  const sized = panelFor(plan.mode, files)
  return [
    named && plan.mode === 'strict' ? named : [],
    plan.tier ? TIERS[plan.tier].scrutiny : [],
    INTEGRITY[plan.integrity ?? 'development'].scrutiny,
    ...[spec.territory, ...entered].map((name) => ofTerritory(name) ?? []),
  ].reduce(joined, plan.mode === 'strict' ? sized : (named ?? sized))
}

/** A change that reaches into a territory meets that territory's verifiers, whichever milestone made it. */
export function panelOf(state: State, milestone: Milestone, changes = milestone.measured?.changes): string[] {
  const { approved, foldCase } = state
  if (!approved) return []
  const entered = [...approved.territories]
    .filter(([, scope]) => changes?.some(({ path }) => covers(scope, pathKey(path, foldCase))))
    .map(([name]) => name)
  return plannedPanel(approved.plan, milestone.spec, changes?.length, entered)
}
