import type { Site } from '../site.ts'
import { isKnown, UNKNOWN } from '../text.ts'
import { listMethod, recordMethod, stringMethod } from './methods.ts'
import { atCommas, isMark, splitAt, type Language, type Token } from './tokens.ts'
import { fieldOf, joinPaths, listOf, textOf, type Arguments, type Library, type Value } from './values.ts'

type Defined = Extract<Value, { kind: 'function' }>

const PREFIXES = new Set(['await', 'new', 'async', 'void'])
const WORD_OPERATORS = new Set([
  'if',
  'else',
  'and',
  'or',
  'not',
  'in',
  'is',
  'instanceof',
  'typeof',
  'assert',
  'raise',
  'throw',
  'yield',
  'del',
])
const CWD = '.cwd'

const isKind = <Kind extends string>(value: Value, kind: Kind): value is Extract<Value, { kind: Kind }> =>
  typeof value === 'object' && !Array.isArray(value) && value.kind === kind

/** Evaluates expressions. Whatever it does not understand is still searched for calls, and its value is unknown. */
export abstract class Expressions {
  readonly variables = new Map<string, Value>()
  protected readonly isPython: boolean
  protected returned: Value[] = []
  private readonly start: Site
  private readonly library: Library
  private readonly uncalled = new Set<Defined>()

  constructor(site: Site, language: Language, library: Library) {
    this.start = site
    this.isPython = language === 'python'
    this.library = library
  }

  protected abstract block(tokens: Token[]): void

  protected get site(): Site {
    const cwd = this.variables.get(CWD)
    return cwd === undefined ? this.start : this.start.at(textOf(cwd))
  }

  /** A function that was never seen to be called may still be, with any arguments. */
  runUncalled(): void {
    for (const defined of this.uncalled) this.invoke(defined, [], new Map(), true)
  }

  protected define(parameters: Token[], body: Token[], isExpression: boolean): Value {
    const defined: Defined = { kind: 'function', parameters, body, isExpression }
    for (const other of this.uncalled) if (other.body === body) this.uncalled.delete(other)
    this.site.analysis.spend(this.uncalled.size)
    this.uncalled.add(defined)
    return defined
  }

  /** Importing a module runs it. */
  protected load(name: string): Value {
    if (!this.library.isHarmless(`${name}.`)) this.site.opaque()
    return this.libraryValue(name)
  }

  protected libraryValue(name: string): Value {
    return this.library.constant(name) ?? { kind: 'library', name }
  }

  protected bind(target: Token[], value: Value): void {
    const [first, second] = target
    const targets = atCommas(first?.kind === 'group' && !second ? first.items : target)
    if (first?.kind === 'group' && first.text === '{' && !second) {
      for (const field of targets) this.bind(field.slice(-1), this.member(value, field[0]?.text ?? ''))
    } else if (targets.length > 1 || (first?.kind === 'group' && !second)) {
      const items = listOf(value)
      targets.forEach((part, index) => this.bind(part, items.includes(UNKNOWN) ? UNKNOWN : (items[index] ?? UNKNOWN)))
    } else if (!second || isMark(second, ':')) this.variables.set(first?.text ?? '', value)
    else {
      this.escapes(value)
      const holder = this.expression(target.slice(0, target.at(-1)?.kind === 'group' ? -1 : -2))
      this.expression(target.slice(-1))
      if (Array.isArray(holder)) holder.splice(0, holder.length, UNKNOWN)
      if (isKind(holder, 'record')) recordMethod(holder.fields, 'update', [])
      if (first?.kind === 'mark') this.variables.set(second.text, UNKNOWN)
    }
  }

  protected expression(tokens: Token[]): Value {
    return this.site.analysis.nested(() => {
      this.site.analysis.spend(tokens.length)
      const arrow = tokens.findIndex((token) => isMark(token, '=>') || isMark(token, 'lambda'))
      if (arrow !== -1 && arrow <= 2) return this.inlineFunction(tokens, arrow)
      const loop = tokens.findIndex((token) => isMark(token, 'for'))
      if (loop !== -1) return this.comprehension(tokens.slice(0, loop), tokens.slice(loop + 1))
      if (tokens.some((token) => isMark(token, ','))) return this.items(tokens)
      return this.operations(tokens)
    })
  }

