// Who may still spend tokens.
import type { Budget, RoleKind } from '../events.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'

const VERIFICATION_SHARE = 0.2

export const reserveOf = ({ reserve }: Budget): number => reserve ?? VERIFICATION_SHARE

/** The limits on spending that stop this kind of member. Builders stop early, so that what they have built can be verified. */
export function limitsReached(state: State, kind: RoleKind): ('tokens' | 'cost')[] {
  const { budget, tokens, verifierTokens, cost } = state
  const isReached = (limit = Infinity, spent = 0, byVerifiers = 0): boolean =>
    spent >= limit || (kind !== 'verifier' && spent - byVerifiers >= limit * (1 - reserveOf(budget)))
  return [
    ...(isReached(budget.tokens, tokens.fresh, verifierTokens) ? (['tokens'] as const) : []),
    ...(isReached(budget.cost, cost?.amount, cost?.byVerifiers) ? (['cost'] as const) : []),
  ]
}

export const outOfTokens = (state: State, kind: RoleKind): boolean => limitsReached(state, kind).length > 0

/** Enough to answer the owner, who must still be able to talk to it. */
export const UNFUNDED_LEAD_STEPS = 8

export const isLeadUnfunded = (state: State): boolean => !state.ended && outOfTokens(state, 'verifier')

/** Why the lead was stopped. A headless run has no chat and no slash commands. */
export function leadUnfundedText({ approved }: State, isHeadless: boolean): string {
  const cause = `The budget is spent, and the lead has used the ${UNFUNDED_LEAD_STEPS} steps that it gets past the limit.`
  if (!isHeadless) return `${cause} Write to it again${approved ? ', or raise the limit with /teamwork-budget' : ''}.`
  return approved
    ? `${cause} Raise the limit with dsh-teamwork budget, and resume the campaign in another run.`
    : `${cause} Resume the campaign in another run, or end it with dsh-teamwork end.`
}

/** Undefined where nothing has had a price. */
export const currencyOf = ({ cost, driver }: State): string | undefined => cost?.currency ?? driver?.currency

export const NO_PRICES = 'there are no prices to measure it by; set "prices" in the plugin\'s config, or limit tokens'

/** `name` is a milestone's or a territory's. */
export function quotaOf({ quotas }: Pick<Budget, 'quotas'>, name: string): number | undefined {
  return quotas?.find(({ milestone }) => milestone === name)?.tokens
}

export function withQuota<Limits extends Pick<Budget, 'quotas'>>(
  budget: Limits,
  name: string,
  tokens: number | undefined,
): Limits {
  const others = (budget.quotas ?? []).filter((quota) => quota.milestone !== name)
  return { ...budget, quotas: tokens === undefined ? others : [...others, { milestone: name, tokens }] }
}

/** The quota that a milestone has used up, its own or its territory's. It stops authors and their helpers, never a review. */
export function spentQuota(
  state: State,
  { id, tokens, spec }: Milestone,
): { used: number; territory?: string } | undefined {
  if (tokens >= (quotaOf(state.budget, id) ?? Infinity)) return { used: tokens }
  const { territory } = spec
  const limit = territory === undefined ? undefined : quotaOf(state.budget, territory)
  if (limit === undefined) return undefined
  const neighbours = milestonesOf(state).filter((each) => each.spec.territory === territory)
  const used = neighbours.reduce((sum, each) => sum + each.tokens, 0)
  return used >= limit ? { used, territory } : undefined
}

export const pastWarning = ({ budget, tokens }: State): boolean => tokens.fresh >= (budget.warn ?? Infinity)

/** The warning line that has been passed without the lead being told. */
export function warningDue(state: State): number | undefined {
  return pastWarning(state) && state.warned !== state.budget.warn ? state.budget.warn : undefined
}
