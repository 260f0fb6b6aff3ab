// The operators of ${…}.
import type { ParameterExpansionPart, ParameterOperation, Word } from 'unbash'
import { Wildcard } from '../glob.ts'
import { isKnown, UNKNOWN } from '../text.ts'
import type { Shell } from './shell.ts'

const MAX_TRIMMED_LENGTH = 1_000

/** How the words inside an expansion are read. */
export interface Operands {
  text(word: Word): string
  pattern(word: Word): string
  number(word: Word): number
}

export function keyOf(shell: Shell, name: string, index: Word, operands: Operands): string {
  if (shell.variables.has(`.associative ${name}`)) return operands.text(index)
  const position = operands.number(index)
  return Number.isNaN(position) ? UNKNOWN : String(position)
}

/** The values that an expansion gives: one, or as many as an array has. */
export function expandParameter(shell: Shell, part: ParameterExpansionPart, operands: Operands): string[] {
  const { parameter, index, prefix, operation } = part
  const whole = '@*'.includes(index?.value ?? parameter)
  if (prefix === '#') return [whole ? shell.count(parameter) : lengthOf(shell.get(parameter), index)]
  if (prefix === '!') {
    const value = shell.lookUp(parameter)
    if (whole && index && typeof value === 'object')
      return shell.count(parameter) === UNKNOWN ? [UNKNOWN] : [...(value?.keys() ?? [])]
    return [typeof value === 'string' && /^\w+$/.test(value) && !operation ? shell.get(value) : UNKNOWN]
  }
  const single = (): string | null =>
    index
      ? shell.element(parameter, keyOf(shell, parameter, index, operands))
      : shell.lookUp(parameter) === null
        ? null
        : shell.get(parameter)
  const values = whole ? shell.items(parameter) : [single()].filter((value) => value !== null)
  if (operation?.type === 'Default') return withDefault(shell, parameter, values, operation, operands)
  if (operation?.type === 'Slice' && whole) {
    const list = index ? values : [shell.get('0'), ...values]
    return values.includes(UNKNOWN) ? [UNKNOWN] : (slice(list, operation, operands) ?? [UNKNOWN])
  }
  const present = whole || values.length > 0 ? values : [index ? '' : shell.get(parameter)]
  return operation ? present.map((value) => transform(shell, value, operation, operands)) : present
}

const lengthOf = (value: string, index: Word | undefined): string =>
  isKnown(value) && !index ? String([...value].length) : UNKNOWN

function withDefault(
  shell: Shell,
  name: string,
  values: string[],
  { operator, operand }: Extract<ParameterOperation, { type: 'Default' }>,
  operands: Operands,
): string[] {
  if (values[0] === UNKNOWN) {
    shell.maybe(() => operands.text(operand))
    return [UNKNOWN]
  }
  const absent = values.length === 0 || (operator.startsWith(':') && values.join('') === '')
  if (operator.endsWith('+')) return [absent ? '' : operands.text(operand)]
  if (!absent || operator.endsWith('?')) return absent ? [UNKNOWN] : values
  const fallback = operands.text(operand)
  if (operator.endsWith('=')) shell.variables.set(name, fallback)
  return [fallback]
}

function slice(
  items: string[],
  { offset, length }: Extract<ParameterOperation, { type: 'Slice' }>,
  operands: Operands,
): string[] | undefined {
  const [from, count] = [operands.number(offset), length ? operands.number(length) : Infinity]
  return Number.isNaN(from + count) ? undefined : items.slice(from).slice(0, count)
}

function transform(shell: Shell, value: string, operation: ParameterOperation, operands: Operands): string {
  const pattern =
    operation.type === 'Remove'
      ? operands.pattern(operation.operand)
      : operation.type === 'Replace'
        ? operands.pattern(operation.pattern)
        : ''
  const replacement = operation.type === 'Replace' ? operands.text(operation.replacement) : ''
  if (!isKnown(value + pattern) || value.length > MAX_TRIMMED_LENGTH) return UNKNOWN
  const chars = [...value]
  if (operation.type === 'Slice') return slice(chars, operation, operands)?.join('') ?? UNKNOWN
  if (operation.type === 'CaseModification' && !operation.operand) {
    const count = operation.operator.length === 1 ? 1 : value.length
    return (
      value.slice(0, count)[operation.operator.startsWith('^') ? 'toUpperCase' : 'toLowerCase']() + value.slice(count)
    )
  }
  if (operation.type !== 'Remove' && operation.type !== 'Replace') return UNKNOWN

  const wildcard = new Wildcard(shell.analysis, pattern)
  const { operator } = operation
  if (operator.includes('#')) {
    const end = wildcard.ends(chars, 0).at(operator === '#' ? 0 : -1)
    return end === undefined ? value : replacement + chars.slice(end).join('')
  }
  if (operator.includes('%')) {
    const starts = [...chars.keys(), chars.length].filter(
      (start) => wildcard.ends(chars, start).at(-1) === chars.length,
    )
    const start = starts.at(operator === '%' ? -1 : 0)
    return start === undefined ? value : chars.slice(0, start).join('') + replacement
  }
  let [result, replaced] = ['', false]
  for (let at = 0; at < chars.length;) {
    const end: number = (replaced && operator === '/' ? undefined : wildcard.ends(chars, at).at(-1)) ?? at
    result += end > at ? shell.analysis.made(replacement) : chars[at]
    replaced ||= end > at
    at = Math.max(end, at + 1)
  }
  return result
}