  private inlineFunction(tokens: Token[], at: number): Value {
    const colon = tokens.findIndex((token) => isMark(token, ':'))
    if (this.isPython) return this.define(tokens.slice(at + 1, colon), tokens.slice(colon + 1), true)
    const [parameters, body] = [tokens[at - 1], tokens[at + 1]]
    const isBlock = body?.kind === 'group' && body.text === '{'
    return this.define(
      parameters?.kind === 'group' ? parameters.items : parameters ? [parameters] : [],
      isBlock ? body.items : tokens.slice(at + 1),
      !isBlock,
    )
  }

  private comprehension(result: Token[], clause: Token[]): Value {
    const at = clause.findIndex((token) => isMark(token, 'in'))
    const end = clause.findIndex((token, index) => index > at && (isMark(token, 'if') || isMark(token, 'for')))
    const rest = end === -1 ? [] : clause.slice(end + 1)
    return listOf(this.expression(clause.slice(at + 1, end === -1 ? undefined : end)))
      .slice()
      .flatMap((item): Value[] => {
        this.bind(clause.slice(0, at), item)
        if (isMark(clause[end], 'for')) return listOf(this.site.analysis.nested(() => this.comprehension(result, rest)))
        const kept = end === -1 ? 'True' : this.expression(rest)
        const value = kept === '' ? undefined : this.expression(result)
        return value === undefined ? [] : [kept === UNKNOWN ? UNKNOWN : value]
      })
  }

  private items(tokens: Token[]): Value[] {
    return atCommas(tokens).flatMap((run) =>
      isMark(run[0], '...') || isMark(run[0], '*') ? listOf(this.expression(run.slice(1))) : [this.expression(run)],
    )
  }

  private operations(tokens: Token[]): Value {
    const isOperator = (token: Token, previous?: Token): boolean =>
      token.kind === 'mark'
        ? token.text !== '.' && token.text !== '?.'
        : token.kind === 'name' && WORD_OPERATORS.has(token.text) && previous?.text !== '.'
    let [value, operator, start]: [Value | undefined, string, number] = [undefined, '', 0]
    for (let at = 0; at <= tokens.length; at++) {
      const token = tokens[at]
      if (token && !isOperator(token, tokens[at - 1])) continue
      const operand = this.chain(tokens.slice(start, at))
      value = value === undefined ? operand : this.combine(value, operator, operand)
      // An assignment inside an expression.
      if (token && /^([-+*/:]?=|\+\+|--)$/.test(token.text)) this.variables.set(tokens[at - 1]?.text ?? '', UNKNOWN)
      if (token?.text === '=>' || token?.text === 'lambda')
        return (this.escapes(this.inlineFunction(tokens.slice(start), at - start)), UNKNOWN)
      ;[operator, start] = [token?.text ?? '', at + 1]
    }
    return value ?? UNKNOWN
  }

  protected combine(left: Value, operator: string, right: Value): Value {
    const [a, b] = [textOf(left), textOf(right)]
    if (operator === '/' && (isKind(left, 'path') || isKind(right, 'path')))
      return { kind: 'path', path: joinPaths([a, b]) }
    if (operator === '+' && Array.isArray(left)) return [...left, ...listOf(right)]
    if (operator === '+') return /^\d+$/.test(a) && /^\d+$/.test(b) ? UNKNOWN : this.site.analysis.made(a + b)
    if (operator === '%' && a.includes('%')) {
      const values = (Array.isArray(right) ? right : [right]).toReversed()
      return a.replace(/%(.)/g, (_, type: string) => ('sd'.includes(type) ? textOf(values.pop()) : UNKNOWN))
    }
    if (/^[=!]==?$/.test(operator) && isKnown(a + b) && a !== '' && b !== '')
      return (a === b) === operator.startsWith('=') ? 'True' : ''
    for (const value of [left, right]) this.escapes(value)
    return UNKNOWN
  }

