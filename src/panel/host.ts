// Every call from the panel into DSH's client, and all that differs between its versions.

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

export interface SessionList {
  current?: string
  byId: Record<
    string,
    { id: string; parentId?: string; origin?: string; blank?: boolean; retainedBy?: { mainView?: number } } | undefined
  >
}

type Sent<Value> = { ok: true; value?: Value } | { ok: false; error: { message: string } }

interface Binding {
  session: { command(line: string): Promise<Sent<{ matched: boolean }>> }
}

interface Address {
  parentSessionId: string
  childSessionId: string
  mode: 'continuable'
}

interface OptionalServices {
  /** The last argument is `images`, later `submittedAttachments`; being positional, it is empty under either name. */
  'remote.commands': { execute(id: string, line: string, attachments: []): Promise<Sent<{ result: CommandResult }>> }
  uiWorkspace: { openSession?(target: Address | string): unknown }
}

export type Translate = (key: string, values?: Record<string, string | number>) => string

export interface ClientContext {
  inject(names: string[], use: (scope: ClientContext) => void): void
  get<Name extends keyof OptionalServices>(name: Name): OptionalServices[Name] | undefined
  effect(setUp: () => () => void): void
  on(name: 'command/executed', listener: (session: string, command: string, result: CommandResult) => void): () => void
  locale: { register(namespace: string, dictionaries: Record<string, Record<string, string>>): () => void }
  slots: {
    inject(name: string, register: () => unknown): void
    register(
      options: { name: string; locale: string; id?: string; key?: string; order?: number },
      view: unknown,
    ): unknown
  }
  sessions: {
    binding?(id: string): Binding | undefined
    using?<Result>(id: string, options: { source: string }, work: () => Promise<Result>): Promise<Result>
    open?(id: string): void
    refreshSubagents?(parent: string): Promise<void>
    openSubagent?(address: Address): void
  }
}

export function shownSession({ current, byId }: SessionList): string | undefined {
  return current ?? Object.values(byId).find((row) => (row?.retainedBy?.mainView ?? 0) > 0)?.id
}

/** Commands sent to a member's session fail, so the panel speaks for the chat above it. A fork has a parent too. */
export function rootSession(list: SessionList): string | undefined {
  let id = shownSession(list)
  for (const seen = new Set<string>(); id !== undefined && !seen.has(id);) {
    seen.add(id)
    const row = list.byId[id]
    if (row?.origin === 'subagent') id = row.parentId ?? id
  }
  return id
}

/** Runs a slash command as if it had been typed. Undefined means that it ran and only the chat has the result. */
export async function runCommand(
  ctx: ClientContext,
  session: string,
  line: string,
): Promise<CommandResult | undefined> {
  const send = async (): Promise<CommandResult | undefined> => {
    const commands = ctx.get('remote.commands')
    const sent = await (commands?.execute(session, line, []) ?? ctx.sessions.binding?.(session)?.session.command(line))
    if (sent && !sent.ok) throw new Error(sent.error.message)
    if (sent?.value && 'result' in sent.value) return sent.value.result
    if (sent?.value && 'matched' in sent.value && sent.value.matched) return undefined
    throw new Error('DSH does not know this command')
  }
  return ctx.sessions.using ? ctx.sessions.using(session, { source: 'teamwork' }, send) : send()
}

export async function openTranscript(ctx: ClientContext, parent: string, member: string): Promise<void> {
  const address: Address = { parentSessionId: parent, childSessionId: member, mode: 'continuable' }
  if (!ctx.sessions.openSubagent) return navigate(ctx, address)
  await ctx.sessions.refreshSubagents?.(parent)
  ctx.sessions.openSubagent(address)
}

export async function openChat(ctx: ClientContext, session: string): Promise<void> {
  if (ctx.sessions.open) ctx.sessions.open(session)
  else await navigate(ctx, session)
}

async function navigate(ctx: ClientContext, target: Address | string): Promise<void> {
  const workspace = ctx.get('uiWorkspace')
  if (!workspace?.openSession) throw new Error('this DSH offers no way to open a session')
  await workspace.openSession(target)
}

/** A call that newer hosts are still `preparing` has no arguments yet. */
export interface ToolBlock {
  kind?: string
  argsRaw?: string
  call?: { argsRaw?: string } | null
  content?: { text?: string }[]
  isError?: boolean
}

export function readToolBlock(block: ToolBlock = {}): { input: Record<string, unknown>; result?: CommandResult } {
  const text = block.content?.map((part) => part.text ?? '').join('\n')
  const result =
    block.kind === 'tool-result' ? ({ kind: block.isError ? 'error' : 'success', text } as const) : undefined
  try {
    return { input: { ...JSON.parse(block.call?.argsRaw ?? block.argsRaw ?? '{}') }, result }
  } catch {
    // Half-streamed or malformed arguments.
    return { input: {}, result }
  }
}

/** What the owner types in, or the question dialog that has taken its place. */
export function composerBox(): { left: number; right: number; top: number; isDialog: boolean } | undefined {
  const card = document.querySelector('[data-composer-card]')?.getBoundingClientRect()
  if (card?.height) return { left: card.left, right: card.right, top: card.top, isDialog: false }
  // The seat spans the whole column, and so do the wrappers in it.
  const seat = document.querySelector('[data-composer-seat]')
  for (const element of seat ? [...seat.querySelectorAll('*'), seat] : []) {
    const { left, right, top, width, height } = element.getBoundingClientRect()
    if (height > 0 && (element === seat || width < (seat?.clientWidth ?? 0)))
      return { left, right, top, isDialog: true }
  }
  return undefined
}
