// A PowerShell check's statements, and which of them nothing later answers for.
import { Refusal } from '../../base/refusal.ts'
import type { Expression, Flag, Spans, Stage, Statement } from '../pwsh/ast.ts'
import { cmdletNamed } from '../pwsh/commands.ts'
import { parsePwsh } from '../pwsh/parse.ts'
import { UNKNOWN } from '../text.ts'
import type { Span } from './steps.ts'

const EXIT_CODE = /\$(global:)?LASTEXITCODE\b/i
export const STATUS = /\$(global:)?LASTEXITCODE\b|\$\?/i
const ON_SUCCESS = /^if\s*\(\s*(\$\?|\$LASTEXITCODE -eq 0|(-not |!)\$LASTEXITCODE)\s*\)/i
const SILENCED = /\s-(ErrorAction|ea)[\s:]+['"]?(Silent|Ignore|0)/i
const TIDYING = /^(remove-item|new-item|mkdir|stop-process|taskkill|pkill)$/
const COMPARING = /\s-[ci]?(not)?(match|like|contains|eq|ne|gt|ge)\b|\.Contains\(|Select-String|\bsls\b/i

export function textOf(node: Expression | Flag): string {
  if (node.type === 'flag') return `-${node.name}`
  if (node.type === 'constant') return String(node.value)
  if (node.type === 'variable') return `$${node.name}`
  return node.type === 'text' ? node.parts.map(textOf).join('') : UNKNOWN
}

export const commandName = ({ head }: Stage): string => cmdletNamed(textOf(head)) ?? textOf(head)

export function stagesOf(statement: Statement): Stage[] {
  if (statement.type === 'chain') return statement.links.flatMap(stagesOf)
  if (statement.type === 'assignment') return stagesOf(statement.value)
  return statement.type === 'pipeline' ? statement.stages : []
}

/** The blocks of `& { }` and `ForEach-Object { }`. Any other block gives a value to its command. */
export const blocksOf = (stage: Stage): Statement[][] =>
  [stage.head, ...(commandName(stage) === 'foreach-object' ? stage.args : [])].flatMap((node) =>
    node.type === 'block' && stage.call ? [node.body] : [],
  )

function bodiesOf(statement: Statement): Statement[][] {
  switch (statement.type) {
    case 'if':
      return [...statement.clauses.map(([, body]) => body), statement.otherwise ?? []]
    case 'switch':
      return statement.clauses.map(([, body]) => body)
    case 'foreach':
    case 'loop':
      return [statement.body]
    case 'try':
      return [statement.body, ...statement.handlers, statement.after]
    case 'function':
      return [statement.block.body]
    case 'pipeline':
      return statement.stages.flatMap(blocksOf)
    default:
      return []
  }
}

export class PwshCheck {
  readonly source: string
  readonly spans: Spans = new Map()
  /** Absent if the command could not be read. */
  readonly body: Statement[] | undefined
  /** The statements whose failure the command itself does nothing about. */
  readonly unhandled = new Set<Statement>()
  /** Those that stand on their own, however deep, outside functions. */
  readonly statements: Statement[] = []

  constructor(source: string) {
    this.source = source
    try {
      const { block, complete } = parsePwsh(source, this.spans)
      this.body = complete ? block.body : undefined
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown
    }
    this.visit(this.body ?? [], false, false)
  }

  spanOf(node: Statement | Stage | Expression | Flag, otherwise: Span = { start: 0, end: 0 }): Span {
    return this.spans.get(node) ?? otherwise
  }

  sourceOf(statement: Statement): string {
    const { start, end } = this.spanOf(statement)
    return this.source.slice(start, end)
  }

  /** `build; if ($?) { test }` is how 5.1 spells `&&`, so what fails before it has failed. */
  isAndThen(statement: Statement): boolean {
    if (statement.type !== 'if' || statement.otherwise || statement.clauses.length > 1) return false
    const text = this.sourceOf(statement)
    return (
      ON_SUCCESS.test(text) &&
      !/\b(exit(?! \$LASTEXITCODE)|throw|break|continue|return|Write-Error)\b|\$(true|false)\b/i.test(text)
    )
  }

  /** The step of a `for` loop is part of its body, but lies in its head. */
  private standsAlone(statement: Statement): boolean {
    const { end } = this.spanOf(statement)
    return this.spans.has(statement) && !/^\s*\)/.test(this.source.slice(end))
  }

  /** Backwards, since what follows a statement decides whether it is handled. */
  private visit(body: Statement[], isReadAfter: boolean, inFunction: boolean): void {
    let [isCodeRead, isNextReading] = [isReadAfter, isReadAfter]
    for (const statement of body.filter((each) => this.standsAlone(each)).toReversed()) {
      const text = this.sourceOf(statement)
      const startsProgram = stagesOf(statement).some((stage) => stage.call && !cmdletNamed(textOf(stage.head)))
      const isHandled = isNextReading || (isCodeRead && (startsProgram || bodiesOf(statement).length > 0))
      if (!inFunction) this.statements.push(statement)
      if (!isHandled && !STATUS.test(text) && this.matters(statement)) this.unhandled.add(statement)

      const isFunction = statement.type === 'function'
      const isReadElsewhere = isFunction ? STATUS.test(this.source) : statement.type === 'loop' && STATUS.test(text)
      for (const inner of bodiesOf(statement)) this.visit(inner, isHandled || isReadElsewhere, inFunction || isFunction)

      const acts = !onlyPrints(statement)
      isNextReading = acts && text.includes('$?')
      isCodeRead = (acts && EXIT_CODE.test(text)) || (isCodeRead && !startsProgram)
    }
  }

  private matters(statement: Statement): boolean {
    const stages = stagesOf(statement)
    const isTidying = stages[0] !== undefined && statement.type === 'pipeline' && TIDYING.test(commandName(stages[0]))
    if (stages.length === 0 || isTidying || SILENCED.test(this.sourceOf(statement))) return false
    const { end } = this.spanOf(statement)
    if (/^\s*&/.test(this.source.slice(end, end + 20))) return false
    // Output that is kept and then compared is judged by that comparison.
    const kept = statement.type === 'assignment' ? [statement.target] : stages.flatMap(targetsOf)
    const rest = kept.length > 0 ? this.source.slice(end).toLowerCase() : ''
    return !(COMPARING.test(rest) && kept.some((name) => rest.includes(textOf(name).toLowerCase())))
  }
}

const targetsOf = ({ redirects }: Stage): Expression[] =>
  redirects.map(({ target }) => target).filter((target) => textOf(target) !== '$null')

function onlyPrints(statement: Statement): boolean {
  const [stage] = statement.type === 'pipeline' ? statement.stages : []
  if (!stage) return false
  return stage.call ? commandName(stage).startsWith('write-') : stage.head.type === 'text'
}
