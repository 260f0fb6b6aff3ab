import { cancelCampaign } from '../../../../src/engine/campaign/ending.ts'
import { pause } from '../../../../src/engine/campaign/pausing.ts'
import { OWNER, type AgentActor } from '../../../../src/engine/team/actors.ts'
import { askAdvice } from '../../../../src/engine/team/advisers.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { milestone, running, World } from '../world.ts'

export { takenOver } from '../files/givens.ts'

/** A worker is on `a`, and a critic on `b`. */
export const team = (terms = {}) => running(['a', 'b'], terms).submit('b').check('b')

export const proposed = (approval?: 'auto') => new World(approval).propose({ milestones: [milestone('a')] })

export const asks =
  (...roles: string[]) =>
  ({ state, lead }: World) =>
    askAdvice(
      state,
      lead,
      roles.map((name) => ({ role: roleOf(state, name), task: 'Look' })),
    )

export const exploring = () => new World().do(asks('explorer'))

export const vetting = () => proposed().do(asks('sentinel'))

/** `who` is the lead, the latest adviser, or the milestone whose member is on duty. */
export function actorIn(world: World, who: string): AgentActor {
  if (who === 'lead') return world.lead
  return who === 'adviser' ? world.actor([...world.state.advice.values()].at(-1)!.member!) : world.onDuty(who)
}

export const memberIn = (world: World, who: string) => world.state.members.get(actorIn(world, who).id)!

/** Its session goes quiet, and the scheduler has yet to move. */
export const stopped = (world: World, who: string, lost = false) =>
  world.record([{ type: 'member-stopped', member: memberIn(world, who).id, lost }])

export const paused = (world: World, name?: string) => world.do(({ state }) => pause(state, OWNER, name))

export const cancelled = (world: World) => world.do(({ state }) => cancelCampaign(state, OWNER, 'Enough'))

export const backingOff = (world: World) => world.record([{ type: 'backoff-started', reason: 'Too many requests' }])
