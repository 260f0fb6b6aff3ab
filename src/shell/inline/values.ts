import type { Site } from '../site.ts'
import { UNKNOWN } from '../text.ts'
import type { Token } from './tokens.ts'

export type Value =
  | string
  | Value[]
  /** A pathlib path. */
  | { kind: 'path'; path: string }
  | { kind: 'record'; fields: Map<string, Value> }
  /** Something from a library, by its dotted name. */
  | { kind: 'library'; name: string }
  | { kind: 'function'; parameters: Token[]; body: Token[]; isExpression: boolean }

export interface Arguments {
  site: Site
  list: Value[]
  named: Map<string, Value>
}

export type Routine = (given: Arguments) => Value | void

/** What one language's standard library does to files. */
export interface Library {
  /** By dotted name. */
  routines: ReadonlyMap<string, Routine>
  /** Values such as `sys.argv`. */
  constant(name: string): Value | undefined
  /** Whether a name that has no routine is known to write nothing. Anything else is opaque when it is used. */
  isHarmless(name: string): boolean
  /** A method of a path, or of a value that might be one. Undefined if it is not such a method. */
  method(receiver: Value, name: string, given: Arguments): Value | undefined
}

export function textOf(value: Value | undefined): string {
  if (typeof value === 'string') return value
  return value && !Array.isArray(value) && value.kind === 'path' ? value.path : UNKNOWN
}

export function listOf(value: Value | undefined): Value[] {
  if (Array.isArray(value)) return value
  return typeof value === 'object' && value.kind === 'record' ? [...value.fields.keys()] : [UNKNOWN]
}

export const fieldOf = (value: Value | undefined, name: string): Value | undefined =>
  typeof value === 'object' && !Array.isArray(value) && value.kind === 'record' ? value.fields.get(name) : undefined

/** A routine whose arguments are all paths or other text. */
export const onText =
  (work: (site: Site, ...texts: string[]) => Value | void): Routine =>
  ({ site, list }) =>
    work(site, ...list.map(textOf), UNKNOWN, UNKNOWN)

/** Joins paths as Python does, where an absolute one starts afresh. */
export function joinPaths(parts: string[]): string {
  return parts.reduce(
    (path, part) => (part.startsWith('/') || path === '' ? part : `${path.replace(/\/$/, '')}/${part}`),
    '',
  )
}

/** Runs a command given as text for a shell, or as a list of arguments. */
export function runChild(site: Site, command: Value | undefined, cwd: Value | undefined): void {
  const from = cwd === undefined ? site : site.at(textOf(cwd))
  if (Array.isArray(command)) from.run(command.map(textOf))
  else from.runBash(textOf(command))
}
