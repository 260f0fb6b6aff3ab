// The parts of DSH that this plugin uses, as plain shapes: host packages are never imported.
// What is optional here exists only in some versions; docs/hosts.md says which.

export interface TextBlock {
  type: 'text'
  text: string
}

export interface Message {
  id: string
  role: 'user'
  content: TextBlock[]
  source: { kind: string; plugin?: string; senderSessionId?: string }
}

interface Route {
  provider: string
  model: string
}

type RequestConfig = Route & { reasoningEffort?: string; maxTokens?: number }

export interface Session {
  id: string
  header: { version?: number; cwd?: string; parentSession?: string; origin?: string }
  requestHeader?(): { config: Route } | undefined
}

export interface Agent {
  id: string
  status: 'idle' | 'running'
  session: Session
  model?: { current(): Route | undefined }
  inbox: { nextTurn: readonly Message[]; nextStep: readonly Message[]; remove(id: string): boolean }
  steer(message: Message): void
  followup(message: Message): void
  inject(message: Message): void
  cancel(cause: { kind: 'parent' }): void
  /** Registrations made here reach only this agent. */
  ctx: { tools: Services['tools'] }
  whenIdle(): Promise<void>
  runMaintenance?(job: () => Promise<void>): Promise<void>
}

export interface ToolCall {
  name: string
  arguments: unknown
  agent?: Agent
  /** Identifies this call, and `parent` the one that it was made from, as by `run_code`. */
  token: symbol
  parent?: symbol
  signal: AbortSignal
  concludeTurn(): void
}

export interface ToolResult {
  isError: boolean
  value?: unknown
  content: { text?: string }[]
  error?: { message: string }
}

export interface ToolSchema {
  name: string
  description: string
  parameters: object
}

export interface ToolDefinition extends ToolSchema {
  output: { schema: object; render(input: unknown, value: string): TextBlock[] }
  execute(input: unknown, call: ToolCall): Promise<string>
}

export interface ResultDecision {
  kind: 'accept' | 'block'
  content?: { text?: string }[]
  feedback?: { text?: string }[]
  value?: unknown
}

export interface Assembly {
  sections: { name: string }[]
  tools?: ToolSchema[]
}

export type StepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }
export type ToolDecision = { kind: 'allow' } | { kind: 'deny' | 'ask'; reason: string }

