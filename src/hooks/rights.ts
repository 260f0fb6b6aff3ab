import { memberBehind } from '../engine/actors.ts'
import type { Right, Role } from '../engine/events.ts'
import { Refusal } from '../engine/refusal.ts'
import { closingCall, findRole } from '../engine/roles.ts'
import { deedOf, type Deed } from '../host/tool-calls.ts'
import type { Campaigns } from '../runtime/campaigns.ts'

const RIGHT_FOR: Partial<Record<Deed['kind'], Right>> = { shell: 'run', code: 'run', web: 'web', spawn: 'spawn' }
const DEEDS = {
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

/** A member is not shown the tools that its role has no right to, and is refused if it calls one all the same. */
export function installRights(campaigns: Campaigns): void {
  const { host } = campaigns.setting
  host.hideTools((agent) => {
    const state = campaigns.at(agent.session)?.state
    const member = state?.members.get(agent.id)
    const role = state && member && findRole(state, member.role)
    return member ? [...NOT_FOR_MEMBERS, ...(role ? toolsBeyond(role) : [])] : []
  })
  campaigns.whileDriving(() =>
    host.on('tools/pre-execute', (call, next) => {
      const campaign = call.agent && campaigns.at(call.agent.session)
      const state = campaign?.state
      const member = call.agent && state && memberBehind(campaign.actorOf(call.agent, state))
      const deed = member && call.name !== CODE_MODE ? deedOf(call) : undefined
      if (!state || !member || !deed) return next()
      const needed = [RIGHT_FOR[deed.kind], deed.kind === 'code' && deed.spawns ? ('spawn' as const) : undefined]
      const lacking = needed.find((right) => right && !findRole(state, member.role)?.rights.includes(right))
      if (!lacking) return next()
      const nextStep = `Do without it, and finish with ${closingCall(state, member)}.`
      return {
        kind: 'deny',
        reason: new Refusal('READ_ONLY_ROLE', `A ${member.role} may not ${DEEDS[lacking]}.`, nextStep).message,
      }
    }),
  )
}
