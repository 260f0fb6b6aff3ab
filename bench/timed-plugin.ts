// Loads the plugin in the real host with a stopwatch around each of its tool hooks.
import { writeFileSync } from 'node:fs'
import { apply as applyTeamwork } from '../index.ts'
import type { Context, Services, ToolCall } from '../src/host/types.ts'

type Listener = (...args: unknown[]) => unknown

/** Microseconds spent in the plugin, per tool call, in order. */
export type Samples = { tool: string; micros: number }[]

export function apply(ctx: Context, { output }: { output: string }): void {
  const spent = new Map<ToolCall, number>()

  // The hooks do all their work before they call `next`, so the host's share is what follows that call.
  const timed =
    (listener: Listener): Listener =>
    (...args) => {
      let handedOn: number | undefined
      const next = args.at(-1)
      const stopAndGoOn = (): unknown => {
        handedOn = performance.now()
        return (next as Listener)()
      }
      const given = typeof next === 'function' ? [...args.slice(0, -1), stopAndGoOn] : args
      const started = performance.now()
      const result = listener(...given)
      const elapsed = (handedOn ?? performance.now()) - started
      const call = args[0] as ToolCall
      spent.set(call, (spent.get(call) ?? 0) + elapsed * 1000)
      return result
    }

  const timedTools = (tools: Services['tools']): Services['tools'] => ({
    register: (tool) => tools.register(tool),
    get: (name, agent) => tools.get(name, agent),
    guard: (guard) => tools.guard(timed(guard as Listener) as typeof guard),
  })
  const watched: Context = {
    logger: ctx.logger,
    get: (name) => ctx.get(name),
    effect: (setUp) => ctx.effect(setUp),
    on: (name, listener, options) =>
      ctx.on(name, name.startsWith('tools/') ? (timed(listener as Listener) as typeof listener) : listener, options),
    inject: (names, use) =>
      ctx.inject(names, (scope) =>
        use(names[0] === 'tools' ? ({ tools: timedTools(Reflect.get(scope, 'tools')) } as Services) : scope),
      ),
  }
  applyTeamwork(watched, { approval: 'auto' })
  process.on('exit', () => {
    const samples: Samples = [...spent].map(([{ name }, micros]) => ({ tool: name, micros }))
    writeFileSync(output, JSON.stringify(samples))
  })
}
