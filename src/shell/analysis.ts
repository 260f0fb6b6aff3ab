import { Refusal } from '../base/refusal.ts'
import { Disk } from './disk.ts'
import type { Effects, TreeEffect } from './effects.ts'
import { Refs } from './refs.ts'
import { UNKNOWN, type Output } from './text.ts'

export const MAX_DEPTH = 200
const BASE_FUEL = 60_000
const FUEL_PER_CHARACTER = 4
const MAX_CALL_DEPTH = 16

/** `likely` lets an && chain go on as written; `unsure` is a real fork, as after grep or diff. */
export type Status = 'ok' | 'fail' | 'likely' | 'unsure'

export interface Outcome {
  status?: Status
  output?: Output
}

/** The front ends call one another (`bash -c`, `xargs`, `pwsh -Command`); this keeps their imports acyclic. */
export interface Interpreters<Site> {
  program(site: Site, argv: string[], input: Output): Outcome
  bash(site: Site, script: string, args: string[], input: Output): Outcome
  pwsh(site: Site, script: string): Outcome
}

export function tooDeep(): Refusal {
  const cause = `The command is nested more than ${MAX_DEPTH} levels deep.`
  return new Refusal('COMMAND_TOO_LARGE', cause, 'Split it into simpler commands.')
}

/** Thrown to give up on a command, or to end a probe at its first effect. Neither needs a stack. */
export const GIVE_UP = Symbol('give up')
const HAS_EFFECT = Symbol('has effect')

/** One reading of one command: the effects found so far, and the work still allowed. It only passes a `Site` on. */
export class Analysis<Site = unknown> {
  readonly disk: Disk
  readonly interpreters: Interpreters<Site>
  readonly found: Pick<Effects, 'tree' | 'repositories' | 'opaque' | 'commands' | 'addresses'> = {
    tree: [],
    repositories: [],
    opaque: false,
    commands: [],
    addresses: [],
  }
  /** `fresh` marks a file that the command itself creates. */
  readonly writes = new Map<string, { folder: boolean; fresh: boolean; managed?: boolean }>()
  readonly reads = new Set<string>()
  readonly variables = new Set<string>()
  /** The push whose entry is on top of the stash, if that push saves anything. */
  stashed: TreeEffect | undefined
  /** Above zero inside a branch that may not be taken. */
  doubt = 0
  private knownRefs: Refs | undefined
  private fuel: number
  private depth = 0
  private calls = 0
  private probing = false

  constructor(cwd: string, length: number, interpreters: Interpreters<Site>) {
    this.disk = new Disk(cwd)
    this.interpreters = interpreters
    this.fuel = BASE_FUEL + FUEL_PER_CHARACTER * length
  }

  get refs(): Refs {
    return (this.knownRefs ??= new Refs())
  }

  /** Loops, braces and listings multiply work; the allowance keeps it linear in the length of the command. */
  spend(work: number): void {
    if ((this.fuel -= work) < 0) throw GIVE_UP
  }

  /** Charges for a piece of computed text, and passes it through. */
  made(text: string): string {
    this.spend(text.length / 16)
    return text
  }

  /** Called before anything is changed or given up on. */
  willAffect(): void {
    if (this.probing) throw HAS_EFFECT
  }

  opaque(): void {
    this.willAffect()
    this.found.opaque = true
  }

  affectTree(effect: TreeEffect): void {
    this.willAffect()
    this.found.tree.push(effect)
  }

  nested<Result>(work: () => Result): Result {
    this.spend(1)
    // Depth reached through calls is recursion, not the nesting of the text.
    if (this.depth >= MAX_DEPTH) throw this.calls > 0 ? GIVE_UP : tooDeep()
    this.depth++
    try {
      return work()
    } finally {
      this.depth--
    }
  }

  /** Runs the body of a function or a script handed over as text; endless recursion is opaque. */
  call<Result>(work: () => Result): Result | undefined {
    if (this.calls >= MAX_CALL_DEPTH) return void this.opaque()
    this.calls++
    try {
      return this.nested(work)
    } finally {
      this.calls--
    }
  }

  /** Whether `work`, run on unknown input, does nothing. If so there is no need to list its real input. */
  isHarmless(work: () => void): boolean {
    if (this.probing) return (work(), true)
    this.probing = true
    try {
      work()
      return true
    } catch (thrown) {
      if (thrown !== HAS_EFFECT) throw thrown
      return false
    } finally {
      this.probing = false
    }
  }

  /**
   * Runs branches of which any, or none, may be taken. Each starts from the same variables, and a variable that
   * one of them changes is unknown afterwards.
   */
  branch<Value>(variables: Map<string, Value | typeof UNKNOWN>, branches: (() => void)[]): void {
    this.spend(variables.size * branches.length)
    const before = new Map(variables)
    const changed = new Set<string>()
    for (const branch of branches) {
      this.doubt++
      try {
        branch()
      } finally {
        this.doubt--
        for (const [name, value] of variables) if (before.get(name) !== value) changed.add(name)
        variables.clear()
        for (const [name, value] of before) variables.set(name, value)
      }
    }
    for (const name of changed) variables.set(name, UNKNOWN)
  }

  /** A body that runs an unknown number of times: the second pass sees whatever the first one changed as unknown. */
  repeat<Value>(variables: Map<string, Value | typeof UNKNOWN>, body: () => void): void {
    const unknownCount = (): number => [...variables.values()].filter((value) => value === UNKNOWN).length
    const before = unknownCount()
    this.branch(variables, [body])
    if (unknownCount() > before) this.branch(variables, [body])
  }
}
