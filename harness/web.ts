// Plays the user's browser against the web profile, over the host's own HTTP and WebSocket channels.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { boot, until, type Launch, type Place, type Running } from './dsh.ts'

export interface CommandResult {
  kind: 'success' | 'error'
  text: string
}

export interface Dialog {
  question: string
  detail: string
  choose(label: string): Promise<void>
  dismiss(): Promise<void>
}

export interface Chat {
  id: string
  say(text: string): Promise<void>
  command(line: string): Promise<CommandResult>
}

export interface Web {
  url: string
  running: Running
  /** Question dialogs that are open now. */
  dialogs: Dialog[]
  rpc<Value>(method: string, payload: object): Promise<Value>
  chat(folder?: string): Promise<Chat>
  attach(sessionId: string): Chat
  stop(): Promise<void>
}

interface Frame {
  rpcId: string
  payload: {
    type: string
    sessionId: string
    questionRpcId?: string
    questions?: { id: string; question: string; detail: string }[]
  }
}

export async function startWeb(place: Place, launch: Launch): Promise<Web> {
  const running = boot(place, 'web', ['--host', '127.0.0.1', '--port', '0', '--no-open'], launch)
  const url = await until(() => {
    if (running.child.exitCode !== null) throw new Error(`DSH exited:\n${running.output()}`)
    return /dsh web: (http:\/\/[\d.:]+)/.exec(running.output())?.[1]
  })
  const post = (path: string, body: object): Promise<Response> =>
    fetch(`${url}/api/${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })

  async function rpc<Value>(method: string, payload: object): Promise<Value> {
    const response = await post(method, { type: 'client-request', rpcId: randomUUID(), method, payload })
    const { result } = (await response.json()) as { result: { ok: boolean; value: Value; error: unknown } }
    if (!result.ok) throw new Error(`${method} failed: ${JSON.stringify(result.error)}`)
    return result.value
  }

  const dialogs = new Map<string, Dialog>()
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/events.mux`)
  socket.addEventListener('message', ({ data }) => {
    const { rpcId, payload } = JSON.parse(String(data)) as Frame
    if (payload.type === 'question/resolved') dialogs.delete(payload.questionRpcId ?? '')
    const asked = payload.type === 'question/requested' ? payload.questions?.[0] : undefined
    if (!asked) return
    const respond = async (result: object): Promise<void> => {
      dialogs.delete(rpcId)
      await post('respond', { type: 'client-response', rpcId, result })
    }
    const { sessionId } = payload
    dialogs.set(rpcId, {
      ...asked,
      choose: (label) =>
        respond({ ok: true, value: { sessionId, answer: { answers: [{ id: asked.id, selected: [label] }] } } }),
      dismiss: () => respond({ ok: false, error: { code: 'cancelled', message: 'Dismissed', details: {} } }),
    })
  })
  await once(socket, 'open')

  const attach = (id: string): Chat => ({
    id,
    say: (text) => rpc('session.prompt', { sessionId: id, mode: 'queue', content: [{ type: 'text', text }] }),
    command: async (line) =>
      (await rpc<{ result: CommandResult }>('commands/execute', { args: { agentId: id, line, images: [] } })).result,
  })
  return {
    url,
    running,
    rpc,
    attach,
    get dialogs() {
      return [...dialogs.values()]
    },
    async chat(path = place.workspace) {
      const { workspace } = await rpc<{ workspace: { workspaceId: string } }>('workspace.create', { path })
      return attach(
        (await rpc<{ sessionId: string }>('session.create', { workspaceId: workspace.workspaceId })).sessionId,
      )
    },
    async stop() {
      socket.close()
      running.child.kill()
      await running.exited
    },
  }
}
