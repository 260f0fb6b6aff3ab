// What a campaign planned and did not get accepted, as the input for a new campaign's plan.
import { quotaOf } from '../budget/tokens.ts'
import type { State } from '../state.ts'
import { isGenerated } from './spec.ts'

export function unfinishedPlan(state: State): Record<string, unknown> | undefined {
  if (!state.approved) return undefined
  const {
    milestones,
    budget: _budget,
    objective: _objective,
    roles: _roles,
    mistakes: _mistakes,
    ...terms
  } = state.approved.plan
  // The owner may have changed the limits since the plan was approved.
  const { budget } = state
  const left = milestones.filter((spec) => !isGenerated(spec) && state.milestones.get(spec.id)?.status !== 'accepted')
  if (left.length === 0) return undefined
  const ids = new Set(left.map(({ id }) => id))
  const reopened = left.map(({ route: _route, vacuous: _vacuous, ...spec }) => {
    const candidates = milestones.filter(({ candidate_of }) => candidate_of === spec.id)
    return {
      ...spec,
      blocked_by: spec.blocked_by.filter((id) => ids.has(id)),
      routes: candidates.length > 0 ? candidates.map(({ route, deliverable }) => route ?? deliverable) : undefined,
      tokens: quotaOf(budget, spec.id),
    }
  })
  const isTournamentOver = terms.pattern === 'tournament' && !reopened.some(({ routes }) => routes)
  return {
    ...terms,
    pattern: isTournamentOver ? undefined : terms.pattern,
    territories: terms.territories?.map((territory) => ({ ...territory, tokens: quotaOf(budget, territory.name) })),
    milestones: reopened,
    budget: {
      parallel: budget.parallel,
      tokens: budget.tokensGrow ? undefined : budget.tokens,
      cost: budget.cost,
      warn: budget.warn,
      reserve: budget.reserve,
    },
  }
}
