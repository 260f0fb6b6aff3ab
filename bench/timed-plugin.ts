// Loads the built plugin in the real host with a stopwatch around each hook, and adds a /bench command to read them.
import { setTimeout } from 'node:timers/promises'
import { isRecord } from '../src/base/validation.ts'
import type { Context, ToolCall, ToolResult } from '../src/host/types.ts'

type Listener = (...args: unknown[]) => unknown

export interface Samples {
  /** Per tool call: microseconds in the hooks up to their hand-over, in the sweep after the tool has run, and in what the hooks put off. */
  calls: { micros: number; sweepMicros: number; laterMicros: number }[]
  /** Microseconds by hook, and by action. */
  hooks: Record<string, number[]>
  actions: Record<string, number[]>
}

const STEP_HOOKS = new Set(['agent/created', 'agent/pre-step', 'agent/turn-stopping', 'system-prompt/assemble'])
const SOAKED_FILES = 1_000
const microsSince = (started: number): number => (performance.now() - started) * 1000

/** The same object with some methods replaced. The host's objects need their own `this`. */
function overlaid<Target extends object>(target: Target, methods: Record<string, Listener>): Target {
  return new Proxy(target, {
    get(_target, key) {
      const value: unknown = (typeof key === 'string' && methods[key]) || Reflect.get(target, key)
      return typeof value === 'function' ? value.bind(target) : value
    },
  })
}

/** Until the result is called, work that is left to `setImmediate` is timed too. */
function timeWhatIsPutOff(sample: Samples['calls'][number]): () => void {
  const { setImmediate } = globalThis
  const timed = (work: () => void): unknown =>
    setImmediate(() => {
      const started = performance.now()
      work()
      sample.laterMicros += microsSince(started)
    })
  Object.assign(globalThis, { setImmediate: timed })
  return () => Object.assign(globalThis, { setImmediate })
}