  /** A function that goes where it cannot be followed may be called with anything. */
  private escapes(value: Value): void {
    if (isKind(value, 'function'))
      this.site.analysis.branch(this.variables, [() => this.invoke(value, [], new Map(), true)])
    else if (
      isKind(value, 'library') &&
      (this.library.routines.has(value.name) || !this.library.isHarmless(value.name))
    ) {
      if (this.library.routines.has(value.name))
        this.callLibrary(value.name, { site: this.site, list: [UNKNOWN, UNKNOWN], named: new Map() })
      else this.site.opaque()
    } else if (Array.isArray(value))
      for (const item of value) if (typeof item === 'object' && !Array.isArray(item)) this.escapes(item)
  }

  private chain(all: Token[]): Value {
    const tokens = all.slice(
      Math.max(
        all.findIndex(({ kind, text }) => kind !== 'name' || !PREFIXES.has(text)),
        0,
      ),
    )
    const isFunction = tokens[0]?.text === 'function'
    let at = isFunction ? tokens.findIndex(({ text }) => text === '{') + 1 || tokens.length : 1
    const [parameters, body] = [tokens[at - 2], tokens[at - 1]]
    let value =
      isFunction && parameters?.kind === 'group' && body?.kind === 'group'
        ? this.define(parameters.items, body.items, false)
        : this.atom(tokens[0])
    for (let token = tokens[at]; token; token = tokens[++at]) {
      const [name, following] = [tokens[at + 1]?.text ?? '', tokens[at + 2]]
      if (token.kind === 'mark') {
        const called = following?.kind === 'group' && following.text === '(' && !isKind(value, 'library')
        value = called ? this.callMethod(value, name, this.argumentsOf(following.items)) : this.member(value, name)
        at += called ? 2 : 1
      } else if (token.kind === 'group' && token.text === '(')
        value = this.callValue(value, this.argumentsOf(token.items))
      else if (token.kind === 'group' && token.text === '[') value = this.index(value, this.expression(token.items))
      else if (token.kind === 'string') value = this.combine(value, '+', this.atom(token))
      // A method's or a class's body, or syntax that is not followed.
      else if (token.kind === 'group') this.site.analysis.branch(this.variables, [() => this.block(token.items)])
      else value = this.atom(token)
    }
    return value
  }

  private atom(token: Token | undefined): Value {
    if (!token) return UNKNOWN
    if (token.kind === 'string')
      return this.site.analysis.made(
        token.parts.map((part) => (typeof part === 'string' ? part : textOf(this.expression(part)))).join(''),
      )
    if (token.kind === 'number') return /^\d+$/.test(token.text) ? token.text : UNKNOWN
    if (token.kind !== 'group') {
      const isBuiltIn = this.library.routines.has(token.text) || !this.library.isHarmless(token.text)
      return (
        this.variables.get(token.text) ??
        this.library.constant(token.text) ??
        (isBuiltIn ? { kind: 'library', name: token.text } : UNKNOWN)
      )
    }
    const entries =
      token.text === '{' ? atCommas(token.items).map((run) => splitAt(run, (item) => isMark(item, ':'))) : []
    if (
      entries.length > 0 &&
      entries.every((entry) => entry.length === 2) &&
      !token.items.some((item) => isMark(item, 'for') || isMark(item, ';'))
    ) {
      const keyOf = (key: Token[]): string =>
        !this.isPython && key[0]?.kind === 'name' ? key[0].text : textOf(this.expression(key))
      const fields = new Map(entries.map(([key = [], field = []]) => [keyOf(key), this.expression(field)]))
      for (const field of fields.values()) this.escapes(field)
      return { kind: 'record', fields }
    }
    if (token.text === '{' && !this.isPython) return (this.block(token.items), UNKNOWN)
    const isList = token.text !== '(' && !token.items.some((item) => isMark(item, 'for'))
    return isList ? this.items(token.items) : this.expression(token.items)
  }

  private member(value: Value, name: string): Value {
    if (isKind(value, 'library')) return name === 'default' ? value : this.libraryValue(`${value.name}.${name}`)
    return (
      fieldOf(value, name) ??
      this.library.method(value, `.${name}`, { site: this.site, list: [], named: new Map() }) ??
      UNKNOWN
    )
  }

