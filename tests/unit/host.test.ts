// Shapes of newer hosts that the real one cannot be made to take.
import { rmSync, writeFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { MEMBER_PREFIX } from '../../src/engine/budget/spawns.ts'
import { CUT } from '../../src/engine/proof/output.ts'
import { Host } from '../../src/host/host.ts'
import { kindOfCall, namesOwnerRoute } from '../../src/host/tool-calls.ts'
import { ScratchSpace } from '../../src/runtime/copies/scratch-space.ts'
import { Tree } from '../../src/workspace/tree.ts'
import { folderWith } from './scratch.ts'

function hostWith(services: object) {
  const listeners: [string, Function][] = []
  const cleanUps: Function[] = []
  const warn = vi.fn<(text: string) => void>()
  const host = new Host({
    logger: { warn },
    get: (name) => services[name],
    on: (name, listener) => (listeners.push([name, listener]), () => undefined),
    inject: (names, use) => names.every((name) => services[name]) && use(services),
    effect: (setUp) => cleanUps.push(setUp()),
  } as any)
  const emit = (event: string, ...args: unknown[]) =>
    Promise.all(listeners.filter(([name]) => name === event).map(([, listener]) => listener(...args)))
  return { host, emit, warn, unload: () => Promise.all(cleanUps.map((cleanUp) => cleanUp())) }
}

const agentOf = (id: string, header = {}, more = {}): any => ({
  id,
  session: { id, header: { cwd: '/project', ...header } },
  inbox: { nextStep: [], nextTurn: [] },
  whenIdle: async () => undefined,
  cancel: vi.fn<() => void>(),
  ...more,
})
const { signal } = new AbortController()
const shift = {
  lead: agentOf('lead'),
  id: 'member',
  workspace: '/project',
  label: 'worker',
  text: 'Go.',
  revive: false,
  signal,
}
const nothing = () => undefined

test('a member ends with its activation, even one whose result rejects', async () => {
  const startActivation = async () => ({ result: Promise.reject(new Error('capture failed')) })
  const { host } = hostWith({ subagents: { startActivation } })
  expect(await host.members.run(shift)).toMatchObject({ reason: 'Its session failed: capture failed', lost: false })
})

test("a member takes the lead's current model, or another from the same provider", async () => {
  const startActivation = vi.fn<(spec: any) => any>(async () => ({ result: Promise.resolve() }))
  const lead = agentOf('lead', {}, { model: { current: () => ({ provider: 'p', model: 'picked' }) } })
  const { host } = hostWith({ subagents: { startActivation } })
  await host.members.run({ ...shift, lead })
  await host.members.run({ ...shift, lead, model: 'other' })
  expect(startActivation.mock.calls.map(([spec]) => spec.agentOptions)).toEqual([
    { provider: 'p', model: 'picked' },
    { provider: 'p', model: 'other' },
  ])
})

test("stopping a member reaches its helpers, and not a user's fork of it", async () => {
  const child = (id: string, parentSession: string) => agentOf(id, { parentSession, origin: 'subagent' })
  const live = [child('helper', 'member'), child('deeper', 'helper'), child('other', 'lead')]
  live.push(agentOf('fork', { parentSession: 'member' }))
  const drainChildren = vi.fn<() => Promise<void>>()
  const { host } = hostWith({ subagents: { drainChildren }, agents: { get: () => shift.lead, list: () => live } })
  await host.members.stop('lead', ['member'])
  expect(drainChildren).toHaveBeenCalledWith(shift.lead, ['member'])
  expect(live.filter(({ cancel }) => cancel.mock.calls.length > 0).map(({ id }) => id)).toEqual(['helper', 'deeper'])
})

test.each([
  [
    { exitCode: 3, timedOut: false },
    { exitCode: 3, timedOut: false, interrupted: false, output: 'out\nerr' },
  ],
  [
    { exitCode: null, timedOut: true },
    { exitCode: null, timedOut: true, interrupted: false },
  ],
  [
    { exitCode: null, timedOut: false },
    { exitCode: null, interrupted: true },
  ],
])('a check can be read from the result of an execution: %j', async (exit, expected) => {
  const result = async () => ({ ...exit, signal: null, stdout: { text: 'out' }, stderr: { text: 'err' } })
  const shell = { resolve: (request) => request, execute: async () => ({ result }) }
  const { host } = hostWith({ shell, sandboxPolicy: { resolve: () => ({}) } })
  const request = { command: 'npm test', workdir: '/project', timeoutMs: 60_000, signal }
  expect(await host.runCommand(shift.lead, request)).toMatchObject(expected)
})

test.each([
  [true, ['first', 'middle', 'last']],
  [false, ['first', 'middle', 'last', CUT, 'last']],
])('every line of a check is heard, from a spill that the host kept (%s) or gave up', async (isKept, expected) => {
  const spill = folderWith({ spill: 'first\r\nmiddle\nlast' }).path('spill')
  const reads = [{ delta: 'last', stdoutSpillPath: spill }]
  const done = Promise.withResolvers<void>()
  const readOutput = () => {
    const read = reads.pop()
    if (read) done.resolve()
    else if (!isKept) rmSync(spill)
    return read ?? { delta: '' }
  }
  const start = vi.fn<(spec: object) => object>(() => ({ done: done.promise, exitCode: 0, signal: null, readOutput }))
  const { host } = hostWith({ shell: { resolve: (spec) => spec, start }, sandboxPolicy: { resolve: () => ({}) } })
  const heard: string[] = []
  const request = { command: 'npm test', workdir: '/project', timeoutMs: 60_000, signal, env: { A: 'b' } }
  await host.runCommand(shift.lead, { ...request, onLine: (line) => heard.push(line) })
  expect(start.mock.calls[0]![0]).toMatchObject({ env: { A: 'b' } })
  expect(heard).toEqual(expected)
})

test('where the assembly has no tools, hidden ones are masked from the first step until the plugin unloads', async () => {
  const masked = new Set<string>()
  const restrict = ({ deny: [name] }) => {
    if (name === 'report') throw new Error('unknown global tool')
    return (masked.add(name), () => masked.delete(name))
  }
  const agent = agentOf('member', {}, { ctx: { tools: { restrict } } })
  const { host, emit, unload } = hostWith({ tools: { resolve: nothing } })
  host.hideTools(() => ['report', 'write'])
  await emit('agent/created', { agent })
  expect([...masked]).toEqual(['write'])

  const assembly = { sections: [{ name: 'tool:write' }, { name: 'tool:read' }] }
  const assembled = await emit('system-prompt/assemble', assembly, { agent }, async () => assembly)
  expect(assembled).toEqual([{ sections: [{ name: 'tool:read' }] }])
  await unload()
  expect([...masked]).toEqual([])
})

test('an agent that is shutting down takes no message, and any other failure is passed on', () => {
  const { host } = hostWith({})
  const failing = (code: string) => {
    const fail = () => {
      throw Object.assign(new Error(code), { code })
    }
    return agentOf('lead', {}, { steer: fail, inject: fail })
  }
  expect(() => host.tell(failing('AGENT_CLOSED'), 'Report.')).not.toThrow()
  expect(() => host.leaveNote(failing('AGENT_INPUT_CLOSED'), 'Note.')).not.toThrow()
  expect(() => host.leaveNote(failing('OTHER'), 'Note.')).toThrow('OTHER')
})

test('a reply that is still streaming is a sign of life', async () => {
  const { host, emit } = hostWith({})
  const alive: string[] = []
  host.onActivity((id) => alive.push(id))
  await emit('agent/assistant-stream', { agent: agentOf('member') })
  expect(alive).toEqual(['member'])
})

test('a host that has no way to start a member or to run a check, is told what it lacks', () => {
  const subagents = { getProvider: nothing, sendMessage: nothing }
  const { host } = hostWith({ subagents, shell: { resolve: nothing } })
  expect(host.supportProblem()?.message).toMatch(/shell\.start or shell\.execute, subagents\.startContinuable or/)
})

test('a registration that the host refuses is a warning, and a skill needs no skills service', () => {
  const skill = { name: 'guide', description: 'A guide', content: 'Text' }
  const register = vi.fn<() => void>(() => {
    throw new Error('taken')
  })
  const { host, warn } = hostWith({ skills: { register } })
  host.registerSkill(skill)
  expect(register.mock.calls).toMatchObject([[{ ...skill, invocation: { modelInvocable: false } }]])
  expect(warn).toHaveBeenCalledWith('dsh-teamwork: taken')
  expect(() => hostWith({}).host.registerSkill(skill)).not.toThrow()
})

test('a patch writes every file that it adds, updates, moves or deletes', () => {
  const input = [
    '*** Begin Patch',
    '  *** Add File: new file.txt ',
    '+*** Delete File: content',
    '*** Update File: old.txt',
    '*** Move to: moved.txt',
    ' *** Delete File: context',
    '*** Delete File: gone.txt',
    '*** End Patch',
  ].join('\r\n')
  expect(kindOfCall({ name: 'apply_patch', arguments: { input } } as any)).toEqual({
    kind: 'patch',
    paths: ['new file.txt', 'old.txt', 'moved.txt', 'gone.txt'],
  })
})

test("the browser is judged by its address, and newer routes count as the owner's channel", () => {
  const navigate: any = { name: 'stagehand_navigate', arguments: { url: 'https://example.com' } }
  expect(kindOfCall(navigate)).toEqual({ kind: 'web', address: 'https://example.com' })
  const routes = ['remote.mux', 'session/prompt', 'session/login']
  expect(routes.map((route) => namesOwnerRoute(`$DSH_WEB_URL/api/${route}`))).toEqual([true, true, false])
})

test.each([
  [0, { kind: 'plugin', plugin: 'teamwork' }],
  [2, { kind: 'plugin', plugin: 'teamwork' }],
  [3, { kind: 'teamwork' }],
  [4, { kind: 'teamwork' }],
])('in session format %i, every message of ours has a source that the host keeps', async (version, source) => {
  const sent: any[] = []
  const keep = (message) => void sent.push(message)
  const inbox = { nextStep: [{}], nextTurn: [], remove: vi.fn<(id: string) => void>() }
  const lead = agentOf('lead', { version }, { steer: keep, inject: keep, inbox })
  const followup = async (_lead, id, _content, options) => (keep(options), emit('subagent/end', { id }))
  const { host, emit } = hostWith({ subagents: { followup } })
  host.leaveNote(lead, 'A note.')
  await host.members.run({ ...shift, lead, revive: true })
  host.tell(lead, 'A report.')
  await vi.waitFor(() => expect(sent).toHaveLength(4))
  expect(sent.map((each) => each.source)).toEqual([source, source, source, expect.any(Object)])
  expect(sent[3].source.kind === 'plugin').toBe(version < 3)
  for (const message of sent.slice(2)) await emit('agent/inbox/inserted', { agent: lead, message })
  expect(inbox.remove.mock.calls).toEqual([[sent[3].id]])
})

test("a session's workspace is the checkout that it works in, and a member's is fixed", () => {
  const { root, path } = folderWith({
    'tree/.git': 'gitdir: /repo/.git/worktrees/tree\r\n',
    'tree/src/a': '',
    'module/.git': 'gitdir: ../.git/modules/module\n',
  })
  const now = { folder: root, sandbox: root }
  const lead = agentOf('lead', { cwd: root })
  const child = (id: string, parentSession: string) => agentOf(id, { cwd: root, origin: 'subagent', parentSession })
  const { folders } = hostWith({
    workingDirectory: { get: () => now.folder },
    sandboxPolicy: { resolve: () => ({ workspaceRoot: now.sandbox }) },
    agents: { get: () => lead },
  }).host
  const after = (folder: string, sandbox = root) => (
    Object.assign(now, { folder, sandbox }),
    folders.workspace(lead.session)
  )
  expect(after(path('module'))).toBe(root)
  expect(after(path('tree/src'))).toBe(path('tree'))
  expect(after(path('elsewhere'), path('elsewhere'))).toBe(path('elsewhere'))
  expect(folders.workspace(child('helper', 'lead').session)).toBe(path('elsewhere'))
  folders.assign('member', path('tree'))
  expect(after(root)).toBe(root)
  const team = [child('member', 'lead'), child('its-helper', 'member')]
  expect(team.map(({ session }) => folders.workspace(session))).toEqual([path('tree'), path('tree')])
})

test('a member may write to its helpers, but is told that the lead would not get its message', async () => {
  const { host, emit } = hostWith({})
  host.closeParentChannel()
  const send = async (from: string, to: string) => {
    const call = { name: 'send_message', arguments: { agent_id: to }, agent: agentOf(from, { parentSession: 'lead' }) }
    return (await emit('tools/pre-execute', call, async () => ({ kind: 'allow' })))[0].kind
  }
  const member = `${MEMBER_PREFIX}1`
  expect([await send(member, 'lead'), await send(member, 'x'), await send('x', 'lead')]).toEqual([
    'deny',
    'allow',
    'allow',
  ])
})

test("a warning is the first line of the owner's card, and the question its first paragraph", async () => {
  const ask = vi.fn<(request: any) => any>(async () => ({ answers: [] }))
  await hostWith({ userQuestions: { ask } }).host.askOwner(
    shift.lead,
    'Allow ![x](y)?',
    'All of it.',
    signal,
    'Beware.',
  )
  expect(ask.mock.calls[0]![0].questions[0].detail).toBe('### Beware.\n\nAllow !\\[x\\](y)?\n\n```\nAll of it.\n```')
})

test.each([
  ['C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\PowerShell.exe', true],
  ['C:\\Program Files\\PowerShell\\7\\pwsh.exe', false],
  [undefined, false],
])('%s is Windows PowerShell 5.1: %s', (pwshPath, isOld) => {
  expect(hostWith({ shell: { pwshPath } }).host.hasOldPowerShell).toBe(isOld)
})

test('where commands can write only the workspace, as on Windows, scratch folders lie in it', async () => {
  const { root, path } = folderWith()
  const runCommand = async (_lead, { command }) => {
    const [, file = ''] = command.split("'")
    if (file.startsWith(root)) writeFileSync(file, 'kept')
  }
  const scratch = new ScratchSpace({ shell: 'pwsh', runCommand } as any, new Tree(root, folderWith().root, false))
  expect(await scratch.forCommands(shift.lead, 'results')).toContain(path('.teamwork/scratch'))
  expect(scratch.caveat).toMatch(/^[^&]*Copy-Item[^&]*$/)
  await scratch.close()
})
