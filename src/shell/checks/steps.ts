// A check's outline, the same for both shells: what runs, and whose exit code goes where.
import { programIndex } from './runners.ts'

export interface Span {
  start: number
  end: number
}

/** Without its quotes. A variable stays as written: `$?`, `$status`. */
export type Word = Span & { text: string }

export type Run = Span & {
  kind: 'run'
  words: Word[]
  /** The files that its output is sent to. */
  writes: string[]
}

export type Pipe = Span & { kind: 'pipe'; steps: Step[] }
export type Chain = Span & { kind: 'chain'; steps: Step[]; operators: readonly string[] }

/**
 * - `all` runs every step, and fails if any does.
 * - `if` holds its test and two branches.
 * - `scope` is a subshell, which an `exit` does not leave.
 * - `kept` is a PowerShell statement whose failure fails the check, whatever follows.
 * - `unknown` may do anything, such as exit.
 */
type Group = Span & {
  kind: 'list' | 'all' | 'not' | 'if' | 'loop' | 'scope' | 'background' | 'kept' | 'unknown'
  steps: Step[]
}

export type Step = Run | Pipe | Chain | Group

/** The program of the step that stands for `name=value`. */
export const ASSIGN = '='

export const stepsIn = (step: Step): Step[] => (step.kind === 'run' ? [step] : [step, ...step.steps.flatMap(stepsIn)])

export const runsIn = (step: Step): Run[] => stepsIn(step).filter((each) => each.kind === 'run')

/** From the program on, without wrappers such as `timeout`. */
export const wordsOf = ({ words }: Run): Word[] => words.slice(programIndex(words.map(({ text }) => text)))

export const argvOf = (run: Run): string[] => wordsOf(run).map(({ text }) => text)

export const runOf = (span: Span, ...texts: string[]): Run => ({
  ...span,
  kind: 'run',
  words: texts.map((text) => ({ ...span, text })),
  writes: [],
})

export function listOf(steps: Step[], { start, end }: Span): Step {
  return { kind: 'list', steps, start: steps[0]?.start ?? start, end: steps.at(-1)?.end ?? end }
}

export type Edit = Span & { text: string }

export const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text })

/** Edits must not overlap. Those at one place are made in the order given. */
export function edited(source: string, edits: Edit[], { start, end }: Span = { start: 0, end: source.length }): string {
  let [text, at] = ['', start]
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    text += source.slice(at, edit.start) + edit.text
    at = edit.end
  }
  return text + source.slice(at, end)
}