  private index(value: Value, key: Value): Value {
    if (isKind(value, 'library')) return this.member(value, textOf(key))
    if (!Array.isArray(value)) return fieldOf(value, textOf(key)) ?? UNKNOWN
    this.escapes(value)
    const position = Number(textOf(key))
    return value.slice(0, position).includes(UNKNOWN) ? UNKNOWN : (value[position] ?? UNKNOWN)
  }

  private argumentsOf(tokens: Token[]): Arguments {
    const named = new Map<string, Value>()
    const list = (tokens.some((token) => isMark(token, 'for')) ? [tokens] : atCommas(tokens)).flatMap((run) => {
      if (!this.isPython || !isMark(run[1], '=')) return run === tokens ? [this.expression(run)] : this.items(run)
      named.set(run[0]?.text ?? '', this.expression(run.slice(2)))
      return []
    })
    return { site: this.site, list, named }
  }

  private callValue(callee: Value, given: Arguments): Value {
    if (isKind(callee, 'function')) return this.invoke(callee, given.list, given.named, false)
    if (isKind(callee, 'library')) return this.callLibrary(callee.name, given)
    for (const value of [...given.list, ...given.named.values()]) this.escapes(value)
    return UNKNOWN
  }

  private callLibrary(name: string, given: Arguments): Value {
    const [first] = given.list
    if (name === 'require' || name === 'import')
      return this.load(
        textOf(first)
          .replace(/^node:/, '')
          .replace(/^(\w+)\//, '$1.'),
      )
    // import() gives a promise of the module.
    if (name.endsWith('.then') && first)
      return this.callValue(first, { ...given, list: [this.libraryValue(name.slice(0, -5))] })
    if (name.endsWith('.chdir')) return (this.variables.set(CWD, given.site.at(textOf(first)).cwd), UNKNOWN)
    const routine = this.library.routines.get(name)
    if (!routine && !this.library.isHarmless(name)) this.site.opaque()
    const result = routine?.(given) ?? UNKNOWN
    for (const value of [...given.list, ...given.named.values()])
      if (!routine || isKind(value, 'function')) this.escapes(value)
    return result
  }

  private callMethod(receiver: Value, name: string, given: Arguments): Value {
    const call = (callback: Value, list: Value[]): Value => this.callValue(callback, { ...given, list })
    const result =
      this.library.method(receiver, name, given) ??
      (typeof receiver === 'string' ? stringMethod(receiver, name, given.list) : undefined) ??
      (Array.isArray(receiver) ? listMethod(receiver, name, given.list, call) : undefined) ??
      (isKind(receiver, 'record') ? recordMethod(receiver.fields, name, given.list) : undefined)
    this.site.analysis.spend(Array.isArray(receiver) ? receiver.length : textOf(receiver).length / 16)
    if (result === undefined) this.escapes(receiver)
    return result ?? this.callValue(UNKNOWN, given)
  }

  private invoke(defined: Defined, list: Value[], named: Map<string, Value>, withAnything: boolean): Value {
    this.uncalled.delete(defined)
    const [outerReturned, outer] = [this.returned, new Map(this.variables)]
    this.site.analysis.spend(outer.size)
    const parameters = atCommas(defined.parameters).map((run) => splitAt(run, (token) => isMark(token, '=')))
    for (const [index, [target = [], fallback]] of parameters.entries()) {
      const given =
        named.get(target[0]?.text ?? '') ??
        list[index] ??
        (fallback && !withAnything ? this.expression(fallback) : UNKNOWN)
      if (target[0]?.kind === 'mark') this.bind(target.slice(-1), withAnything ? UNKNOWN : list.slice(index))
      else this.bind(target, given)
    }
    this.returned = []
    this.site.analysis.call(() =>
      defined.isExpression ? this.returned.push(this.expression(defined.body)) : this.block(defined.body),
    )
    const [result = UNKNOWN, other] = this.returned
    this.returned = outerReturned
    // Whether the body changed a variable of its own or an outer one is not tracked.
    const names = new Set(defined.parameters.map(({ text }) => text))
    for (const [name, value] of outer)
      if (this.variables.get(name) !== value) this.variables.set(name, names.has(name) ? value : UNKNOWN)
    return other === undefined ? result : UNKNOWN
  }
}
