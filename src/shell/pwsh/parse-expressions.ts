import type { Block, Expression, Statement } from './ast.ts'
import { Scanner, UNKNOWN_SYNTAX } from './scanner.ts'

const VARIABLE = /\$(?:\{([^}]*)\}|((?:\w+:(?=\w))?[\p{L}\p{N}_]+|[$?^]))/uy
const NUMBER = /(0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)[ld]?([kmgt]b)?(?![\w\\])/iy
const TYPE = /\[([\w.`+, ]+(?:\[(?:[\w.`+, ]|\[[\w.`+, ]*\])*\])*)\]/y
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '0': '', a: '', b: '', e: '' }
const UNITS = ['kb', 'mb', 'gb', 'tb']

/** Binary operators, loosest first. The comma binds tighter than all of them. */
const LEVELS = [
  /-(?:and|or|xor)\b/iy,
  /-b(?:and|or|xor)\b/iy,
  /-(?:[ci]?(?:eq|ne|gt|ge|lt|le|(?:not)?(?:like|match|contains|in)|replace|split)|join|is(?:not)?|as|sh[lr])(?![a-z])/iy,
  /\?\?(?!=)/y,
  /[+-](?![=+-])(?![a-z])/iy,
  /[*/%](?![=>])/y,
  /-f(?![a-z])/iy,
  /\.\./y,
]

export const constant = (value: string | number): Expression => ({ type: 'constant', value })

export abstract class ExpressionParser extends Scanner {
  /** After `using namespace System.IO`. */
  protected usesIo = false

  protected abstract statements(closer: string): Statement[]
  protected abstract statement(): Statement
  protected abstract block(): Block

  /** Without `commas`, a comma ends it, as between a method's arguments. */
  protected expression(commas = true): Expression {
    const test = this.binary(0, commas)
    if (!this.take(/\?\s/y)) return test
    const yes = this.nested(() => this.expression(commas))
    this.expect(':')
    return { type: 'choice', test, yes, no: this.nested(() => this.expression(commas)) }
  }

  private binary(level: number, commas: boolean): Expression {
    const pattern = LEVELS[level]
    if (!pattern) return commas ? this.list(() => this.unary()) : this.unary()
    const operands = [this.binary(level + 1, commas)]
    const operators: string[] = []
    for (let found = this.take(pattern); found; found = this.take(pattern)) {
      operators.push(found[0].toLowerCase())
      operands.push(this.binary(level + 1, commas))
    }
    return operators.length === 0 && operands[0] ? operands[0] : { type: 'binary', operands, operators }
  }

  protected list(item: () => Expression): Expression {
    const items = [item()]
    for (this.skipSpace(); this.takeText(','); this.skipSpace()) {
      this.skipLines()
      items.push(item())
    }
    return items.length === 1 && items[0] ? items[0] : { type: 'list', items }
  }

  private unary(): Expression {
    this.skipLines()
    const operator = this.take(/-(?:not|bnot|split|join)(?![a-z])|\+\+|--|[!+,-]/iy)?.[0].toLowerCase()
    if (operator) return { type: 'unary', operator, operand: this.nested(() => this.unary()) }
    const name = this.typeName()
    if (name !== undefined && this.peek(/ *[$@'"([{\w-]/y) && !this.peek(/ +-[a-z]/iy)) {
      return { type: 'cast', name, operand: this.nested(() => this.unary()) }
    }
    const operand = this.postfix(name === undefined ? this.primary() : { type: 'type', name })
    const step = this.take(/\+\+|--/y)?.[0]
    this.skipSpace()
    return step ? { type: 'unary', operator: step, operand } : operand
  }

  protected typeName(): string | undefined {
    const name = this.take(TYPE)?.[1]
      ?.toLowerCase()
      .replace(/^system\./, '')
    return this.usesIo && /^(file|directory|path|stream)\w*$/.test(name ?? '') ? `io.${name}` : name
  }

  protected postfix(start: Expression): Expression {
    let target = start
    for (let links = 0; links < 100; links++) {
      if (this.take(/\??\[/y)) {
        target = { type: 'index', target, index: this.nested(() => this.expression()) }
        this.expect(']')
      } else if (this.take(/(?:\??\.|::)(?:\r?\n\s*)?(?=[\p{L}_$'"(])/uy)) {
        const word = this.take(/[\p{L}\p{N}_]+/uy)?.[0]
        target = { type: 'member', target, name: word === undefined ? this.primary() : constant(word) }
        if (this.next === '{') target.args = [this.block()]
        else if (this.takeText('(')) target.args = this.nested(() => this.methodArguments())
      } else return target
    }
    throw UNKNOWN_SYNTAX
  }

  private methodArguments(): Expression[] {
    const args: Expression[] = []
    while (!this.takeAcrossLines(/\)/y)) {
      if (args.length > 0) this.expect(',')
      args.push(this.expression(false))
    }
    return args
  }

  protected primary(): Expression {
    if (this.next === '{') return this.block()
    const opener = this.take(/[$@]?\(/y)?.[0]
    if (opener) return { type: 'group', body: this.statements(')'), asList: opener === '@(' }
    if (this.takeText('@{')) return this.nested(() => this.table())
    if (this.takeText("'")) return constant(this.singleQuoted())
    const hereLiteral = this.take(/@'[^\S\n]*\n(?:([^]*?)\r?\n)??'@/y)
    if (hereLiteral) return constant(hereLiteral[1] ?? '')
    if (this.take(/@"[^\S\n]*(?=\n)/y)) return this.interpolated(/\r?\n"@/y, /[^`$\r\n]+|[^]/y, true)
    if (this.takeText('"')) return this.interpolated(/"(?!")/y, /[^`$"]+|[^]/y, false)
    const splat = this.take(/@(\w+)/y)?.[1]
    const found =
      splat === undefined
        ? (this.variable() ?? this.number())
        : ({ type: 'variable', name: splat.toLowerCase(), splat: true } as const)
    if (!found) throw UNKNOWN_SYNTAX
    return found
  }

  private singleQuoted(): string {
    let text = ''
    do {
      const found = this.take(/([^']*)'/y)
      if (!found) throw UNKNOWN_SYNTAX
      text += `${found[1]}'`
    } while (this.takeText("'"))
    return text.slice(0, -1)
  }

  protected variable(): Expression | undefined {
    const found = this.take(VARIABLE)
    const name = found?.[1] ?? found?.[2]
    // Only the names of environment variables keep their case.
    return name === undefined
      ? undefined
      : { type: 'variable', name: /^env:/i.test(name) ? `env:${name.slice(4)}` : name.toLowerCase() }
  }

  protected number(): Expression | undefined {
    const [, digits, unit = ''] = this.take(NUMBER) ?? []
    return digits === undefined ? undefined : constant(Number(digits) * 1024 ** (UNITS.indexOf(unit.toLowerCase()) + 1))
  }

  /** An escape, a variable or a `$( )`, as found inside quotes and bare words. */
  protected embedded(): Expression | undefined {
    const escaped = this.take(/`([^])/y)?.[1]
    if (escaped !== undefined) return constant(ESCAPES[escaped] ?? escaped)
    return this.takeText('$(') ? { type: 'group', body: this.statements(')'), asList: false } : this.variable()
  }

  private interpolated(end: RegExp, plain: RegExp, isHere: boolean): Expression {
    const parts: Expression[] = []
    if (isHere && !this.peek(end)) this.at++
    while (!this.take(end)) {
      if (this.next === '') throw UNKNOWN_SYNTAX
      const doubled = !isHere && this.takeText('""')
      parts.push(doubled ? constant('"') : (this.embedded() ?? constant(this.take(plain)?.[0] ?? '')))
    }
    return { type: 'text', parts }
  }

  private table(): Expression {
    const entries: [Expression, Statement][] = []
    while (!this.takeAcrossLines(/\}/y)) {
      if (this.takeAcrossLines(/;/y)) continue
      this.skipLines()
      const word = this.take(/[\p{L}_][\p{L}\p{N}_]*/uy)?.[0]
      const key = word === undefined ? this.unary() : constant(word)
      this.expect('=')
      this.skipLines()
      entries.push([key, this.statement()])
    }
    return { type: 'table', entries }
  }
}
