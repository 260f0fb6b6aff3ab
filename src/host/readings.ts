// The host refuses an edit to a file that was written since its agent read it, even if the content is the same again.
import type { Agent, Context, FileTarget } from './types.ts'

interface Reading {
  agent: Agent
  target: FileTarget
  version: string
}

export class Readings {
  private readonly ctx: Context
  /** By each file's real path. */
  private readonly byAgent = new WeakMap<Agent, Map<string, Reading>>()
  readonly stop: () => void

  constructor(ctx: Context) {
    this.ctx = ctx
    this.stop = ctx.on('fs/observed', (target, { version }, actor) => {
      const agent = actor?.agent
      if (!agent || version === undefined) return
      const readings = this.byAgent.get(agent) ?? new Map<string, Reading>()
      this.byAgent.set(agent, readings.set(target.targetKey, { agent, target, version }))
    })
  }

  /** Notes who has read these files as they are now. Give the result those that are as they were again. */
  async keep(paths: string[]): Promise<(intact: string[]) => Promise<void>> {
    const agents = this.ctx.get('agents')?.list() ?? []
    const all = agents.flatMap((agent) => paths.flatMap((path) => this.byAgent.get(agent)?.get(path) ?? []))
    const versions = await Promise.all(all.map(({ target }) => this.versionOf(target)))
    const current = all.filter(({ version }, index) => version === versions[index])
    return async (intact) => {
      const renewable = new Set(intact)
      for (const { agent, target } of current.filter((each) => renewable.has(each.target.targetKey))) {
        const version = await this.versionOf(target)
        if (version !== undefined) this.ctx.emit('fs/observed', target, { kind: 'present', version }, { agent })
      }
    }
  }

  private async versionOf(target: FileTarget): Promise<string | undefined> {
    const info = await this.ctx
      .get('fs')
      ?.stat(target)
      .catch(() => undefined)
    return info?.version
  }
}
