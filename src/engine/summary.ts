import { spawnsUsed } from './budget.ts'
import type { Decision } from './events.ts'
import { milestonesOf, phaseOf, type Phase, type State, type Status } from './state.ts'
import { decisionDetail, decisionLine } from './text/decisions.ts'

/** What only the reader of a journal can know about it. */
export interface Health {
  /** A live host is carrying the campaign on. */
  driven: boolean
  /** Journal lines that could not be read, by number. */
  skippedLines: readonly number[]
}

export const RESUME = 'Carry on with /teamwork-resume or {"action":"resume"}.'

export interface Summary {
  phase: Phase | null
  paused: boolean
  driven: boolean
  objective: string | null
  revision: number | null
  milestones: { id: string; status: Status; attempts: number; deliverable: string; checked: boolean }[]
  decisions: { id: number; kind: Decision['kind']; milestone?: string; text: string; detail?: string }[]
  /** Each check's outcome before any work. */
  baseline: { command: string; outcome: string }[]
  breaches: { file: string; holder: string | null; suspects: string[] }[]
  spawns: { used: number; limit: number }
  tokens: { fresh: number; cached: number }
  warnings: string[]
}

export const NO_CAMPAIGN: Summary = {
  phase: null,
  paused: false,
  driven: false,
  objective: null,
  revision: null,
  milestones: [],
  decisions: [],
  baseline: [],
  breaches: [],
  spawns: { used: 0, limit: 0 },
  tokens: { fresh: 0, cached: 0 },
  warnings: [],
}

export function summarize(state: State, health: Health): Summary {
  return {
    phase: phaseOf(state),
    paused: state.paused !== undefined && !state.ended,
    driven: health.driven,
    objective: state.objective,
    revision: state.approved?.revision ?? null,
    milestones: milestonesOf(state).map(({ id, status, attempts, spec }) => ({
      id,
      status,
      attempts,
      deliverable: spec.deliverable,
      checked: spec.check !== undefined,
    })),
    decisions: [...state.decisions.values()].map((decision) => ({
      id: decision.id,
      kind: decision.kind,
      ...('milestone' in decision && { milestone: decision.milestone ?? undefined }),
      text: decisionLine(state, decision),
      detail: decisionDetail(state, decision),
    })),
    baseline: [...(state.baseline?.values() ?? [])].map(({ command, outcome }) => ({ command, outcome })),
    breaches: [...state.breaches.values()]
      .filter(({ ambiguous }) => !ambiguous)
      .map(({ path, holder, suspects }) => ({ file: path, holder, suspects: suspects.map(({ agent }) => agent) })),
    spawns: { used: spawnsUsed(state), limit: state.budget.spawns },
    tokens: { ...state.tokens },
    warnings: warningsOf(state, health),
  }
}

export function warningsOf(state: State, { driven, skippedLines }: Health): string[] {
  const stalled = !driven && !state.ended && state.approved !== undefined
  const paused = state.paused !== undefined && !state.ended
  const lines = skippedLines.slice(0, 10).join(', ')
  return [
    paused && `Paused: ${state.paused} ${RESUME}`,
    stalled && !paused && `No host is running this campaign. ${RESUME}`,
    skippedLines.length > 0 && `events.jsonl has torn or hand-written lines, which do not count: ${lines}.`,
    state.overruled > 0 && 'Another process wrote to events.jsonl while this campaign ran; its lines do not count.',
  ].filter((warning) => warning !== false)
}
