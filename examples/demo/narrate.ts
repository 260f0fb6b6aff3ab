import { oneLine } from '../../src/base/text.ts'
import type { Event } from '../../src/engine/events.ts'
import { runLine } from '../../src/engine/views/evidence.ts'

/** What an event in the journal means to someone watching, as who and what. */
export function narrate(event: Event): [who: string, what: string][] {
  const who = 'milestone' in event ? (event.milestone ?? 'final') : 'campaign'
  switch (event.type) {
    case 'decision-queued':
      return [[who, `decision ${event.decision.id} (${event.decision.kind}) waits for the owner`]]
    case 'decision-answered':
      return [[who, `decision ${event.decision} ${event.approved ? 'approved' : 'rejected'} (${event.via})`]]
    case 'member-dispatched':
      return [[who, `${event.role} starts`]]
    case 'tool-used':
      return event.refusal ? [[who, `REFUSED ${event.tool} ${event.path ?? ''} [${event.refusal}]`]] : []
    case 'work-submitted':
      return [[who, `worker claims: "${oneLine(event.summary, 100)}"`]]
    case 'checks-ran':
      return event.runs.map((run) => [who, `check ${run.outcome}: ${runLine(run).replace(/ \(\.teamwork.*/, '')}`])
    case 'attempt-failed':
      return [[who, 'NOT ACCEPTED; the findings go back for rework']]
    case 'verdict-given':
      return [[who, `${event.verdict.role} says ${event.verdict.result}`]]
    case 'milestone-accepted':
      return [[who, 'accepted']]
    case 'parking-started':
      return [[who, `parked: ${event.reason}`]]
    case 'campaign-ended':
      return [[who, event.ending]]
    default:
      return []
  }
}
