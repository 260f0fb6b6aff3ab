// One `Campaign` for each folder that an agent of this host works in, whether or not a campaign exists there.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { hostname } from 'node:os'
import { Refusal } from '../base/refusal.ts'
import { RESUME } from '../engine/views/progress.ts'
import type { Host } from '../host/host.ts'
import type { Agent, Session } from '../host/types.ts'
import { realPath } from '../workspace/paths.ts'
import { Campaign } from './campaign.ts'
import { readConfig } from './config.ts'
import type { HostContext } from './host-context.ts'

// No other host can open a campaign and have its plan approved in this time.
const IDLE_LOOK_MS = 100

export class Campaigns {
  readonly hostContext: HostContext
  private readonly byFolder = new Map<string, Campaign>()
  private readonly byRoot = new Map<string, Campaign>()
  private readonly listeners: { attach(): () => void; detach?: () => void }[] = []
  private driven: Campaign[] = []
  /** Those whose folder has left its path, newest first, by each path that led there. */
  private readonly departed = new Map<string, Campaign[]>()

  constructor(host: Host, rawConfig: unknown) {
    const { config, problem } = readConfig(rawConfig)
    this.hostContext = {
      host,
      identity: {
        id: randomUUID(),
        pid: process.pid,
        machine: hostname(),
        approval: config.approval,
        currency: config.prices?.currency,
      },
      prices: config.prices,
      ceiling: config.permissions,
      enabled: config.enabled,
      watchdogMinutes: config.watchdog_minutes,
      fallback: typeof config.fallback_model === 'string' ? { model: config.fallback_model } : config.fallback_model,
      obstacle: () => problem ?? host.supportProblem(),
      driversChanged: () => this.rewire(),
    }
  }

  /** The campaign in this session's folder, as last read. */
  at(session: Session): Campaign | undefined {
    const cwd = this.hostContext.host.folders.workspace(session)
    return (this.departed.size > 0 ? this.leftBehind(session.id, cwd) : undefined) ?? this.inFolder(cwd)
  }

  /** A campaign's own agents stay under it, and so write nothing at its path, until a campaign is there again. */
  private leftBehind(id: string, cwd = ''): Campaign | undefined {
    const agent = this.hostContext.host.agent(id)
    const former = this.departed
      .get(cwd)
      ?.find((campaign) => agent && campaign.state && campaign.actorOf(agent, campaign.state).kind !== 'bystander')
    if (!former || !agent) return undefined
    const present = this.inFolder(cwd)
    if (!present || !existsSync(present.folder.journalPath)) return former
    present.refresh()
    const isBack = present.state?.id === former.state?.id
    // Whatever becomes of the journal from here on, it is no longer the move's doing.
    if (isBack && present.driver)
      this.departed.set(cwd, this.departed.get(cwd)?.filter((each) => each !== former) ?? [])
    return isBack || this.hostContext.host.isRoot(agent) ? undefined : former
  }

  /** Every campaign that an agent of this host has come near, one for each folder. */
  get all(): Campaign[] {
    return [...this.byRoot.values()]
  }

  inFolder(cwd: string | undefined): Campaign | undefined {
    if (cwd === undefined) return undefined
    const known = this.byFolder.get(cwd)
    if (known && !known.departure) return known
    const root = realPath(cwd)
    const last = this.byRoot.get(root)
    const campaign = last && !last.departure ? last : new Campaign(root, this.hostContext, (last ?? known)?.release())
    // The run is still answerable for it.
    if (known?.haltReason) campaign.involvement ??= { refusal: known.haltReason }
    this.byRoot.set(root, campaign)
    this.byFolder.set(cwd, campaign)
    return campaign
  }

  /** The campaign in this agent's folder, up to date. */
  of(agent: Agent | undefined): Campaign | undefined {
    const campaign = agent && this.at(agent.session)
    campaign?.refresh()
    return campaign
  }

  /** As `of`, for the hooks around a tool call, of which a model sends many at once. */
  forCall(agent: Agent): Campaign | undefined {
    const campaign = this.at(agent.session)
    const now = Date.now()
    if (!campaign || (!campaign.state && Math.abs(now - campaign.lookedAt) < IDLE_LOOK_MS)) return campaign
    campaign.lookedAt = now
    campaign.refresh()
    return campaign
  }

  require(agent: Agent | undefined): { agent: Agent; campaign: Campaign } {
    const campaign = this.of(agent)
    if (agent && campaign) return { agent, campaign }
    throw new Refusal('NO_CAMPAIGN', 'This session has no workspace.', 'Open a project folder and try again.')
  }

  /** The campaigns with a say in an agent's call: its own folder's, then those that this host drives elsewhere. */
  concerning(own: Campaign | undefined): Campaign[] {
    const others = this.driven.length === 0 ? this.driven : this.driven.filter((campaign) => campaign !== own)
    return own && (own.state || own.journal.damage) ? [own, ...others] : others
  }

  /** Keeps a listener attached only while some campaign runs here, so that an idle host does not pay for it. */
  whileDriving(attach: () => () => void): void {
    this.listeners.push({ attach })
  }

  private rewire(): void {
    for (const [cwd, campaign] of this.byFolder)
      if (campaign.departure && this.driven.includes(campaign))
        this.departed.set(cwd, [campaign, ...(this.departed.get(cwd) ?? [])])
    this.driven = this.all.filter(({ driver }) => driver)
    for (const listener of this.listeners) {
      if (this.driven.length > 0) listener.detach ??= listener.attach()
      else {
        listener.detach?.()
        listener.detach = undefined
      }
    }
  }

  async close(): Promise<void> {
    const { host } = this.hostContext
    for (const { state } of this.driven) {
      const lead = state?.approved && !state.ended ? host.agent(state.lead) : undefined
      // After a reload the lead would go on waiting for a report.
      if (lead) host.leaveNote(lead, `The Teamwork plugin was stopped, and the campaign with it. ${RESUME}`)
    }
    await Promise.all(this.all.map((campaign) => campaign.release()))
  }
}
