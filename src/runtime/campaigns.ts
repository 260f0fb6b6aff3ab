// One `Campaign` for each folder that an agent of this host works in, whether or not a campaign exists there.
import { randomUUID } from 'node:crypto'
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
    return this.inFolder(this.hostContext.host.folders.workspace(session))
  }

  inFolder(cwd: string | undefined): Campaign | undefined {
    if (cwd === undefined) return undefined
    let campaign = this.byFolder.get(cwd)
    if (!campaign) {
      const root = realPath(cwd)
      campaign = this.byRoot.get(root) ?? new Campaign(root, this.hostContext)
      this.byRoot.set(root, campaign)
      this.byFolder.set(cwd, campaign)
    }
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
    this.driven = [...this.byRoot.values()].filter(({ driver }) => driver)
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
    await Promise.all([...this.byRoot.values()].map((campaign) => campaign.release()))
  }
}
