// What the host's tools do, read from their names and arguments.
import { isRecord } from '../base/validation.ts'
import { Refusal } from '../base/refusal.ts'
import type { ToolCall, ToolResult } from './types.ts'

/** What kind of call it is, with the arguments that matter for that kind. */
export type CallKind =
  | { kind: 'write'; path: string }
  | { kind: 'patch'; paths: string[] }
  | { kind: 'read'; path: string }
  | { kind: 'shell'; dialect: 'bash' | 'pwsh'; text: string; workdir?: string; background: boolean }
  /** A program, or a tool that nothing is known about: it may do anything. */
  | { kind: 'code'; text: string; spawns: boolean }
  | { kind: 'web'; address?: string }
  | { kind: 'spawn' }

/** The tools that can be hidden from an agent, by what they do. */
export const TOOLS_FOR = {
  write: ['write', 'edit'],
  run: ['bash', 'pwsh', 'job_list', 'job_output', 'job_kill'],
  web: ['web_search', 'web_fetch'],
  spawn: [
    'subagent',
    'subagent_fork',
    'workflow',
    'ralph',
    'spawn_teammate',
    'send_message',
    'list_agents',
    'interrupt_agent',
  ],
  /** To a parent or the user. */
  reporting: ['report', 'ask_user_question', 'exit_plan_mode', 'create_goal', 'update_goal', 'get_goal'],
} as const

const CODE_ARGUMENT = new Map([
  ['run_code', 'code'],
  ['workflow', 'script'],
  ['terminal_send', 'text'],
  ['cordis_define', 'code'],
])
const SPAWNERS = new Set(['subagent', 'subagent_fork', 'ralph', 'spawn_teammate'])
const CHANGE_NO_FILE = new Set(
  `teamwork glob skill todo_write report structured_output send_message list_agents interrupt_agent job_list job_output job_kill
   get_goal create_goal update_goal ask_user_question exit_plan_mode
   working_directory wait_agent list_subagent_models present lsp plugin_market propose_action
   cordis_inspect cordis_inspect_list cordis_inspect_query list_mcp_resources list_mcp_resource_templates read_mcp_resource
   session_search session_trace session_event_read session_event_search session_event_trace
   schedule_create schedule_delete schedule_list schedule_update team_task_create team_task_get team_task_list team_task_update
   terminal_list terminal_read stagehand_extract stagehand_observe stagehand_screenshot`.split(/\s+/),
)
const PATCH_HEADER = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/

const OUTSIDE_AGENT: [string, string] = [
  'An outside agent would edit files and spend tokens where the campaign cannot see it.',
  'Do this part yourself, or use subagent.',
]
const WORKTREE: [string, string] = [
  'Work done in another worktree is not part of what the campaign checks.',
  'Work in this folder; leases keep the agents apart.',
]
const BANS = new Map<string, [cause: string, nextStep: string]>([
  ['subagent_oar', OUTSIDE_AGENT],
  ['subagent_codex', OUTSIDE_AGENT],
  ['subagent_claude_code', OUTSIDE_AGENT],
  ['create_worktree', WORKTREE],
  ['enter_worktree', WORKTREE],
  ['exit_worktree', WORKTREE],
  [
    'plugin_manager',
    [
      "Changing the host's plugins could switch off the campaign's guards.",
      'Say what you need; the owner can change them from another chat.',
    ],
  ],
])

const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

const onlyListsPlugins = ({ name, arguments: input }: ToolCall): boolean =>
  name === 'plugin_manager' && isRecord(input) && textIn(input.action)?.startsWith('list_') === true

/** In the code profile it is the only way to call any tool, and the calls made from it are judged one by one. */
export const isCodeMode = ({ name }: ToolCall): boolean => name === 'run_code'

export const searchesFiles = ({ name }: ToolCall): boolean => name === 'glob' || name === 'grep' || name === 'lsp'

/** Why the agents of an open campaign may not make this call, whatever their role. */
export function banOn(call: ToolCall): Refusal | undefined {
  const ban = BANS.get(call.name)
  return ban && !onlyListsPlugins(call) ? new Refusal('NOT_ALLOWED', ...ban) : undefined
}

/** Inside an update an indented header is only context. Elsewhere it counts. */
function pathsIn(patch: string): string[] {
  const paths = new Set<string>()
  let updating = false
  for (const line of patch.split('\n')) {
    const path = updating && !line.startsWith('*') ? undefined : PATCH_HEADER.exec(line.trimEnd())?.[1]
    if (path === undefined) continue
    paths.add(path)
    updating = /^\s*\*\*\* (Update|Move)/.test(line)
  }
  return [...paths]
}

/** Empty for a tool that nothing is known about. */
function programIn(tool: string, input: Record<string, unknown>): string {
  const argument = CODE_ARGUMENT.get(tool)
  return argument === undefined ? '' : (textIn(input[argument]) ?? '')
}

/** Undefined for calls that need no verdict, and for malformed ones, which the tool itself refuses. */
export function kindOfCall(call: ToolCall): CallKind | undefined {
  const { name, arguments: input } = call
  if (!isRecord(input)) return undefined
  const onPath = (kind: 'read' | 'write', path: unknown): CallKind | undefined =>
    typeof path === 'string' ? { kind, path } : undefined
  switch (name) {
    case 'write':
    case 'edit':
      return onPath('write', input.file_path)
    case 'apply_patch':
      return { kind: 'patch', paths: pathsIn(textIn(input.input) ?? '') }
    case 'str_replace_editor':
      return onPath(input.command === 'view' ? 'read' : 'write', input.path)
    case 'read':
    case 'read_image':
    case 'grep':
      return onPath('read', input.file_path ?? input.path)
    case 'bash':
    case 'pwsh':
      return {
        kind: 'shell',
        dialect: name,
        text: textIn(input.command) ?? '',
        workdir: textIn(input.workdir),
        background: input.run_in_background === true,
      }
    case 'web_search':
    case 'web_fetch':
      return { kind: 'web', address: textIn(input.url) }
    case 'stagehand_navigate':
    case 'stagehand_tabs':
      return typeof input.url === 'string' ? { kind: 'web', address: input.url } : undefined
    default:
      if (SPAWNERS.has(name)) return { kind: 'spawn' }
      if (CHANGE_NO_FILE.has(name) || onlyListsPlugins(call)) return undefined
      return { kind: 'code', text: programIn(name, input), spawns: name === 'workflow' }
  }
}

/** A `write` that succeeded has put exactly this in the file, which saves reading it back. */
export function contentWritten({ name, arguments: input }: ToolCall): string | undefined {
  return name === 'write' && isRecord(input) ? textIn(input.content) : undefined
}

/** A shell call that fails is still a successful tool call; only its exit code tells. */
export function exitCodeOf({ value }: ToolResult): number | undefined {
  return isRecord(value) && typeof value.exitCode === 'number' ? value.exitCode : undefined
}

/** On newer hosts a command that outlasts its timeout is not killed, but carries on as a job. */
export const wasPromoted = ({ value }: ToolResult): boolean => isRecord(value) && value.kind === 'promoted'

const RPC_ROUTE = /api\/{1,9}(commands\/execute|respond|(events|remote)\.mux|session(\.\w+|\/prompt))\b/
const RPC_REACH = /DSH_WEB_URL|\b(localhost|127\.0\.0\.1):\d/i

/** Whether a program's text names both a route of the web profile's own channel and a way to reach it. */
export function namesOwnerRoute(text: string): boolean {
  return RPC_ROUTE.test(text) && RPC_REACH.test(text)
}
