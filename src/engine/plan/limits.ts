// A plan's budget: the limits that it states or inherits, and defaults for the rest.
import { SCOPING_BUDGET, spawnsNeeded, spawnsUsed } from '../budget/spawns.ts'
import { currencyOf, NO_PRICES, quotaOf, withQuota } from '../budget/tokens.ts'
import type { Budget, Plan, Presets } from '../events.ts'
import { isAccepted } from '../milestones/status.ts'
import { milestonesOf, type State } from '../state.ts'
import { presetOf, TIERS } from './presets.ts'

type Unfunded = Omit<Plan, 'budget'>

/** For repairs, audits and a few helpers. */
const SPARE_SPAWNS = 8
/** For each agent that a plan needs, and for the lead: enough to fill a 128,000-token context fifteen times over. */
const TOKENS_PER_AGENT = 2_000_000

export const defaultParallel = (presets: Presets): number =>
  presetOf(presets).parallel ?? (presets.tier && TIERS[presets.tier].parallel) ?? SCOPING_BUDGET.parallel

export function budgetFor(state: State, plan: Unfunded, terms: Partial<Budget>): Budget {
  const isChosen = terms.spawns !== undefined && !terms.grows
  const spawns = isChosen ? { spawns: terms.spawns } : { spawns: defaultSpawns(state, plan), grows: true }
  // An approved plan with no limit has had it lifted by the owner.
  const hasOwnTokens = !terms.tokensGrow && (terms.tokens !== undefined || state.approved !== undefined)
  const tokens = hasOwnTokens ? {} : { tokens: defaultTokens(state, plan), tokensGrow: true }
  return { parallel: defaultParallel(plan), ...terms, ...spawns, ...tokens }
}

/** What has been spent does not raise it, or a lead could go on for ever by sending one plan again. */
function defaultTokens(state: State, plan: Unfunded): number {
  const allowance = TOKENS_PER_AGENT * (spawnsNeeded(withAcceptedWork(state, plan)) + 1)
  if (state.approved) return Math.max(state.budget.tokens ?? 0, allowance)
  return allowance + Math.round(state.tokens.fresh / TOKENS_PER_AGENT) * TOKENS_PER_AGENT
}

function withAcceptedWork(state: State, plan: Unfunded): Unfunded {
  const planned = new Set(plan.milestones.map(({ id }) => id))
  const done = milestonesOf(state).filter((milestone) => isAccepted(milestone) && !planned.has(milestone.id))
  return { ...plan, milestones: [...plan.milestones, ...done.map(({ spec }) => spec)] }
}

/** A revision gets more than the approved plan had only if it is larger, or could not be finished otherwise. */
function defaultSpawns(state: State, plan: Unfunded): number {
  const [used, needed] = [spawnsUsed(state), spawnsNeeded(plan, state)]
  const fromHere = allowanceFor(plan, needed, used)
  if (!state.approved) return fromHere
  const grown = Math.max(state.budget.spawns, allowanceFor(plan, spawnsNeeded(withAcceptedWork(state, plan)), 0))
  return grown >= used + needed ? grown : fromHere
}

function allowanceFor({ tier, mode }: Unfunded, needed: number, used: number): number {
  if (tier && needed + 2 <= TIERS[tier].spawns) return used + TIERS[tier].spawns
  // Room for each review three times over.
  const roomy = (mode === 'strict' ? 4 : 2) * Math.max(needed - 1, 2) + SPARE_SPAWNS
  return Math.max(SCOPING_BUDGET.spawns, used + roomy)
}

/** A quota that a plan gives a prize is each of its candidates' too. */
export function withCandidatesQuotas(budget: Budget, { milestones }: Unfunded, asked: Partial<Budget>): Budget {
  return milestones.reduce((sum, { id, candidate_of: prize }) => {
    const quota = prize === undefined ? undefined : quotaOf(asked, prize)
    return quota === undefined ? sum : withQuota(sum, id, quota)
  }, budget)
}

export function costProblems(state: State, asked: Partial<Budget>): string[] {
  return asked.cost !== undefined && currencyOf(state) === undefined ? [`budget.cost: ${NO_PRICES}`] : []
}

export function spawnProblems(state: State, plan: Unfunded, { spawns }: Budget, asked: Partial<Budget>): string[] {
  const [used, needed] = [spawnsUsed(state), spawnsNeeded(plan, state)]
  if (spawns >= used + needed) return []
  const limit = asked.spawns === undefined ? `the approved limit of ${spawns}` : String(spawns)
  return [
    `budget.spawns: ${limit} cannot finish this plan; a worker and its verifiers per milestone, the final audit ` +
      `and the ${used} already used need at least ${used + needed}`,
  ]
}
