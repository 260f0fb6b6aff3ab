// The host refuses an edit to a file that was written since its agent read it, even if the content is the same again.
// Newer hosts do not, so there we ask for it: replacing a whole file unseen would undo another worker's edit.
import type { Agent, Context, FileTarget, WriteIntent } from './types.ts'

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

  constructor(ctx: Context, isInTeam: (agent: Agent) => boolean) {
    this.ctx = ctx
    const stopReads = ctx.on('fs/observed', (target, { version }, actor) => {
      if (actor?.agent) this.note(actor.agent, target, version)
    })
    const stopWrites = ctx.on(
      'fs/write-intent',
      async (target, actor, next) =>
        (await next()) ?? (actor?.agent && isInTeam(actor.agent) ? this.intentOf(actor.agent, target) : undefined),
      { prepend: true },
    )
    this.stop = () => [stopReads, stopWrites].forEach((stop) => stop())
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

  private note(agent: Agent, target: FileTarget, version: string | undefined): void {
    const readings = this.byAgent.get(agent) ?? new Map<string, Reading>()
    if (version === undefined) readings.delete(target.targetKey)
    else this.byAgent.set(agent, readings.set(target.targetKey, { agent, target, version }))
  }

  private intentOf(agent: Agent, { targetKey }: FileTarget): WriteIntent {
    const version = this.byAgent.get(agent)?.get(targetKey)?.version
    return version === undefined ? { kind: 'createIfAbsent' } : { kind: 'replaceIfVersion', version }
  }

  private async versionOf(target: FileTarget): Promise<string | undefined> {
    const info = await this.ctx
      .get('fs')
      ?.stat(target)
      .catch(() => undefined)
    return info?.version
  }
}
