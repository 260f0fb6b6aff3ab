// Methods of strings, lists and records that scripts use to build file names, in both languages.
import { isKnown, linesOf, UNKNOWN } from '../text.ts'
import { listOf, textOf, type Value } from './values.ts'

export function stringMethod(text: string, name: string, args: Value[]): Value | undefined {
  const [a = '', b = ''] = args.map(textOf)
  if (name === 'join') return listOf(args[0]).map(textOf).join(text)
  if (name === 'format') {
    const rest = args.toReversed()
    return text.replace(/\{([^{}]*)\}/g, (_, field: string) =>
      field === '' ? textOf(rest.pop()) : /^\d$/.test(field) ? textOf(args[Number(field)]) : UNKNOWN,
    )
  }
  if (!isKnown(text + a + b) || text.length * b.length > 1e6) return undefined
  const truth = (holds: boolean): Value => (holds ? 'True' : '')
  switch (name.toLowerCase()) {
    case 'replace':
    case 'replaceall':
      // The languages differ on whether one or all are replaced.
      return name === 'replace' && text.split(a).length > 2 ? UNKNOWN : text.replaceAll(a, () => b)
    case 'strip':
    case 'trim':
    case 'rstrip':
      return args.length === 0 ? text.trim() : undefined
    case 'lower':
    case 'tolowercase':
      return text.toLowerCase()
    case 'upper':
    case 'touppercase':
      return text.toUpperCase()
    case 'split':
      return args.length > 1 ? undefined : args.length === 0 ? text.trim().split(/\s+/) : text.split(a)
    case 'splitlines':
      return linesOf(text)
    case 'removesuffix':
      return text.endsWith(a) ? text.slice(0, text.length - a.length) : text
    case 'endswith':
      return truth(text.endsWith(a))
    case 'startswith':
      return truth(text.startsWith(a))
    case 'includes':
      return truth(text.includes(a))
    case 'tostring':
      return text
    default:
      return undefined
  }
}

export function recordMethod(fields: Map<string, Value>, name: string, args: Value[]): Value | undefined {
  if (name === 'items' || name === 'entries') return [...fields]
  if (name === 'keys' || name === 'values') return [...fields[name]()]
  if (name === 'get') return fields.get(textOf(args[0])) ?? UNKNOWN
  // Any other method may change it.
  for (const key of fields.keys()) fields.set(key, UNKNOWN)
  fields.set(UNKNOWN, UNKNOWN)
  return undefined
}

/** `call` runs a callback. Whatever is added to a list stays in it, even from a branch that may not be taken. */
export function listMethod(
  list: Value[],
  name: string,
  args: Value[],
  call: (callback: Value, args: Value[]) => Value,
): Value | undefined {
  const [first = UNKNOWN] = args
  const each = (): Value[] =>
    list.slice().map((item, index) => call(first, [item, list.includes(UNKNOWN) ? UNKNOWN : String(index)]))
  if (['append', 'push', 'add', 'unshift', 'insert', 'extend', 'splice'].includes(name)) {
    for (const item of name === 'extend' ? listOf(first) : name === 'insert' ? args.slice(1) : args) list.push(item)
    return UNKNOWN
  }
  if (name === 'forEach' || name === 'map') return each()
  if (name === 'filter')
    return each().flatMap((kept, index) => (kept === '' ? [] : [kept === UNKNOWN ? UNKNOWN : (list[index] ?? UNKNOWN)]))
  if (name === 'join') return list.map(textOf).join(args.length === 0 ? ',' : textOf(first))
  return ['sort', 'reverse', 'toSorted', 'copy'].includes(name) && args.length === 0 ? list : undefined
}
