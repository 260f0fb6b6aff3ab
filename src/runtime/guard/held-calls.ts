// Which calls can disturb a check, and which must wait while one has the workspace to itself.
import { swappedPaths } from '../../engine/patches/moves.ts'
import { isCodeMode, kindOfCall, searchesFiles, type CallKind } from '../../host/tool-calls.ts'
import type { Agent, ToolCall } from '../../host/types.ts'
import type { Campaign } from '../campaign.ts'
import { workspacePaths, type TrackedCall } from './record-call.ts'

/** It does its work through other calls, and would wait for ever if those were held while it counted as running. */
const onlyDelegates = (call: ToolCall, callKind: CallKind | undefined): boolean =>
  isCodeMode(call) || (callKind?.kind === 'code' && callKind.spawns)

/** The owner's other chats are not the campaign's, and wait only to write a file that is swapped. */
export function isTraffic({ campaign, agent, callKind, effects, verdict }: TrackedCall, call: ToolCall): boolean {
  const written = workspacePaths(verdict)
  if (campaign.actorOf(agent).kind === 'bystander') {
    const swapped = swappedPaths(campaign.current())
    return written.some((path) => swapped.has(path))
  }
  return written.length > 0 || (effects?.opaque === true && !onlyDelegates(call, callKind))
}

/** Reading disturbs nothing, but must not be shown what files hold only for a run. */
export function waitsForChecks(campaign: Campaign, agent: Agent, call: ToolCall): boolean {
  const { state } = campaign
  if (!state || campaign.actorOf(agent, state).kind === 'bystander') return false
  const callKind = kindOfCall(call)
  if (callKind?.kind === 'read' || searchesFiles(call)) return state.swaps.size > 0
  const staysOutside = !callKind || callKind.kind === 'web' || callKind.kind === 'spawn'
  return !staysOutside && !onlyDelegates(call, callKind)
}
