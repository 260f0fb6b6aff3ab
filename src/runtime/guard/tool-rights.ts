// Which of the host's tools a member's role has a right to.
import { memberBehind } from '../../engine/team/actors.ts'
import type { Right, Role } from '../../engine/events.ts'
import { Refusal } from '../../base/refusal.ts'
import { closingCall, findRole } from '../../engine/team/roles.ts'
import type { State } from '../../engine/state.ts'
import { banOn, type CallKind } from '../../host/tool-calls.ts'
import type { Agent, ToolCall } from '../../host/types.ts'
import type { Campaign } from '../campaign.ts'

const RIGHT_FOR: Partial<Record<CallKind['kind'], Right>> = { shell: 'run', code: 'run', web: 'web', spawn: 'spawn' }
const RIGHT_IN_WORDS = {
  read: 'read',
  write: 'write',
  run: 'run commands or programs',
  web: 'use the web',
  spawn: 'start other agents',
}
const TOOLS: Record<Right, string[]> = {
  read: [],
  run: ['bash', 'pwsh', 'job_list', 'job_output', 'job_kill'],
  write: [],
  web: ['web_search', 'web_fetch'],
  spawn: [
    'subagent',
    'subagent_fork',
    'workflow',
    'ralph',
    'spawn_teammate',
    'send_message',
    'list_agents',
    'interrupt_agent',
  ],
}
/** A member answers to the engine: the host's ways to reach a parent or the user would reach nobody. */
const NOT_FOR_MEMBERS = ['report', 'ask_user_question', 'exit_plan_mode', 'create_goal', 'update_goal', 'get_goal']
/** In the code profile it is the only way to call any tool, and the calls made from it are judged one by one. */
const CODE_MODE = 'run_code'

function toolsBeyond({ kind, rights }: Role): string[] {
  const lacking = Object.entries(TOOLS).flatMap(([right, tools]) =>
    rights.some((each) => each === right) ? [] : tools,
  )
  return kind === 'adviser' ? [...lacking, 'write', 'edit'] : lacking
}

export function toolsHiddenFrom(state: State | undefined, agent: Agent): string[] {
  const member = state?.members.get(agent.id)
  const role = state && member && findRole(state, member.role)
  return member ? [...NOT_FOR_MEMBERS, ...(role ? toolsBeyond(role) : [])] : []
}

/** Why this agent may not use this tool at all: its role lacks the right, or it would take work out of sight. */
export function toolRefusal(
  campaign: Campaign | undefined,
  agent: Agent,
  call: ToolCall,
  callKind: CallKind,
): Refusal | undefined {
  const [state, right] = [campaign?.state, RIGHT_FOR[callKind.kind]]
  if (!campaign || !state || state.ended || !right || call.name === CODE_MODE) return undefined
  const actor = campaign.actorOf(agent, state)
  const member = memberBehind(actor)
  const needed: Right[] = callKind.kind === 'code' && callKind.spawns ? [right, 'spawn'] : [right]
  const lacking = member && needed.find((each) => !findRole(state, member.role)?.rights.includes(each))
  if (!lacking) return actor.kind === 'bystander' ? undefined : banOn(call)
  const nextStep = `Do without it, and finish with ${closingCall(state, member)}.`
  return new Refusal('READ_ONLY_ROLE', `A ${member.role} may not ${RIGHT_IN_WORDS[lacking]}.`, nextStep)
}
