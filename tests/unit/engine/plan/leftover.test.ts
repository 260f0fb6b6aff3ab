import { changeBudget } from '../../../../src/engine/budget/change.ts'
import { unfinishedPlan } from '../../../../src/engine/plan/leftover.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'
import { after, approved, CONTEST, planOf, spec, wonContest } from './givens.ts'

const left = ({ state }: World) => unfinishedPlan(state)
const reopened = (world: World) => planOf(left(world))
const rival = (id: string, more = {}) => spec(id, { files: ['src/**'], ...more })

rules('what a campaign left unfinished', {
  'is nothing without a plan': { given: () => new World(), when: left, then: { returns: undefined } },
  'is nothing once all is accepted': { given: () => approved().accept('a'), when: left, then: { returns: undefined } },
  'waits for none of what was accepted': {
    given: () => running(['a', 'b', after('c', 'a', 'b')]).accept('a'),
    when: reopened,
    then: { matches: { milestones: [{ id: 'b' }, { id: 'c', blocked_by: ['b'] }] } },
  },
  'keeps its terms and token limits, and counts its spawns anew': {
    given: () =>
      running([spec('a', { tokens: 5, territory: 'api' })], {
        check: 'test all',
        pattern: 'math-proof',
        territories: [{ name: 'api', boundary: ['a'], tokens: 7 }],
        budget: { spawns: 9, parallel: 2, tokens: 900 },
      }),
    when: left,
    then: {
      matches: {
        check: 'test all',
        pattern: 'math-proof',
        milestones: [{ tokens: 5 }],
        territories: [{ name: 'api', tokens: 7 }],
        budget: { spawns: undefined, parallel: 2, tokens: 900 },
      },
    },
  },
  'has the limits that the owner set last': {
    given: () =>
      approved({ budget: { tokens: 9000, warn: 500, reserve: 0.4 } }).do(({ state }) =>
        changeBudget(state, OWNER, 'tokens=2k parallel=1 a=300'),
      ),
    when: reopened,
    then: {
      matches: {
        budget: { tokens: 2000, parallel: 1, warn: 500, reserve: 0.4, quotas: [{ milestone: 'a', tokens: 300 }] },
      },
    },
  },
  'holds an open contest again': {
    given: () => running([CONTEST, 'b'], { pattern: 'tournament' }),
    when: reopened,
    then: {
      matches: {
        pattern: 'tournament',
        milestones: [{ id: 'a.1', route: 'A trie' }, { id: 'a.2', route: 'A table' }, { id: 'a' }, { id: 'b' }],
      },
    },
  },
  'gives rivals as routes': {
    given: () => running([rival('a', { route: 'A trie' }), rival('b')], { pattern: 'tournament' }),
    when: left,
    then: { matches: { milestones: [{ id: 'winner', routes: ['A trie', 'Build b'], blocked_by: [] }] } },
  },
  'is no tournament once its contests are won': {
    given: () => wonContest().approve({ pattern: 'tournament', milestones: [CONTEST, spec('b')] }),
    when: reopened,
    then: { matches: { pattern: undefined, milestones: [{ id: 'b' }] } },
  },
})
