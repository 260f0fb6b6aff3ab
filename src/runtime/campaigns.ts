import { randomUUID } from 'node:crypto'
import { hostname } from 'node:os'
import { Refusal } from '../engine/refusal.ts'
import type { Host } from '../host/host.ts'
import type { Agent, Session } from '../host/types.ts'
import { realPath } from '../workspace/paths.ts'
import { Campaign, type Setting } from './campaign.ts'
import { readConfig } from './config.ts'

/** One `Campaign` for each folder that an agent of this host works in, whether or not a campaign exists there. */
export class Campaigns {
  readonly setting: Setting
  private readonly byFolder = new Map<string, Campaign>()
  private readonly byRoot = new Map<string, Campaign>()

  constructor(host: Host, rawConfig: unknown) {
    const { config, problem } = readConfig(rawConfig)
    this.setting = {
      host,
      identity: { id: randomUUID(), pid: process.pid, machine: hostname(), approval: config.approval },
      obstacle: () => problem ?? host.supportProblem(),
    }
  }

  /** The campaign in this session's folder, as last read. */
  at({ header: { cwd } }: Session): Campaign | undefined {
    if (cwd === undefined) return undefined
    let campaign = this.byFolder.get(cwd)
    if (!campaign) {
      const root = realPath(cwd)
      campaign = this.byRoot.get(root) ?? new Campaign(root, this.setting)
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

  require(agent: Agent | undefined): { agent: Agent; campaign: Campaign } {
    const campaign = this.of(agent)
    if (agent && campaign) return { agent, campaign }
    throw new Refusal('NO_CAMPAIGN', 'This session has no workspace.', 'Open a project folder and try again.')
  }

  /** Campaigns that this host drives in other folders, whose files a chat here could still reach. */
  drivenBesides(own: Campaign | undefined): Campaign[] {
    const driven: Campaign[] = []
    for (const campaign of this.byRoot.values()) if (campaign.driver && campaign !== own) driven.push(campaign)
    return driven
  }

  async close(): Promise<void> {
    await Promise.all([...this.byRoot.values()].map((campaign) => campaign.release()))
  }
}
