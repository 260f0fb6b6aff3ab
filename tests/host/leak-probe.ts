// A plugin whose /probe command lists what dsh-teamwork holds in the host's process.
import { createHook } from 'node:async_hooks'
import { existsSync, readdirSync, readlinkSync } from 'node:fs'

const HANDLES = new Set(['Timeout', 'FSEVENTWRAP', 'STATWATCHER'])
// The profile holds no package but ours and what it depends on.
const calledByPlugin = () => /profiles[\\/]web[\\/]node_modules/.test(new Error().stack!)
const inPlugin = (fiber) => fiber.name === 'teamwork' || (fiber.parent.fiber !== fiber && inPlugin(fiber.parent.fiber))

function openFiles(): string[] {
  if (!existsSync('/proc/self/fd')) return []
  const targets = readdirSync('/proc/self/fd').flatMap((fd) => {
    return existsSync(`/proc/self/fd/${fd}`) ? readlinkSync(`/proc/self/fd/${fd}`) : []
  })
  return targets.filter((path) => /[/.]teamwork\//.test(path))
}

export const inject = ['commands', 'agents', 'tools']

export function apply(ctx) {
  Error.stackTraceLimit = 50
  const handles = new Map<number, string>()
  createHook({
    init: (id, type) => void (HANDLES.has(type) && calledByPlugin() && handles.set(id, type)),
    destroy: (id) => void handles.delete(id),
  }).enable()
  const onProcess: [any, Function][] = []
  process.on('newListener', (event, listener) => calledByPlugin() && onProcess.push([event, listener]))

  const held = (agent) => ({
    listeners: Object.entries<any[]>(ctx.events['_hooks']).flatMap(([name, hooks]) =>
      hooks.filter((hook) => inPlugin(hook.ctx.fiber)).map(() => name),
    ),
    processListeners: onProcess.flatMap(([event, listener]) =>
      process.listeners(event).includes(listener as any) ? event : [],
    ),
    handles: [...handles.values()],
    files: openFiles(),
    tools: ctx.agents.list().flatMap((each) => ctx.tools.get('teamwork', each)?.name ?? []),
    commands: ctx.commands.list(agent).flatMap(({ name }) => (name.startsWith('teamwork') ? name : [])),
    members: ctx.agents.list().flatMap(({ id, session }) => (session.header.origin === 'subagent' ? id : [])),
  })
  ctx.commands.register({
    name: 'probe',
    description: 'List what Teamwork holds',
    handler: ({ agent }) => ({ kind: 'success', text: JSON.stringify(held(agent)) }),
  })
}
