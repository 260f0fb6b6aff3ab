// Who is calling. It follows from what the host says of a session, never from an argument.
import { Refusal } from '../../base/refusal.ts'
import type { RoleKind } from '../events.ts'
import { milestonesOf, principalOf, type Member, type State } from '../state.ts'
import { closingCall } from './roles.ts'

export type AgentActor =
  | { kind: 'lead'; id: string }
  | { kind: 'member'; id: string; member: Member }
  /** `member` is the one it works for, or undefined if it works for the lead. */
  | { kind: 'helper'; id: string; member: Member | undefined }
  | { kind: 'bystander'; id: string }

export type Actor = AgentActor | { kind: 'owner' }

export const OWNER: Actor = { kind: 'owner' }

/** An agent's id, then the ids of the agents that started it, nearest first. */
export type Lineage = readonly [string, ...string[]]

export function actorOf(state: State, lineage: Lineage): AgentActor {
  const id = lineage[0]
  const member = state.members.get(id)
  if (member) return { kind: 'member', id, member }
  if (id === state.lead) return { kind: 'lead', id }
  for (const relative of lineage) {
    const principal = principalOf(state, relative)
    const served = state.members.get(principal)
    if (served || principal === state.lead) return { kind: 'helper', id, member: served }
  }
  return { kind: 'bystander', id }
}

/** The member whose rights this actor uses. */
export function memberBehind(actor: AgentActor): Member | undefined {
  return actor.kind === 'member' || actor.kind === 'helper' ? actor.member : undefined
}

/** In whose name an actor writes and asks. A reader, which a verifier or an adviser is, can be granted nothing. */
export type Writer =
  | { readonly kind: 'author'; readonly milestone: string }
  | { readonly kind: 'lead'; readonly milestone: null }
  | { readonly kind: 'reader'; readonly milestone: null }

const LEAD: Writer = { kind: 'lead', milestone: null }
export const READER: Writer = { kind: 'reader', milestone: null }

export function writerOf(actor: AgentActor): Writer {
  const member = memberBehind(actor)
  if (!member) return LEAD
  return member.kind === 'author' ? member : READER
}

export function offDuty(): Refusal {
  return new Refusal('OFF_DUTY', 'Your part in this campaign is over for now.', 'End your turn without more calls.')
}

export function requireKind(actor: Actor, kinds: readonly Actor['kind'][], deed: string): void {
  if (kinds.includes(actor.kind)) return
  const cause = `Only the ${kinds.join(' or the ')} may ${deed}; you are a ${actor.kind}.`
  throw new Refusal('NOT_ALLOWED', cause, 'See what you may do: {"action":"help"}.')
}

const isOfKind = <Name extends RoleKind>(member: Member, kind: Name): member is Extract<Member, { kind: Name }> =>
  member.kind === kind

/** The calling member, if it is of this kind and is on duty. */
export function requireOnDuty<Name extends RoleKind>(
  state: State,
  actor: Actor,
  kind: Name,
): Extract<Member, { kind: Name }> {
  requireKind(actor, ['member'], 'submit or judge work')
  if (actor.kind !== 'member' || actor.member.duty !== 'on') throw offDuty()
  const { member } = actor
  if (isOfKind(member, kind)) return member
  throw new Refusal('NOT_ALLOWED', `That is not a ${member.role}'s action.`, `Yours is ${closingCall(state, member)}.`)
}

/** A verifier judges the work and not what is said of it, and an author must not see the derivation that it is held to. */
export function seesClaims(state: State, member: Member | undefined): boolean {
  if (member?.kind !== 'author') return member?.kind !== 'verifier'
  return !milestonesOf(state).some(({ spec }) => spec.derives === member.milestone)
}