export async function apply(ctx: Context, { plugin }: { plugin: string }): Promise<void> {
  let spent = new Map<ToolCall, Samples['calls'][number]>()
  let [hooks, actions]: [Samples['hooks'], Samples['actions']] = [{}, {}]
  const toolHooks = new Map<string, Listener[]>()
  let lastWrite: { call: ToolCall; result: ToolResult } | undefined

  const sampleOf = (call: unknown): Samples['calls'][number] => {
    const sample = spent.get(call as ToolCall) ?? { micros: 0, sweepMicros: 0, laterMicros: 0 }
    spent.set(call as ToolCall, sample)
    return sample
  }

  // Tool hooks do all their work before they call `next`, but for the sweep, which also follows it.
  const timedToolHook = (name: string, listener: Listener): Listener => {
    toolHooks.set(name, [...(toolHooks.get(name) ?? []), listener])
    return (...args) => {
      const [next, sample] = [args.at(-1), sampleOf(args[0])]
      let [handedOn, returned]: (number | undefined)[] = []
      const stopAndGoOn = (): unknown => {
        handedOn = performance.now()
        const rest = (next as Listener)()
        return name === 'tools/execute' ? Promise.resolve(rest).finally(() => (returned = performance.now())) : rest
      }
      const given = typeof next === 'function' ? [...args.slice(0, -1), stopAndGoOn] : args
      const stopTiming = name === 'tools/result' ? timeWhatIsPutOff(sample) : undefined
      const started = performance.now()
      const result = listener(...given)
      sample.micros += ((handedOn ?? performance.now()) - started) * 1000
      stopTiming?.()
      if (name !== 'tools/execute') return result
      return Promise.resolve(result).finally(() => (sample.sweepMicros += microsSince(returned ?? performance.now())))
    }
  }

  const timedStepHook =
    (name: string, listener: Listener): Listener =>
    (...args) => {
      const next = args.at(-1)
      let hostMicros = 0
      const hostPart = async (): Promise<unknown> => {
        const handedOn = performance.now()
        return Promise.resolve((next as Listener)()).finally(() => (hostMicros = microsSince(handedOn)))
      }
      const started = performance.now()
      const result = listener(...(typeof next === 'function' ? [...args.slice(0, -1), hostPart] : args))
      const stop = (): unknown => (hooks[name] ??= []).push(microsSince(started) - hostMicros)
      if (result instanceof Promise) return result.finally(stop)
      stop()
      return result
    }

  const timedService = (name: string, service: object): object => {
    const call = (method: string, ...args: unknown[]): unknown =>
      (Reflect.get(service, method) as Listener).apply(service, args)
    if (name === 'tools')
      return overlaid(service, { guard: (guard) => call('guard', timedToolHook('guard', guard as Listener)) })
    if (name !== 'systemPrompt') return service
    return overlaid(service, {
      variable: (key, text) => call('variable', key, timedStepHook('charter', text as Listener)),
    })
  }

  const on = (name: string, listener: Listener, options?: object): unknown => {
    const timed = name.startsWith('tools/') ? timedToolHook : STEP_HOOKS.has(name) ? timedStepHook : undefined
    return (ctx.on as Listener)(name, timed?.(name, listener) ?? listener, options)
  }
  const inject = (names: string[], use: Listener): unknown =>
    (ctx.inject as Listener)(names, (scope: object) =>
      use(
        new Proxy(scope, {
          get: (_scope, key) =>
            typeof key === 'string' && names.includes(key)
              ? timedService(key, Reflect.get(scope, key))
              : Reflect.get(scope, key),
        }),
      ),
    )
  const { apply: applyTeamwork } = (await import(plugin)) as typeof import('../index.ts')
  applyTeamwork(overlaid(ctx, { on: on as Listener, inject: inject as Listener }), { approval: 'auto' })

  ctx.on('tools/execute', async (call, next) => {
    const started = performance.now()
    const result = await next()
    if (call.name === 'write') lastWrite = { call, result }
    if (call.name === 'teamwork' && isRecord(call.arguments))
      (actions[`${String(call.arguments.action)}${result.isError ? ', refused' : ''}`] ??= []).push(
        microsSince(started),
      )
    return result
  })

  /** Plays the last write to the hooks again and again. The host sees none of it, so its own heap stays still. */
  const soak = async (count: number): Promise<void> => {
    if (!lastWrite || !isRecord(lastWrite.call.arguments)) throw new Error('Nothing has been written yet.')
    const { call: model, result } = lastWrite
    const { file_path: path, content } = lastWrite.call.arguments
    const hook = async (name: string, ...args: unknown[]): Promise<unknown> =>
      (await Promise.all((toolHooks.get(name) ?? []).map((listener) => listener(...args)))).find(Boolean)
    for (let index = 0; index < count; index++) {
      const call = {
        ...model,
        token: Symbol(),
        arguments: { file_path: `${String(path)}${index % SOAKED_FILES}`, content },
      }
      const refusal = (await hook('tools/pre-execute', call, async () => undefined)) ?? (await hook('guard', call))
      if (refusal) throw new Error(JSON.stringify(refusal))
      await hook('tools/execute', call, async () => result)
      await hook('tools/post-execute', call, result, async () => ({ kind: 'accept' }))
      await hook('tools/result', call, result)
      if (index % 1_000 === 0) await setTimeout(1)
    }
  }

  const take = (): Samples => {
    const samples = { calls: [...spent.values()], hooks, actions }
    ;[spent, hooks, actions] = [new Map(), {}, {}]
    return samples
  }

  const heap = async (): Promise<number> => {
    take()
    // A timer for the views may still hold what is being measured.
    await setTimeout(400)
    if (!globalThis.gc) throw new Error('Start the host with --expose-gc.')
    globalThis.gc()
    const { heapUsed, arrayBuffers } = process.memoryUsage()
    return heapUsed + arrayBuffers
  }

  ctx.inject(['commands'], ({ commands }) =>
    commands.register({
      name: 'bench',
      description: 'Read the stopwatches',
      async handler({ rawInput }) {
        const [verb, count] = rawInput.trim().split(' ')
        const value = verb === 'take' ? take() : verb === 'soak' ? await soak(Number(count)) : await heap()
        return { kind: 'success', text: JSON.stringify(value ?? null) }
      },
    }),
  )
}
