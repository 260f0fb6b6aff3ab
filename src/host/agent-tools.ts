// Gives one agent other tools than the rest.
import { warn } from './services.ts'
import type { Agent, Context, ToolDefinition } from './types.ts'

/** Such a host fixes a step's tools before the step, and fails every call of one that is replaced meanwhile. */
const admitsToolsByStep = (ctx: Context): boolean => ctx.get('tools')?.resolve !== undefined

export class ToolOffers {
  private readonly ctx: Context
  private readonly waiting = new Map<string, (() => void)[]>()
  private unloaded = false

  constructor(ctx: Context) {
    this.ctx = ctx
    // At once: the next step picks its tools before any promise could settle.
    ctx.on('session/event', ({ id }, { type }) => {
      if (type === 'step/end' || type === 'turn/end') this.catchUp(id)
    })
    ctx.effect(() => () => {
      this.unloaded = true
      for (const id of this.waiting.keys()) this.catchUp(id)
    })
  }

  offer(agent: Agent, tool: ToolDefinition): () => void {
    let takeBack: (() => void) | undefined
    this.betweenSteps(agent, () => (takeBack = agent.ctx.tools.register(tool)))
    return () => this.betweenSteps(agent, () => takeBack?.())
  }

  private betweenSteps(agent: Agent, change: () => void): void {
    if (this.unloaded || agent.status !== 'running' || !admitsToolsByStep(this.ctx)) {
      this.catchUp(agent.id)
      change()
    } else this.waiting.set(agent.id, [...(this.waiting.get(agent.id) ?? []), change])
  }

  private catchUp(id: string): void {
    const changes = this.waiting.get(id) ?? []
    this.waiting.delete(id)
    try {
      for (const change of changes) change()
    } catch (error) {
      warn(this.ctx, error)
    }
  }
}

/** The host refuses to mask a tool that the agent does not inherit, and has no list of those that it does. */
function mask(agent: Agent, name: string): (() => void) | undefined {
  try {
    return agent.ctx.tools.restrict?.({ deny: [name] })
  } catch {
    return undefined
  }
}

export function hideTools(ctx: Context, hiddenFrom: (agent: Agent) => readonly string[]): void {
  const masks = new Map<Agent, Map<string, (() => void) | undefined>>()
  const maskOnly = (agent: Agent, hidden: readonly string[]): void => {
    const before = masks.get(agent)
    for (const [name, lift] of before ?? []) if (!hidden.includes(name)) lift?.()
    if (hidden.length === 0) masks.delete(agent)
    else masks.set(agent, new Map(hidden.map((name) => [name, before?.get(name) ?? mask(agent, name)])))
  }

  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    const hidden = agent ? hiddenFrom(agent) : []
    // Where the assembly no longer holds the tools, they have to be taken from the agent itself.
    if (agent && !assembly.tools) maskOnly(agent, hidden)
    if (hidden.length === 0) return assembly
    const sections = assembly.sections.filter(({ name }) => !hidden.some((tool) => name === `tool:${tool}`))
    const tools = assembly.tools?.filter(({ name }) => !hidden.includes(name))
    return { ...assembly, sections, ...(tools && { tools }) }
  })
  // A mask counts from the next step, so the first needs it sooner.
  ctx.on('agent/created', ({ agent }) => {
    if (admitsToolsByStep(ctx)) maskOnly(agent, hiddenFrom(agent))
  })
  ctx.on('agent/disposed', ({ agent }) => void masks.delete(agent))
  ctx.effect(() => () => masks.forEach((_names, agent) => maskOnly(agent, [])))
}
