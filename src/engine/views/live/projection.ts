// The whole answer of the live route, from the state and the chronicle.
import { childrenRunning } from '../../budget/spawns.ts'
import { groundsOf } from '../../decisions/kinds.ts'
import { deliveriesOf } from '../../milestones/track.ts'
import { milestonesOf, type State } from '../../state.ts'
import { cautionsOf, type Health } from '../progress.ts'
import { NO_CAMPAIGN, summarize } from '../summary.ts'
import { planOf } from './plan.ts'
import { isChecking, membersOf, signalsOf } from './team.ts'
import type { Chronicle } from './timeline.ts'
import type { Live, Span } from './types.ts'

const LISTED = 500

export const IDLE: Live = {
  ...NO_CAMPAIGN,
  campaign: null,
  cautions: [],
  progress: { accepted: 0, total: 0 },
  running: { used: 0, limit: 0 },
  checking: false,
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
  if (state.ended) return undefined
  if (!state.pause) return state.approved && !driven ? { by: 'nobody' } : undefined
  const { by, reason, looping } = state.pause
  if (looping) return { by: 'engine', reason }
  return by === 'owner' || by === 'lead' ? { by } : { by, reason }
}

function isTakingBaseline(state: State, { driven }: Health): boolean {
  return driven && state.approved !== undefined && !state.baseline && !state.pause && !state.ended
}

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
    cautions: cautionsOf(state, health),
    progress: {
      accepted: deliveries.filter(({ status }) => status === 'accepted').length,
      total: deliveries.length,
    },
    running: { used: health.driven ? childrenRunning(state) : 0, limit: state.budget.parallel },
    checking:
      isTakingBaseline(state, health) ||
      [...milestonesOf(state), state.final].some((gate) => isChecking(state, health, gate)),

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
