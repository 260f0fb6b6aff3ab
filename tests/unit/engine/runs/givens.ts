// Campaigns in which two milestones share one check.
import type { CheckRun, Event } from '../../../../src/engine/events.ts'
import { next } from '../../../../src/engine/scheduler.ts'
import { milestone, running, runResult, type World } from '../world.ts'

export const SUITE = 'suite'

export const edits = (id: string, after: string | null = 'v1'): Event => ({
  type: 'files-changed',
  by: { kind: 'milestone', milestone: id },
  changes: [{ path: `${id}/out`, before: after === null ? 'v1' : null, after }],
})

/** Its worker runs a program that could have built or installed something. */
export const builds = (world: World, id: string) =>
  world.play([
    {
      type: 'tool-used',
      agent: world.member(id).id,
      role: 'worker',
      milestone: id,
      tool: 'bash',
      outcome: 'ok',
      opaque: true,
    },
  ])

export function ran(outcome: CheckRun['outcome'], more: Partial<CheckRun> = {}) {
  const result = runResult(SUITE, outcome)
  return { runs: [{ ...result, run: { ...result.run, ...more } }] }
}

export const suite = (id: string, more = {}) => milestone(id, { check: SUITE, ...more })

/** `a` and `b` have both edited their files. `c` waits for a slot. */
export const pair = (approval: 'owner' | 'auto' = 'owner', ...more: object[]) =>
  running([suite('a'), suite('b'), suite('c'), ...more], { budget: { parallel: 2 } }, approval).play([
    edits('a'),
    edits('b'),
  ])

export const tasksOf = ({ state }: World) =>
  next(state).tasks.flatMap((task) =>
    'ticket' in task ? `${task.kind} ${task.ticket.milestone}` : task.kind === 'alert' ? 'alert' : [],
  )
