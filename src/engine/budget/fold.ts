// The part of the fold that tracks the limits and what is spent.
import { withdrawDecisions } from '../milestones/transitions.ts'
import { findMilestone, principalOf, type Handlers } from '../state.ts'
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
  'tokens-used'(draft, { agent, fresh, cached }) {
    draft.tokens.fresh += fresh
    draft.tokens.cached += cached
    const member = draft.members.get(principalOf(draft, agent))
    if (member?.kind === 'verifier') draft.verifierTokens += fresh
    const milestone = member?.kind === 'author' ? findMilestone(draft, member.milestone) : undefined
    if (milestone) milestone.tokens += fresh
    // The provider has answered.
    if (!draft.backoff.waiting) draft.backoff.count = 0
    markRead(draft, agent)
  },
} satisfies Partial<Handlers>
