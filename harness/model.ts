// A scripted stand-in for the DeepSeek API, on loopback. Each conversation is played by its own generator.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'

export interface Call {
  name: string
  input: object
}

/** One reply of the model: text, one or more tool calls, or an HTTP error. */
export type Reply = string | Call | Call[] | { httpStatus: number }

/** Yields replies, and gets back all that the host added to the conversation in response. */
export type Part = AsyncGenerator<Reply, void, string>

export interface Seat {
  /** A member's role, or `chat` for any other conversation. */
  role: string
  milestone: string
  /** The conversation's first message. */
  brief: string
  session: string
}

export type Script = (seat: Seat) => Part

interface WireMessage {
  role: string
  content: string | { text?: string }[] | null
}

interface Body {
  model: string
  messages: WireMessage[]
  tools?: { function: { name: string; description: string; parameters: object } }[]
}

export interface ModelRequest extends Seat {
  body: Body
  bytes: number
  /** What is new since the model's last reply. */
  news: string
}

export interface Model {
  url: string
  requests: ModelRequest[]
  /** Errors thrown by the script. */
  errors: unknown[]
  close(): void
}

const USAGE = { prompt_tokens: 1000, prompt_cache_hit_tokens: 600, completion_tokens: 50 }

export const call = (name: string, input: object = {}): Call => ({ name, input })
export const teamwork = (action: string, fields: object = {}): Call => call('teamwork', { action, ...fields })
export const write = (path: string, content: string): Call => call('write', { file_path: path, content })
export const read = (path: string): Call => call('read', { file_path: path })
export const bash = (command: string, more: object = {}): Call => call('bash', { command, description: 'Run', ...more })

export function textOf({ content }: WireMessage): string {
  return typeof content === 'string' ? content : (content ?? []).map(({ text }) => text ?? '').join('')
}

export async function startModel(script: Script): Promise<Model> {
  const requests: ModelRequest[] = []
  const errors: unknown[] = []
  const parts = new Map<string, Part>()
  let calls = 0

  async function replyTo(request: IncomingMessage): Promise<Reply> {
    const raw = await readText(request)
    const body = JSON.parse(raw) as Body
    // The host asks for a session title without offering tools.
    if (!body.tools) return 'Scripted session'
    const session = String(request.headers['x-deepseek-harness-session-id'])
    const [brief = ''] = body.messages.filter(({ role }) => role === 'user').map(textOf)
    const [, role = 'chat', milestone = '-'] = /^Teamwork role: ([\w-]+); milestone: (\S+)/.exec(brief) ?? []
    const seat = { role, milestone, brief, session }
    const since = body.messages.findLastIndex((message) => message.role === 'assistant' || message.role === 'system')
    const news = body.messages
      .slice(since + 1)
      .map(textOf)
      .join('\n')
    requests.push({ ...seat, body, bytes: Buffer.byteLength(raw), news })
    const part = parts.get(session) ?? script(seat)
    parts.set(session, part)
    return (await part.next(news)).value ?? 'Nothing more to do.'
  }

  function send(response: ServerResponse, reply: Reply): void {
    if (typeof reply === 'object' && 'httpStatus' in reply) {
      return void response.writeHead(reply.httpStatus).end('{"error":{"message":"scripted failure"}}')
    }
    const toolCalls = (typeof reply === 'string' ? [] : [reply].flat()).map(({ name, input }, index) => ({
      index,
      id: `call_${++calls}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }))
    const delta = typeof reply === 'string' ? { content: reply } : { tool_calls: toolCalls }
    const finish = { index: 0, delta: {}, finish_reason: typeof reply === 'string' ? 'stop' : 'tool_calls' }
    const chunks = [{ choices: [{ index: 0, delta }] }, { choices: [finish], usage: USAGE }]
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(
      [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`).join(''),
    )
  }

  const server = createServer((request, response) => {
    replyTo(request).then(
      (reply) => send(response, reply),
      (error: unknown) => {
        errors.push(error)
        send(response, { httpStatus: 400 })
      },
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, requests, errors, close: () => server.close().closeAllConnections() }
}
