// `test`, `[` and `[[`. Undefined is an answer that cannot be known.
import type { TestExpression } from 'unbash'
import type { Status } from '../analysis.ts'
import { Wildcard } from '../glob.ts'
import { isKnown, UNKNOWN } from '../text.ts'
import type { Shell } from './shell.ts'
import { patternOf, textOf } from './words.ts'

type Answer = boolean | undefined

export const statusOf = (answer: Answer): Status => (answer === undefined ? 'unsure' : answer ? 'ok' : 'fail')

const not = (answer: Answer): Answer => (answer === undefined ? undefined : !answer)

function unary({ site }: Shell, operator: string, operand: string): Answer {
  if (operator === '-n' || operator === '-z')
    return operand === UNKNOWN ? undefined : (operand === '') === (operator === '-z')
  const kind = ({ '-f': 'file', '-d': 'folder', '-L': 'link', '-h': 'link' } as const)[operator]
  if (kind || operator === '-e') return site.exists(operand, kind)
  return ['-s', '-r', '-w', '-x'].includes(operator) && site.exists(operand) === false ? false : undefined
}

function binary(left: string, operator: string, right: string): Answer {
  if (!isKnown(left + right)) return undefined
  if (['=', '==', '!='].includes(operator)) return (left === right) === (operator !== '!=')
  const order = Number(left) - Number(right)
  if (Number.isNaN(order)) return undefined
  return {
    '-eq': order === 0,
    '-ne': order !== 0,
    '-lt': order < 0,
    '-le': order <= 0,
    '-gt': order > 0,
    '-ge': order >= 0,
  }[operator]
}

export function testArguments(shell: Shell, args: string[]): Answer {
  const [a = '', b = '', c = ''] = args
  if (a === '!' && args.length > 1) return args.length > 4 ? undefined : not(testArguments(shell, args.slice(1)))
  if (args.length <= 1) return unary(shell, '-n', a)
  return args.length === 2 ? unary(shell, a, b) : args.length === 3 ? binary(a, b, c) : undefined
}

export function matchesPattern(shell: Shell, text: string, pattern: string): Answer {
  if (pattern === '*') return true
  return isKnown(text + pattern) ? new Wildcard(shell.analysis, pattern).matches(text) : undefined
}

export function testExpression(shell: Shell, node: TestExpression): Answer {
  switch (node.type) {
    case 'TestUnary':
      return unary(shell, node.operator, textOf(shell, node.operand))
    case 'TestGroup':
      return shell.analysis.nested(() => testExpression(shell, node.expression))
    case 'TestNot':
      return node.negations.reduce(not, testExpression(shell, node.operand))
    case 'TestLogical': {
      const decisive = node.operator === '||'
      const answers = node.operands.map((operand) => testExpression(shell, operand))
      return answers.includes(decisive) ? decisive : answers.includes(undefined) ? undefined : !decisive
    }
    case 'TestBinary': {
      const left = textOf(shell, node.left)
      if (node.operator === '=~') shell.variables.set('BASH_REMATCH', UNKNOWN)
      if (!['=', '==', '!='].includes(node.operator)) return binary(left, node.operator, textOf(shell, node.right))
      const matched = matchesPattern(shell, left, patternOf(shell, node.right))
      return node.operator === '!=' ? not(matched) : matched
    }
  }
}
