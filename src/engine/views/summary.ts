// The campaign as data, for scripts and the panel.
import { spawnsUsed } from '../budget/spawns.ts'
import { currencyOf } from '../budget/tokens.ts'
import { hasOwnPause } from '../campaign/pausing.ts'
import { phaseOf } from '../campaign/phases.ts'
import { decisionDetail, decisionLine } from '../decisions/kinds.ts'
import { milestoneIn } from '../decisions/queue.ts'
import { isCheckedNow } from '../milestones/assurance.ts'
import { milestonesOf, type State } from '../state.ts'
import { isPaused, isRecovering, warningsOf, type Health } from './progress.ts'
import type { Summary } from './summary-type.ts'
import { waitingOf } from './waiting.ts'

export const NO_CAMPAIGN: Summary = {
  phase: null,
  paused: false,
  driven: false,
  objective: null,
  revision: null,
  milestones: [],
  messages: [],
  decisions: [],
  baseline: [],
  breaches: [],
  spawns: { used: 0, limit: 0 },
  tokens: { fresh: 0, cached: 0, limit: null },
  cost: null,
  warnings: [],
}

function costOf(state: State): Summary['cost'] {
  const currency = currencyOf(state)
  if (currency === undefined) return null
  return { amount: Number((state.cost?.amount ?? 0).toFixed(6)), currency, limit: state.budget.cost ?? null }
}

export function summarize(state: State, health: Health): Summary {
  return {
    phase: phaseOf(state),
    paused: isPaused(state),
    driven: health.driven,
    objective: state.objective,
    revision: state.approved?.revision ?? null,
    milestones: milestonesOf(state).map((milestone) => ({
      id: milestone.id,
      status: milestone.status,
      attempts: milestone.attempts,
      deliverable: milestone.spec.deliverable,
      checked: isCheckedNow(state, milestone),
      discriminates: milestone.discriminates ?? null,
      waiting: waitingOf(state, milestone),
      paused: hasOwnPause(milestone),
      recovering: isRecovering(state, health, milestone),
      tokens: milestone.tokens,
      candidate_of: milestone.spec.candidate_of,
      territory: milestone.spec.territory,
    })),
    messages: state.mail.map(({ from, to, receipt }) => ({ from, to, receipt })),
    decisions: [...state.decisions.values()].map((decision) => ({
      id: decision.id,
      kind: decision.kind,
      milestone: milestoneIn(decision),
      text: decisionLine(state, decision),
      detail: decisionDetail(state, decision),
    })),
    baseline: [...(state.baseline?.values() ?? [])].map(({ command, outcome }) => ({ command, outcome })),
    breaches: [...state.breaches.values()]
      .filter(({ ambiguous }) => !ambiguous)
      .map(({ path, holder, suspects }) => ({ file: path, holder, suspects: suspects.map(({ agent }) => agent) })),
    spawns: { used: spawnsUsed(state), limit: state.budget.spawns },
    tokens: { ...state.tokens, limit: state.budget.tokens ?? null },
    cost: costOf(state),
    warnings: warningsOf(state, health),
  }
}
