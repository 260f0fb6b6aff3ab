import type { FileChange, Suspect } from '../../../../src/engine/events.ts'
import { takeOverMilestone } from '../../../../src/engine/milestones/reassign.ts'
import { askAdvice } from '../../../../src/engine/team/advisers.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { milestone, running, type World } from '../world.ts'

/** `a` and `b` are at work, `later` waits for `a`, `done` is accepted, and `judged` is in review. */
export function busy(terms = {}) {
  const milestones = ['a', 'b', milestone('later', { blocked_by: ['a'] }), 'done', 'judged']
  return running(milestones, { boundary: ['a', 'b', 'later', 'done', 'judged', 'free'], ...terms })
    .accept('done')
    .submit('judged')
    .check('judged')
}

/** The candidates `a.1` and `a.2` are at work, beside `b`. */
export const tournament = () =>
  running([milestone('a', { routes: ['One way', 'Another'] }), 'b'], { pattern: 'tournament' })

export const research = () =>
  running([milestone('a', { files: ['REPORT.md'], acceptance: 'It cites' })], { pattern: 'research' })

export const testWriting = () => running([milestone('a', { owner_role: 'test-writer' }), 'b'])

/** `a` may lease files in `core/` only. */
export const inTerritory = () =>
  running([milestone('a', { territory: 'core' }), 'b'], { territories: [{ name: 'core', boundary: ['a', 'core'] }] })

export const leased = (world: World, id: string, path: string) =>
  world.record([{ type: 'file-leased', milestone: id, path, origin: null }])

export const released = (world: World, id: string, path: string) =>
  world.record([{ type: 'file-released', milestone: id, path }])

export const editedShared = (world: World, id: string, path: string, origin = 'v0') =>
  world.record([{ type: 'shared-file-edited', milestone: id, path, origin }])

export const takenOver = (world: World, id: string) => world.do(({ state, lead }) => takeOverMilestone(state, lead, id))

/** An explorer is at work. */
export const advised = (world: World) =>
  world.do(({ state, lead }) => askAdvice(state, lead, [{ role: roleOf(state, 'explorer'), task: 'Look' }]))

export const adviser = (world: World) => world.actor(world.state.advice.get(1)!.member!)

export const suspect = (role: string, id: string | null = null): Suspect => ({
  agent: `${role} ${id}`,
  role,
  milestone: id,
  tool: 'bash',
})

export const overwritten = (path: string, before = 'v1', after = 'v2'): FileChange => ({ path, before, after })

export const breached = (world: World, change: FileChange, more = {}) =>
  world.record([{ type: 'breach-found', changes: [change], holder: null, suspects: [], ambiguous: false, ...more }])

/** A call in the foreground that is still going on. */
export const call = (role: string, id: string | null = null, more = {}) => ({
  suspect: suspect(role, id),
  background: false,
  over: false,
  again: false,
  isLasting: false,
  onlyTests: false,
  ...more,
})

export const observed = (path: string, calls: ReturnType<typeof call>[], more = {}) => ({
  ...overwritten(path),
  running: calls,
  authored: false,
  precious: false,
  isReformatted: () => false,
  ...more,
})
