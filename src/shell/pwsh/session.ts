import { homedir, tmpdir } from 'node:os'
import type { Analysis } from '../analysis.ts'
import type { ShellMemory } from '../effects.ts'
import { Site } from '../site.ts'
import { isKnown, UNKNOWN } from '../text.ts'
import type { Block, Statement } from './ast.ts'
import { parsePwsh } from './parse.ts'
import { item, listOf, nothing, textOf, type Stream, type Value } from './values.ts'

// Kept among the variables so that they fork and merge with them, under names that no script can use.
export const LOCATION = '.location'
export const LOCATION_STACK = '.locations'

const CONSTANTS = new Map<string, Value>([
  ['null', null],
  ['true', true],
  ['false', false],
  ['home', homedir()],
  ['whatifpreference', false],
])

/** Text as a script block. What cannot be read of it is opaque. */
export function blockOf({ analysis }: Session, text: string): Block {
  const { block, complete } = parsePwsh(analysis.made(text))
  if (!complete || !isKnown(text)) analysis.opaque()
  return block
}

/** One PowerShell process, as far as its variables, functions and location can be followed. */
export class Session {
  readonly analysis: Analysis<Site>
  readonly variables: Map<string, Value>
  readonly functions = new Map<string, Block>()
  /** The -PipelineVariable of the command that made a stream. */
  readonly pipelineVariables = new WeakMap<Stream, string>()
  readonly aliases = new Map<string, string>()
  /** .NET resolves relative paths from where the process started, whatever Set-Location has done. */
  readonly processSite: Site
  jump: string | undefined
  /** Whether the last pipeline is known to have succeeded or failed. */
  succeeded: boolean | undefined = true
  private readonly execute: (session: Session, statements: Statement[]) => Stream
  private readonly qualifiedNames = new Set<string>()

  constructor(start: Site, execute: Session['execute']) {
    this.analysis = start.analysis
    this.processSite = start
    this.execute = execute
    const inherited = [...start.environment()].map(([name, value]): [string, Value] => [
      name.startsWith('$') ? name.slice(1) : `env:${name}`,
      value,
    ])
    this.variables = new Map([...inherited, [LOCATION, start.cwd], [LOCATION_STACK, [UNKNOWN]]])
  }

  get site(): Site {
    return new Site(this.analysis, textOf(this.variables.get(LOCATION)), () => this.memory().variables)
  }

  memory(): ShellMemory {
    this.analysis.spend(this.variables.size)
    const texts = [...this.variables].filter(([name, value]) => typeof value === 'string' && !name.startsWith('.'))
    const variables = new Map(
      texts.map(([name, value]) => [name.startsWith('env:') ? name.slice(4) : `$${name}`, textOf(value)]),
    )
    return { cwd: textOf(this.variables.get(LOCATION)), variables }
  }

  get(qualified: string): Value {
    const name = qualified.replace(/^(script|global|local|using|private):/, '').replace(/^psitem$/, '_')
    if (name === 'pwd') return item(this.site.cwd)
    const value = this.variables.has(name) ? this.variables.get(name) : CONSTANTS.get(name)
    if (value !== undefined) return value
    if (name.startsWith('env:')) this.analysis.variables.add(name.slice(4))
    return /^env:(te?mp|tmpdir)$/i.test(name) ? tmpdir() : UNKNOWN
  }

  set(qualified: string, value: Value): void {
    const name = qualified.replace(/^(script|global|local|private):/, '')
    if (/^(script|global|env):/.test(qualified)) this.qualifiedNames.add(name)
    // ${C:\file} = … writes that file.
    if (/[\\/]/.test(name)) this.analysis.opaque()
    if (name !== 'null') this.variables.set(name, value)
  }

  run(statements: Statement[]): Stream {
    return this.analysis.nested(() => this.execute(this, statements))
  }

  /** Runs branches of which any, or none, may be taken. What they put out is then unknown. */
  maybe(...branches: (() => Stream | void)[]): Stream {
    const guarded = (branch: () => Stream | void) => (): void => {
      branch()
      this.jump = undefined
    }
    this.analysis.branch(this.variables, branches.map(guarded))
    return () => [UNKNOWN]
  }

  /** Runs a block in the current scope, with `$_` set. An unknown item stands for any number of them. */
  withItem(block: Block, value: Value): Value[] {
    const outer = this.variables.get('_') ?? UNKNOWN
    let output: Stream = nothing
    const once = (): void => {
      this.variables.set('_', value)
      output = this.run(block.body)
      if (this.jump === 'return') this.jump = undefined
    }
    try {
      if (value === UNKNOWN)
        return (this.analysis.repeat(this.variables, () => void (once(), (this.jump = undefined))), [UNKNOWN])
      once()
      return output()
    } finally {
      this.variables.set('_', outer)
    }
  }

  /** Runs a block in a scope of its own, where only the location and qualified variables outlast it. */
  inFrame(bindings: [string, Value][], work: () => Stream): Stream {
    this.analysis.spend(this.variables.size)
    const outer = new Map(this.variables)
    try {
      for (const [name, value] of bindings) this.variables.set(name, value)
      const values = this.analysis.call(() => work()()) ?? [UNKNOWN]
      return () => values
    } finally {
      if (this.jump === 'return') this.jump = undefined
      for (const [name, value] of this.variables)
        if (name.startsWith('.') || this.qualifiedNames.has(name)) outer.set(name, value)
      this.variables.clear()
      for (const [name, value] of outer) this.variables.set(name, value)
    }
  }

  /** Applies `work` to the input, unless it does nothing to an unknown item: then the input need not be listed. */
  overInput(input: Stream, work: (value: Value) => Value[]): Stream {
    const variable = this.pipelineVariables.get(input)
    const each = (value: Value): Value[] => {
      if (variable !== undefined) this.set(variable, value)
      return work(value)
    }
    const all = (): Value[] => {
      const values = input().flatMap(each)
      this.analysis.spend(values.length)
      return values
    }
    if (this.analysis.isHarmless(() => each(UNKNOWN))) return all
    const values = all()
    return () => values
  }

  get folders(): Value[] {
    return listOf(this.variables.get(LOCATION_STACK))
  }
}
