// The verdict on a tool call, before it runs.
import { join } from 'node:path'
import { asRefusal, Refusal } from '../../base/refusal.ts'
import { helperRefusal } from '../../engine/budget/spawns.ts'
import type { Event } from '../../engine/events.ts'
import { claimsOn } from '../../engine/files/claims.ts'
import type { Permit, WriteTarget } from '../../engine/files/judge-write.ts'
import { judgeNeed, type Allowance, type Asked } from '../../engine/files/permissions.ts'
import type { State } from '../../engine/state.ts'
import { memberBehind, offDuty, writerOf, type AgentActor } from '../../engine/team/actors.ts'
import type { Agent } from '../../host/types.ts'
import type { RepositoryChange } from '../../shell/effects.ts'
import { relativeWithin } from '../../workspace/paths.ts'
import { knownVersion } from '../authorship/observe.ts'
import type { Campaign } from '../campaign.ts'
import { commandNeed, type CallEffects } from './call-effects.ts'
import { judgeTreeEffect } from './git-and-formatters.ts'
import { judgeTarget, targetOf, targetsOf, type PermittedWrite } from './targets.ts'

export interface CallVerdict {
  refusal?: Refusal
  /** With a refusal, the path that it is about. */
  refused?: string
  writes: PermittedWrite[]
  /** The owner's grants that the call's other needs use. */
  grants: number[]
}

/** Any failure in here refuses the call: a guard that cannot tell must not let it through. */
export function judgeCall(campaign: Campaign, agent: Agent, effects: CallEffects): CallVerdict {
  const verdict: CallVerdict = { writes: [], grants: [] }
  try {
    judge(campaign, agent, effects, verdict)
    return verdict
  } catch (error) {
    return { ...verdict, refusal: asRefusal(error) }
  }
}

function judge(campaign: Campaign, agent: Agent, effects: CallEffects, verdict: CallVerdict): void {
  const { state, damage } = campaign.journal
  if (damage || !state) {
    if (wouldChange(campaign, agent, effects)) throw damage
    return
  }
  if (effects.reachesOwner && !state.ended) {
    throw new Refusal(
      'OWNER_CHANNEL',
      "That reaches the host's own channel, which carries the owner's commands.",
      'Say what you need; the owner decides.',
    )
  }
  const actor = campaign.actorOf(agent, state)
  if (changesAnything(effects)) requireRunning(campaign, state, actor, effects)
  const isHeldToPermissions = actor.kind !== 'bystander' && (state.approved || memberBehind(actor)) && !state.ended
  if (isHeldToPermissions) judgeNeeds(campaign, state, actor, effects, verdict)
  judgeWrites(campaign, state, actor, effects, verdict)
}

const changesAnything = ({ opaque, spawns, tree, repositories, writes }: CallEffects): boolean =>
  opaque || spawns || tree.length + repositories.length + writes.length > 0

/** Whether the call may change this campaign's workspace, as far as can be told without its state. */
function wouldChange(campaign: Campaign, agent: Agent, effects: CallEffects): boolean {
  if (effects.writes.length > 0) return effects.writes.some(({ path }) => targetOf(campaign, path).zone !== 'outside')
  const isHere = campaign.root === campaign.hostContext.host.folders.workspace(agent.session) || !campaign.driver
  return isHere && changesAnything(effects)
}

function judgeWrites(
  campaign: Campaign,
  state: State,
  actor: AgentActor,
  effects: CallEffects,
  verdict: CallVerdict,
): void {
  for (const write of effects.writes) {
    for (const { target, exists } of targetsOf(campaign, write)) {
      verdict.refused = target.path
      const permit = judgeTarget(campaign, actor, target)
      if (exists) verdict.writes.push({ target, permit: write.managed ? sharing(state, target, permit) : permit })
    }
  }
  for (const change of effects.repositories) {
    for (const target of recordsToJudge(campaign, actor, change)) {
      verdict.refused = target.path
      const { grant } = judgeTarget(campaign, actor, target)
      if (grant !== undefined) verdict.grants.push(grant)
    }
  }
  verdict.refused = undefined
  for (const effect of effects.tree) verdict.writes.push(...judgeTreeEffect(campaign, actor, effect))
}

