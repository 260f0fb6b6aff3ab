// Candidates compete for a prize, which is an ordinary milestone. Only the winner's change becomes its work.
import type { Event, Rank } from '../events.ts'
import type { Milestone, State } from '../state.ts'
import { lessonOf } from './failure.ts'
import { isAccepted } from './status.ts'

export function candidatesOf(state: State, { id, spec }: Milestone): Milestone[] {
  return spec.blocked_by
    .flatMap((name) => state.milestones.get(name) ?? [])
    .filter((each) => each.spec.candidate_of === id)
}

const UNRANKED: Rank = { weakened: 0, lines: 0 }

/** Best first: no weakened tests, then the higher score that the check printed, then the smaller change. */
function byRank({ rank: a = UNRANKED }: Milestone, { rank: b = UNRANKED }: Milestone): number {
  const scoreOf = ({ score = -Number.MAX_VALUE }: Rank): number => score
  return a.weakened - b.weakened || scoreOf(b) - scoreOf(a) || a.lines - b.lines
}

export const survivorsOf = (state: State, prize: Milestone): Milestone[] =>
  candidatesOf(state, prize).filter(isAccepted).toSorted(byRank)

export function eliminate({ id, spec, summary }: Milestone, verdict: string, reason: string): Event[] {
  return [
    { type: 'candidate-eliminated', milestone: id },
    lessonOf({ round: 1, candidate: id, milestone: spec.candidate_of, verdict, reason, highlights: summary }),
  ]
}

export function rankLine({ rank = UNRANKED }: Milestone): string {
  const { weakened, score, lines: changed } = rank
  return [weakened > 0 && 'weakens tests', score !== undefined && `score ${score}`, `${changed} changed lines`]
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
      `It survived (${rankLine(loser)}), and ${winner.id} did better (${rankLine(winner)}).`,
    )
  return [{ type: 'winner-chosen', milestone: prize.id, winner: winner.id }, ...beaten.flatMap(outranked)]
}
