// Reads PowerShell into steps, with the exit codes that a check's script gives it.
import type { Expression, Stage, Statement } from '../pwsh/ast.ts'
import { blocksOf, commandName, PwshCheck, textOf } from './pwsh-statements.ts'
import { isFilter, isSearch } from './roles.ts'
import { ASSIGN, listOf, runOf, type Span, type Step } from './steps.ts'

/** Undefined if it could not be read. */
export function pwshSteps(source: string): Step | undefined {
  const check = new PwshCheck(source)
  const span = { start: 0, end: source.length }
  if (!check.body) return undefined
  const body = bodyOf(check, check.body, span)
  // Under `Stop`, any error may end the script.
  const mayStop = /\bstop\b(?!-)/i.test(source)
  return mayStop ? { ...span, kind: 'list', steps: [{ start: 0, end: 0, kind: 'unknown', steps: [] }, body] } : body
}

const endOf = ({ end }: Span): Span => ({ start: end, end })

function bodyOf(check: PwshCheck, body: Statement[], around: Span): Step {
  const steps = body.map((statement): Step => {
    const step = stepOf(check, statement, endOf(around))
    return check.unhandled.has(statement) ? kept(step) : step
  })
  return listOf(steps, endOf(around))
}

function stepOf(check: PwshCheck, statement: Statement, around: Span): Step {
  const span = check.spanOf(statement, around)
  const body = (statements: Statement[]): Step => bodyOf(check, statements, span)
  switch (statement.type) {
    case 'pipeline':
      return pipelineOf(
        statement.stages.map((stage) => stageOf(check, stage, span)),
        span,
      )
    case 'chain': {
      const steps = statement.links.map((link) => stepOf(check, link, span))
      return { ...span, kind: 'chain', steps, operators: statement.operators }
    }
    case 'assignment': {
      const value = plainValue(statement.value)
      if (value === undefined) return stepOf(check, statement.value, span)
      return runOf(span, ASSIGN, textOf(statement.target).slice(1), value)
    }
    case 'if':
      return statement.clauses.reduceRight(
        (otherwise, [test, then]): Step => ({
          ...span,
          kind: 'if',
          steps: [stepOf(check, test, { start: span.start, end: span.start }), body(then), otherwise],
        }),
        check.isAndThen(statement) ? kept(runOf(endOf(span), 'false')) : body(statement.otherwise ?? []),
      )
    case 'foreach':
      return { ...span, kind: 'loop', steps: [body(statement.body)] }
    case 'try': {
      const steps = [body(statement.body), body(statement.after)]
      return { ...span, kind: statement.handlers.length > 0 ? 'unknown' : 'list', steps }
    }
    case 'jump': {
      if (statement.keyword === 'throw') return runOf(span, 'exit', '1')
      const code = statement.value ? (plainValue(statement.value) ?? '$') : '0'
      return statement.keyword === 'exit' ? runOf(span, 'exit', code) : { ...span, kind: 'unknown', steps: [] }
    }
    default:
      return { ...span, kind: 'unknown', steps: [] }
  }
}

/** A pipeline fails with any of its stages, unless a search of their output decides. */
function pipelineOf(stages: Step[], span: Span): Step {
  const steps = stages.filter((stage, at) => at === 0 || !isFilter(stage))
  if (steps.length === 1 || steps.slice(1).some(isSearch)) return { ...span, kind: 'pipe', steps: stages }
  return { ...span, kind: 'all', steps }
}

const kept = (step: Step): Step => ({ start: step.start, end: step.end, kind: 'kept', steps: [step] })

const wordOf = (node: Expression): string => textOf(node).replace(/^\$(global:)?lastexitcode$/, '$$?')

function plainValue(statement: Statement): string | undefined {
  const [stage, next] = statement.type === 'pipeline' ? statement.stages : []
  const isPlain = stage && !next && !stage.call && ['constant', 'variable', 'text'].includes(stage.head.type)
  return isPlain ? wordOf(stage.head) : undefined
}

function stageOf(check: PwshCheck, stage: Stage, around: Span): Step {
  const span = check.spanOf(stage, around)
  if (!stage.call) return expressionOf(stage.head, span)
  const blocks = blocksOf(stage)
  if (blocks.length > 0) return { ...span, kind: 'loop', steps: blocks.map((block) => bodyOf(check, block, span)) }
  const args = stage.args.map((arg) => ({ ...check.spanOf(arg), text: textOf(arg) }))
  const words = [{ ...check.spanOf(stage.head), text: commandName(stage) }, ...args]
  return { ...span, kind: 'run', words, writes: stage.redirects.map(({ target }) => textOf(target)) }
}

function expressionOf(node: Expression, span: Span): Step {
  const text = textOf(node)
  if (node.type === 'constant' || node.type === 'text' || text === '$true') return runOf(span, 'true')
  if (text === '$false') return runOf(span, 'false')
  if (text === '$?') return runOf(span, 'test', '$?', '-eq', '0')
  if (node.type === 'variable') return runOf(span, 'test', wordOf(node), '-ne', '0')
  if (node.type === 'unary' && /^(!|-not)$/.test(node.operator))
    return { ...span, kind: 'not', steps: [expressionOf(node.operand, span)] }
  const [left, right, more] = node.type === 'binary' ? node.operands : []
  if (node.type !== 'binary' || !left || !right || more) return runOf(span, 'test', '?')
  return runOf(span, 'test', wordOf(left), node.operators[0] ?? '', wordOf(right))
}
