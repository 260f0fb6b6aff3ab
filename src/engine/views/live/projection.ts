import { childrenRunning } from '../../budget/spawns.ts'
import { deliveriesOf, milestonesOf, type State } from '../../state.ts'
import { NO_CAMPAIGN, summarize, warningsOf, type Health } from '../summary.ts'
import type { Chronicle } from './timeline.ts'
import { groundsOf, planOf } from './plan.ts'
import { isChecking, membersOf, signalsOf } from './team.ts'
import type { Live, Span } from './types.ts'

const LISTED = 500

export const IDLE: Live = {
  ...NO_CAMPAIGN,
  campaign: null,
  cautions: [],
  progress: { accepted: 0, total: 0 },
  running: { used: 0, limit: 0 },
  checking: false,
  tokenLimit: null,
  grounds: [],
  members: [],
  signals: [],
  plan: { nodes: [], criticalPath: [] },
  timeline: { from: 0, to: 0, spans: [], omitted: 0 },
  events: [],
  cursor: 0,
  epoch: '',
  eventCount: 0,
  history: [],
  now: 0,
}

function haltOf(state: State, { driven }: Health): Live['halt'] {
  const { ended, paused, pausedBy = 'engine', approved } = state
  if (ended) return undefined
  if (paused !== undefined)
    return { by: pausedBy, reason: pausedBy === 'owner' || pausedBy === 'lead' ? undefined : paused }
  return approved && !driven ? { by: 'nobody' } : undefined
}

const isTakingBaseline = ({ approved, baseline, paused, ended }: State, { driven }: Health): boolean =>
  driven && !!approved && !baseline && paused === undefined && !ended

function timelineOf(state: State, health: Health, chronicle: Chronicle): Live['timeline'] {
  const { from, to, omittedSpans: omitted } = chronicle
  const checks = [...milestonesOf(state), state.final].flatMap((gate): Span[] => {
    const since = chronicle.checkingSince.get(gate.id)
    return isChecking(state, health, gate) && since !== undefined
      ? [{ milestone: gate.id, role: null, from: since }]
      : []
  })
  // With no host, nothing is running, whatever was left open.
  const spans = health.driven ? chronicle.spans : chronicle.spans.map((span) => ({ ...span, to: span.to ?? to }))
  return { from, to, spans: [...spans, ...checks], omitted }
}

/** `status --json`, and all else that the panel shows of one campaign. */
export function project(state: State, health: Health, chronicle: Chronicle, since: number): Live {
  const summary = summarize(state, health)
  const deliveries = deliveriesOf(state)
  const members = membersOf(state, health, chronicle)
  return {
    ...IDLE,
    ...summary,
    messages: summary.messages.slice(-LISTED),
    breaches: summary.breaches.slice(-LISTED),
    campaign: { id: state.id, ended: state.ended !== undefined, reason: state.ended?.reason },
    halt: haltOf(state, health),
    cautions: warningsOf({ ...state, paused: undefined }, { ...health, driven: true }),
    progress: {
      accepted: deliveries.filter(({ status }) => status === 'accepted').length,
      total: deliveries.length,
    },
    running: { used: health.driven ? childrenRunning(state) : 0, limit: state.budget.parallel },
    checking:
      isTakingBaseline(state, health) ||
      [...milestonesOf(state), state.final].some((gate) => isChecking(state, health, gate)),
    tokenLimit: state.budget.tokens ?? null,
    grounds: [...state.decisions.values()].map((decision) => groundsOf(state, decision)),
    members,
    signals: signalsOf(state, members, chronicle),
    plan: planOf(state),
    timeline: timelineOf(state, health, chronicle),
    events: chronicle.entriesAfter(since),
    cursor: chronicle.seq,
    epoch: `${state.id}.${state.overruled}`,
    eventCount: chronicle.eventCount,
  }
}
