import type { Decision, Event } from '../events.ts'
import type { State } from '../state.ts'

type Unnumbered<Each> = Each extends Decision ? Omit<Each, 'id'> : never

export function queueDecision(state: State, decision: Unnumbered<Decision>): Event {
  return { type: 'decision-queued', decision: { id: state.decisionCount + 1, ...decision } }
}
