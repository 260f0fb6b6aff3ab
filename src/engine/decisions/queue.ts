// The decisions that wait for the owner: adding one, and finding what waits for which.
import type { Decision, DecisionOf, Event, PlanDecision } from '../events.ts'
import { milestoneCalled } from '../milestones/naming.ts'
import type { Blocked, Gate, Milestone, State, WaitingDecision } from '../state.ts'

type Unnumbered<Each> = Each extends Decision ? Omit<Each, 'id'> : never

export function queueDecision(state: State, decision: Unnumbered<Decision>): Event {
  return { type: 'decision-queued', decision: { id: state.decisionCount + 1, ...decision } }
}

export function waitingDecisions<Name extends Decision['kind']>(state: State, kind: Name): DecisionOf<Name>[] {
  const all: Decision[] = [...state.decisions.values()]
  return all.filter((decision): decision is DecisionOf<Name> => decision.kind === kind)
}

export const pendingPlan = (state: State): PlanDecision | undefined => waitingDecisions(state, 'plan')[0]

/** The milestone that a decision is about, unless it is about the campaign, the lead or the final gate. */
export function milestoneIn(decision: Decision): string | undefined {
  return 'milestone' in decision ? (decision.milestone ?? undefined) : undefined
}

/** What of this gate waits for the answer. */
export function blocksOf(decision: WaitingDecision, gate: Gate): Blocked {
  return 'milestone' in decision && decision.milestone === gate.id ? decision.blocks : 'nothing'
}

/** Whether a gate's next move is the owner's. */
export function isHeld(state: State, gate: Gate): boolean {
  return [...state.decisions.values()].some((decision) => blocksOf(decision, gate) === 'gate')
}

/** Whether its author has said that it cannot go on, and neither a message nor a new plan has come since. */
export function isEscalated({ approved }: State, { escalation }: Milestone): boolean {
  return escalation !== undefined && !escalation.isAnswered && escalation.revision === approved?.revision
}

/** Whether its worker has asked for a file, a right or help, and has no answer yet. */
export function isWaiting(state: State, milestone: Milestone): boolean {
  const hasAsked = [...state.decisions.values()].some((decision) => blocksOf(decision, milestone) === 'author')
  return milestone.status === 'working' && (milestone.requests.size > 0 || hasAsked || isEscalated(state, milestone))
}

/** How the owner can name a decision so that it cannot be taken for a milestone. */
export function referenceTo(state: State, { id }: Decision): string {
  return milestoneCalled(state, String(id)) ? `#${id}` : String(id)
}
