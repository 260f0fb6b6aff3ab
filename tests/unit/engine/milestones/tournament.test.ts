import { expect, test } from 'vitest'
import type { Rank } from '../../../../src/engine/events.ts'
import { candidatesOf, chooseWinner, rankLine, survivorsOf } from '../../../../src/engine/milestones/tournament.ts'
import type { Milestone } from '../../../../src/engine/state.ts'
import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import { decided, lose, survive, tournament } from './givens.ts'

const rank = (more: Partial<Rank>): Rank => ({ weakened: 0, lines: 10, ...more })
const ranked = (first: Rank, second: Rank) => survive(survive(tournament(), 'p.1', first), 'p.2', second)
const chooses = (world: World) => chooseWinner(world.state, world.milestone('p'))

test.each<[string, Partial<Rank>, Partial<Rank>]>([
  ['intact tests beat a higher score', { score: 1 }, { weakened: 1, score: 9 }],
  ['fewer weakened tests beat more', { weakened: 1 }, { weakened: 2 }],
  ['a higher score beats a smaller change', { score: 2 }, { score: 1, lines: 1 }],
  ['any score beats none', { score: -5 }, { lines: 1 }],
  ['at equal scores the smaller change wins', { score: 1, lines: 9 }, { score: 1 }],
  ['without scores the smaller change wins', { lines: 9 }, {}],
])('%s, in either order', (_rule, better, worse) => {
  const best = (world: World) => survivorsOf(world.state, world.milestone('p'))[0]?.id
  expect([best(ranked(rank(better), rank(worse))), best(ranked(rank(worse), rank(better)))]).toEqual(['p.1', 'p.2'])
})

test.each([
  [rank({}), '10 changed lines'],
  [rank({ weakened: 1, score: 0 }), 'weakens tests, score 0, 10 changed lines'],
  [undefined, '0 changed lines'],
])('the rank %j reads "%s"', (given, line) => {
  expect(rankLine({ rank: given } as Milestone)).toBe(line)
})

rules('a tournament', {
  "has the prize's candidates, and not its other dependencies": {
    given: () => running(['a', milestone('p', { routes: ['Loop', 'Recurse'], blocked_by: ['a'] })]),
    when: (world) => candidatesOf(world.state, world.milestone('p')),
    then: { matches: [{ id: 'p.1' }, { id: 'p.2' }] },
  },
  'is won by its only survivor': {
    given: decided,
    when: chooses,
    then: { records: ['winner-chosen'], state: { milestones: { p: { winner: 'p.1' } } } },
  },
  'eliminates the other survivors, and keeps what they taught': {
    given: () => ranked(rank({ score: 1 }), rank({ score: 2 })),
    when: chooses,
    then: {
      records: [
        { type: 'winner-chosen', winner: 'p.2' },
        'candidate-eliminated',
        {
          pitfall: {
            round: 1,
            candidate: 'p.1',
            milestone: 'p',
            verdict: 'OUTRANKED',
            highlights: 'Done',
            reason: 'It survived (score 1, 10 changed lines), and p.2 did better (score 2, 10 changed lines).',
          },
        },
      ],
      statuses: { 'p.1': 'dropped', 'p.2': 'accepted' },
    },
  },
  'without survivors has no winner, and goes to a worker': {
    given: () => lose(lose(tournament(), 'p.1'), 'p.2'),
    when: chooses,
    then: { records: [], state: { runningMembers: [{ milestone: 'p', role: 'worker' }] } },
  },
})
