// Reads bash into steps.
import { parse, type Command, type Elif, type If, type SyntaxNode, type TestExpression, type WordPart } from 'unbash'
import { MAX_DEPTH } from '../analysis.ts'
import { ASSIGN, listOf, runOf, type Span, type Step, type Word } from './steps.ts'

const spanOf = ({ pos, end }: { pos: number; end: number }): Span => ({ start: pos, end })

/** Undefined if bash would not accept it. */
export function bashSteps(source: string): Step | undefined {
  try {
    const script = parse(source)
    return script.errors?.length ? undefined : stepOf(script, 0)
  } catch (thrown) {
    if (thrown instanceof RangeError) return undefined
    throw thrown
  }
}

function stepOf(node: SyntaxNode, depth: number): Step {
  const span = spanOf(node)
  const inner = (...nodes: SyntaxNode[]): Step[] => nodes.map((each) => stepOf(each, depth + 1))
  if (depth > MAX_DEPTH) return { ...span, kind: 'unknown', steps: [] }
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return listOf(inner(...node.commands), span)
    case 'Statement':
      return node.background ? { ...span, kind: 'background', steps: inner(node.command) } : stepOf(node.command, depth)
    case 'AndOr':
      return { ...span, kind: 'chain', steps: inner(...node.commands), operators: node.operators }
    case 'Pipeline': {
      const pipe: Step = { ...span, kind: 'pipe', steps: inner(...node.commands) }
      const isNegated = node.prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1
      return isNegated ? { ...span, kind: 'not', steps: [pipe] } : pipe
    }
    case 'Subshell':
      return { ...span, kind: 'scope', steps: inner(node.body) }
    case 'BraceGroup':
      return { ...span, kind: 'list', steps: inner(node.body) }
    case 'Redirected':
      return { ...span, kind: 'list', steps: inner(node.command) }
    case 'If':
      return branches(node, inner)
    case 'For':
    case 'ArithmeticFor':
      return { ...span, kind: 'loop', steps: inner(node.body) }
    case 'While':
      return { ...span, kind: 'unknown', steps: inner(node.body) }
    case 'Function':
      return { ...span, kind: 'unknown', steps: inner(node.body) }
    case 'Case':
      return { ...span, kind: 'unknown', steps: inner(...node.items.map(({ body }) => body)) }
    case 'TestCommand':
      return runOf(span, 'test', ...comparison(node.expression))
    case 'ArithmeticCommand':
      return runOf(span, 'test', ...node.body.trim().split(/\s+/))
    case 'Command':
      return commandOf(node, depth)
    default:
      return { ...span, kind: 'unknown', steps: [] }
  }
}

function branches(node: If, inner: (...nodes: SyntaxNode[]) => Step[]): Step {
  const [last = listOf([], { start: node.end, end: node.end })] = node.else ? inner(node.else) : []
  const branch = (otherwise: Step, clause: If | Elif): Step => ({
    kind: 'if',
    start: clause.pos,
    end: Math.max(clause.end, otherwise.end),
    steps: [...inner(clause.clause, clause.then), otherwise],
  })
  return [node, ...node.elif].reduceRight(branch, last)
}

const comparison = (test: TestExpression): string[] =>
  test.type === 'TestBinary' ? [test.left.value, test.operator, test.right.value] : ['?']

function commandOf(node: Command, depth: number): Step {
  const span = spanOf(node)
  if (!node.name) return assignmentOf(node, depth)
  const words = [node.name, ...node.args].map((word): Word => ({
    ...spanOf(word),
    text: word.type === 'Word' ? word.value : word.text,
  }))
  const writes = node.redirects.flatMap((redirect) =>
    redirect.type === 'Redirect' && /^&?>[>|]?$/.test(redirect.operator) ? (redirect.target?.value ?? []) : [],
  )
  return { ...span, kind: 'run', words, writes }
}

/** `out=$(npm test)` has the exit code of what it runs. */
function assignmentOf(node: Command, depth: number): Step {
  const span = spanOf(node)
  const assignment = node.prefix.findLast((part) => part.type === 'Assignment')
  if (assignment?.value.type !== 'Word') return runOf(span, ASSIGN)
  const script = assignment.value.parts
    ?.flatMap((part): readonly WordPart[] => (part.type === 'DoubleQuoted' ? part.parts : [part]))
    .findLast((part) => part.type === 'CommandExpansion')?.script
  if (!script) return runOf(span, ASSIGN, assignment.name, assignment.value.value)
  // The positions inside escaped backticks are those of another text.
  if (script.source !== undefined) return { ...span, kind: 'unknown', steps: [] }
  return { ...span, kind: 'scope', steps: [stepOf(script, depth + 1)] }
}
