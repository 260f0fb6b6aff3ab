// What the host's tools do, read from their names and arguments.
import { isRecord } from '../engine/input.ts'
import type { ToolCall, ToolResult } from './types.ts'

export type Deed =
  | { kind: 'write'; path: string }
  /** Runs a command or a program, which can do anything that the agent's shell can. */
  | { kind: 'run'; text: string; spawns: boolean }
  | { kind: 'spawn' }

const PATH_ARGUMENT = new Map([
  ['write', 'file_path'],
  ['edit', 'file_path'],
  ['str_replace_editor', 'path'],
])
const CODE_ARGUMENT = new Map([
  ['bash', 'command'],
  ['pwsh', 'command'],
  ['run_code', 'code'],
  ['workflow', 'script'],
  ['terminal_send', 'text'],
  ['cordis_define', 'code'],
])
const SPAWNERS = new Set(['subagent', 'subagent_fork', 'workflow', 'ralph', 'spawn_teammate'])

/** Undefined for calls that need no ruling, and for malformed ones, which the tool itself refuses. */
export function deedOf({ name, arguments: input }: ToolCall): Deed | undefined {
  if (!isRecord(input)) return undefined
  const pathArgument = PATH_ARGUMENT.get(name)
  if (pathArgument !== undefined) {
    const path = input[pathArgument]
    const onlyViews = name === 'str_replace_editor' && input.command === 'view'
    return typeof path === 'string' && !onlyViews ? { kind: 'write', path } : undefined
  }
  const codeArgument = CODE_ARGUMENT.get(name)
  const text = codeArgument === undefined ? undefined : input[codeArgument]
  if (typeof text === 'string') return { kind: 'run', text, spawns: SPAWNERS.has(name) }
  return SPAWNERS.has(name) ? { kind: 'spawn' } : undefined
}

/** A shell call that fails is still a successful tool call; only its exit code tells. */
export function exitCodeOf({ value }: ToolResult): number | undefined {
  return isRecord(value) && typeof value.exitCode === 'number' ? value.exitCode : undefined
}

const RPC_ROUTE = /api\/+(commands\/execute|respond|events\.mux)\b/
const RPC_REACH = /DSH_WEB_URL|\b(https?|wss?):\/\/|\b(localhost|127\.0\.0\.1):\d/i

/** Whether a command both names the web profile's routes for owner commands or dialog answers, and an address. */
export function reachesOwnerChannel(text: string): boolean {
  return RPC_ROUTE.test(text) && RPC_REACH.test(text)
}
