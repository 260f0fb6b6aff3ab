// Source code as statements within blocks.
import { languageOf, type Language } from './languages.ts'
import { readLayout } from './layout.ts'
import { StatementList, tokensOf, type Statement, type Token } from './statement.ts'

const STARTS_VALUE = new Set(['(', ',', '=', ':', '[', 'return', 'import', 'const', 'let', 'var', 'type'])
const ENDS_SIGNATURE = new Set([')', 'sub', 'async', 'void'])
const CONTINUES = /^[.,+\-*/%&|?:=<]$|^=>$/
const JOINS = /^[+\-*/%&|=]$/
const DECLARES = /^(def|class|struct|fn|mod|void|func?|import|va[lr]|let)$/

interface Block {
  header: Statement
  /** Those that were open around it. */
  brackets: string[]
  /** Of its header, in Python. */
  indent: number
  /** It holds a literal's items, which commas end. */
  isList: boolean
}

/** Takes a file's tokens in order. It accepts any text, so brackets need not pair up. */
class StatementReader {
  private readonly syntax: Language['syntax']
  private readonly list: StatementList
  private readonly blocks: Block[] = []
  /** The `#if` lines in force, which need not nest with the blocks. */
  private readonly guards: Statement[] = []
  private brackets: string[] = []

  constructor(syntax: Language['syntax'], list: StatementList) {
    this.syntax = syntax
    this.list = list
  }

  read(tokens: Token[]): void {
    for (const token of tokens) {
      if (token.startsLine) this.takeLineBreak(token.text)
      this.takeWord(token)
    }
    this.takeLineBreak('')
    this.endStatement()
  }

  private get isDirective(): boolean {
    const [mark, name = ''] = this.list.words
    return mark === '#' && /^(if\w*|el\w+|end\w+|define|undef|include|import|pragma|region|nullable)$/.test(name)
  }

  private takeLineBreak(next: string): void {
    if (this.isDirective) this.endDirective()
    else if (this.list.words.length === 0 || this.goesOnBelow(next)) return
    else if (this.syntax === 'python' && this.list.lastWord === ':') this.openBlock()
    else this.endStatement()
  }

  private goesOnBelow(next: string): boolean {
    if (this.brackets.length > 0) return true
    const { words, lastWord } = this.list
    if (this.syntax === 'semicolons') return !this.needsNoSemicolon(next)
    // An annotation belongs to the declaration below it.
    const isAnnotation = words[0] === '@' || (words[0] === '#' && words[1] === '[')
    if (isAnnotation && words.length < 2000 && !words.some((word) => DECLARES.test(word))) return true
    if (this.syntax === 'python') return false
    if (/^[.?{|]$/.test(next)) return true
    if (this.syntax === 'script') return CONTINUES.test(lastWord) || /^[:&]$/.test(next)
    return JOINS.test(lastWord) && !/^(\+\+|--|\.\*)$/.test(words.slice(-2).join(''))
  }

  /** A macro, a label or what stands before a directive. */
  private needsNoSemicolon(next: string): boolean {
    const { words, lastWord } = this.list
    const isMacro = /^[A-Z][A-Z_]+$/.test(words[0] ?? '') && (words.length === 1 || lastWord === ')')
    return (isMacro && /^\w/.test(next)) || (words.length === 2 && lastWord === ':' && next !== '{')
  }

  private takeWord(token: Token): void {
    const { text } = token
    if (this.syntax === 'python' && this.list.words.length === 0) {
      while ((this.blocks.at(-1)?.indent ?? -1) >= token.indent) this.blocks.pop()
    }
    const isOutsideBrackets = this.brackets.length === 0
    const endsItem = text === ',' && this.blocks.at(-1)?.isList === true
    if (this.isDirective) this.list.add(token)
    else if ((text === ';' || endsItem) && isOutsideBrackets) this.endStatement()
    else if (text === '{' && this.braceOpensBlock()) this.openBlock()
    else if (text === '}' && isOutsideBrackets && this.syntax !== 'python') this.closeBlock()
    else this.addWord(token)
  }

  /** Other braces hold a value, or the names of an import. */
  private braceOpensBlock(): boolean {
    const { words, lastWord } = this.list
    const followsRustPath = lastWord === ':' && words.at(-2) === ':'
    if (this.syntax === 'python' || followsRustPath || this.blocks.at(-1)?.isList) return false
    if (this.syntax === 'script') return !STARTS_VALUE.has(lastWord)
    return this.brackets.length === 0 || ENDS_SIGNATURE.has(lastWord)
  }

  private addWord(token: Token): void {
    this.list.add(token)
    if ('([{'.includes(token.text)) this.brackets.push(token.text)
    else if (')]}'.includes(token.text)) this.brackets.pop()
  }

  private endStatement(opensBlock = false): Statement {
    const headers = this.blocks.slice(-20).map(({ header }) => header)
    return this.list.end([...this.guards.slice(-5), ...headers], opensBlock)
  }

  private endDirective(): void {
    const name = this.list.words[1] ?? ''
    if (/^(el|endif)/.test(name)) this.guards.pop()
    const directive = this.endStatement()
    if (/^(if|el)/.test(name)) this.guards.push(directive)
  }

  private openBlock(): void {
    const { first, words, lastWord } = this.list
    const isLiteral = /^[=\]]$/.test(lastWord) || (lastWord === '>' && words.includes('new'))
    const isList = this.syntax === 'semicolons' && isLiteral && words.at(-3) !== '='
    this.blocks.push({ header: this.endStatement(true), brackets: this.brackets, indent: first?.indent ?? 0, isList })
    this.brackets = []
  }

  private closeBlock(): void {
    this.endStatement()
    this.brackets = this.blocks.pop()?.brackets ?? []
  }
}

export function outline(source: string, path: string): Statement[] {
  const language = languageOf(path)
  const rows = source.split(/\r?\n/)
  const [tokens, list] = [tokensOf(rows.join('\n'), language), new StatementList(rows)]
  if (language.syntax === 'layout' || language.syntax === 'lines') readLayout(tokens, language, list)
  else new StatementReader(language.syntax, list).read(tokens)
  return list.all
}
