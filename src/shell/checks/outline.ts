import type { Dialect } from '../analyze.ts'
import { bashSteps } from './bash-steps.ts'
import { pwshSteps } from './pwsh-steps.ts'
import { programOf } from './runners.ts'
import { wordsOf, type Run, type Step, type Word } from './steps.ts'

/** Undefined if the command cannot be read. */
export const outlineOf = (dialect: Dialect, command: string): Step | undefined =>
  dialect === 'pwsh' ? pwshSteps(command) : bashSteps(command)

/** The script of `bash -c '…'`, and whether that shell stops at a failure. */
export function inlineScriptOf(run: Run): { script: Word; stops: boolean } | undefined {
  const [shell, ...args] = wordsOf(run)
  const at = args.findIndex(({ text }) => /^-[a-z]{0,5}c[a-z]{0,5}$/.test(text))
  const script = at === -1 ? undefined : args[at + 1]
  if (!script || !/^(ba|da|z)?sh$/.test(programOf(shell?.text ?? ''))) return undefined
  return { script, stops: args.slice(0, at + 1).some(({ text }) => /^-[a-z]{0,5}e/.test(text)) }
}
