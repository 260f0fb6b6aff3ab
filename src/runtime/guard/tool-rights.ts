// Which of the host's tools a member's role has a right to.
import { Refusal } from '../../base/refusal.ts'
import type { Right, Role } from '../../engine/events.ts'
import type { State } from '../../engine/state.ts'
import { memberBehind } from '../../engine/team/actors.ts'
import { closingCall, findRole } from '../../engine/team/roles.ts'
import { banOn, isCodeMode, TOOLS_FOR, type CallKind } from '../../host/tool-calls.ts'
import type { Agent, ToolCall } from '../../host/types.ts'
import type { Campaign } from '../campaign.ts'

const RIGHT_FOR: Partial<Record<CallKind['kind'], Right>> = { shell: 'run', code: 'run', web: 'web', spawn: 'spawn' }
/** The rights without which a role is not even shown the tools. */
const GUARDED_RIGHTS = ['run', 'web', 'spawn'] as const
const RIGHT_IN_WORDS: Record<Right, string> = {
  read: 'read',
  write: 'write',
  run: 'run commands or programs',
  web: 'use the web',
  spawn: 'start other agents',
}

function toolsBeyond({ kind, rights }: Role): string[] {
  const lacking = GUARDED_RIGHTS.filter((right) => !rights.includes(right)).flatMap((right) => TOOLS_FOR[right])
  // A verifier keeps them, for its scratch folder.
  return kind === 'adviser' ? [...lacking, ...TOOLS_FOR.write] : lacking
}

/** A member answers to the engine: the host's ways to reach a parent or the user would reach nobody. */
export function toolsHiddenFrom(state: State | undefined, agent: Agent): string[] {
  const member = state?.members.get(agent.id)
  const role = state && member && findRole(state, member.role)
  return member ? [...TOOLS_FOR.reporting, ...(role ? toolsBeyond(role) : [])] : []
}

/** Why this agent may not use this tool at all: its role lacks the right, or it would take work out of sight. */
export function toolRefusal(
  campaign: Campaign | undefined,
  agent: Agent,
  call: ToolCall,
  callKind: CallKind,
): Refusal | undefined {
  const state = campaign?.state
  const right = RIGHT_FOR[callKind.kind]
  if (!campaign || !state || state.ended || !right || isCodeMode(call)) return undefined
  const actor = campaign.actorOf(agent, state)
  const member = memberBehind(actor)
  const needed: Right[] = callKind.kind === 'code' && callKind.spawns ? [right, 'spawn'] : [right]
  const lacking = member && needed.find((each) => !findRole(state, member.role)?.rights.includes(each))
  if (!lacking) return actor.kind === 'bystander' ? undefined : banOn(call)
  const nextStep = `Do without it, and finish with ${closingCall(state, member)}.`
  return new Refusal('READ_ONLY_ROLE', `A ${member.role} may not ${RIGHT_IN_WORDS[lacking]}.`, nextStep)
}
