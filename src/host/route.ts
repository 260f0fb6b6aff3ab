// One read-only route in the host's web server, behind the same fence as the host's own.
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http'
import { isIPv4 } from 'node:net'
import { asRefusal, Refusal } from '../base/refusal.ts'
import type { Folders } from './folders.ts'
import type { Context, Session } from './types.ts'

export interface Reply {
  status: number
  etag?: string
  /** JSON. */
  body?: string
}

export type Answerer = (query: URLSearchParams, ifNoneMatch: string | undefined) => Promise<Reply>

interface WebServices {
  connection: {
    trustedHosts?: string[]
    /** Newer hosts: fenced and authenticated by the host. */
    fetch?: {
      register?(route: {
        path: string
        methods: string[]
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): () => void
    }
    /** Newer hosts: the status that a request without the sign-in cookie deserves. */
    requestRejection?(request: IncomingMessage): number | undefined
  }
  webServer: {
    register(route: {
      kind: 'exact'
      path: string
      handler(request: IncomingMessage, response: ServerResponse): Promise<void>
    }): () => void
  }
  webRuntime: { trustedHosts?: string[] }
  sessions: { get(id: string): Session | undefined }
  workspaceRegistry: { list(): { path: string; sessionIds: readonly string[] }[] }
}

export interface WebContext {
  get<Name extends keyof WebServices>(name: Name): WebServices[Name] | undefined
  inject<Name extends keyof WebServices>(
    names: Name[],
    use: (injected: WebContext & Pick<WebServices, Name>) => void,
  ): void
  effect(setUp: () => () => void): void
}

/** The same context, seen through the services that only the web profile has. */
export const webSideOf = (ctx: Context): WebContext => ctx as unknown as WebContext

export const refused = (status: number, { code, message }: Refusal): Reply => ({
  status,
  body: JSON.stringify({ error: { code, message } }),
})

/** After a restart a session is not loaded until it is opened, but its workspace still lists it. */
export function folderOfSession(ctx: WebContext, folders: Folders, id: string): string | undefined {
  const loaded = ctx.get('sessions')?.get(id)
  return (
    (loaded && folders.workspace(loaded)) ??
    ctx
      .get('workspaceRegistry')
      ?.list()
      .find(({ sessionIds }) => sessionIds.includes(id))?.path
  )
}

const parse = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined)

/** The host's rules, which it does not export: a name that is its own, and no sign of another site. */
export function isTrusted(headers: IncomingHttpHeaders, trustedHosts: readonly string[]): boolean {
  const asked = parse(`http://${headers.host ?? ''}`)
  if (!asked || headers['sec-fetch-site'] === 'cross-site') return false
  if (headers.origin !== undefined && parse(headers.origin)?.host !== asked.host) return false
  const { hostname, host } = asked
  if (hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'))) return true
  return trustedHosts.some((entry) => parse(`http://${entry}`)?.host === (/:\d+$/.test(entry) ? host : hostname))
}

const headersOf = ({ status, etag }: Reply): Record<string, string> => ({
  'content-type': 'application/json; charset=utf-8',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  ...(etag !== undefined && { etag }),
  ...(status === 405 && { allow: 'GET' }),
})

/** Serves GET `path` for as long as the plugin is loaded, in profiles that have a web side. */
export function serve(ctx: WebContext, path: string, answer: Answerer): void {
  const reply = (url: string, known: string | undefined): Promise<Reply> =>
    answer(new URL(url, 'http://localhost').searchParams, known).catch((error: unknown) =>
      refused(500, asRefusal(error)),
    )

  ctx.inject(['connection'], (injected) => {
    const { connection } = injected
    const fenced = connection.fetch?.register?.bind(connection.fetch)
    if (fenced) {
      const fetch = async ({ url, headers }: Request): Promise<Response> => {
        const given = await reply(url, headers.get('if-none-match') ?? undefined)
        return new Response(given.body, { status: given.status, headers: headersOf(given) })
      }
      return injected.effect(() => fenced({ path, methods: ['GET'], requestBody: 'buffered', fetch }))
    }

    // An exact route is matched before the host's fence.
    const turnAway = (request: IncomingMessage): Reply | undefined => {
      const trustedHosts = connection.trustedHosts ?? injected.get('webRuntime')?.trustedHosts ?? []
      const status = isTrusted(request.headers, trustedHosts) ? connection.requestRejection?.(request) : 403
      if (status !== undefined) {
        const cause = "This request does not come from this DSH's own page."
        return refused(status, new Refusal('NOT_ALLOWED', cause, 'Open the address that dsh web printed.'))
      }
      if (request.method === 'GET') return undefined
      return refused(405, new Refusal('NOT_ALLOWED', 'This route only reads.', 'Use GET, or a slash command to act.'))
    }
    const handler = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
      const given = turnAway(request) ?? (await reply(request.url ?? path, request.headers['if-none-match']))
      response.writeHead(given.status, headersOf(given)).end(given.body)
    }
    injected.inject(['webServer'], (web) => web.effect(() => web.webServer.register({ kind: 'exact', path, handler })))
  })
}
