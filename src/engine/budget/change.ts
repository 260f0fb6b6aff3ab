// Changing the limits while the campaign runs: what the engine proposes, and what the owner orders.
import { Refusal } from '../../base/refusal.ts'
import { requireOpen } from '../campaign/ending.ts'
import type { Budget, Event } from '../events.ts'
import type { State } from '../state.ts'
import { requireKind, type Actor } from '../team/actors.ts'
import { readSettings, type BudgetSetting, type Limit } from './read-settings.ts'
import { spawnsFree, spawnsReserved, spawnsUsed } from './spawns.ts'
import { currencyOf, limitsReached, NO_PRICES, reserveOf, withQuota } from './tokens.ts'

/** A token limit that has been reached is raised to this many times what was used. */
export const RAISE = 1.5

/** The limits to propose when work cannot go on under the present ones. */
export function raisedBudget(state: State, isShortOfSpawns: boolean): Budget {
  let { budget } = state
  if (isShortOfSpawns) {
    const needed = spawnsUsed(state) + Math.max(2 * spawnsReserved(state, state.milestones.values()), 1)
    budget = withLimit(budget, 'spawns', Math.max(budget.spawns, needed))
  }
  const raised = (spent: number): number => (spent * RAISE) / (1 - reserveOf(budget))
  const reached = limitsReached(state, 'author')
  if (reached.includes('tokens')) budget = withLimit(budget, 'tokens', Math.ceil(raised(state.tokens.fresh)))
  if (reached.includes('cost'))
    budget = withLimit(budget, 'cost', Math.ceil(raised(state.cost?.amount ?? 0) * 100) / 100)
  return budget
}

/** `settings` is pairs such as `spawns=40` or `tokens 2m`. One bad pair changes nothing. */
export function changeBudget(state: State, actor: Actor, settings: string): Event[] {
  requireKind(actor, ['owner'], 'change the budget')
  requireOpen(state)
  const changes = readSettings(state, settings)
  if (changes.length === 0) return []
  const budget = changes.reduce(withSetting, state.budget)
  const least = state.budget.spawns - spawnsFree(state)
  if (budget.spawns !== state.budget.spawns && budget.spawns < least)
    throw new Refusal('BAD_INPUT', `${budget.spawns} spawns cannot finish the plan.`, `Give at least spawns=${least}.`)
  if (budget.cost !== state.budget.cost && budget.cost !== undefined && currencyOf(state) === undefined)
    throw new Refusal('BAD_INPUT', `cost: ${NO_PRICES}.`, 'For example: tokens=2m')
  if (!state.approved) {
    const nextStep = 'Approve the plan first, or reject it and name the limits that you want.'
    throw new Refusal('GATE_CLOSED', 'The budget is part of the plan until that is approved.', nextStep)
  }
  return [{ type: 'budget-changed', budget }]
}

function withSetting(budget: Budget, setting: BudgetSetting): Budget {
  return setting.kind === 'limit'
    ? withLimit(budget, setting.name, setting.amount)
    : withQuota(budget, setting.name, setting.amount)
}

/** A limit that the owner has seen and chosen no longer grows with the plan. */
function withLimit(budget: Budget, name: Limit, amount: number | undefined): Budget {
  const { grows, tokensGrow } = budget
  return {
    ...budget,
    [name]: amount,
    grows: name === 'spawns' ? undefined : grows,
    tokensGrow: name === 'tokens' ? undefined : tokensGrow,
  }
}
