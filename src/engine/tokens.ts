// Who may still spend tokens.
import type { Role } from './roles.ts'
import type { Milestone, State } from './state.ts'

const VERIFICATION_SHARE = 0.2

export const reserveOf = ({ budget }: State): number => budget.reserve ?? VERIFICATION_SHARE

/** Builders stop early, so that what they have built can still be verified. */
export function outOfTokens(state: State, role: Role): boolean {
  const { tokens: limit = Infinity } = state.budget
  const building = state.tokens.fresh - state.verifierTokens
  return state.tokens.fresh >= limit || (role === 'worker' && building >= limit * (1 - reserveOf(state)))
}

/** A quota stops a milestone's worker and its helpers, never its review. */
export function overQuota({ budget }: State, { id, tokens }: Milestone): boolean {
  return tokens >= (budget.quotas?.find(({ milestone }) => milestone === id)?.tokens ?? Infinity)
}

export const pastWarning = ({ budget, tokens }: State): boolean => tokens.fresh >= (budget.warn ?? Infinity)
