// PowerShell's statements and commands. What it does not know, it gives up on.
import { UNKNOWN } from '../text.ts'
import type { Block, Expression, Flag, Parameter, Spans, Stage, Statement } from './ast.ts'
import { constant, ExpressionParser } from './parse-expressions.ts'
import { UNKNOWN_SYNTAX } from './scanner.ts'

const KEYWORD =
  /(?::\w+\s+)?(if|foreach|for|while|do|switch|try|function|filter|return|exit|throw|break|continue|begin|process|end|class|enum|trap|using|data)(?![\w.\\/-])/iy
const STARTS_EXPRESSION = /[$@'"([{!,]|[+-]|\.?\d[\d.]*(?:[kmgt]b)?(?![\w\\/])/iy
const ENDS_COMMAND = /$|[\n;|)}&]/y
const BARE_TEXT = /[^\s`$'"(){};|,&]+|\$/y
const WORD_GOES_ON = /[^\s(){};|,&]/y
const REDIRECT = /([\d*]?)>(?:&\d|>?)/y

/** As much of a script as could be read, and whether that was all of it. */
export function parsePwsh(source: string, spans?: Spans): { block: Block; complete: boolean } {
  const block: Block = { type: 'block', parameters: [], body: [] }
  try {
    new Parser(source, spans).script(block)
    return { block, complete: true }
  } catch (thrown) {
    if (thrown !== UNKNOWN_SYNTAX) throw thrown
    return { block, complete: false }
  }
}

class Parser extends ExpressionParser {
  private readonly spans: Spans | undefined

  constructor(source: string, spans: Spans | undefined) {
    super(source)
    this.spans = spans
  }

  private placed<Node extends Statement | Stage | Expression | Flag>(parse: () => Node): Node {
    const start = this.at
    const node = parse()
    this.spans?.set(node, { start, end: start + this.source.slice(start, this.at).trimEnd().length })
    return node
  }

  script(into: Block): void {
    const takeUsing = (): RegExpExecArray | null => this.takeAcrossLines(/using namespace +(?:system\.?)?([\w.]*);?/iy)
    for (let found = takeUsing(); found; found = takeUsing()) this.usesIo ||= found[1]?.toLowerCase() === 'io'
    into.parameters = this.parameters()
    this.statements('', into.body)
  }

  protected statements(closer: string, into: Statement[] = []): Statement[] {
    return this.nested(() => {
      for (this.skipLines(); this.next !== closer; this.skipLines()) {
        if (this.takeText(';')) continue
        const statement = this.placed(() => this.statement())
        this.skipSpace()
        const isSimple = ['pipeline', 'chain', 'assignment'].includes(statement.type)
        if (isSimple && !this.take(/&(?!&)|(?=$|[\n;)}])/y)) throw UNKNOWN_SYNTAX
        into.push(statement)
      }
      this.at++
      return into
    })
  }

  protected block(given?: Parameter[]): Block {
    this.expect('{')
    const block: Block = { type: 'block', parameters: given ?? this.parameters(), body: [] }
    const takeName = (): string | undefined =>
      this.takeAcrossLines(/(begin|process|end)(?=\s*\{)/iy)?.[1]?.toLowerCase()
    let name = takeName()
    if (name === undefined) return { ...block, body: this.statements('}') }
    for (block.process = []; name !== undefined; name = takeName()) {
      block[name === 'process' || name === 'end' ? name : 'body'] = this.nested(() => this.block().body)
    }
    this.expect('}')
    return block
  }

  private parameters(): Parameter[] {
    this.takeAcrossLines(/\[CmdletBinding\([^()]{0,200}\)\]/iy)
    return this.takeAcrossLines(/param\s*\(/iy) ? this.parameterList() : []
  }

  private parameterList(): Parameter[] {
    const parameters: Parameter[] = []
    while (!this.takeAcrossLines(/\)/y)) {
      if (parameters.length > 0) this.expect(',')
      const types: string[] = []
      for (this.skipLines(); this.next === '['; this.skipLines()) {
        const type = this.typeName() ?? this.take(/\[\w+\((?![^()]{0,200}PropertyName)[^()]{0,200}\)\]/iy)?.[0]
        if (type === undefined) throw UNKNOWN_SYNTAX
        types.push(type)
      }
      const variable = this.variable()
      if (variable?.type !== 'variable') throw UNKNOWN_SYNTAX
      const fallback = this.takeAcrossLines(/=/y) ? this.nested(() => this.expression(false)) : undefined
      parameters.push({
        name: variable.name,
        fallback,
        isSwitch: types.includes('switch'),
        isPiped: /pipeline/i.test(types.join()),
      })
    }
    return parameters
  }

  private parenthesised(): Statement {
    this.expect('(')
    this.skipLines()
    const statement = this.nested(() => this.statement())
    this.expect(')')
    return statement
  }

  private optional(): Statement | undefined {
    this.skipSpace()
    return this.peek(ENDS_COMMAND) && this.next !== '&' ? undefined : this.nested(() => this.statement())
  }

  protected statement(): Statement {
    const keyword = this.take(KEYWORD)?.[1]?.toLowerCase()
    switch (keyword) {
      case undefined:
        return this.chain()
      case 'if': {
        const clauses: [Statement, Statement[]][] = []
        do clauses.push([this.parenthesised(), this.block().body])
        while (this.takeAcrossLines(/elseif\b/iy))
        return { type: 'if', clauses, otherwise: this.takeAcrossLines(/else\b/iy) ? this.block().body : undefined }
      }
      case 'foreach': {
        const name = this.take(/\s*\(\s*\$(\w+)\s+in\s+/iy)?.[1]?.toLowerCase()
        if (name === undefined) throw UNKNOWN_SYNTAX
        const items = this.nested(() => this.statement())
        this.expect(')')
        return { type: 'foreach', name, items, body: this.block().body }
      }
      case 'for': {
        this.expect('(')
        const [start, test, step] = [';', ';', ')'].map((end) => [this.optional(), this.expect(end)][0] ?? undefined)
        return {
          type: 'loop',
          before: start ? [start] : [],
          test,
          until: false,
          body: [...this.block().body, ...(step ? [step] : [])],
        }
      }
      case 'while':
        return { type: 'loop', before: [], test: this.parenthesised(), until: false, body: this.block().body }
      case 'do': {
        const { body } = this.block()
        const until = /until/i.test(this.takeAcrossLines(/while|until/iy)?.[0] ?? '')
        return { type: 'loop', before: body, test: this.parenthesised(), until, body }
      }
      case 'switch':
        return this.switchStatement()
      case 'try': {
        const { body } = this.block()
        const handlers: Statement[][] = []
        while (this.takeAcrossLines(/catch\b[^{]{0,200}/iy)) handlers.push(this.block().body)
        return { type: 'try', body, handlers, after: this.takeAcrossLines(/finally\b/iy) ? this.block().body : [] }
      }
      case 'function':
      case 'filter': {
        const name = this.take(/\s+(?:\w+:)?([^\s({]+)/y)?.[1]?.toLowerCase() ?? ''
        const block = this.block(this.takeAcrossLines(/\(/y) ? this.parameterList() : undefined)
        return {
          type: 'function',
          name,
          block: keyword === 'filter' ? { ...block, body: [], process: block.body } : block,
        }
      }
      case 'return':
      case 'exit':
      case 'throw':
      case 'break':
      case 'continue':
        return { type: 'jump', keyword, value: this.optional() }
      default:
        throw UNKNOWN_SYNTAX
    }
  }

  private switchStatement(): Statement {
    const flags = this.take(/(?:\s+-\w+)+/y)?.[0] ?? ''
    const mode = /-r/i.test(flags) ? '-match' : /-w/i.test(flags) ? '-like' : '-eq'
    this.skipSpace()
    const subject: Statement = /-f\w*$/i.test(flags)
      ? {
          type: 'pipeline',
          stages: [{ head: { type: 'text', parts: [this.argument(), constant(UNKNOWN)] }, args: [], redirects: [] }],
        }
      : this.parenthesised()
    const clauses: [Expression, Statement[]][] = []
    this.expect('{')
    while (!this.takeAcrossLines(/\}/y)) {
      if (this.takeAcrossLines(/;/y)) continue
      this.skipLines()
      clauses.push([this.argument(), this.block().body])
    }
    return { type: 'switch', subject, mode, clauses }
  }

  private chain(): Statement {
    const links = [this.placed(() => this.pipeline())]
    const operators: string[] = []
    for (let found = this.take(/&&|\|\|/y); found; found = this.take(/&&|\|\|/y)) {
      this.skipLines()
      operators.push(found[0])
      links.push(this.placed(() => this.pipeline()))
    }
    return operators.length === 0 && links[0] ? links[0] : { type: 'chain', links, operators }
  }

  private pipeline(): Statement {
    const stages: Stage[] = []
    if (this.peek(STARTS_EXPRESSION)) {
      const head = this.expression()
      const operator = this.take(/(?:[-+*/%]|\?\?)?=/y)?.[0]
      if (operator) {
        this.skipLines()
        return { type: 'assignment', target: head, operator, value: this.nested(() => this.statement()) }
      }
      stages.push(this.rest({ head, args: [], redirects: [] }))
      if (stages[0]?.args.length) throw UNKNOWN_SYNTAX
    } else stages.push(this.placed(() => this.command()))
    while (this.takeAcrossLines(/\|(?!\|)/y)) {
      this.skipLines()
      stages.push(this.placed(() => this.command()))
    }
    return { type: 'pipeline', stages }
  }

  private command(): Stage {
    const call = this.take(/&(?!&)|\.(?=[\s{$('"])/y)?.[0] === '.' ? '.' : '&'
    this.skipSpace()
    return this.rest({ head: this.placed(() => this.argument()), call, args: [], redirects: [] })
  }

  private rest(stage: Stage): Stage {
    for (this.skipSpace(); !this.peek(ENDS_COMMAND); this.skipSpace()) {
      const redirect = this.take(REDIRECT)
      if (!redirect) stage.args.push(this.placed(() => this.flag() ?? this.list(() => this.argument())))
      else if (!redirect[0].includes('&')) {
        this.skipSpace()
        stage.redirects.push({
          target: this.argument(),
          takesOutput: ['', '1', '*'].includes(redirect[1] ?? ''),
          appends: redirect[0].endsWith('>>'),
        })
      }
    }
    return stage
  }

  private flag(): Flag | undefined {
    if (this.peek(/--%|<|[\]@]\w{0,100}>/y)) throw UNKNOWN_SYNTAX
    const [, name, colon] = this.take(/-([\p{L}_?][\p{L}\p{N}_?]*)(?:(:)\s*|(?=$|[\s;|(){}&'"]))/uy) ?? []
    return name === undefined
      ? undefined
      : { type: 'flag', name, value: colon ? this.list(() => this.argument()) : undefined }
  }

  /** One argument of a command, where bare text is a string. */
  private argument(): Expression {
    const parts: Expression[] = []
    if (this.peek(/[({'"]|@[\w({'"]|\$[\w{($?^]/y)) {
      const isVariable = this.peek(/\$[^(]/y) !== null
      const value = this.postfix(this.primary())
      // Only a plain variable can be the start of a longer word, as in $dir\file.
      if (!isVariable || value.type !== 'variable' || !this.peek(WORD_GOES_ON)) return value
      parts.push(value)
    }
    for (;;) {
      const part = this.peek(/['"]/y) ? this.primary() : this.peek(/`\r?\n/y) ? undefined : this.embedded()
      const text = part ? undefined : this.take(BARE_TEXT)?.[0]
      if (!part && text === undefined) break
      parts.push(part ?? constant(text ?? ''))
    }
    if (parts.length === 0) throw UNKNOWN_SYNTAX
    const [only] = parts
    const size = parts.length === 1 && only?.type === 'constant' ? /^(\d+)([kmg])b$/i.exec(String(only.value)) : null
    return size
      ? constant(Number(size[1]) * 1024 ** ('kmg'.indexOf(size[2]?.toLowerCase() ?? '') + 1))
      : { type: 'text', parts, bare: true }
  }
}
