// A plugin that loads the installed dsh-teamwork in the real host, but shows it the services of a later version.
// Each shape has only what that version has, so reaching for an older name fails.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'

export type Shape = '0.1' | '0.2 nested' | '0.2 flat'

const CHILD_CAP = 2
const failure = (code: string) => Object.assign(new Error(code), { code })

interface Options {
  plugin: string
  shape: Shape
  log: string
  /** Where the user's chats work, although their headers name the project. */
  worktree?: string
}

export async function apply(ctx, { plugin, shape, log, worktree }: Options) {
  const note = (what: string) => appendFileSync(log, `${what}\n`)
  const latest = shape === '0.2 flat'
  const folders = new Map<string, string>()
  const folderOf = (session) => folders.get(session.id) ?? worktree ?? session.header.cwd
  const active = new Map<string, PromiseWithResolvers<object>>()

  ctx.on('subagent/end', (info) => {
    active.get(info.id)?.resolve(info)
    active.delete(info.id)
  })
  const admit = async (id: string, start: () => Promise<unknown>) => {
    if (shape !== '0.1' && active.size >= CHILD_CAP) throw (note('refused'), failure('ACTIVATION_LIMIT_REACHED'))
    const settled = Promise.withResolvers<object>()
    active.set(id, settled)
    await start()
    return { result: settled.promise }
  }

  const subagents = (real) => {
    const release = (parent, ids) => real.drainContinuableChildren(parent, ids)
    const common = {
      getProvider: (name) => real.getProvider(name),
      async sendMessage(sender, id, content, { signal }) {
        const source = { kind: 'agent-message', senderSessionId: sender.id }
        await admit(id, () => real.followup(sender, id, content, { source, signal }))
        note('sendMessage')
      },
    }
    const startActivation = async (spec) => {
      const { provider, label, childId, signal, delivery } = spec
      const { parent, prompt, agentOptions, cwd } = latest ? spec : spec.request
      folders.set(childId, cwd ?? folderOf(parent.session))
      const request = { parent, prompt, agentOptions }
      const { result } = await admit(childId, () =>
        real.startContinuable({ provider, label, childId, signal, request }),
      )
      note(`startActivation ${delivery}`)
      return { childId, result, dispose: () => (note('dispose'), release(parent, [childId])) }
    }
    const startContinuable = ({ request, ...spec }) => {
      const guidance = { type: 'text', text: `Finish with send_message({ agent_id: "${request.parent.id}" }).` }
      return real.startContinuable({ ...spec, request: { ...request, prompt: [...request.prompt, guidance] } })
    }
    if (shape === '0.1') return { ...common, startContinuable, drainContinuableChildren: release }
    return { ...common, startActivation, ...(!latest && { drainChildren: release }) }
  }

  const shell = (real) => ({
    resolve: (request) => ({ ...real.resolve(request), onExpiry: request.onExpiry ?? 'kill' }),
    async [shape === '0.1' ? 'start' : 'execute'](spec) {
      note(`shell ${spec.onExpiry}`)
      return real.start(spec)
    },
  })

  // The real host has no promotion, so a background call that says so stands in for one that timed out.
  const calls = new WeakMap()
  const isSlow = (call) => latest && call?.arguments?.description === 'slow'
  const asSeen = (call) => {
    if (isSlow(call) && !calls.has(call))
      calls.set(call, { ...call, arguments: { ...call.arguments, run_in_background: undefined } })
    return calls.get(call) ?? call
  }

  const tools = (real) => ({
    register: (tool) => real.register(tool),
    get: (name, agent) => real.get(name, agent),
    guard: (guard) => real.guard((call) => guard(asSeen(call))),
    ...(latest && { resolve: () => undefined }),
  })
  const jobs = (real) => ({
    list: (owner) => real.list(typeof owner === (latest ? 'string' : 'object') ? { id: owner.id ?? owner } : undefined),
  })
  const systemPrompt = (real) => ({
    variable: (name, value) => real.variable(name, value),
    context: (entry) => real.context({ ...entry, text: (given) => (entry.text(given), entry.text(given)) }),
  })
  const reshapers = { subagents, shell, tools, jobs, systemPrompt }
  const service = (name, real) => {
    if (name === 'workingDirectory') return shape === '0.1' ? undefined : { get: folderOf }
    return real && reshapers[name] ? reshapers[name](real) : real
  }

  const listeners = {
    'agent/created': (listener) => (event) => {
      if (listener({ ...event, source: 'startup' }) !== undefined) note('agent/created cut short')
    },
    'system-prompt/assemble': (listener) => async (assembly, given, next) => {
      if (!latest) return listener(assembly, given, next)
      const { tools: declared, ...presentation } = await next()
      return { ...(await listener(presentation, given, async () => presentation)), tools: declared }
    },
    'tools/result': (listener) => (call, result) =>
      listener(asSeen(call), isSlow(call) ? { ...result, value: { ...result.value, kind: 'promoted' } } : result),
  }
  const shaped = (name, listener) =>
    listeners[name]?.(listener) ??
    (name.startsWith('tools/') ? (call, ...more) => listener(asSeen(call), ...more) : listener)

  // A call fails if its tool was registered anew since the step began.
  const admitted = new WeakMap()
  ctx.on(
    'agent/pre-step',
    ({ agent }, next) => (admitted.set(agent, ctx.get('tools').get('teamwork', agent)), next()),
    { prepend: true },
  )
  ctx.on('tools/pre-execute', ({ name, agent }, next) => {
    const replaced = latest && name === 'teamwork' && admitted.get(agent) !== ctx.get('tools').get(name, agent)
    return replaced ? { kind: 'deny', reason: 'unknown tool "teamwork"' } : next()
  })

  const newTools = {
    working_directory: ({ cd }, { session }) => folders.set(session.id, resolve(folderOf(session), cd)),
    apply_patch({ input }, { session }) {
      for (const [, path, content] of input.matchAll(/Add File: (.*)\n\+(.*)/g)) {
        mkdirSync(dirname(resolve(folderOf(session), path)), { recursive: true })
        writeFileSync(resolve(folderOf(session), path), content)
      }
    },
    message_lead: (_input, { id, session }) =>
      ctx
        .get('agents')
        .get(session.header.parentSession)
        .steer({
          id: crypto.randomUUID(),
          role: 'user',
          content: [{ type: 'text', text: 'A word from a member.' }],
          source: { kind: 'agent-message', senderSessionId: id },
        }),
    plugin_manager: () => undefined,
    enter_worktree: () => undefined,
    subagent_oar: () => undefined,
  }
  ctx.inject(['tools'], (scope) => {
    for (const [name, run] of Object.entries(newTools)) {
      scope.tools.register({
        name,
        description: name,
        parameters: { type: 'object' },
        output: { schema: {}, render: () => [{ type: 'text', text: `${name} ran` }] },
        execute: async (input, { agent }) => (run(input, agent), null),
      })
    }
  })

  const scoped = (scope) => ({
    logger: { warn: (text) => note(`warning ${text}`) },
    effect: (setUp) => scope.effect(setUp),
    get: (name) => service(name, scope.get(name)),
    on: (name, listener, options) => scope.on(name, shaped(name, listener), options),
    inject: (names, use) =>
      scope.inject(names, (inner) =>
        use({ ...scoped(inner), ...Object.fromEntries(names.map((name) => [name, service(name, inner[name])])) }),
      ),
  })
  const teamwork = await import(plugin)
  teamwork.apply(scoped(ctx), { approval: 'auto' })
}
