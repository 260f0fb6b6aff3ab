import { homedir, tmpdir } from 'node:os'
import type { SyntaxNode } from 'unbash'
import type { Analysis, Status } from '../analysis.ts'
import type { ShellMemory } from '../effects.ts'
import { Site } from '../site.ts'
import { UNKNOWN, unknownOutput, type Output } from '../text.ts'

/** An array keeps its keys, so that indexed and associative ones are one thing. */
export type Value = string | ReadonlyMap<string, string> | null

export type Jump = 'exit' | 'return' | 'break' | 'continue'

/** Standard input, which `read` uses up line by line. */
export interface Input {
  text: Output
  lines?: string[]
}

// State that must fork and merge with the variables is kept among them, under names that no script can use.
export const CWD = '.cwd'
export const ARGUMENTS = '.arguments'
export const FOLDER_STACK = '.folders'
/** Set once code that cannot be seen may have set variables. */
export const FOREIGN = '.foreign'

export const arrayOf = (items: string[]): Value => new Map(items.map((item, index) => [String(index), item]))

/** One bash process, as far as its variables, functions and folder can be followed. */
export class Shell {
  readonly analysis: Analysis<Site>
  readonly variables: Map<string, Value>
  readonly functions: Map<string, SyntaxNode>
  readonly evaluate: (shell: Shell, node: SyntaxNode) => Status
  input: Input = { text: unknownOutput }
  printed: Output[] = []
  jump: Jump | undefined
  /** Commands to run when the process ends; subshells add to the same list. */
  traps: string[] = []
  /** What `local` has hidden, for the function now running. */
  hidden: Map<string, Value | undefined> | undefined

  constructor(
    analysis: Analysis<Site>,
    variables: Map<string, Value>,
    functions: Map<string, SyntaxNode>,
    evaluate: Shell['evaluate'],
  ) {
    this.analysis = analysis
    this.variables = variables
    this.functions = functions
    this.evaluate = evaluate
  }

  /** Every command needs it, so it skips the rules for names that a script can use. */
  private get cwd(): string {
    const value = this.variables.get(CWD)
    return typeof value === 'string' ? value : UNKNOWN
  }

  get site(): Site {
    return new Site(this.analysis, this.cwd, () => this.memory().variables)
  }

  get output(): Output {
    const { printed, analysis } = this
    return () => analysis.made(printed.map((part) => part()).join(''))
  }

  memory(): ShellMemory {
    const scalars = new Map<string, string>()
    this.variables.forEach((value, name) => typeof value === 'string' && scalars.set(name, value))
    this.analysis.spend(this.variables.size)
    return { cwd: this.cwd, variables: scalars }
  }

  subshell(): Shell {
    this.analysis.spend(this.variables.size + this.functions.size)
    const child = new Shell(this.analysis, new Map(this.variables), new Map(this.functions), this.evaluate)
    child.input = this.input
    child.traps = this.traps
    return child
  }

  /** Null if it is known to be unset. The host's own variables are unknown, so their values reach no message. */
  lookUp(name: string): Value {
    if (/^[1-9]\d*$/.test(name)) return this.element(ARGUMENTS, String(Number(name) - 1))
    if (name === '@' || name === '*') return this.lookUp(ARGUMENTS)
    if (name === '#') return this.count(ARGUMENTS)
    if (name === 'PWD') return this.get(CWD)
    const value = this.variables.get(name)
    if (value !== undefined) return value
    if (name.startsWith('.')) return null
    if (name === 'IFS') return ' \t\n'
    this.analysis.variables.add(name)
    if (name === 'HOME') return homedir()
    if (name === 'TMPDIR') return tmpdir()
    const madeByShell =
      /^(\W|\d|_$|DSH_|BASH|RANDOM|SECONDS|LINENO|[EP]?[UP]ID|HOSTNAME|OSTYPE|PIPESTATUS|OPT|REPLY)/.test(name)
    return madeByShell || name in process.env || this.variables.has(FOREIGN) ? UNKNOWN : null
  }

  get(name: string): string {
    const value = this.lookUp(name)
    // A start-up file may have set what the host's environment lacks.
    if (value === null && /^[A-Z]\w/.test(name) && !this.variables.has(name)) return UNKNOWN
    return typeof value === 'string' ? value : (value?.get('0') ?? '')
  }

  items(name: string): string[] {
    const value = this.lookUp(name)
    const items = typeof value === 'string' ? [value] : [...(value?.values() ?? [])]
    this.analysis.spend(items.length)
    return items
  }

  /** An unknown item may stand for any number of them. */
  count(name: string): string {
    const items = this.items(name)
    return items.includes(UNKNOWN) ? UNKNOWN : String(items.length)
  }

  element(name: string, key: string): string | null {
    const value = this.lookUp(name)
    if (value === null || typeof value === 'string') return key === '0' || value === UNKNOWN ? value : null
    // Only what comes before an item of unknown length is in a known place.
    const uncertainFrom = this.items(name).indexOf(UNKNOWN)
    if (key.includes(UNKNOWN) || (uncertainFrom !== -1 && !(Number(key) >= 0 && Number(key) < uncertainFrom)))
      return UNKNOWN
    return value.get(key.startsWith('-') ? String(value.size + Number(key)) : key) ?? null
  }

  /** Runs branches of which any, or none, may be taken. */
  maybe(...branches: (() => void)[]): void {
    const count = this.printed.length
    let jumped = false
    const guarded = (branch: () => void) => (): void => {
      branch()
      jumped ||= this.jump === 'break' || this.jump === 'continue' || this.jump === 'return'
      this.jump = undefined
    }
    this.analysis.branch(this.variables, branches.map(guarded))
    if (this.printed.length > count || jumped) this.printed.push(unknownOutput)
  }
}
