import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../../base/digest.ts'
import { redactOutput } from '../../base/redact.ts'
import { oneLine } from '../../base/text.ts'
import type { Event } from '../../engine/events.ts'
import { isShared } from '../../engine/files/claims.ts'
import { memberBehind, writerOf } from '../../engine/team/actors.ts'
import { contentWritten, exitCodeOf, type Deed } from '../../host/tool-calls.ts'
import type { Agent, ToolCall, ToolResult } from '../../host/types.ts'
import type { Campaign } from '../campaign.ts'
import type { Intent } from './call-effects.ts'
import { take, type Ruling } from './judge-call.ts'

const COMMAND_CHARACTERS = 500
const LISTED_WRITES = 50
const REFUSAL_CODE = /^\[([A-Z_]+)\] /

/** A tool call that a campaign has ruled on. */
export interface Watched {
  campaign: Campaign
  agent: Agent
  deed?: Deed
  intent?: Intent
  ruling?: Ruling
  /** The journal's head and the time when the ruling was made. */
  basis?: { head: string | null; at: number }
  fingerprint?: string
  /** Set once the call is let through; returns what remains to be recorded when it is over. */
  finish?: () => Event[]
}

const workspacePaths = (ruling: Ruling | undefined): string[] =>
  ruling?.writes.flatMap(({ target }) => (target.zone === 'workspace' ? target.path : [])) ?? []

/** Takes a permitted call's leases and grants, and excuses its writes until it is over. */
export function begin(watched: Watched, ruling: Ruling): void {
  const { campaign, agent } = watched
  const { driver, state } = campaign
  if (!driver || !state?.approved || state.ended) return
  const done = driver.sweeper.excuse(workspacePaths(ruling))
  const shared = ruling.writes.flatMap(({ target, permit }) =>
    target.zone === 'workspace' && (permit.share !== undefined || isShared(state, target.key)) ? target.path : [],
  )
  const own = shared.length > 0 ? writerOf(campaign.actorOf(agent, state)).milestone : null
  // The calls ahead write after this one's starting point is saved, so it must not pass as the file's only editor.
  const ahead = shared.flatMap((path) =>
    driver.sweeper
      .inLineFor(path)
      .filter((milestone) => milestone !== own && state.milestones.has(milestone))
      .map((milestone): Event => ({ type: 'shared-file-edited', milestone, path, origin: driver.tree.capture(path) })),
  )
  const contentOf = ({ zone, path }: Ruling['writes'][number]['target']): string | null =>
    zone === 'workspace' ? driver.tree.capture(path) : driver.tree.content.capture(path)
  const granted = ruling.writes.flatMap(({ target, permit: { grant } }) =>
    grant === undefined ? [] : { target, grant, before: contentOf(target) },
  )
  const leaveLine = shared.length > 0 ? driver.sweeper.share(agent.id, own, shared) : undefined
  watched.finish = () => {
    leaveLine?.()
    done()
    return granted.map(({ target, grant, before }) => ({
      type: 'granted-write',
      decision: grant,
      change: { path: target.path, before, after: contentOf(target) },
    }))
  }
  take(campaign, agent, ruling)
  if (ahead.length > 0) campaign.note(() => ahead)
}

/** The hash of what a call left behind: the file's new content, or the command's output. */
export function fingerprintOf(
  { campaign, deed, ruling }: Watched,
  call: ToolCall,
  result: ToolResult,
): string | undefined {
  if (result.isError) return undefined
  if (deed?.kind === 'shell' || deed?.kind === 'code')
    return digest(result.content.map(({ text }) => text ?? '').join(''))
  const [path] = workspacePaths(ruling)
  return path === undefined ? undefined : digest(contentWritten(call) ?? readFileSync(join(campaign.root, path)))
}

/** Adds a call to the audit trail. Reading, and a bystander's own business, stay out of it unless refused. */
export function audit(
  { campaign, agent, deed, ruling, fingerprint, finish }: Watched,
  call: ToolCall,
  result: ToolResult,
): void {
  const closing = finish?.() ?? []
  const { state, damage } = campaign.journal
  if (!campaign.driver || !state || state.ended || damage) return
  const actor = campaign.actorOf(agent, state)
  const refusal = REFUSAL_CODE.exec(result.error?.message ?? '')?.[1]
  if (refusal === undefined && (actor.kind === 'bystander' || !deed || deed.kind === 'read')) return
  const paths = refusal === undefined ? workspacePaths(ruling) : []
  const event: Event = {
    type: 'tool-used',
    agent: agent.id,
    role: actor.kind === 'member' ? actor.member.role : actor.kind,
    milestone: memberBehind(actor)?.milestone ?? null,
    tool: call.name,
    outcome: refusal !== undefined ? 'refused' : result.isError ? 'failed' : 'ok',
    path: ruling?.refused ?? (deed?.kind === 'write' ? paths[0] : undefined),
    command:
      deed && 'text' in deed && deed.text !== '' ? oneLine(redactOutput(deed.text), COMMAND_CHARACTERS) : undefined,
    writes: deed?.kind === 'shell' && paths.length > 0 ? paths.slice(0, LISTED_WRITES) : undefined,
    exitCode: exitCodeOf(result),
    refusal,
    fingerprint,
  }
  campaign.note(() => [event, ...closing])
}
