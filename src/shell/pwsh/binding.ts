import { UNKNOWN, words } from '../text.ts'
import type { Session } from './session.ts'
import { truthOf, unknownStream, type Stream, type Value } from './values.ts'

/** A flag, a value, or both for `-Name:value`. */
export interface Argument {
  flag?: string
  value?: Value
  /** Quoted, so a native program gets it without wildcards expanded. */
  literal?: boolean
}

export interface Signature {
  /** Parameters that can be given by position, in order. */
  positional?: string
  valued?: string
  switches?: string
}

export interface Bound {
  session: Session
  input: Stream | undefined
  get(name: string): Value | undefined
  /** Positional values beyond the signature's. */
  rest: Value[]
}

export interface Cmdlet extends Signature {
  /** An unknown parameter or -WhatIf matters only to a cmdlet that changes something. */
  writes?: boolean
  run(bound: Bound): Stream | void
}

export type Cmdlets = [name: string, cmdlet: Cmdlet][]

const COMMON_VALUED = words(
  'erroraction warningaction informationaction progressaction errorvariable warningvariable outvariable pipelinevariable outbuffer',
)
const COMMON_SWITCHES = words('verbose debug whatif confirm')
const SHORT_NAMES: Record<string, string> = {
  ea: 'erroraction',
  wa: 'warningaction',
  infa: 'informationaction',
  ev: 'errorvariable',
  ov: 'outvariable',
  pv: 'pipelinevariable',
  vb: 'verbose',
  db: 'debug',
  wi: 'whatif',
  cf: 'confirm',
  lp: 'literalpath',
  pspath: 'literalpath',
  type: 'itemtype',
  target: 'value',
  s: 'recurse',
  ad: 'directory',
  af: 'file',
  nti: 'notypeinformation',
  args: 'argumentlist',
  path: 'filepath',
  filepath: 'path',
}

/** The full name that a flag abbreviates. */
function resolve(flag: string, names: string[]): string | undefined {
  if (names.includes(flag)) return flag
  const short = Object.hasOwn(SHORT_NAMES, flag) ? SHORT_NAMES[flag] : undefined
  return short !== undefined && names.includes(short) ? short : names.find((name) => name.startsWith(flag))
}

export function bindParameters(
  signature: Signature,
  args: Argument[],
): { values: Map<string, Value>; rest: Value[]; understood: boolean } {
  const positional = words(signature.positional ?? '')
  const switches = [...words(signature.switches ?? ''), ...COMMON_SWITCHES]
  const names = [...positional, ...words(signature.valued ?? ''), ...switches, ...COMMON_VALUED]
  const values = new Map<string, Value>()
  const rest: Value[] = []
  let understood = true
  const todo = args.toReversed()
  for (let arg = todo.pop(); arg; arg = todo.pop()) {
    const name = arg.flag === undefined ? undefined : resolve(arg.flag.toLowerCase(), names)
    if (arg.flag === undefined && arg.value === '--' && !arg.literal) continue
    if (arg.flag === undefined) rest.push(arg.value ?? null)
    else if (name === undefined) understood = false
    else
      values.set(
        name,
        arg.value !== undefined ? arg.value : switches.includes(name) ? true : (todo.pop()?.value ?? null),
      )
  }
  for (const name of positional) {
    const given = values.has(name) || (name.endsWith('path') && name === positional[0] && values.has('literalpath'))
    if (!given && rest.length > 0) values.set(name, rest.shift() ?? null)
  }
  return { values, rest, understood }
}

export function runCmdlet(session: Session, cmdlet: Cmdlet, args: Argument[], input: Stream | undefined): Stream {
  const { values, rest, understood } = bindParameters(cmdlet, args)
  for (const name of ['outvariable', 'pipelinevariable', 'errorvariable']) {
    const variable = values.get(name)
    if (typeof variable === 'string') session.set(variable.toLowerCase(), UNKNOWN)
  }
  if (cmdlet.writes) {
    if (truthOf(values.get('whatif') ?? session.get('whatifpreference')) === true) return () => []
    if (!understood || rest.length > 0) session.analysis.opaque()
  }
  const output = cmdlet.run({ session, input, rest, get: (name) => values.get(name) })
  const result = output && (understood || cmdlet.writes) ? output : unknownStream
  const each = values.get('pipelinevariable')
  if (typeof each === 'string') session.pipelineVariables.set(result, each.toLowerCase())
  return result
}
