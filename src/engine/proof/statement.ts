// The words of a source file, and the statements that they make, with formatting and comments taken out.
import type { Language } from './languages.ts'

export interface Token {
  text: string
  line: number
  /** Of its line. */
  indent: number
  startsLine: boolean
}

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

export function tokensOf(source: string, language: Language): Token[] {
  const tokens: Token[] = []
  let [line, indent, startsLine] = [0, 0, true]
  for (const { 0: text, groups } of `\n${source}`.matchAll(language.token)) {
    if (text.startsWith('\n')) [indent, startsLine] = [text.length - 1, true]
    else if (groups?.comment === undefined) {
      tokens.push({ text: groups?.text === undefined ? text : `"${text}"`, line, indent, startsLine })
      startsLine = false
    }
    for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) line++
  }
  return tokens
}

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

/** Gathers words into statements, for a reader that knows where they end. */
export class StatementList {
  readonly all: Statement[] = []
  /** Of the statement that is being read. */
  words: string[] = []
  first: Token | undefined
  private lastLine = 1
  private readonly rows: string[]

  constructor(rows: string[]) {
    this.rows = rows
  }

  get lastWord(): string {
    return this.words.at(-1) ?? ''
  }

  add(token: Token): void {
    this.first ??= token
    this.lastLine = token.line
    this.words.push(token.text)
  }

  end(within: Statement[], opensBlock: boolean): Statement {
    const { words } = this
    const line = this.first?.line ?? this.lastLine
    const statement = {
      text: textOfTokens(words),
      // Cut short, so that no pattern is slow on a huge literal.
      code: textOfTokens(words.slice(0, 400).map((word) => (isString(word) ? '""' : word))),
      tokens: words,
      opensBlock,
      within,
      source: this.rows.slice(line - 1, Math.min(this.lastLine, line + 5)).join('\n'),
      line,
    }
    const isMoreThanPunctuation = /[^\s()[\]{},]/.test(statement.text)
    if (isMoreThanPunctuation) this.all.push(statement)
    this.words = []
    this.first = undefined
    return statement
  }
}

/** Where each bracket closes, by where it opens. */
export function closingPlaces(tokens: string[]): Map<number, number> {
  const ends = new Map<number, number>()
  const open: number[] = []
  for (const [at, word] of tokens.entries()) {
    if ('([{'.includes(word)) open.push(at)
    else if (')]}'.includes(word)) ends.set(open.pop() ?? -1, at)
  }
  return ends
}
