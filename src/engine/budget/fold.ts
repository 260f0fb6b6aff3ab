// The part of the fold that tracks the limits and what is spent.
import { withdrawDecisions } from '../milestones/transitions.ts'
import { findMilestone, principalOf, type Draft, type Handlers } from '../state.ts'
import { markRead } from '../team/fold.ts'

export const BUDGET_HANDLERS = {
  'budget-changed'(draft, { budget }) {
    draft.budget = budget
    // The scheduler asks again if the new limits still do not reach.
    withdrawDecisions(draft, ({ kind }) => kind === 'budget' || kind === 'quota')
  },
  'token-warning-sent'(draft, { warn }) {
    draft.warned = warn
  },
  'tokens-used'(draft, { agent, fresh, cached, cost, compaction }) {
    draft.tokens.fresh += fresh
    draft.tokens.cached += cached
    const member = draft.members.get(principalOf(draft, agent))
    if (member?.kind === 'verifier') draft.verifierTokens += fresh
    const milestone = member?.kind === 'author' ? findMilestone(draft, member.milestone) : undefined
    if (milestone) milestone.tokens += fresh
    if (cost !== undefined) addCost(draft, cost, fresh, member?.kind === 'verifier')
    // The provider has answered.
    if (!draft.backoff.waiting) draft.backoff.count = 0
    if (!compaction) markRead(draft, agent)
  },
} satisfies Partial<Handlers>

function addCost(draft: Draft, amount: number, fresh: number, isVerifiers: boolean): void {
  draft.cost ??= { currency: draft.driver?.currency ?? '', amount: 0, byVerifiers: 0, pricedTokens: 0 }
  draft.cost.amount += amount
  draft.cost.pricedTokens += fresh
  if (isVerifiers) draft.cost.byVerifiers += amount
}
