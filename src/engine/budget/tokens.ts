// Who may still spend tokens.
import type { RoleKind } from '../events.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'

const VERIFICATION_SHARE = 0.2

export const reserveOf = ({ budget }: State): number => budget.reserve ?? VERIFICATION_SHARE

/** Builders stop early, so that what they have built can still be verified. */
export function outOfTokens(state: State, kind: RoleKind): boolean {
  const { tokens: limit = Infinity } = state.budget
  const building = state.tokens.fresh - state.verifierTokens
  return state.tokens.fresh >= limit || (kind !== 'verifier' && building >= limit * (1 - reserveOf(state)))
}

/** The quota that a milestone has used up, its own or its territory's. It stops authors and their helpers, never a review. */
export function spentQuota(
  state: State,
  { id, tokens, spec }: Milestone,
): { used: number; territory?: string } | undefined {
  const limitOf = (name?: string): number =>
    state.budget.quotas?.find(({ milestone }) => milestone === name)?.tokens ?? Infinity
  const { territory } = spec
  if (tokens >= limitOf(id)) return { used: tokens }
  if (limitOf(territory) === Infinity) return undefined
  const used = milestonesOf(state).reduce((sum, each) => sum + (each.spec.territory === territory ? each.tokens : 0), 0)
  return used >= limitOf(territory) ? { used, territory } : undefined
}

export const pastWarning = ({ budget, tokens }: State): boolean => tokens.fresh >= (budget.warn ?? Infinity)
