import { parse, type ArithmeticExpression } from 'unbash'
import { isKnown, UNKNOWN } from '../text.ts'
import type { Shell } from './shell.ts'

const OPERATIONS: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '&&': (a, b) => a !== 0 && b !== 0,
  '||': (a, b) => a !== 0 || b !== 0,
  ',': (_, b) => b,
}

export const numberText = (value: number): string => (Number.isSafeInteger(value) ? String(value) : UNKNOWN)

/** Expands the parts of an operand; passed in, since words hold arithmetic and arithmetic holds words. */
export type Expand = (
  node: Extract<ArithmeticExpression, { type: 'ArithmeticWord' | 'ArithmeticCommandExpansion' }>,
) => string

/** NaN where the value cannot be known. */
export function calculate(shell: Shell, expression: ArithmeticExpression | undefined, expand: Expand): number {
  const assign = (target: ArithmeticExpression, value: number): number => {
    const [name] = /^\w+/.exec(target.type === 'ArithmeticWord' ? target.value : '') ?? []
    if (name)
      shell.variables.set(name, target.type === 'ArithmeticWord' && target.value === name ? numberText(value) : UNKNOWN)
    return value
  }
  const valueOf = (node: ArithmeticExpression): number => {
    shell.analysis.spend(1)
    switch (node.type) {
      case 'ArithmeticGroup':
        return shell.analysis.nested(() => valueOf(node.expression))
      case 'ArithmeticTernary': {
        const test = valueOf(node.test)
        if (!Number.isNaN(test)) return valueOf(test === 0 ? node.alternate : node.consequent)
        shell.maybe(
          () => valueOf(node.consequent),
          () => valueOf(node.alternate),
        )
        return NaN
      }
      case 'ArithmeticUnary': {
        const value = valueOf(node.operand)
        if (node.operator.length === 1)
          return { '-': -value, '+': value, '!': Number.isNaN(value) ? NaN : Number(value === 0) }[node.operator] ?? NaN
        const stepped = assign(node.operand, value + (node.operator === '++' ? 1 : -1))
        return node.prefix ? stepped : value
      }
      case 'ArithmeticBinary': {
        if (node.operator === '=') return assign(node.left, valueOf(node.right))
        const assigns = node.operator.endsWith('=') && !(node.operator in OPERATIONS)
        const [a, b] = [valueOf(node.left), valueOf(node.right)]
        const operation = OPERATIONS[assigns ? node.operator.slice(0, -1) : node.operator]
        const result = Number.isNaN(a + b) ? NaN : Number(operation?.(a, b))
        return assigns ? assign(node.left, result) : result
      }
      default: {
        const word =
          node.type === 'ArithmeticWord' && !node.parts ? node.value.replace(/^\$(?=[\w#])/, '') : expand(node)
        const isName = /^[a-z_#]\w*$/i.test(word) || (node.type === 'ArithmeticWord' && /^\$\d$/.test(node.value))
        const text = (isName ? shell.get(word) : word).trim().replace(/^10#0*(?=\d)/, '')
        return /^(-?[1-9]\d*|0|)$/.test(text) ? Number(text) : NaN
      }
    }
  }
  return expression ? valueOf(expression) : NaN
}

export function calculateText(shell: Shell, text: string, expand: Expand): number {
  if (/^\d+$/.test(text)) return Number(text)
  const node = isKnown(text) ? parse(`((${shell.analysis.made(text)}))`).commands[0]?.command : undefined
  return node?.type === 'ArithmeticCommand' ? calculate(shell, node.expression, expand) : NaN
}
