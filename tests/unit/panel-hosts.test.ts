// Hosts newer than the pinned one, played by stand-ins with the shapes that their sources show.
import { expect, test, vi } from 'vitest'
import { isTrusted, serve } from '../../src/host/route.ts'
import { openChat, openTranscript, readToolBlock, rootSession, runCommand } from '../../src/panel/host.ts'
import { liveUrl } from '../../src/panel/poll.ts'

function contextWith(services: Record<string, unknown>) {
  const undo: (() => void)[] = []
  const ctx: any = {
    ...services,
    get: (name: string) => services[name],
    inject: (names: string[], use: any) => names.every((name) => name in services) && use(ctx),
    effect: (setUp: any) => undo.push(setUp()),
    unload: () => undo.forEach((each) => each()),
  }
  return ctx
}

const answer = async (query: URLSearchParams, known?: string) =>
  known ? { status: 304, etag: known } : { status: 200, etag: '"1"', body: JSON.stringify(query.get('session')) }

test("the host's own fenced routes are preferred, need no web server, and are given back", async () => {
  const routes = new Set<any>()
  const register = (route: object) => (routes.add(route), () => routes.delete(route))
  const ctx = contextWith({ connection: { fetch: { register } } })
  serve(ctx, '/api/x', answer)
  const [route] = routes
  expect(route).toMatchObject({ path: '/api/x', methods: ['GET'], requestBody: 'buffered' })
  expect(await (await route.fetch(new Request('dsh-app://app/api/x?session=s'))).json()).toBe('s')
  const same = await route.fetch(new Request('http://localhost/api/x', { headers: { 'if-none-match': '"1"' } }))
  expect([same.status, same.headers.get('etag')]).toEqual([304, '"1"'])
  ctx.unload()
  expect(routes.size).toBe(0)
})

test('a raw route asks a host that has sign-in', async () => {
  const register = vi.fn<any>()
  serve(contextWith({ connection: { requestRejection: () => 401 }, webServer: { register } }), '/api/x', answer)
  const writeHead = vi.fn<any>(() => ({ end() {} }))
  await (register.mock.calls[0] as any)[0].handler({ method: 'GET', headers: { host: 'localhost' } }, { writeHead })
  expect(writeHead).toHaveBeenCalledWith(401, expect.anything())
})

test.each([
  ['127.0.0.2:80', true],
  ['[::1]:3000', true],
  ['127.0.0.1.other.example', false],
  ['BOX.lan:9', true],
  ['pinned.lan:8080', true],
  ['pinned.lan:8081', false],
  [undefined, false],
])('the Host %s is trusted: %s', (host, trusted) => {
  expect(isTrusted({ host }, ['box.lan', 'pinned.lan:8080'])).toBe(trusted)
})

test('the root chat is found without `current`, above a member but not above a fork', () => {
  const byId = {
    original: { id: 'original' },
    fork: { id: 'fork', parentId: 'original' },
    member: { id: 'member', parentId: 'fork', origin: 'subagent', retainedBy: { mainView: 1 } },
  }
  expect([rootSession({ byId }), rootSession({ byId, current: 'original' }), rootSession({ byId: {} })]).toEqual([
    'fork',
    'original',
    undefined,
  ])
  expect(liveUrl({ session: 'a&b', since: undefined })).toBe('api/teamwork/live?session=a%26b')
})

test('a command is sent while its session is retained, with no attachments', async () => {
  let retained: string | undefined
  const using = async (id: string, _options: object, work: () => Promise<unknown>) => {
    retained = id
    return work().finally(() => (retained = undefined))
  }
  const execute = async (id: string, line: string, submittedAttachments: unknown[]) => ({
    ok: true,
    value: { result: { kind: 'success', text: `${line} ${retained === id} ${submittedAttachments.length}` } },
  })
  const ctx = contextWith({ sessions: { using }, 'remote.commands': { execute } })
  expect(await runCommand(ctx, 's', '/teamwork-pause')).toEqual({ kind: 'success', text: '/teamwork-pause true 0' })

  const bound = (matched: boolean) =>
    contextWith({
      sessions: { binding: () => ({ session: { command: async () => ({ ok: true, value: { matched } }) } }) },
    })
  expect(await runCommand(bound(true), 's', '/teamwork-pause')).toBeUndefined()
  await expect(runCommand(bound(false), 's', '/teamwork-pause')).rejects.toThrow('does not know')
})

test('sessions are opened through the workspace view where `openSubagent` is gone', async () => {
  const openSession = vi.fn<any>()
  const ctx = contextWith({ sessions: {}, uiWorkspace: { openSession } })
  await openTranscript(ctx, 'lead', 'member')
  await openChat(ctx, 'lead')
  expect(openSession.mock.calls).toEqual([
    [{ parentSessionId: 'lead', childSessionId: 'member', mode: 'continuable' }],
    ['lead'],
  ])
  await expect(openChat(contextWith({ sessions: {} }), 'lead')).rejects.toThrow('no way')
})

test.each([[{ phase: 'preparing' }], [{ argsRaw: '{"action":"pl' }], [{ argsRaw: 'null' }], [undefined]])(
  'a tool call that is %j so far has no arguments and no result',
  (block) => expect(readToolBlock(block as any)).toEqual({ input: {}, result: undefined }),
)
