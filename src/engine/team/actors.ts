import { Refusal } from '../../base/refusal.ts'
import type { Member, State } from '../state.ts'

export type AgentActor =
  | { kind: 'lead'; id: string }
  | { kind: 'member'; id: string; member: Member }
  /** `member` is the one it works for, or undefined if it works for the lead. */
  | { kind: 'helper'; id: string; member: Member | undefined }
  | { kind: 'bystander'; id: string }

export type Actor = AgentActor | { kind: 'owner' }

export const OWNER: Actor = { kind: 'owner' }

/** An agent's id, then the ids of the agents that started it, nearest first. It comes from the host alone. */
export type Lineage = readonly [string, ...string[]]

export function actorOf(state: State, lineage: Lineage): AgentActor {
  const id = lineage[0]
  const member = state.members.get(id)
  if (member) return { kind: 'member', id, member }
  if (id === state.lead) return { kind: 'lead', id }
  for (const relative of lineage) {
    const principal = state.helpers.get(relative) ?? relative
    const served = state.members.get(principal)
    if (served || principal === state.lead) return { kind: 'helper', id, member: served }
  }
  return { kind: 'bystander', id }
}

/** The member whose rights this actor uses. */
export function memberBehind(actor: AgentActor): Member | undefined {
  return actor.kind === 'member' || actor.kind === 'helper' ? actor.member : undefined
}

export function offDuty(): Refusal {
  return new Refusal('OFF_DUTY', 'Your part in this campaign is over for now.', 'End your turn without more calls.')
}

export function requireOpen(state: State): void {
  if (!state.ended) return
  throw new Refusal(
    'CAMPAIGN_ENDED',
    `This campaign has ended (${state.ended.ending}).`,
    'Start another with /teamwork <objective> or {"action":"init","objective":"…"}.',
  )
}

export function requireKind(actor: Actor, kinds: readonly Actor['kind'][], deed: string): void {
  if (kinds.includes(actor.kind)) return
  throw new Refusal(
    'NOT_ALLOWED',
    `Only the ${kinds.join(' or the ')} may ${deed}; you are a ${actor.kind}.`,
    'See what you may do: {"action":"help"}.',
  )
}

/** Whether it is a verifier, or helps one. */
export function judges(actor: AgentActor): boolean {
  return memberBehind(actor)?.kind === 'verifier'
}

/** A verifier judges the work and not what is said of it, and an author must not see the derivation that it is held to. */
export function seesClaims({ milestones }: State, member: Member | undefined): boolean {
  const dependencies = milestones.get(member?.milestone ?? '')?.spec.blocked_by ?? []
  return (
    member?.kind !== 'verifier' && !dependencies.some((id) => milestones.get(id)?.spec.derives === member?.milestone)
  )
}
