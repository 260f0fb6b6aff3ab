import type { Analysis } from '../analysis.ts'
import { boundedRegex, Wildcard } from '../glob.ts'
import { isKnown, UNKNOWN } from '../text.ts'
import { is, listOf, textOf, truthOf, type Value } from './values.ts'

const answer = (holds: boolean | undefined): Value => holds ?? UNKNOWN

export const likePattern = (analysis: Analysis, pattern: string): Wildcard =>
  new Wildcard(analysis, pattern.replace(/[\\()]/g, '\\$&'), true)

export function format(template: string, values: Value[]): string {
  return template.replace(
    /\{(\d+)(?::(?:d(\d)|(0{1,9})))?([^{}]{0,40})\}/gi,
    (_, index: string, digits?: string, zeros?: string, rest?: string) =>
      rest ? UNKNOWN : textOf(values[Number(index)] ?? UNKNOWN).padStart(Number(digits ?? zeros?.length ?? 0), '0'),
  )
}

function compare(analysis: Analysis, operator: string, left: Value, right: Value): boolean | undefined {
  const [a, b] = [textOf(left), textOf(right)]
  if (!isKnown(a + b)) return undefined
  if (operator.startsWith('not')) {
    const holds = compare(analysis, operator.slice(3), left, right)
    return holds === undefined ? undefined : !holds
  }
  if (operator === 'like') return likePattern(analysis, b).matches(a)
  if (operator === 'match') return boundedRegex(analysis, b, 'i', a)?.test(a)
  if (operator === 'in' || operator === 'contains') {
    const [list, wanted] = operator === 'in' ? [right, a] : [left, b]
    return listOf(list).some((each) => textOf(each).toLowerCase() === wanted.toLowerCase())
  }
  const [x, y] = typeof left === 'number' ? [left, Number(b)] : [a.toLowerCase(), b.toLowerCase()]
  return { eq: x === y, ne: x !== y, gt: x > y, ge: x >= y, lt: x < y, le: x <= y }[operator]
}

function arithmetic(operator: string, a: number, b: number): Value {
  const result = { '+': a + b, '-': a - b, '*': a * b, '/': a / b, '%': a % b }[operator]
  return Number.isFinite(result) ? (result ?? UNKNOWN) : UNKNOWN
}

export function operate(analysis: Analysis, operator: string, left: Value, right: Value): Value {
  const [a, b] = [textOf(left), textOf(right)]
  analysis.spend(1 + (a.length + b.length) / 16)
  // Comparisons ignore case with or without their "i" prefix.
  const name = operator.replace(/^-(i(?!n$|s$|snot$))?/, '')
  if (operator === '-and' || operator === '-or') {
    const [truths, decisive] = [[truthOf(left), truthOf(right)], operator === '-or']
    return answer(truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive)
  }
  if (operator === '??') return left ?? right
  if (operator === '-f') return a.length * b.length > 1e6 ? UNKNOWN : format(a, listOf(right))
  if (operator === '-join') return listOf(left).length * b.length > 1e6 ? UNKNOWN : listOf(left).map(textOf).join(b)
  if (operator === '+' && (Array.isArray(left) || left === null)) return left ? [...left, ...listOf(right)] : right
  if (operator === '+' && is(left, 'table') && is(right, 'table'))
    return { type: 'table', fields: new Map([...left.fields, ...right.fields]) }
  if (operator === '+' && typeof left === 'string') return a + b
  if (operator === '..') {
    const count = Math.abs(Number(b) - Number(a)) + 1
    return count <= 1_000
      ? Array.from({ length: count }, (_, step) => Number(a) + step * Math.sign(Number(b) - Number(a)))
      : [UNKNOWN]
  }
  if (operator.length === 1) return typeof left === 'number' ? arithmetic(operator, left, Number(b)) : UNKNOWN
  if (/^c?(replace|split)$/.test(name)) {
    const [pattern, second] = listOf(right).map(textOf)
    const results = listOf(left)
      .map(textOf)
      .map((text): Value => {
        const regex = boundedRegex(analysis, pattern ?? '', name.startsWith('c') ? 'g' : 'gi', text)
        if (!regex || /\$[{_+]/.test(second ?? '')) return UNKNOWN
        return name.endsWith('replace')
          ? analysis.made(text.replace(regex, (second ?? '').replaceAll('$0', '$$&')))
          : second
            ? UNKNOWN
            : text.split(regex)
      })
    return Array.isArray(left) ? results.flat() : (results[0] ?? '')
  }
  if (!Array.isArray(left) || name.includes('contains')) return answer(compare(analysis, name, left, right))
  return left.flatMap((each) => {
    const holds = compare(analysis, name, each, right)
    return holds === undefined ? UNKNOWN : holds ? [each] : []
  })
}
