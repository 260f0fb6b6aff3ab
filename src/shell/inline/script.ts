// Follows an inline script far enough to see which paths reach the calls that write.
import type { Site } from '../site.ts'
import { isKnown, UNKNOWN } from '../text.ts'
import { Expressions } from './expressions.ts'
import { atCommas, isMark, splitAt, tokenize, type Language, type Token } from './tokens.ts'
import { listOf, textOf, type Library } from './values.ts'

const BRANCHING = new Set([
  'if',
  'elif',
  'else',
  'while',
  'do',
  'except',
  'catch',
  'switch',
  'case',
  'default',
  'match',
])
const TRANSPARENT = new Set(['try', 'finally', 'with', 'async', 'export'])

export function followScript(
  site: Site,
  source: string,
  language: Language,
  library: Library,
  globals: string[],
): void {
  const tokens = tokenize(site.analysis.made(source), language)
  if (!tokens || !isKnown(source)) site.opaque()
  const script = new Script(site, language, library)
  for (const name of globals) script.variables.set(name, { kind: 'library', name })
  script.run(tokens ?? [])
  script.runUncalled()
}

class Script extends Expressions {
  run(tokens: Token[]): void {
    this.site.analysis.nested(() => {
      const statements = this.statementsOf(tokens)
      // Functions can be called above the line that defines them.
      for (const statement of statements) if (statement[0]?.text === 'function') this.statement(statement)
      for (const statement of statements) this.statement(statement)
    })
  }

  private statementsOf(tokens: Token[]): Token[][] {
    const statements: Token[][] = [[]]
    for (const token of tokens) {
      const current = statements.at(-1) ?? []
      const keyword = current[0]?.text ?? ''
      const compound =
        BRANCHING.has(keyword) || TRANSPARENT.has(keyword) || ['for', 'def', 'function', 'class'].includes(keyword)
      // On one line in Python, everything after "for …:" is its body, semicolons included.
      if (isMark(token, '\n') || (isMark(token, ';') && !(compound && this.isPython))) statements.push([])
      else current.push(token)
      if (compound && token.kind === 'group' && token.text === (this.isPython ? ':' : '{')) statements.push([])
    }
    return statements.filter((statement) => statement.length > 0)
  }

  /** A compound statement's header and its body. */
  private partsOf([keyword, ...rest]: Token[]): [header: Token[], body: Token[]] {
    const last = rest.at(-1)
    if (
      last?.kind === 'group' &&
      last.text === (this.isPython ? ':' : '{') &&
      (this.isPython || keyword?.text !== 'else' || rest.length === 1)
    ) {
      return [rest.slice(0, -1), last.items]
    }
    const colon = rest.findIndex((token) => isMark(token, ':'))
    if (this.isPython || keyword?.text === 'case' || keyword?.text === 'default')
      return colon === -1 ? [rest, []] : [rest.slice(0, colon), rest.slice(colon + 1)]
    const end = rest[0]?.text === '(' ? 1 : 0
    return [rest.slice(0, end), rest.slice(end)]
  }

  private statement(tokens: Token[]): void {
    const { analysis } = this.site
    analysis.spend(tokens.length)
    const keyword =
      tokens[0]?.kind === 'name' && !isMark(tokens[1], '=') && !isMark(tokens[1], '.') ? tokens[0].text : ''
    if (['async', 'export', 'const', 'let', 'var'].includes(keyword)) {
      const rest = tokens.slice(1)
      if (keyword === 'async' && !['def', 'function', 'for', 'with'].includes(rest[0]?.text ?? ''))
        return void this.expression(rest)
      return (keyword === 'async' || keyword === 'export' ? [rest] : atCommas(rest)).forEach((declared) =>
        this.statement(declared),
      )
    }
    if ((keyword === 'import' && tokens[1]?.text !== '(') || keyword === 'from') return this.importNames(tokens)
    if (keyword === 'return') return void this.returned.push(this.expression(tokens.slice(1)))
    if (!BRANCHING.has(keyword) && !TRANSPARENT.has(keyword) && !['for', 'def', 'function', 'class'].includes(keyword))
      return this.assignment(tokens)

    const [header, body] = this.partsOf(tokens)
    if (keyword === 'def' || keyword === 'function') {
      const [name, parameters] = header
      return void this.variables.set(
        name?.text ?? '',
        this.define(parameters?.kind === 'group' ? parameters.items : [], body, false),
      )
    }
    if (keyword === 'for') return this.forLoop(header, body)
    if (keyword === 'with') {
      for (const item of atCommas(header)) {
        const [value = [], target = []] = splitAt(item, (token) => isMark(token, 'as'))
        this.bind(target, this.expression(value))
      }
      return this.run(body)
    }
    if (TRANSPARENT.has(keyword)) return this.run(body)
    const test = this.expression(header)
    if (keyword === 'if' && test === '') return
    if (keyword === 'while' || keyword === 'do') analysis.repeat(this.variables, () => this.run(body))
    else analysis.branch(this.variables, [() => this.run(body)])
  }

