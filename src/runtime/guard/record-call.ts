// A tool call from the moment it is let through until it is on record. What `admitCall` holds, `recordCall` frees.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../../base/digest.ts'
import { redactOutput } from '../../base/redact.ts'
import { oneLine } from '../../base/text.ts'
import type { Event, EventOf } from '../../engine/events.ts'
import { suspectOf } from '../../engine/files/blame.ts'
import { isShared } from '../../engine/files/claims.ts'
import type { WriteTarget } from '../../engine/files/judge-write.ts'
import type { State } from '../../engine/state.ts'
import { memberBehind, type AgentActor } from '../../engine/team/actors.ts'
import { contentWritten, exitCodeOf, type CallKind } from '../../host/tool-calls.ts'
import type { Agent, ToolCall, ToolResult } from '../../host/types.ts'
import type { Campaign } from '../campaign.ts'
import type { CallEffects } from './call-effects.ts'
import { takeLeasesAndGrants, type CallVerdict } from './judge-call.ts'

const COMMAND_CHARACTERS = 500
const LISTED_WRITES = 50
const REFUSAL_CODE = /^\[([A-Z_]+)\] /

type ToolUsed = EventOf<'tool-used'>

/** A tool call that a campaign has judged. */
export interface TrackedCall {
  campaign: Campaign
  agent: Agent
  callKind?: CallKind
  effects?: CallEffects
  verdict?: CallVerdict
  /** The journal's head and the time when the verdict was given. */
  basis?: { head: string | null; at: number }
  fingerprint?: string
  /** Set once the call is let through, and called with its trail when it is over. */
  finish?: (trail: Event[]) => void
  leaveTraffic?: () => void
}

export const workspacePaths = (verdict: CallVerdict | undefined): string[] =>
  verdict?.writes.flatMap(({ target }) => (target.zone === 'workspace' ? target.path : [])) ?? []

/** Takes a permitted call's leases and grants. What its files hold when it is over is its work. */
export function admitCall(tracked: TrackedCall, verdict: CallVerdict, tool: string): void {
  const { campaign, agent } = tracked
  const { driver, state } = campaign
  if (!driver || !state?.approved || state.ended) return
  const shared = verdict.writes.flatMap(({ target, permit }) =>
    target.zone === 'workspace' && (permit.share !== undefined || isShared(state, target.key)) ? target.path : [],
  )
  const contentOf = ({ zone, path }: WriteTarget): string | null =>
    zone === 'workspace' ? driver.tree.capture(path) : driver.tree.content.capture(path)
  const granted = verdict.writes.flatMap(({ target, permit: { grant } }) =>
    grant === undefined ? [] : { target, grant, before: contentOf(target) },
  )
  const paths = workspacePaths(verdict)
  const writer = suspectOf(campaign.actorOf(agent, state), tool)
  const endWriting = paths.length > 0 ? driver.sweeper.writes(writer, paths, shared) : undefined
  tracked.finish = (trail) => {
    const grants = granted.map(({ target, grant, before }): Event => ({
      type: 'granted-write',
      decision: grant,
      change: { path: target.path, before, after: contentOf(target) },
    }))
    if (endWriting) endWriting([...trail, ...grants])
    else recordNow(campaign, [...trail, ...grants])
  }
  takeLeasesAndGrants(campaign, agent, verdict)
}

/** The hash of what a call left behind: the file's new content, or the command's output. */
export function fingerprintOf(
  { campaign, callKind, verdict }: TrackedCall,
  call: ToolCall,
  result: ToolResult,
): string | undefined {
  if (result.isError) return undefined
  if (callKind?.kind === 'shell' || callKind?.kind === 'code')
    return digest(result.content.map(({ text }) => text ?? '').join(''))
  const [path] = workspacePaths(verdict)
  return path === undefined ? undefined : digest(contentWritten(call) ?? readFileSync(join(campaign.root, path)))
}

export function recordCall(tracked: TrackedCall, call: ToolCall, result: ToolResult): void {
  // Whoever waits for this goes on only after the lines below.
  tracked.leaveTraffic?.()
  const trail = trailOf(tracked, call, result)
  if (tracked.finish) tracked.finish(trail)
  else recordNow(tracked.campaign, trail)
}

function recordNow(campaign: Campaign, events: Event[]): void {
  if (events.length === 0 || !openState(campaign)) return
  campaign.driver?.sweeper.settle()
  campaign.note(() => events)
}

function openState({ driver, journal: { state, damage } }: Campaign): State | undefined {
  return driver && !damage && !state?.ended ? state : undefined
}

/** Reading, and a bystander's own business, stay out of the trail unless refused. */
function trailOf(
  { campaign, agent, callKind, effects, verdict, fingerprint }: TrackedCall,
  call: ToolCall,
  result: ToolResult,
): Event[] {
  const state = openState(campaign)
  if (!state) return []
  const actor = campaign.actorOf(agent, state)
  const refusal = REFUSAL_CODE.exec(result.error?.message ?? '')?.[1]
  if (refusal === undefined && isRoutine(actor, callKind)) return []
  const written = refusal === undefined ? workspacePaths(verdict) : []
  const { path, command, writes } = subjectOf(callKind, written)
  const event: Event = {
    type: 'tool-used',
    agent: agent.id,
    role: actor.kind === 'member' ? actor.member.role : actor.kind,
    milestone: memberBehind(actor)?.milestone ?? null,
    tool: call.name,
    outcome: outcomeOf(result, refusal),
    path: verdict?.refused ?? path,
    command,
    writes,
    opaque: effects?.opaque || undefined,
    exitCode: exitCodeOf(result),
    refusal,
    fingerprint,
  }
  return [event]
}

const isRoutine = (actor: AgentActor, callKind: CallKind | undefined): boolean =>
  actor.kind === 'bystander' || !callKind || callKind.kind === 'read'

function outcomeOf({ isError }: ToolResult, refusal: string | undefined): ToolUsed['outcome'] {
  if (refusal !== undefined) return 'refused'
  return isError ? 'failed' : 'ok'
}

function subjectOf(callKind: CallKind | undefined, written: string[]): Pick<ToolUsed, 'path' | 'command' | 'writes'> {
  switch (callKind?.kind) {
    case 'write':
      return { path: written[0] }
    case 'code':
      return { command: asRecorded(callKind.text) }
    case 'shell':
      return {
        command: asRecorded(callKind.text),
        writes: written.length > 0 ? written.slice(0, LISTED_WRITES) : undefined,
      }
    default:
      return {}
  }
}

const asRecorded = (command: string): string | undefined =>
  command === '' ? undefined : oneLine(redactOutput(command), COMMAND_CHARACTERS)
