// Which calls can disturb a check, and which must wait while one has the workspace to itself.
import { swappedPaths } from '../../engine/patches/moves.ts'
import type { AgentActor } from '../../engine/team/actors.ts'
import { isCodeMode, kindOfCall, searchesFiles, type CallKind } from '../../host/tool-calls.ts'
import type { Agent, ToolCall } from '../../host/types.ts'
import type { Campaign } from '../campaign.ts'
import { workspacePaths, type TrackedCall } from './record-call.ts'

/** A workflow waits for its helpers, and the lead's program may wait for the owner. Their own calls are what counts. */
function onlyDelegates(actor: AgentActor, call: ToolCall, callKind: CallKind | undefined): boolean {
  return (isCodeMode(call) && actor.kind === 'lead') || (callKind?.kind === 'code' && callKind.spawns)
}

/** The owner's other chats are not the campaign's, and wait only to write a file that is swapped. */
export function isTraffic({ campaign, agent, callKind, effects, verdict }: TrackedCall, call: ToolCall): boolean {
  const written = workspacePaths(verdict)
  const actor = campaign.actorOf(agent)
  if (actor.kind === 'bystander') {
    const swapped = swappedPaths(campaign.current())
    return written.some((path) => swapped.has(path))
  }
  return written.length > 0 || (effects?.opaque === true && !onlyDelegates(actor, call, callKind))
}

/** Reading disturbs nothing, but must not be shown what files hold only for a run. */
export function waitsForChecks(campaign: Campaign, agent: Agent, call: ToolCall): boolean {
  const { state } = campaign
  const actor = state && campaign.actorOf(agent, state)
  if (!actor || actor.kind === 'bystander') return false
  const callKind = kindOfCall(call)
  if (callKind?.kind === 'read' || searchesFiles(call)) return state.swaps.size > 0
  const staysOutside = !callKind || callKind.kind === 'web' || callKind.kind === 'spawn'
  return !staysOutside && !onlyDelegates(actor, call, callKind)
}
