// The ruling on a tool call, before it runs.
import { resolve } from 'node:path'
import { memberBehind, offDuty } from '../engine/actors.ts'
import { helperRefusal } from '../engine/budget.ts'
import { judgeWrite, type WriteTarget } from '../engine/leases.ts'
import { isWithin, pathKey, STATE_FOLDER } from '../engine/patterns.ts'
import { asRefusal, Refusal } from '../engine/refusal.ts'
import { reachesOwnerChannel, type Deed } from '../host/tool-calls.ts'
import type { Agent } from '../host/types.ts'
import { realPath, relativeWithin } from '../workspace/paths.ts'
import type { Campaign } from './campaign.ts'

export interface Ruling {
  refusal?: Refusal
  /** Where a write lands. */
  target?: WriteTarget
  /** Takes the lease that the write needs. Call it only once nothing else can refuse the write. */
  takeLease?: () => void
}

/** Any failure in here refuses the call: a guard that cannot tell must not let it through. */
export function rule(campaign: Campaign, agent: Agent, deed: Deed, located?: WriteTarget): Ruling {
  try {
    if (deed.kind === 'write') return ruleOnWrite(campaign, agent, located ?? locate(campaign, agent, deed.path))
    if (deed.kind === 'run' && reachesOwnerChannel(deed.text) && !campaign.state?.ended) {
      const cause = "That reaches the host's channel for the owner's commands and answers."
      return { refusal: new Refusal('OWNER_CHANNEL', cause, 'Say what you need; the owner decides.') }
    }
    const spawns = deed.kind === 'spawn' || deed.spawns
    return { refusal: spawns ? spawnRefusal(campaign, agent) : dutyRefusal(campaign, agent) }
  } catch (error) {
    return { refusal: asRefusal(error) }
  }
}

/** A member whose part is over may still read, but no longer run anything. */
function dutyRefusal(campaign: Campaign, agent: Agent): Refusal | undefined {
  const member = campaign.state && memberBehind(campaign.actorOf(agent, campaign.state))
  return member && (member.duty !== 'on' || !campaign.driver) ? offDuty() : undefined
}

function spawnRefusal(campaign: Campaign, agent: Agent): Refusal | undefined {
  const state = campaign.current()
  if (campaign.actorOf(agent).kind === 'bystander') return undefined
  const counted = campaign.driver && !state.ended
  return dutyRefusal(campaign, agent) ?? campaign.standing ?? (counted ? helperRefusal(state) : undefined)
}

function ruleOnWrite(campaign: Campaign, agent: Agent, target: WriteTarget): Ruling {
  const { damage, state } = campaign.journal
  if (damage || !state)
    return target.zone === 'outside' && !(state && memberBehind(campaign.actorOf(agent, state)))
      ? {}
      : { refusal: damage, target }

  const actor = campaign.actorOf(agent, state)
  const { driver } = campaign
  const paused = actor.kind !== 'bystander' && state.fault !== undefined ? campaign.standing : undefined
  const refusal = target.zone === 'state' ? undefined : (paused ?? dutyRefusal(campaign, agent))
  if (refusal) return { refusal, target }
  const ruling = judgeWrite(state, actor, target, {
    scratchFolder: driver?.scratchFolder ?? '',
    isIgnored: (path) => driver?.tree.rules.ignoresFile(path) ?? false,
  })
  if (ruling === undefined || ruling instanceof Refusal) return { refusal: ruling, target }
  const takeLease = (): void => {
    const origin = driver?.tree.capture(target.path) ?? null
    campaign.note(() => [{ type: 'file-leased', milestone: ruling.id, path: target.path, origin }])
  }
  return { target, takeLease }
}

function locate(campaign: Campaign, agent: Agent, written: string): WriteTarget {
  const { root, folder, driver, state } = campaign
  // The host resolves against the real folder, which matters for ".." when the workspace is reached by a symlink.
  const base = written.includes('..') ? realPath(agent.session.header.cwd ?? root) : (agent.session.header.cwd ?? root)
  const real = realPath(resolve(base, written))
  const path = relativeWithin(root, real)
  if (path !== undefined) {
    const key = pathKey(path, state?.foldCase ?? false)
    return isWithin(STATE_FOLDER, key) ? { zone: 'state', path } : { zone: 'workspace', path, key }
  }
  const within = (place: string | undefined): boolean =>
    place !== undefined && relativeWithin(realPath(place), real) !== undefined
  const saved = state && campaign.setting.host.savedContentFolder(state.id)
  if (within(folder.path) || within(saved)) return { zone: 'state', path: real }
  return { zone: within(driver?.scratchFolder) ? 'scratch' : 'outside', path: real }
}
