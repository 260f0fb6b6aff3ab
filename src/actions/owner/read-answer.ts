// Reads what the owner typed after "approve" or "reject".
import { requireOpen } from '../../engine/team/actors.ts'
import { noSuchDecision, type Answer } from '../../engine/decisions/answer.ts'
import type { Decision } from '../../engine/events.ts'
import type { State } from '../../engine/state.ts'
import { oneLine } from '../../base/text.ts'
import { progressLine } from '../../engine/views/report.ts'
import { redact } from '../../base/redact.ts'

export function readAnswer(state: State, input: string, approved: boolean): { decision: Decision; answer: Answer } {
  requireOpen(state)
  const [, head = input, word = ''] = (approved && /^(|.*\s)(once|waive)$/i.exec(input)) || []
  const { decision, rest } = chosenDecision(state, head.trim(), approved)
  const says = (option: string): true | undefined => word.toLowerCase() === option || undefined
  return {
    decision,
    answer: {
      decision: decision.id,
      approved,
      via: 'command',
      why: redact(rest) || undefined,
      once: says('once'),
      waive: says('waive'),
    },
  }
}

export function answeredText(state: State, decision: Decision, approved: boolean): string {
  const subject =
    decision.kind === 'plan'
      ? `plan revision ${decision.revision}`
      : decision.kind === 'parked'
        ? decision.milestone
        : decision.kind
  return `${approved ? 'Approved' : 'Rejected'} decision ${decision.id} (${subject}). ${progressLine(state)}`
}

/** The decision named by number or by its parked milestone, or else the only one. */
function chosenDecision(state: State, input: string, approved: boolean): { decision: Decision; rest: string } {
  const [first = ''] = input.split(/\s/, 1)
  const waiting = [...state.decisions.values()]
  const named = waiting.find(
    (each) => first.replace(/^#/, '') === String(each.id) || (each.kind === 'parked' && each.milestone === first),
  )
  if (named) return { decision: named, rest: input.slice(first.length).trim() }
  // Words after a rejection are its reason; after an approval they can only be a mistyped id.
  if (/^#?\d+$/.test(first) || state.milestones.has(first) || (approved && input !== '')) {
    throw noSuchDecision(state, `No decision ${JSON.stringify(oneLine(first, 40))} is waiting.`)
  }
  const [only, another] = waiting
  if (only && !another) return { decision: only, rest: input }
  throw noSuchDecision(state, only ? 'Several decisions are waiting.' : 'No decision is waiting.')
}
