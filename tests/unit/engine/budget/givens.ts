// Moves that the tests of this folder share.
import { changeBudget } from '../../../../src/engine/budget/change.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import type { World } from '../world.ts'

export const set =
  (settings: string) =>
  ({ state }: World) =>
    changeBudget(state, OWNER, settings)

/** The member on duty for this milestone spends tokens, and nothing follows yet. */
export const spent = (world: World, id: string, fresh: number) =>
  world.record([{ type: 'tokens-used', agent: world.member(id).id, fresh, cached: 0 }])

export const withHelper = (world: World, principal = 'lead') =>
  world.record([{ type: 'helper-started', agent: 'helper', principal }])
