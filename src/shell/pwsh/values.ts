import { homedir, tmpdir } from 'node:os'
import { isKnown, UNKNOWN } from '../text.ts'
import type { Block } from './ast.ts'

export type Value =
  | string
  | number
  | boolean
  | null
  | Value[]
  | Block
  /** A file or folder, by its absolute path. */
  | { type: 'item'; path: string }
  /** A hashtable or an object, by lower-case key. */
  | { type: 'table'; fields: Map<string, [key: string, value: Value]> }
  | { type: 'type'; name: string }

/** What comes down a pipeline. Lazy, so that a listing nobody acts on never walks the disk. */
export type Stream = () => Value[]

export const nothing: Stream = () => []
export const unknownStream: Stream = () => [UNKNOWN]

export const is = <Type extends string>(
  value: Value | undefined,
  type: Type,
): value is Extract<Value, { type: Type }> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && value.type === type

export const item = (path: string): Value => (isKnown(path) ? { type: 'item', path } : UNKNOWN)

export const table = (entries: [string, Value][]): Value => ({
  type: 'table',
  fields: new Map(entries.map(([key, value]) => [key.toLowerCase(), [key, value]])),
})

export const listOf = (value: Value | undefined): Value[] =>
  Array.isArray(value) ? value : value === null || value === undefined ? [] : [value]

export const single = (values: Value[]): Value => (values.length > 1 ? values : (values[0] ?? null))

export function textOf(value: Value | undefined): string {
  if (value === null || value === undefined) return ''
  if (Array.isArray(value)) return value.map((each) => (Array.isArray(each) ? UNKNOWN : textOf(each))).join(' ')
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  return typeof value === 'object' ? (value.type === 'item' ? value.path : UNKNOWN) : String(value)
}

/** Undefined if it cannot be known. */
export function truthOf(value: Value | undefined): boolean | undefined {
  if (Array.isArray(value)) return value.includes(UNKNOWN) ? undefined : value.length > 1 || Boolean(value[0])
  return value === UNKNOWN ? undefined : Boolean(value)
}

/** A path in the spelling that the disk takes, or undefined if it is on a drive that holds no files, such as `env:`. */
export function pathOf(value: Value | undefined): string | undefined {
  const path = textOf(value)
    .replaceAll('\\', '/')
    .replace(/^(Microsoft\.PowerShell\.Core\/)?FileSystem::/i, '')
  const drive = /^(\w{2,}):/.exec(path)?.[1]?.toLowerCase()
  if (drive === undefined) return path.replace(/^~(?=$|\/)/, () => homedir())
  if (drive === 'temp') return `${tmpdir()}/${path.slice(5)}`
  return ['env', 'function', 'variable', 'alias', 'hkcu', 'hklm', 'cert'].includes(drive) ? undefined : UNKNOWN
}
