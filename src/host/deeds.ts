// A finished tool call as the loop guard judges it.
import { isRecord } from '../base/validation.ts'
import { withoutFigures, type Deed } from '../engine/team/progress.ts'
import { exitCodeOf, isCodeMode, kindOfCall, searchesFiles } from './tool-calls.ts'
import type { ToolCall, ToolResult } from './types.ts'

/** Arguments that do not change what a call does. */
const TRIMMINGS = new Set(['description', 'justification', 'timeoutMs', 'timeout_ms'])
const ASKS_AFTER_JOB = new Set(['job_output', 'job_list', 'terminal_read', 'wait_agent', 'list_agents'])
const SLEEP =
  /(?:^|[\s;&|({])(?:(?:start-)?sleep {1,9}(?:-s\w{0,6} {1,9})?|timeout (?=\S{1,9} tail\b))(\d{1,6}(?:\.\d{1,6})?)(m\b)?/i
/** A sleep after starting a server is part of the work, and not a wait. */
const STARTS_JOB = /[^&>|]&(?![&>])/
const JOB_HAS_ENDED = /\[status: (?!running|stopping)[^\n]{1,200}$/
/** Where the host saved output that was too long. The name is new each time. */
const SAVED_AT = /(?:full output|Full formatted result stored at): [^\n]{1,2000}/g
const COMMENT = /(?:^|\s)(?:#|\/\/) [^\n'"]{0,300}$/gm
const NO_OUTPUT = /^(?:\(no output\))?$/
const USUAL_WAIT_MS = 30_000

export interface FinishedCall {
  call: ToolCall
  result: ToolResult
  /** It named files that it writes. */
  writes: boolean
}

function waitOf({ name, arguments: input }: ToolCall, answer: string): number | undefined {
  if (name === 'job_output' && JOB_HAS_ENDED.test(answer)) return undefined
  const { command, wait, timeout_ms: timeout } = isRecord(input) ? input : {}
  if (ASKS_AFTER_JOB.has(name))
    return wait === true || name === 'wait_agent' ? Number(timeout ?? USUAL_WAIT_MS) / 1_000 : 0
  if (typeof command !== 'string' || STARTS_JOB.test(command)) return undefined
  const [, amount, minutes] = SLEEP.exec(command) ?? []
  return amount === undefined ? undefined : Number(amount) * (minutes ? 60 : 1)
}

function kindOf({ call, result, writes }: FinishedCall, answer: string): Deed['kind'] {
  if (result.isError) return 'failure'
  // A command that succeeds in silence is run for its effects.
  if (writes || (!exitCodeOf(result) && NO_OUTPUT.test(answer))) return 'act'
  const kind = kindOfCall(call)?.kind
  const isLook = kind === 'read' || kind === 'web' || searchesFiles(call) || ASKS_AFTER_JOB.has(call.name)
  const onlyTells = call.name === 'todo_write' || isCodeMode(call)
  return isLook || onlyTells || kind === 'shell' ? 'probe' : 'act'
}

function answerOf({ call, result }: FinishedCall): string {
  const text = result.content
    .map((block) => block.text ?? '')
    .join('')
    .replace(SAVED_AT, '')
  // Our own views count tokens and requests, which every look at them changes.
  if (call.name === 'teamwork') return withoutFigures(text)
  const callKind = kindOfCall(call)
  // That another file holds the same is news.
  return callKind?.kind === 'read' && !result.isError ? `${callKind.path}\n${text}` : text.trim()
}

function callText({ call, writes }: FinishedCall): string {
  const { name, arguments: input } = call
  if (!isRecord(input)) return name
  const callKind = kindOfCall(call)
  // In a command that writes, what looks like a comment may be the file's content.
  if (!writes && callKind && 'text' in callKind && callKind.text !== '')
    return JSON.stringify([name, input.workdir, callKind.text.replace(COMMENT, '').trim()])
  const fields = Object.keys(input).filter((field) => !TRIMMINGS.has(field))
  return JSON.stringify([name, ...fields.toSorted().map((field) => [field, input[field]])])
}

/** A program stands for the calls that it made, if it made any. */
export function deedsOf(finished: readonly FinishedCall[], besideJob: boolean): Deed[] {
  const programs = new Set(finished.map(({ call }) => call.parent))
  return finished
    .filter(({ call }) => !programs.has(call.token))
    .map((each) => {
      const { call } = each
      const answer = answerOf(each)
      return { kind: kindOf(each, answer), call: callText(each), answer, waitSeconds: waitOf(call, answer), besideJob }
    })
}
