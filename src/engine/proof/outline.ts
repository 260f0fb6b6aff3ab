// Source code as statements within blocks, with formatting, comments and test titles taken out.

export interface Statement {
  /** Its normalised words. */
  text: string
  /** The same with strings emptied, so that prose is not taken for code. */
  code: string
  /** Its words as written. */
  tokens: string[]
  opensBlock: boolean
  /** The statements that open the blocks around it, outermost first. */
  within: Statement[]
  /** As written, for showing. */
  source: string
  line: number
}

const C_TOKEN =
  /\/\/go:build.*|\/\/ \+build.*|\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){0,200}'|`(?:[^`\\]|\\[^])*`?|[\p{L}\p{N}_$]+|=>|\n|\S/gu
/** Read whole, as its brackets and quotes need not pair up. */
const REGEX_LITERAL = /\/(?<=[(,=:[!&|?]\s{0,40}\/)(?![*/])(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,100}\]){1,300}\//u
const SCRIPT_TOKEN = new RegExp(`${REGEX_LITERAL.source}|${C_TOKEN.source}`, 'gu')
const PYTHON_TOKEN =
  /#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[\p{L}\p{N}_]+|\\\n|\n[ \t]*|\S/gu
const STARTS_VALUE = new Set(['(', ',', '=', ':', '[', 'return', 'import', 'const', 'let', 'var', 'type'])
const CONTINUES = /^[.,+\-*/%&|?:=<]$|^=>$/

export const isString = (token: string): boolean => /^["'`]/.test(token) && token.length > 1

const COMPARES = /^(assert\w*|to[A-Z]\w*|\w*[eE]quals?)$/

/** Quote style is a formatter's doing. How far up a path starts is a move's, unless the path is what is compared. */
function normalised(tokens: string[]): string[] {
  const calls = [tokens[0] ?? '']
  return tokens.map((token, index) => {
    if (token === '(') calls.push(tokens[index - 1] ?? '')
    else if (token === ')') calls.pop()
    if (!isString(token)) return token
    const text = token.slice(1, -1).replace(/\\(["'])/g, '$1')
    return `"${COMPARES.test(calls.at(-1) ?? '') ? text : text.replace(/^(\.\.?\/)+/, './')}"`
  })
}

export const textOfTokens = (tokens: string[]): string =>
  normalised(tokens)
    .join(' ')
    .replace(/ ,(?= [)\]}]|$)/g, '')
    .replace(/\( (\w+) \) =>/g, '$1 =>')

type Language = 'python' | 'script' | 'c-like'

const TOKEN: Record<Language, RegExp> = { python: PYTHON_TOKEN, script: SCRIPT_TOKEN, 'c-like': C_TOKEN }

function languageOf(path: string): Language {
  if (path.endsWith('.py')) return 'python'
  return /\.[cm]?[jt]sx?$/.test(path) ? 'script' : 'c-like'
}

/** Comments and Python's line continuations. Go's build constraints only look like comments. */
const isIgnored = (token: string, language: Language): boolean =>
  (language === 'python' ? /^(#|\\\n)/ : /^\/[/*](?!go:build| \+build)/).test(token)

interface Block {
  header: Statement
  /** Those that were open around it. */
  brackets: string[]
  /** Of its header, in Python. */
  indent: number
}

/** Takes a file's tokens in order. It accepts any text, so brackets need not pair up. */
class StatementReader {
  private readonly language: Language
  private readonly rows: string[]
  private readonly statements: Statement[] = []
  private readonly blocks: Block[] = []
  /** Of the statement that is being read. */
  private words: string[] = []
  private brackets: string[] = []
  private firstLine = 1
  private indent = 0
  private line = 1

  constructor(language: Language, rows: string[]) {
    this.language = language
    this.rows = rows
  }

  take(token: string, next: string | undefined): void {
    if (token.startsWith('\n')) this.takeLineBreak(token, next)
    else if (!isIgnored(token, this.language)) this.takeWord(token)
    for (let at = token.indexOf('\n'); at !== -1; at = token.indexOf('\n', at + 1)) this.line++
  }

  finish(): Statement[] {
    this.endStatement()
    return this.statements
  }

  private get lastWord(): string {
    return this.words.at(-1) ?? ''
  }

  private takeLineBreak(token: string, next: string | undefined): void {
    if (this.goesOnBelow(next)) return
    if (this.language === 'python' && this.lastWord === ':') this.openBlock()
    else this.endStatement()
    this.indent = token.length - 1
  }

  private goesOnBelow(next: string | undefined): boolean {
    const { words, language } = this
    // An annotation belongs to the declaration below it.
    const isAnnotation =
      /^[@#]$/.test(words[0] ?? '') && !words.some((word) => /^(def|class|fn|mod|void|fun)$/.test(word))
    if (this.brackets.length > 0 || isAnnotation) return true
    if (language === 'python') return false
    return next === '.' || (language === 'script' && CONTINUES.test(this.lastWord))
  }

  private takeWord(token: string): void {
    if (this.words.length === 0) this.beginStatement()
    const isOutsideBrackets = this.brackets.length === 0
    if (token === ';' && isOutsideBrackets) this.endStatement()
    else if (token === '{' && this.braceOpensBlock()) this.openBlock()
    else if (token === '}' && isOutsideBrackets && this.language !== 'python') this.closeBlock()
    else this.addWord(token)
  }

  /** Other braces hold a value, or the names of an import. */
  private braceOpensBlock(): boolean {
    const followsRustPath = this.lastWord === ':' && this.words.at(-2) === ':'
    if (this.language === 'python' || followsRustPath) return false
    if (this.language === 'script') return !STARTS_VALUE.has(this.lastWord)
    return this.brackets.length === 0 || this.lastWord === ')'
  }

  private addWord(token: string): void {
    this.words.push(token)
    if ('([{'.includes(token)) this.brackets.push(token)
    else if (')]}'.includes(token)) this.brackets.pop()
  }

  private beginStatement(): void {
    this.firstLine = this.line
    if (this.language !== 'python') return
    while ((this.blocks.at(-1)?.indent ?? -1) >= this.indent) this.blocks.pop()
  }

  private endStatement(opensBlock = false): Statement {
    const { words, firstLine } = this
    const statement = {
      text: textOfTokens(words),
      // Cut short, so that no pattern is slow on a huge literal.
      code: textOfTokens(words.slice(0, 400).map((word) => (isString(word) ? '""' : word))),
      tokens: words,
      opensBlock,
      within: this.blocks.slice(-20).map(({ header }) => header),
      source: this.rows.slice(firstLine - 1, Math.min(this.line, firstLine + 5)).join('\n'),
      line: firstLine,
    }
    const isMoreThanPunctuation = /[^\s()[\]{},]/.test(statement.text)
    if (isMoreThanPunctuation) this.statements.push(statement)
    this.words = []
    return statement
  }

  private openBlock(): void {
    this.blocks.push({ header: this.endStatement(true), brackets: this.brackets, indent: this.indent })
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
  const tokens: string[] = rows.join('\n').match(TOKEN[language]) ?? []
  const reader = new StatementReader(language, rows)
  for (const [index, token] of tokens.entries()) reader.take(token, tokens[index + 1])
  return reader.finish()
}
