import { AsyncResource } from 'node:async_hooks'
import type { Lineage } from '../engine/actors.ts'
import { messageOf, type Refusal } from '../engine/refusal.ts'
import { fenced, lines } from '../engine/text/format.ts'
import { Members } from './members.ts'
import { message } from './messages.ts'
import { keepLeadsAsleep, wakeIfStranded } from './quiet.ts'
import { need, supportProblem, whenAvailable } from './services.ts'
import type { Agent, Context, HostEvents, Services, ToolCall } from './types.ts'

// The longest that the host's foreground shell allows.
const CHECK_TIMEOUT_MS = 600_000
const STOP_SIGNALS = new Set(['SIGTERM', 'SIGKILL', 'SIGINT', 'SIGHUP'])
const [YES, NO] = ['Approve', 'Reject']

export interface CommandResult {
  exitCode: number | null
  timedOut: boolean
  /** Stopped from outside, or never started: it says nothing about the work. */
  interrupted: boolean
  output: string
}

export interface OwnerReply {
  kind: 'yes' | 'no' | 'none'
  comment?: string
}

/** Every call from the plugin into DSH. */
export class Host {
  readonly members: Members
  private readonly ctx: Context
  private readonly lineages = new WeakMap<Agent, Lineage>()
  private readonly runningCode = new Set<object>()
  /** The host tracks the calling agent in async context; the engine's own work must not pass for some agent's. */
  readonly detached = AsyncResource.bind((work: () => void) => work())

  constructor(ctx: Context) {
    this.ctx = ctx
    this.members = new Members(ctx)
    keepLeadsAsleep(ctx)
  }

  on<Name extends keyof HostEvents>(name: Name, listener: HostEvents[Name]): void {
    this.ctx.on(name, listener)
  }

  use<Name extends 'tools' | 'commands' | 'systemPrompt'>(name: Name, use: (service: Services[Name]) => void): void {
    whenAvailable(this.ctx, name, use)
  }

  onUnload(cleanUp: () => Promise<void>): void {
    this.ctx.effect(() => cleanUp)
  }

  /** Reports each model request's usage. The host's input count already leaves out cache reads. */
  onTokens(listener: (agent: Agent, fresh: number, cached: number) => void): void {
    this.ctx.on('session/event', (session, { type, data }) => {
      const agent = type === 'assistant/message' && data.usage ? this.agent(session.id) : undefined
      if (!agent) return
      const { inputTokens = 0, outputTokens = 0, cacheWriteTokens = 0, cacheReadTokens = 0 } = data.usage ?? {}
      listener(agent, inputTokens + cacheWriteTokens + outputTokens || 0, cacheReadTokens || 0)
    })
  }

  /** Once every plugin has loaded. A boot that fails is the host's to report. */
  afterBoot(work: () => void): void {
    const loaded = this.ctx.get('loader')?.await() ?? Promise.resolve()
    loaded.then(work).catch(() => undefined)
  }

  warn(problem: unknown): void {
    this.ctx.logger.warn(`dsh-teamwork: ${messageOf(problem)}`)
  }

  supportProblem(): Refusal | undefined {
    return supportProblem(this.ctx)
  }

  /** The process exits as soon as the root agent is idle. */
  get isHeadless(): boolean {
    return this.ctx.get('headlessStartup') !== undefined
  }

  savedContentFolder(campaign: string): string {
    return need(this.ctx, 'dshHomePath')('teamwork', campaign)
  }

  agent(id: string): Agent | undefined {
    return this.ctx.get('agents')?.get(id)
  }

  /** A conversation that the user forked has a parent too, so only `origin` marks a child. */
  isRoot(agent: Agent): boolean {
    return agent.session.header.origin !== 'subagent'
  }

  lineageOf(agent: Agent): Lineage {
    let lineage = this.lineages.get(agent)
    if (!lineage) {
      const parentId = this.isRoot(agent) ? undefined : agent.session.header.parentSession
      const parent = parentId === undefined ? undefined : this.agent(parentId)
      lineage = [agent.id, ...(parent ? this.lineageOf(parent) : parentId === undefined ? [] : [parentId])]
      this.lineages.set(agent, lineage)
    }
    return lineage
  }

  /** Reaches the agent at its next step, waking it if it is idle. */
  tell(agent: Agent, text: string): void {
    agent.steer(message(text))
    void wakeIfStranded(agent)
  }

  hasNextStep(agent: Agent): boolean {
    return agent.inbox.nextStep.length > 0
  }

  /** Starts a turn with something that the owner typed. */
  prompt(agent: Agent, text: string): void {
    agent.followup(message(text, { kind: 'user' }))
  }

  /** Asks in the host's question dialog. No dialog, a dismissal and free text alone all decide nothing. */
  async askOwner(agent: Agent, question: string, detail: string, signal: AbortSignal): Promise<OwnerReply> {
    const options = [{ label: YES }, { label: NO }]
    const intent = { kind: 'plan-review', approve: YES } as const
    const questions = [{ id: 'teamwork', header: 'Teamwork', question, detail: fenced(detail), options, intent }]
    const reply = await this.ctx
      .get('userQuestions')
      ?.ask({ agent, signal, questions })
      .catch(() => undefined)
    const { selected = [], custom } = reply?.answers[0] ?? {}
    const kind = selected.includes(NO) ? 'no' : selected.includes(YES) ? 'yes' : 'none'
    return { kind, comment: custom?.trim() || undefined }
  }

  codeStarted(call: ToolCall): void {
    this.runningCode.add(call)
  }

  codeEnded(call: ToolCall): void {
    this.runningCode.delete(call)
  }

  /** Whether code that an agent wrote is running now, and so could have sent an owner command. */
  isRunningAgentCode(): boolean {
    const jobs = this.ctx.get('jobs')
    // Jobs are listed per owner; a bare list() misses them.
    const all = (this.ctx.get('agents')?.list() ?? []).flatMap((agent) => jobs?.list(agent) ?? [])
    const live = all.some(({ kind, status }) => kind !== 'subagent' && (status === 'running' || status === 'stopping'))
    return live || this.runningCode.size > 0
  }

  /** Runs a check in `workdir`, under the lead's sandbox mode and with only that folder writable. */
  async runCommand(lead: Agent, command: string, workdir: string, signal: AbortSignal): Promise<CommandResult> {
    const request = { command, workdir, signal, timeoutMs: CHECK_TIMEOUT_MS }
    this.runningCode.add(request)
    try {
      const shell = need(this.ctx, 'shell')
      const policy = need(this.ctx, 'sandboxPolicy').resolve({ session: lead.session })
      const result = await shell.run(
        shell.resolve({ ...request, sandboxPolicy: { ...policy, workspaceRoot: workdir } }),
      )
      const { exitCode, timedOut, stdout, stderr } = result
      const killed = !timedOut && STOP_SIGNALS.has(result.signal ?? '')
      const streams = [stdout, stderr].map(({ text, truncated }) =>
        truncated ? `[earlier output cut]\n${text}` : text,
      )
      const interrupted = result.aborted || killed || result.sandbox?.runnerFailed === true
      return { exitCode, timedOut, interrupted, output: lines(...streams) }
    } catch (error) {
      return { exitCode: null, timedOut: false, interrupted: true, output: messageOf(error) }
    } finally {
      this.runningCode.delete(request)
    }
  }
}