/** Installing a package does not take a free manifest from everyone else who needs to install one. */
function sharing(state: State, target: WriteTarget, permit: Permit): Permit {
  const isFree = target.zone === 'workspace' && claimsOn(state, target.key).open.length === 0
  return isFree && permit.lease !== undefined ? { share: permit.lease, grant: permit.grant } : permit
}

/** Deleting or forcing one of git's records is a write to it. For a verifier, so is any change to the repository. */
function recordsToJudge(campaign: Campaign, actor: AgentActor, { folder, destroys }: RepositoryChange): WriteTarget[] {
  const reals = writerOf(actor).kind === 'reader' ? [folder] : destroys.map((record) => join(folder, record))
  return reals.map((real) => targetOf(campaign, real))
}

/** A member whose part is over, and everyone in a paused campaign, may still read but no longer change anything. */
function requireRunning(campaign: Campaign, state: State, actor: AgentActor, effects: CallEffects): void {
  if (actor.kind === 'bystander') return
  const member = memberBehind(actor)
  const { haltReason, driver } = campaign
  // The lead may need a command to put right whatever caused the pause.
  const stopped = state.pause !== undefined && (member !== undefined || effects.writes.length > 0)
  if (haltReason && (stopped || effects.spawns)) throw haltReason
  if (member && (member.duty !== 'on' || !driver)) throw offDuty()
  const refusal = effects.spawns && driver && !state.ended ? helperRefusal(state) : undefined
  if (refusal) throw refusal
}

function judgeNeeds(
  campaign: Campaign,
  state: State,
  actor: AgentActor,
  effects: CallEffects,
  verdict: CallVerdict,
): void {
  if (effects.reads.length + effects.needs.length === 0) return
  const reads = effects.reads.flatMap((real): Asked[] => {
    const subject = relativeWithin(campaign.root, real)
    return subject === undefined || campaign.driver?.scratch.holds(real) ? [] : [{ domain: 'read', subject }]
  })
  for (const need of [...effects.needs, ...reads]) {
    const judged = (asked: Asked): Refusal | Allowance =>
      judgeNeed(state, writerOf(actor), asked, campaign.hostContext.ceiling)
    const first = judged(need)
    // Only a command that needs permission pays for being redacted.
    const allowance = first instanceof Refusal || first.grant !== undefined ? judged(asShown(need)) : first
    if (allowance instanceof Refusal) throw allowance
    if (allowance.grant !== undefined) verdict.grants.push(allowance.grant)
  }
}

const asShown = (need: Asked): Asked => (need.words ? commandNeed(need.words) : need)

/** Records the leases and grants that a permitted call takes. Call it only once nothing else can refuse the call. */
export function takeLeasesAndGrants(
  campaign: Campaign,
  agent: Agent,
  { writes, grants }: Pick<CallVerdict, 'writes' | 'grants'>,
): void {
  if (grants.length === 0 && writes.every(({ permit }) => (permit.lease ?? permit.share ?? permit.grant) === undefined))
    return
  const events = writes.flatMap(({ target: { path }, permit: { lease, share } }): Event[] => {
    const milestone = lease ?? share
    if (milestone === undefined || !campaign.driver) return []
    return [
      {
        type: lease ? 'file-leased' : 'shared-file-edited',
        milestone,
        path,
        origin: knownVersion(campaign.driver.tree, campaign.current(), path),
      },
    ]
  })
  const used = new Set([...grants, ...writes.flatMap(({ permit }) => permit.grant ?? [])])
  for (const decision of used) events.push({ type: 'grant-used', decision, agent: agent.id })
  if (events.length > 0) campaign.note(() => events)
}
