import { AsyncResource } from 'node:async_hooks'
import type { Lineage } from '../engine/team/actors.ts'
import type { Refusal } from '../base/refusal.ts'
import type { CheckRun } from '../engine/events.ts'
import { fenced, oneLine, paragraphs } from '../base/text.ts'
import { hideTools, ToolOffers } from './agent-tools.ts'
import { Folders } from './folders.ts'
import { Members } from './members.ts'
import { deliver, message } from './messages.ts'
import { closeParentChannel } from './parent-channel.ts'
import { keepLeadsAsleep, wakeIfStranded } from './quiet.ts'
import { Readings } from './readings.ts'
import { need, supportProblem, warn, whenAvailable } from './services.ts'
import { dialectOf, isWindowsPowerShell, runCommand, type CommandRequest, type CommandResult } from './shell.ts'
import type { Agent, Context, HostEvents, Services, Skill, ToolCall, ToolDefinition } from './types.ts'
import { onUsage, type Usage } from './usage.ts'

const [YES, NO] = ['Approve', 'Reject']
const MARKUP = /[\\`*_[\]<>~&]/g

export interface OwnerReply {
  kind: 'yes' | 'no' | 'none'
  comment?: string
}

/** Every call from the plugin into DSH. */
export class Host {
  readonly members: Members
  readonly folders: Folders
  private readonly ctx: Context
  private readonly offers: ToolOffers
  private readonly lineages = new WeakMap<Agent, Lineage>()
  private readonly alerts = new WeakMap<Agent, string>()
  private readonly runningCode = new Map<object | symbol, string | undefined>()
  private readonly inCall = new Set<string>()
  private readonly waitingCode = new Set<object | symbol>()
  /** The host tracks the calling agent in async context; the engine's own work must not pass for some agent's. */
  readonly detached = AsyncResource.bind((work: () => void) => work())

  constructor(ctx: Context) {
    this.ctx = ctx
    this.members = new Members(ctx)
    this.folders = new Folders(ctx)
    this.offers = new ToolOffers(ctx)
    keepLeadsAsleep(ctx)
  }

  on<Name extends keyof HostEvents>(
    name: Name,
    listener: HostEvents[Name],
    options?: { prepend: boolean },
  ): () => void {
    return this.ctx.on(name, listener, options)
  }

  use<Name extends 'tools' | 'commands' | 'systemPrompt'>(name: Name, use: (service: Services[Name]) => void): void {
    whenAvailable(this.ctx, name, use)
  }

  onUnload(cleanUp: () => Promise<void>): void {
    this.ctx.effect(() => cleanUp)
  }

  onUsage(listener: (agent: Agent, usage: Usage) => void): void {
    onUsage(this.ctx, (session, usage) => {
      const agent = this.agent(session.id)
      if (agent) listener(agent, usage)
    })
  }

  /** Once every plugin has loaded. A boot that fails is the host's to report. */
  afterBoot(work: () => void): void {
    const loaded = this.ctx.get('loader')?.await() ?? Promise.resolve()
    loaded.then(work).catch(() => undefined)
  }

  warn(problem: unknown): void {
    warn(this.ctx, problem)
  }

  supportProblem(): Refusal | undefined {
    return supportProblem(this.ctx)
  }

  /** The process exits as soon as the root agent is idle. */
  get isHeadless(): boolean {
    return this.ctx.get('headlessStartup') !== undefined
  }

  get webPort(): number | undefined {
    return this.ctx.get('webServer')?.port
  }

  /** Shadows a global tool for one agent, from its next request on. Returns the way to take it back. */
  offerTool(agent: Agent, tool: ToolDefinition): () => void {
    return this.offers.offer(agent, tool)
  }

  /** Keeps some of the host's tools, and the prompt sections that ask for them, out of an agent's requests. */
  hideTools(hiddenFrom: (agent: Agent) => readonly string[]): void {
    hideTools(this.ctx, hiddenFrom)
  }

  /** Only the user can call it up, so it is in no request until then. The host takes it back when we unload. */
  registerSkill(skill: Skill): void {
    const invocation = { modelInvocable: false, userInvocable: true }
    whenAvailable(this.ctx, 'skills', (skills) => skills.register?.({ ...skill, source: 'runtime', invocation }))
  }

  /** A persistent shell keeps its folder between calls, and so takes no `workdir`. */
  keepsShellState(agent: Agent, tool: string): boolean {
    const { properties } = this.ctx.get('tools')?.get(tool, agent)?.parameters ?? {}
    return properties !== undefined && !('workdir' in properties)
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
    deliver(agent, 'steer', message(agent, text))
    void wakeIfStranded(agent)
  }

  /** Like `tell`, and it also ends the wait of a lead that is being held. */
  alert(agent: Agent, text: string): void {
    const sent = message(agent, text)
    this.alerts.set(agent, sent.id)
    deliver(agent, 'steer', sent)
    void wakeIfStranded(agent)
  }

  hasAlert(agent: Agent): boolean {
    return agent.inbox.nextStep.some(({ id }) => id === this.alerts.get(agent))
  }

  /** Follows what agents have read, and holds this lead's team to it, until it is stopped. */
  followReadings(lead: string): Readings {
    return new Readings(this.ctx, (agent) => this.lineageOf(agent).includes(lead))
  }

  closeParentChannel(): () => void {
    return closeParentChannel(this.ctx)
  }

  /** Newer hosts reject every step of a member whose lead is archived. */
  requireUnarchived(lead: Agent): void {
    if (!this.ctx.get('workspaceRegistry')?.archivedSessionIds?.includes(lead.id)) return
    throw new Error("the lead's chat is archived, so its members cannot work. Restore that chat, or open another.")
  }

  /** Reaches the agent at its next step, whenever that is. */
  leaveNote(agent: Agent, text: string): void {
    deliver(agent, 'inject', message(agent, text))
  }

  hasNextStep(agent: Agent): boolean {
    return agent.inbox.nextStep.length > 0
  }

  /** Starts a turn with something that the owner typed. */
  prompt(agent: Agent, text: string): void {
    deliver(agent, 'followup', message(agent, text, { kind: 'user' }))
  }

  /** Asks in the host's question dialog. No dialog, a dismissal and free text alone all decide nothing. */
  async askOwner(
    agent: Agent,
    question: string,
    detail: string,
    signal: AbortSignal,
    warning?: string,
  ): Promise<OwnerReply> {
    const options = [{ label: YES }, { label: NO }]
    const intent = { kind: 'plan-review', approve: YES } as const
    // The card shows no question, and on newer hosts only the first line and the first paragraph of its text.
    const opening = warning !== undefined && `### ${warning}\n\n${oneLine(question, 300).replace(MARKUP, '\\$&')}`
    const questions = [
      { id: 'teamwork', header: 'Teamwork', question, detail: paragraphs(opening, fenced(detail)), options, intent },
    ]
    const reply = await this.ctx
      .get('userQuestions')
      ?.ask({ agent, signal, questions })
      .catch(() => undefined)
    const { selected = [], custom } = reply?.answers[0] ?? {}
    const kind = selected.includes(NO) ? 'no' : selected.includes(YES) ? 'yes' : 'none'
    return { kind, comment: custom?.trim() || undefined }
  }

  codeStarted(call: ToolCall): void {
    this.runningCode.set(call.token, call.agent?.id)
  }

  codeEnded(call: ToolCall): void {
    this.runningCode.delete(call.token)
  }

  /** A program that waits for our own tool, as for the owner's answer, is not sending commands meanwhile. */
  async whileInOwnTool<Result>({ parent }: ToolCall, work: () => Promise<Result>): Promise<Result> {
    if (parent !== undefined) this.waitingCode.add(parent)
    return work().finally(() => parent !== undefined && this.waitingCode.delete(parent))
  }

  /** Jobs are listed per owner: by its agent or, on newer hosts, its id. The wrong one just finds none. */
  hasRunningJob(agentId: string): boolean {
    return this.jobsOf(agentId).some(({ status }) => status === 'running' || status === 'stopping')
  }

  /** Of an agent's jobs that have ended since this time: when the last did, and whether one had to be stopped. */
  endOfJobs(agentId: string, since: number): { at: number; wasStopped: boolean } {
    const jobs = this.jobsOf(agentId).filter(({ finishedAt = Infinity }) => finishedAt >= since)
    const times = jobs.map(({ finishedAt = Date.now() }) => finishedAt)
    return {
      at: jobs.length > 0 ? Math.max(...times) : Date.now(),
      wasStopped: jobs.some(({ status }) => status === 'killed'),
    }
  }

  private jobsOf(agentId: string): { status: string; finishedAt?: number }[] {
    const agent = this.agent(agentId)
    const jobs = agent ? [agent, agentId].flatMap((owner) => this.ctx.get('jobs')?.list(owner) ?? []) : []
    return jobs.filter(({ kind }) => kind !== 'subagent')
  }

  /** A background job, such as a server, can run for ever; waiting for one shows in the session instead. */
  isRunningCommand(agentId: string): boolean {
    return [...this.runningCode.values()].includes(agentId) || (this.hasRunningJob(agentId) && this.inCall.has(agentId))
  }

  /** Reports what sessions get from the model and from tools. */
  onActivity(listener: (agent: string) => void): () => void {
    // Newer hosts keep a reply out of the session until it is whole.
    const stopStream = this.ctx.on('agent/assistant-stream', ({ agent }) => listener(agent.id))
    const stopEvents = this.ctx.on('session/event', ({ id }, { type }) => {
      if (type === 'tool/call') this.inCall.add(id)
      else if (type === 'step/end' || type === 'turn/end') this.inCall.delete(id)
      if (type.startsWith('assistant/') || type.startsWith('tool/') || type.startsWith('compaction/')) listener(id)
    })
    return () => [stopStream, stopEvents].forEach((stop) => stop())
  }

  onCompacted(listener: (agent: Agent) => void): () => void {
    return this.ctx.on('session/event', ({ id }, { type }) => {
      const agent = type === 'compaction/end' ? this.agent(id) : undefined
      // The session cannot be appended to from its own listener.
      if (agent) queueMicrotask(() => listener(agent))
    })
  }

  /** Whether code that an agent wrote is running now, and so could have sent an owner command. */
  isRunningAgentCode(): boolean {
    const agents = this.ctx.get('agents')?.list() ?? []
    return (
      [...this.runningCode.keys()].some((code) => !this.waitingCode.has(code)) ||
      agents.some(({ id }) => this.hasRunningJob(id))
    )
  }

  isSandboxed({ session }: Agent): boolean {
    return this.ctx.get('sandboxPolicy')?.resolve({ session }).mode !== 'danger-full-access'
  }

  get shell(): CheckRun['shell'] {
    return dialectOf(this.ctx)
  }

  /** Version 5.1, which is all that Windows comes with. */
  get hasOldPowerShell(): boolean {
    return isWindowsPowerShell(this.ctx)
  }

  runCommand(lead: Agent, request: CommandRequest): Promise<CommandResult> {
    this.runningCode.set(request, undefined)
    return runCommand(this.ctx, lead, request).finally(() => this.runningCode.delete(request))
  }
}
