// Loads the plugin in the real host with a stopwatch around each of its tool hooks.
import { writeFileSync } from 'node:fs'
import { apply as applyTeamwork } from '../index.ts'
import type { Context, HostEvents, Services, ToolCall } from '../src/host/types.ts'

type Listener = (...args: unknown[]) => unknown

/** Per tool call, in order: microseconds in the hooks up to their hand-over, and in the sweep after the tool has run. */
export type Samples = { tool: string; micros: number; sweepMicros: number }[]

export function apply(ctx: Context, { output }: { output: string }): void {
  const spent = new Map<ToolCall, number>()
  const swept = new Map<ToolCall, number>()

  const timedAfter =
    (listener: HostEvents['tools/execute']): HostEvents['tools/execute'] =>
    async (call, next) => {
      let returned = 0
      const result = await listener(call, () => next().finally(() => (returned = performance.now())))
      swept.set(call, (performance.now() - returned) * 1000)
      return result
    }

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
    on(name, listener, options) {
      const inner = name.startsWith('tools/') ? timed(listener as Listener) : listener
      const outer = name === 'tools/execute' ? timedAfter(inner as HostEvents['tools/execute']) : inner
      return ctx.on(name, outer as typeof listener, options)
    },
    inject: (names, use) =>
      ctx.inject(names, (scope) =>
        use(names[0] === 'tools' ? ({ tools: timedTools(Reflect.get(scope, 'tools')) } as Services) : scope),
      ),
  }
  applyTeamwork(watched, { approval: 'auto' })
  process.on('exit', () => {
    const samples: Samples = [...spent].map(([call, micros]) => ({
      tool: call.name,
      micros,
      sweepMicros: swept.get(call) ?? 0,
    }))
    writeFileSync(output, JSON.stringify(samples))
  })
}
