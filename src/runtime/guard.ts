// The ruling on a tool call, before it runs.
import { memberBehind, offDuty, type AgentActor } from '../engine/actors.ts'
import { helperRefusal } from '../engine/budget.ts'
import type { Event } from '../engine/events.ts'
import { holderOf, type Permit, type WriteTarget } from '../engine/leases.ts'
import { judgeNeed, type Asked } from '../engine/permissions.ts'
import { asRefusal, Refusal } from '../engine/refusal.ts'
import type { State } from '../engine/state.ts'
import type { Agent } from '../host/types.ts'
import { relativeWithin } from '../workspace/paths.ts'
import type { Campaign } from './campaign.ts'
import type { Intent } from './intent.ts'
import { judgeTarget, targetOf, targetsOf } from './targets.ts'
import { judgeTreeEffect } from './tree-guard.ts'

export interface PermittedWrite {
  target: WriteTarget
  permit: Permit
}

export interface Ruling {
  refusal?: Refusal
  /** With a refusal, the path that it is about. */
  refused?: string
  writes: PermittedWrite[]
  /** The owner's grants that the call's other needs use. */
  grants: number[]
}

/** Any failure in here refuses the call: a guard that cannot tell must not let it through. */
export function rule(campaign: Campaign, agent: Agent, intent: Intent): Ruling {
  const ruling: Ruling = { writes: [], grants: [] }
  try {
    judge(campaign, agent, intent, ruling)
    return ruling
  } catch (error) {
    return { ...ruling, refusal: asRefusal(error) }
  }
}

function judge(campaign: Campaign, agent: Agent, intent: Intent, ruling: Ruling): void {
  const { state, damage } = campaign.journal
  const changes = intent.opaque || intent.spawns || intent.tree.length > 0 || intent.writes.length > 0
  if (damage || !state) {
    const here = campaign.root === agent.session.header.cwd || !campaign.driver
    const inside = intent.writes.some(({ path }) => targetOf(campaign, path).zone !== 'outside')
    if (inside || (here && changes && intent.writes.length === 0)) throw damage
    return
  }
  if (intent.reachesOwner && !state.ended) {
    throw new Refusal(
      'OWNER_CHANNEL',
      "That reaches the host's own channel, which carries the owner's commands.",
      'Say what you need; the owner decides.',
    )
  }
  const actor = campaign.actorOf(agent, state)
  if (changes) requireStanding(campaign, state, actor, intent)
  if (actor.kind !== 'bystander' && state.approved && !state.ended) judgeNeeds(campaign, state, actor, intent, ruling)

  for (const write of intent.writes) {
    for (const { target, exists } of targetsOf(campaign, write)) {
      ruling.refused = target.path
      const permit = judgeTarget(campaign, actor, target)
      if (exists) ruling.writes.push({ target, permit })
    }
  }
  ruling.refused = undefined
  for (const effect of intent.tree) ruling.writes.push(...judgeTreeEffect(campaign, actor, effect))
}

/** A member whose part is over, and everyone in a paused campaign, may still read but no longer change anything. */
function requireStanding(campaign: Campaign, state: State, actor: AgentActor, intent: Intent): void {
  if (actor.kind === 'bystander') return
  const member = memberBehind(actor)
  const { standing, driver } = campaign
  // The lead may need a command to put right whatever caused the pause.
  const stopped = state.paused !== undefined && (member !== undefined || intent.writes.length > 0)
  if (standing && (stopped || intent.spawns)) throw standing
  if (member && (member.duty !== 'on' || !driver)) throw offDuty()
  const refusal = intent.spawns && driver && !state.ended ? helperRefusal(state) : undefined
  if (refusal) throw refusal
}

function judgeNeeds(campaign: Campaign, state: State, actor: AgentActor, intent: Intent, ruling: Ruling): void {
  const reads = intent.reads.flatMap((real): Asked[] => {
    const subject = relativeWithin(campaign.root, real)
    return subject === undefined ? [] : [{ domain: 'read', subject }]
  })
  for (const need of [...intent.needs, ...reads]) {
    const verdict = judgeNeed(state, holderOf(actor), need, campaign.setting.ceiling)
    if (verdict instanceof Refusal) throw verdict
    if (verdict !== undefined) ruling.grants.push(verdict)
  }
}

/** Records the leases and grants that a permitted call takes. Call it only once nothing else can refuse the call. */
export function take(campaign: Campaign, agent: Agent, { writes, grants }: Pick<Ruling, 'writes' | 'grants'>): void {
  const events = writes.flatMap(({ target: { path }, permit: { lease, share } }): Event[] => {
    const milestone = lease ?? share
    if (milestone === undefined || !campaign.driver) return []
    return [
      {
        type: lease ? 'file-leased' : 'shared-file-edited',
        milestone,
        path,
        origin: campaign.driver.sweeper.lastExplained(path),
      },
    ]
  })
  const used = new Set([...grants, ...writes.flatMap(({ permit }) => permit.grant ?? [])])
  for (const decision of used) events.push({ type: 'grant-used', decision, agent: agent.id })
  if (events.length > 0) campaign.note(() => events)
}
