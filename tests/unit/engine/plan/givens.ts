// Plans and campaigns that the tests of this folder share.
import type { MilestoneSpec } from '../../../../src/engine/events.ts'
import { change, milestone, planFrom, running, World } from '../world.ts'

/** A milestone as the engine holds it. */
export const spec = (id: string, more = {}): MilestoneSpec => ({ blocked_by: [], ...milestone(id), ...more })

export const after = (id: string, ...blocked_by: string[]) => spec(id, { blocked_by })

/** A plan has the one milestone `a`, unless its terms give others. */
export const planOf = (terms = {}, { state } = new World()) =>
  planFrom({ milestones: [milestone('a')], ...terms }, state)

export const approved = (terms = {}) => running(['a'], terms)

export const revise =
  (milestones: (string | object)[], terms = {}) =>
  (world: World) =>
    world.approve({ milestones: milestones.map((each) => (typeof each === 'string' ? spec(each) : each)), ...terms })

export function undone(world: World, id: string) {
  return world.undo(id)
}

export const CONTEST = spec('a', { routes: ['A trie', 'A table'] })

/** `a.1` has survived, and `a.2` is still at work. */
export const midContest = () => running([CONTEST, 'b']).accept('a.1', change(['a/out']))

/** `a.1` has won and `a` is accepted. `b` keeps the campaign open. */
export const wonContest = () =>
  midContest()
    .play([{ type: 'candidate-eliminated', milestone: 'a.2' }])
    .play([
      { type: 'attempt-started', milestone: 'a' },
      { type: 'winner-chosen', milestone: 'a', winner: 'a.1' },
      { type: 'work-submitted', milestone: 'a', member: 'engine', summary: 'Applied', measured: change(['a/out']) },
    ])
    .check('a')
    .judge('a')
