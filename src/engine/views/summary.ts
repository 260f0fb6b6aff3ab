import { spawnsUsed } from '../budget/spawns.ts'
import type { Decision } from '../events.ts'
import { stoppedByFailure } from '../team/pausing.ts'
import { isActive, milestonesOf, phaseOf, type Milestone, type Phase, type State, type Status } from '../state.ts'
import { decisionDetail, decisionLine } from '../decisions/text.ts'
import { pastWarning } from '../budget/tokens.ts'

/** What only the reader of a journal can know about it. */
export interface Health {
  /** A live host is carrying the campaign on. */
  driven: boolean
  /** Journal lines that could not be read, by number. */
  skippedLines: readonly number[]
  /** The spare copy goes on after the journal's last line. */
  cutShort?: boolean
}

export const RESUME = 'Carry on with /teamwork-resume or {"action":"resume"}.'

export const howToResume = ({ pausedBy }: State): string =>
  pausedBy === 'owner' ? 'Only the owner can lift that, with /teamwork-resume or dsh-teamwork resume.' : RESUME

export interface Summary {
  phase: Phase | null
  paused: boolean
  driven: boolean
  objective: string | null
  revision: number | null
  milestones: {
    id: string
    status: Status
    attempts: number
    deliverable: string
    checked: boolean
    paused: boolean
    recovering: boolean
    tokens: number
    /** A candidate works in a copy, and does not count as progress. */
    candidate_of?: string
    territory?: string
  }[]
  messages: { from: string; to: string; receipt: string }[]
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
  messages: [],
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
    milestones: milestonesOf(state).map((milestone) => ({
      id: milestone.id,
      status: milestone.status,
      attempts: milestone.attempts,
      deliverable: milestone.spec.deliverable,
      checked: milestone.spec.check !== undefined,
      paused: milestone.pausedBy !== undefined,
      recovering: isRecovering(state, health, milestone),
      tokens: milestone.tokens,
      candidate_of: milestone.spec.candidate_of,
      territory: milestone.spec.territory,
    })),
    messages: state.mail.map(({ from, to, receipt }) => ({ from, to, receipt })),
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

/** Its host died under it, so how far it got is not known until the campaign is resumed. */
export function isRecovering(state: State, { driven }: Health, milestone: Milestone): boolean {
  return !driven && state.driver !== undefined && !state.ended && isActive(milestone)
}

export function warningsOf(state: State, { driven, skippedLines, cutShort = false }: Health): string[] {
  const stalled = !driven && !state.ended && state.approved !== undefined
  const paused = state.paused !== undefined && !state.ended
  const lines = skippedLines.slice(0, 10).join(', ')
  return [
    paused && `Paused: ${state.paused} ${howToResume(state)}`,
    !state.ended && state.backoff.waiting && 'The model provider is turning requests away. Work is retried by itself.',
    !state.ended && stoppedByFailure(state) && 'Everything waits for the parked milestone (on_failure: stop).',
    !state.ended && pastWarning(state) && `Token use has passed the warning line of ${state.budget.warn}.`,
    stalled && !paused && `No host is running this campaign. ${RESUME}`,
    skippedLines.length > 0 && `events.jsonl has torn or hand-written lines, which do not count: ${lines}.`,
    cutShort && 'events.jsonl has lost its last lines. Run dsh-teamwork doctor to bring them back before you resume.',
    state.overruled > 0 && 'Another process wrote to events.jsonl while this campaign ran; its lines do not count.',
  ].filter((warning) => warning !== false)
}
