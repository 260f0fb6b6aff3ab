import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { memberBehind } from '../engine/actors.ts'
import { digest } from '../engine/digest.ts'
import type { EventOf } from '../engine/events.ts'
import { oneLine } from '../engine/text/format.ts'
import { exitCodeOf, type Deed } from '../host/tool-calls.ts'
import type { Agent, ToolCall, ToolResult } from '../host/types.ts'
import { redact } from '../store/redact.ts'
import type { Campaign } from './campaign.ts'
import type { Ruling } from './guard.ts'

const COMMAND_CHARACTERS = 500
const REFUSAL_CODE = /^\[([A-Z_]+)\] /

/** A tool call that a campaign has ruled on. */
export interface Watched {
  campaign: Campaign
  agent: Agent
  deed: Deed | undefined
  ruling: Ruling
  fingerprint?: string
}

/** The hash of what a call left behind: the file as it now is on disk, or the command's output. */
export function fingerprintOf({ campaign, deed, ruling }: Watched, result: ToolResult): string | undefined {
  if (result.isError) return undefined
  if (deed?.kind === 'run') return digest(result.content.map(({ text }) => text ?? '').join(''))
  return ruling.target?.zone === 'workspace' ? digest(readFileSync(join(campaign.root, ruling.target.path))) : undefined
}

/** Adds a call to the audit trail. A bystander's own business stays out of it unless it was refused. */
export function audit(
  { campaign, agent, deed, ruling, fingerprint }: Watched,
  call: ToolCall,
  result: ToolResult,
): void {
  const { state, damage } = campaign.journal
  if (!campaign.driver || !state || state.ended || damage) return
  const actor = campaign.actorOf(agent, state)
  const refusal = REFUSAL_CODE.exec(result.error?.message ?? '')?.[1]
  if (refusal === undefined && (actor.kind === 'bystander' || !deed)) return
  const { target } = ruling
  const event: EventOf<'tool-used'> = {
    type: 'tool-used',
    agent: agent.id,
    role: actor.kind === 'member' ? actor.member.role : actor.kind,
    milestone: memberBehind(actor)?.milestone ?? null,
    tool: call.name,
    outcome: refusal !== undefined ? 'refused' : result.isError ? 'failed' : 'ok',
    path: refusal !== undefined || target?.zone === 'workspace' ? target?.path : undefined,
    command: deed?.kind === 'run' ? oneLine(redact(deed.text), COMMAND_CHARACTERS) : undefined,
    exitCode: exitCodeOf(result),
    refusal,
    fingerprint,
  }
  campaign.note(() => [event])
}
