// A finished tool call as the loop guard judges it.
import { isRecord } from '../base/validation.ts'
import { withoutFigures, type Deed } from '../engine/team/progress.ts'
import { exitCodeOf, kindOfCall, searchesFiles } from './tool-calls.ts'
import type { ToolCall, ToolResult } from './types.ts'

/** Arguments that do not change what a call does. */
const TRIMMINGS = new Set(['description', 'justification', 'timeoutMs', 'timeout_ms'])
const ASKS_AFTER_JOB = new Set(['job_output', 'job_list', 'terminal_read', 'wait_agent', 'list_agents'])
/** A sleep further on, as after starting a server, is part of the work and not a wait. */
const SLEEP =
  /^\s{0,9}(?:cd [^;&\n]{1,300}(?:;|&&) ?)?(?:start-)?sleep {1,9}(?:-s\w{0,6} {1,9})?(\d{1,6}(?:\.\d{1,6})?)(m\b)?/i
const NO_OUTPUT = /^(?:\(no output\))?$/
const USUAL_WAIT_MS = 30_000

export interface FinishedCall {
  call: ToolCall
  result: ToolResult
  /** It named files that it writes. */
  writes: boolean
}

function waitOf({ name, arguments: input }: ToolCall): number | undefined {
  const { command, wait, timeout_ms: timeout } = isRecord(input) ? input : {}
  if (ASKS_AFTER_JOB.has(name))
    return wait === true || name === 'wait_agent' ? Number(timeout ?? USUAL_WAIT_MS) / 1_000 : 0
  const [, amount, minutes] = SLEEP.exec(typeof command === 'string' ? command : '') ?? []
  return amount === undefined ? undefined : Number(amount) * (minutes ? 60 : 1)
}

function kindOf({ call, result, writes }: FinishedCall, answer: string): Deed['kind'] {
  if (result.isError) return 'failure'
  // A command that succeeds in silence is run for its effects.
  if (writes || (!exitCodeOf(result) && NO_OUTPUT.test(answer))) return 'act'
  const kind = kindOfCall(call)?.kind
  const isLook = kind === 'read' || kind === 'web' || searchesFiles(call) || ASKS_AFTER_JOB.has(call.name)
  return isLook || kind === 'shell' ? 'probe' : 'act'
}

function answerOf({ call, result }: FinishedCall): string {
  const text = result.content.map((block) => block.text ?? '').join('')
  // Our own views count tokens and requests, which every look at them changes.
  if (call.name === 'teamwork') return withoutFigures(text)
  const callKind = kindOfCall(call)
  // That another file holds the same is news.
  return callKind?.kind === 'read' && !result.isError ? `${callKind.path}\n${text}` : text.trim()
}

function callText({ name, arguments: input }: ToolCall): string {
  if (!isRecord(input)) return name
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
      return { kind: kindOf(each, answer), call: callText(call), answer, waitSeconds: waitOf(call), besideJob }
    })
}
