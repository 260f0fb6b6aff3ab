// Which of the host's tools a member's role has a right to.
import { Refusal } from '../../base/refusal.ts'
import type { Right, Role } from '../../engine/events.ts'
import type { State } from '../../engine/state.ts'
import { memberBehind, type AgentActor } from '../../engine/team/actors.ts'
import { loopingHelpers } from '../../engine/team/loops.ts'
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
  if (actor.kind === 'bystander') return undefined
  if (!lacking)
    return banOn(call) ?? (needed.includes('spawn') ? loopingHelpers(state, member?.id ?? state.lead) : undefined)
  const nextStep = `Do without it, and finish with ${closingCall(state, member)}.`
  return new Refusal('READ_ONLY_ROLE', `A ${member.role} may not ${RIGHT_IN_WORDS[lacking]}.`, nextStep)
}

const ASKS_THE_USER = new Set(['ask_user_question', 'exit_plan_mode'])

/** A hidden tool can still be called by name, and these would wait for an answer that never comes. */
export function questionRefusal(campaign: Campaign | undefined, agent: Agent, call: ToolCall): Refusal | undefined {
  const state = ASKS_THE_USER.has(call.name) ? campaign?.state : undefined
  const actor = state && campaign?.actorOf(agent, state)
  if (!state || !actor || !memberBehind(actor)) return undefined
  return new Refusal('NOT_ALLOWED', 'Nobody can answer a question here.', insteadOfAsking(state, actor))
}

function insteadOfAsking(state: State, actor: AgentActor): string {
  if (actor.kind !== 'member') return 'Put it in your reply, for the agent that started you.'
  if (actor.member.kind !== 'author') return `Say what is unclear, and finish with ${closingCall(state, actor.member)}.`
  return 'Decide it yourself or, if you cannot go on, ask the lead: {"action":"escalate","reason":"your question"}.'
}