  private forLoop(header: Token[], body: Token[]): void {
    const [first] = header
    const items = !this.isPython && first?.kind === 'group' ? first.items : header
    const at = items.findIndex((token) => isMark(token, 'in') || isMark(token, 'of'))
    if (at === -1) {
      const [start = [], ...rest] = splitAt(items, (token) => isMark(token, ';'))
      this.statement(start)
      return this.site.analysis.repeat(this.variables, () => [body, ...rest].forEach((part) => this.run(part)))
    }
    const target = items.slice(0, at).filter(({ text }) => !['const', 'let', 'var'].includes(text))
    for (const item of listOf(this.expression(items.slice(at + 1))).slice()) {
      this.bind(target, item)
      if (item === UNKNOWN) this.site.analysis.repeat(this.variables, () => this.run(body))
      else this.run(body)
    }
  }

  private assignment(tokens: Token[]): void {
    const step = tokens.findIndex(({ kind, text }) => kind === 'mark' && /^([-+*/%&|^]=|\+\+|--)$/.test(text))
    const arrow = tokens.findIndex((token) => isMark(token, '=>') || isMark(token, 'lambda'))
    const equals = tokens.findLastIndex((token, index) => isMark(token, '=') && (arrow === -1 || index < arrow))
    if (equals !== -1) {
      const value = this.expression(tokens.slice(equals + 1))
      for (const target of splitAt(tokens.slice(0, equals), (token) => isMark(token, '='))) this.bind(target, value)
    } else if (step !== -1 && arrow === -1) {
      const target = step === 0 ? tokens.slice(1) : tokens.slice(0, step)
      const [old, added] = [this.expression(target), this.expression(tokens.slice(step + 1))]
      this.bind(target, tokens[step]?.text === '+=' ? this.combine(old, '+', added) : UNKNOWN)
    } else this.expression(tokens)
  }

  private importNames(tokens: Token[]): void {
    const flat = tokens.flatMap((token) =>
      token.kind === 'group' ? [{ kind: 'mark', text: ',' } as const, ...token.items] : token,
    )
    const from = flat.findIndex((token) => isMark(token, 'from'))
    const importAt = flat.findIndex((token) => isMark(token, 'import'))
    const dotted = (run: Token[]): string => run.map(({ text }) => text).join('')
    const source = this.isPython
      ? dotted(flat.slice(1, from === -1 ? 1 : importAt))
      : textOf(this.expression(flat.slice(-1)))
          .replace(/^node:/, '')
          .replace('/', '.')
    const braced = tokens.flatMap((token) => (token.kind === 'group' ? token.items : []))
    if (source !== '') this.load(source)
    for (const run of atCommas(flat.slice(importAt + 1, this.isPython ? undefined : from))) {
      const [original = [], alias] = splitAt(run, (token) => isMark(token, 'as'))
      const isMember = this.isPython || braced.includes(run[0] as Token)
      const name = !isMember ? source : source === '' ? dotted(original) : `${source}.${dotted(original)}`
      if (source === '') this.load(name)
      if (this.isPython && dotted(original) === '*') this.site.opaque()
      // "import os.path" binds "os".
      const top = source === '' && !alias ? (original[0]?.text ?? '') : undefined
      this.variables.set(top ?? dotted(alias ?? original), this.libraryValue(top ?? name))
    }
  }

  protected override block(tokens: Token[]): void {
    this.run(tokens)
  }
}
