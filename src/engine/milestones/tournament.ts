// Candidates are milestones that work in copies. Only the winner's change reaches the workspace, as its prize's work.
import type { Event } from '../events.ts'
import { candidatesOf, type Milestone, type State } from '../state.ts'

/** Best first: no weakened tests, then the higher score that the check printed, then the smaller change. */
export function survivorsOf(state: State, prize: Milestone): Milestone[] {
  const measures = ({ standing }: Milestone): number[] => [
    standing?.weakened ?? 0,
    -(standing?.score ?? -Number.MAX_VALUE),
    standing?.lines ?? 0,
  ]
  return candidatesOf(state, prize)
    .filter(({ status }) => status === 'accepted')
    .toSorted(
      (a, b) =>
        measures(a)
          .map((own, index) => own - (measures(b)[index] ?? 0))
          .find(Boolean) ?? 0,
    )
}

/** With no survivor, the prize goes to an ordinary worker, who is told what each candidate ran into. */
export function awaitsWinner(state: State, milestone: Milestone): boolean {
  return milestone.winner === undefined && !milestone.takenOver && survivorsOf(state, milestone).length > 0
}

function lessonOf({ id, spec, summary }: Milestone, verdict: string, reason: string): Event {
  const pitfall = { round: 1, candidate: id, milestone: spec.candidate_of, verdict, reason, highlights: summary }
  return { type: 'pitfall-recorded', pitfall: { ...pitfall, author: 'the engine', neutral: true } }
}

export function eliminate(candidate: Milestone, verdict: string, reason: string): Event[] {
  return [{ type: 'candidate-eliminated', milestone: candidate.id }, lessonOf(candidate, verdict, reason)]
}

export function standingLine({ standing }: Milestone): string {
  const { weakened = 0, score, lines = 0 } = standing ?? {}
  return [weakened > 0 && 'weakens tests', score !== undefined && `score ${score}`, `${lines} changed lines`]
    .filter(Boolean)
    .join(', ')
}

export function chooseWinner(state: State, prize: Milestone): Event[] {
  const [winner, ...beaten] = survivorsOf(state, prize)
  if (!winner) return []
  const outranked = (loser: Milestone): Event[] =>
    eliminate(
      loser,
      'OUTRANKED',
      `It survived (${standingLine(loser)}), and ${winner.id} did better (${standingLine(winner)}).`,
    )
  return [{ type: 'winner-chosen', milestone: prize.id, winner: winner.id }, ...beaten.flatMap(outranked)]
}
