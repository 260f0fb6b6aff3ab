// Roles are data: their rules come from front matter, and reach the engine through the journal.
import type { Role, RoleKind, VerdictEffect } from '../events.ts'
import type { Member, State } from '../state.ts'

/** The roles that the engine itself calls on where a plan names none. */
export const WORKER = 'worker'
export const CRITIC = 'critic'
export const SENTINEL = 'sentinel'
export const ORCHESTRATOR = 'orchestrator'
export const FINAL_AUDITOR = 'success-auditor'

/** What a member is there for, which decides its actions and the one that ends its duty. */
export type Seat = RoleKind | 'final-auditor' | 'planner' | 'vetter'

export function findRole({ approved, roles }: State, name: string): Role | undefined {
  return approved?.plan.roles?.find((role) => role.name === name) ?? roles.get(name)
}

export function roleOf(state: State, name: string): Role {
  const role = findRole(state, name)
  if (!role) throw new Error(`unknown role ${name}`)
  return role
}

export const wordsOf = ({ verdicts }: Role): string[] => verdicts.map(({ word }) => word)

export const effectOf = (role: Role | undefined, result: string): VerdictEffect | undefined =>
  role?.verdicts.find(({ word }) => word === result)?.effect

export function seatFor(role: Role, isFinal: boolean): Seat {
  if (role.kind === 'verifier' && isFinal) return 'final-auditor'
  if (role.kind !== 'adviser') return role.kind
  if (role.verdicts.length > 0) return 'vetter'
  return role.name === ORCHESTRATOR ? 'planner' : 'adviser'
}

export const seatOf = (state: State, { role, milestone }: Member): Seat =>
  seatFor(roleOf(state, role), milestone === null)

/** The call that ends this seat's duty, as one that works. */
export function closingCallFor(role: Role, seat: Seat): string {
  if (seat === 'author') return '{"action":"submit","summary":"what changed and why"}'
  if (seat === 'adviser') return '{"action":"submit","summary":"your findings"}'
  if (seat === 'planner')
    return '{"action":"plan","milestones":[{"id":"m1","deliverable":"what","files":["src/a.js"]}]}'
  const result = role.verdicts.find(({ effect }) => effect === 'pass')?.word
  const action = seat === 'final-auditor' ? 'final' : 'verify'
  return JSON.stringify({ action, verdicts: [{ result, reason: 'what you found' }] })
}

/** Names every verdict word, so that no reminder leans towards a pass. */
export function closingCall(state: State, member: Member): string {
  const role = roleOf(state, member.role)
  const passing = role.verdicts.find(({ effect }) => effect === 'pass')?.word
  const others = wordsOf(role).filter((word) => word !== passing)
  return closingCallFor(role, seatOf(state, member)) + (others.length > 0 ? ` (or ${others.join(', or ')})` : '')
}
