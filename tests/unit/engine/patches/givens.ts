import type { Event, Maker, Version } from '../../../../src/engine/events.ts'
import type { World } from '../world.ts'

/** From here on each change is recorded with its maker. */
export const tracking = (world: World) => world.record([{ type: 'patches-begun' }])

export const maker = (who: string): Maker =>
  who === 'lead' || who === 'outside' || who === 'unclear' ? { kind: who } : { kind: 'milestone', milestone: who }

export const step = (path: string, before: Version, after: Version) => ({ path, before, after })

/** `who` is a milestone, or lead, outside or unclear. */
export const edit = (who: string, path: string, before: Version, after: Version): Event => ({
  type: 'files-changed',
  by: maker(who),
  changes: [step(path, before, after)],
})

export const edited = (world: World, ...edits: Parameters<typeof edit>[]) =>
  world.record(edits.map((each) => edit(...each)))
