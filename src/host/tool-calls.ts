// What the host's tools do, read from their names and arguments.
import { isRecord } from '../engine/input.ts'
import type { ToolCall, ToolResult } from './types.ts'

export type Deed =
  | { kind: 'write'; path: string }
  | { kind: 'read'; path: string }
  | { kind: 'shell'; dialect: 'bash' | 'pwsh'; text: string; workdir?: string; background: boolean }
  /** A program, or a tool that nothing is known about: it may do anything. */
  | { kind: 'code'; text: string; spawns: boolean }
  | { kind: 'web'; address?: string }
  | { kind: 'spawn' }

const CODE_ARGUMENT = new Map([
  ['run_code', 'code'],
  ['workflow', 'script'],
  ['terminal_send', 'text'],
  ['cordis_define', 'code'],
])
const SPAWNERS = new Set(['subagent', 'subagent_fork', 'ralph', 'spawn_teammate'])
const CHANGE_NO_FILE = new Set(
  `teamwork glob skill todo_write report structured_output send_message list_agents interrupt_agent job_list job_output job_kill
   get_goal create_goal update_goal ask_user_question exit_plan_mode`.split(/\s+/),
)

const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

/** Undefined for calls that need no ruling, and for malformed ones, which the tool itself refuses. */
export function deedOf({ name, arguments: input }: ToolCall): Deed | undefined {
  if (!isRecord(input)) return undefined
  const onPath = (kind: 'read' | 'write', path: unknown): Deed | undefined =>
    typeof path === 'string' ? { kind, path } : undefined
  switch (name) {
    case 'write':
    case 'edit':
      return onPath('write', input.file_path)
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
    default:
      if (SPAWNERS.has(name)) return { kind: 'spawn' }
      if (CHANGE_NO_FILE.has(name)) return undefined
      return { kind: 'code', text: textIn(input[CODE_ARGUMENT.get(name) ?? '']) ?? '', spawns: name === 'workflow' }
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

const RPC_ROUTE = /api\/{1,9}(commands\/execute|respond|events\.mux|session\.\w+)\b/
const RPC_REACH = /DSH_WEB_URL|\b(localhost|127\.0\.0\.1):\d/i

/** Whether a program's text names both a route of the web profile's own channel and a way to reach it. */
export function namesOwnerRoute(text: string): boolean {
  return RPC_ROUTE.test(text) && RPC_REACH.test(text)
}
