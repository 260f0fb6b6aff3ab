import type { Outcome } from '../analysis.ts'
import type { Site } from '../site.ts'
import { isKnown, words, type Output } from '../text.ts'

export interface Call {
  site: Site
  name: string
  args: string[]
  input: Output
}

/** What one native program does with its arguments. Both shells use the same description. */
export type Program = (call: Call) => Outcome | void

export type Programs = [name: string, program: Program][]

export interface Syntax {
  /** Options that take a value, short and long alike, separated by spaces. */
  valued?: string
  /** Options whose value, if any, is attached: `-i.bak`. */
  attached?: string
  /** The first operand ends the options, as for a wrapper. */
  stopAtOperand?: boolean
}

const declared = new Map<string, Set<string>>()

function setOf(names = ''): Set<string> {
  const set = declared.get(names) ?? new Set(words(names))
  declared.set(names, set)
  return set
}

/** Arguments split as getopt would. */
export class Options {
  readonly operands: string[] = []
  /** How many operands came before `--`, if there was one. */
  separator: number | undefined
  private readonly given: [name: string, value: string | undefined][] = []

  constructor(args: string[], syntax: Syntax = {}) {
    const [valued, attached] = [setOf(syntax.valued), setOf(syntax.attached)]
    const rest = args.toReversed()
    for (let arg = rest.pop(); arg !== undefined; arg = rest.pop()) {
      const ended = this.separator !== undefined || (syntax.stopAtOperand === true && this.operands.length > 0)
      if (ended || arg === '-' || !arg.startsWith('-')) this.operands.push(arg)
      else if (arg === '--') this.separator = this.operands.length
      else if (arg.startsWith('--')) {
        const [name = '', ...value] = arg.slice(2).split('=')
        this.given.push([name, value.length > 0 ? value.join('=') : valued.has(name) ? rest.pop() : undefined])
      } else {
        for (let at = 1; at < arg.length; at++) {
          const name = arg.charAt(at)
          const takes = valued.has(name) || attached.has(name)
          const tail = takes ? arg.slice(at + 1) || undefined : undefined
          this.given.push([name, tail ?? (valued.has(name) ? rest.pop() : undefined)])
          if (takes) break
        }
      }
    }
  }

  has(names: string): boolean {
    return this.given.some(([name]) => setOf(names).has(name))
  }

  values(names: string): string[] {
    return this.given.flatMap(([name, value]) => (value !== undefined && setOf(names).has(name) ? value : []))
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1)
  }

  /** Whether every option given is one of these. */
  hasOnly(names: string): boolean {
    return this.given.every(([name]) => setOf(names).has(name))
  }
}

/** A program that can write. An argument that cannot be known might be any of its options, so that is opaque. */
export function writer(syntax: Syntax, describe: (options: Options, call: Call) => Outcome | void): Program {
  return (call) => {
    if (call.args.some((arg) => !isKnown(arg.slice(0, 2)))) call.site.opaque()
    const options = new Options(call.args, syntax)
    return options.has('help version') && options.operands.length === 0 ? undefined : describe(options, call)
  }
}

/** The text of the named files, or of the standard input if there are none. */
export function inputOf({ site, input }: Call, files: string[]): Output {
  const parts = files.length === 0 ? [input] : files.map((file) => (file === '-' ? input : site.read(file)))
  return () => parts.map((part) => part()).join('')
}

/** Runs a program by way of a launcher, which the commands suggested in its place then need too. */
export function launching<Result>(
  site: Site,
  launcher: (program: string) => string[] | false,
  work: () => Result,
): Result {
  const { tree } = site.analysis.found
  const earlier = tree.length
  const result = work()
  for (const effect of tree.slice(earlier)) {
    const [program, ...args] = effect.narrowed ?? []
    const start = program !== undefined && launcher(program)
    if (start) effect.narrowed = [...start, ...args]
  }
  return result
}
