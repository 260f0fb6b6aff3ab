import { expect } from 'vitest'
import type { Event } from '../../../../src/engine/events.ts'
import type { Health } from '../../../../src/engine/views/progress.ts'
import { Chronicle } from '../../../../src/engine/views/live/timeline.ts'
import { milestone, running, type World } from '../world.ts'

export const DRIVEN: Health = { driven: true, skippedLines: [] }
export const UNDRIVEN: Health = { driven: false, skippedLines: [] }

/** `api` is accepted, `web` is at work, and `docs` waits for it. */
export const halfway = (terms = {}) =>
  running([milestone('api', { check: 'test api' }), 'web', milestone('docs', { blocked_by: ['web'] })], terms).accept(
    'api',
  )

export const complete = () => running(['a']).accept('a').check(null).judge(null)

/** The row for a text that has all of these parts, and none of those that it `lacks`. */
export const says = (given: () => World, view: (world: World) => unknown, parts: string[], lacks: string[] = []) => ({
  given,
  when: (world: World) => {
    const text = String(view(world))
    for (const part of parts) expect(text).toContain(part)
    return lacks.filter((part) => text.includes(part))
  },
  then: { returns: [] },
})

/** Each event is a line of its own, and line n is written n seconds after the epoch. */
export function chronicleOf(events: Event[]) {
  const chronicle = new Chronicle((text) => text)
  for (const [index, event] of events.entries())
    chronicle.add({ seq: index + 1, at: new Date((index + 1) * 1000).toISOString(), events: [event] })
  return chronicle
}

export const used = (agent: string, more = {}): Event => ({
  type: 'tool-used',
  agent,
  role: 'worker',
  milestone: null,
  tool: 'write',
  outcome: 'ok',
  ...more,
})
