// A short cut for the commonest command: one known program, literal words, and at most a redirect of its output. It
// finds what `runBash` would. A command is read just after the host has started a process, when no cache is warm, and
// then the parser and the interpreter cost more than all the rest.
import { isDescribed } from '../programs/table.ts'
import type { Site } from '../site.ts'
import { BUILTINS } from './builtins.ts'

const MAX_LENGTH = 4_096
const WORD = /[\w@%+=:,./-]+|'[^'\0]*'|"[^"\0$`\\]*"/g
const PLAIN = new RegExp(`^([a-z]+)((?: (?:${WORD.source}))*)(?: >>? ?(${WORD.source}))?$`)
/** Programs whose names bash takes for itself first. */
const BASH_OWN = /^(time|command|builtin|exec|printf -v)\b/

const valueOf = (word: string): string => (word[0] === "'" || word[0] === '"' ? word.slice(1, -1) : word)

/** False, with nothing done, for any other command. A plain one leaves the shell's folder and variables as they were. */
export function runIfPlain(site: Site, command: string): boolean {
  const match = command.length <= MAX_LENGTH ? PLAIN.exec(command) : null
  const name = match?.[1]
  if (!match || name === undefined || !isDescribed(name) || BUILTINS.has(name)) return false
  const argv = [name].concat(match[2]?.match(WORD)?.map(valueOf) ?? [])
  if (BASH_OWN.test(`${name} ${argv[1]}`)) return false
  if (match[3] !== undefined) site.write(valueOf(match[3]))
  site.run(argv)
  return true
}