interface Usage {
  inputTokens?: number
  outputTokens?: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

interface SessionEventData {
  usage?: Usage
  model?: string
  message?: { source?: { model?: string } }
  name?: string
  arguments?: unknown
}

/** On the local file system, the key is the real path. */
export interface FileTarget {
  targetKey: string
}

/** What the host's file system must find at a path, or it refuses the write. */
export type WriteIntent = { kind: 'createIfAbsent' } | { kind: 'replaceIfVersion'; version: string }

export interface HostEvents {
  'agent/assistant-stream'(event: { agent: Agent }): void
  /** Newer hosts await each listener in turn, and skip the rest if one returns a value. */
  'agent/created'(event: { agent: Agent }): void
  'agent/disposed'(event: { agent: Agent }): void
  'agent/error'(event: { agent: Agent; error: unknown }): void
  'agent/inbox/inserted'(event: { agent: Agent; message: Message }): void
  'agent/pre-step'(
    event: { agent: Agent; messages: Message[]; step: number; signal: AbortSignal },
    next: () => Promise<StepDecision>,
  ): Promise<StepDecision>
  'agent/request'(event: { agent: Agent }, next: () => Promise<RequestConfig>): Promise<RequestConfig>
  'agent/request-error'(
    event: { agent: Agent; failure: { message: string }; signal: AbortSignal },
    next: () => Promise<{ kind: 'retry' } | undefined>,
  ): Promise<{ kind: 'retry' } | undefined>
  'agent/turn-stopping'(event: { agent: Agent; turn: number; signal: AbortSignal }): Promise<void>
  'fs/observed'(
    target: FileTarget,
    observation: { kind: 'present' | 'absent'; version?: string },
    actor: { agent?: Agent } | undefined,
  ): void
  'fs/write-intent'(
    target: FileTarget,
    actor: { agent?: Agent } | undefined,
    next: () => WriteIntent | undefined | Promise<WriteIntent | undefined>,
  ): Promise<WriteIntent | undefined>
  'session/event'(session: Session, event: { type: string; data: SessionEventData }): void
  'subagent/end'(event: { id: string }): void
  'system-prompt/assemble'(
    assembly: Assembly,
    context: { agent?: Agent },
    next: () => Promise<Assembly>,
  ): Promise<Assembly>
  'tools/pre-execute'(call: ToolCall, next: () => Promise<ToolDecision>): ToolDecision | Promise<ToolDecision>
  'tools/execute'(call: ToolCall, next: () => Promise<ToolResult>): Promise<ToolResult>
  'tools/post-execute'(call: ToolCall, result: ToolResult, next: () => Promise<ResultDecision>): Promise<ResultDecision>
  'tools/result'(call: ToolCall, result: ToolResult): void
}

export interface CommandInvocation {
  agent: Agent
  rawInput: string
  signal: AbortSignal
}

export interface ShellExit {
  exitCode: number | null
  signal: string | null
  sandbox?: { runnerFailed?: boolean }
}

export interface ShellProcess extends ShellExit {
  done: Promise<void>
  /** What is new since the last call: stdout, then stderr below a marker line. */
  readOutput(): { delta: string; stdoutSpillPath?: string; stderrSpillPath?: string }
}

export interface ShellExecution {
  result(): Promise<
    ShellExit & { timedOut: boolean } & Record<'stdout' | 'stderr', { text: string; truncated?: boolean }>
  >
}

export interface Activation {
  result: Promise<unknown>
  dispose(): Promise<void>
}

export interface Question {
  id: string
  header: string
  question: string
  detail: string
  options: { label: string }[]
  intent?: { kind: 'plan-review'; approve: string }
}

export interface Skill {
  name: string
  description: string
  content: string
}

export interface Services {
  agents: { get(id: string): Agent | undefined; list(): Agent[] }
  commands: {
    register(command: {
      name: string
      description: string
      input?: { hint: string }
      handler(invocation: CommandInvocation): Promise<{ kind: 'success' | 'error'; text: string }>
    }): void
  }
  dshHomePath(...segments: string[]): string
  fs: { stat(target: FileTarget): Promise<{ version: string } | undefined> }
  headlessStartup: object
  jobs: { list(owner: Agent | string): { kind: string; status: string; finishedAt?: number }[] }
  loader: { await(): Promise<void> }
  sandboxPolicy: { resolve(request: { session: Session }): { mode?: string; workspaceRoot?: string } }
  sessionPersistence: object
  shell: {
    resolve(request: object): object
    start?(spec: object): ShellProcess | Promise<ShellProcess>
    execute?(spec: object): Promise<ShellProcess | ShellExecution>
    /** Only the PowerShell executor has it. */
    pwshPath?: string
  }
  skills: { register?(skill: Skill & { source: string; invocation: object }): void }
  subagents: {
    getProvider(name: string): object | undefined
    startContinuable?(spec: object): Promise<unknown>
    startActivation?(spec: object): Promise<Activation>
    followup?(parent: Agent, id: string, content: TextBlock[], options: object): Promise<unknown>
    sendMessage?(sender: Agent, id: string, content: TextBlock[], options: object): Promise<unknown>
    drainContinuableChildren?(parent: Agent, ids: string[]): Promise<void>
    drainChildren?(parent: Agent, ids: string[]): Promise<void>
  }
  systemPrompt: {
    context(entry: { name: string; order: number; required: boolean; text(context: { agent?: Agent }): string }): void
    variable(name: string, value: (context: { agent?: Agent }) => string): void
  }
  tools: {
    guard(guard: (call: ToolCall) => string | undefined): void
    register(tool: ToolDefinition): () => void
    restrict?(filter: { deny: string[] }): () => void
    resolve?: unknown
    get(name: string, agent: Agent): { parameters: { properties?: object } } | undefined
  }
  workingDirectory: { get(session: Session): string }
  workspaceRegistry: { archivedSessionIds?: readonly string[] }
  webServer: { port?: number }
  userQuestions: {
    ask(request: {
      agent: Agent
      signal: AbortSignal
      questions: Question[]
    }): Promise<{ answers: { selected: string[]; custom?: string }[] }>
  }
}

/** The Cordis context that a plugin's `apply` receives. */
export interface Context {
  on<Name extends keyof HostEvents>(name: Name, listener: HostEvents[Name], options?: { prepend: boolean }): () => void
  emit<Name extends keyof HostEvents>(name: Name, ...details: Parameters<HostEvents[Name]>): void
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject<Name extends keyof Services>(names: Name[], use: (injected: Pick<Services, Name>) => void): void
  effect(setUp: () => () => void | Promise<void>): void
  logger: { warn(message: string): void }
}
