// Statements of languages such as Ruby, Lua and shell. Blocks are told by indentation, so one misread line spoils no other.
import type { Language } from './languages.ts'
import type { Statement, StatementList, Token } from './statement.ts'

const OPENERS = new Set(['do', 'then'])
const CLOSERS = new Set(['end', 'fi', 'done', 'esac', '}'])
const CONDITION = /^(if|unless|while|until)$/
/** Lisp's blocks are brackets like any other. */
const LISP_BLOCK = /^(\w*-?def[\w-]*|test[\w-]*|describe|context|it|let|do|when|begin|progn|module)$/

interface Block {
  header: Statement
  indent: number
  /** On which it was opened. */
  line: number
}

class LayoutReader {
  private readonly language: Language
  private readonly list: StatementList
  private readonly blocks: Block[] = []
  private depth = 0
  /** The depth at which the parameters of a Lua function close. */
  private signatureDepth: number | undefined

  constructor(language: Language, list: StatementList) {
    this.language = language
    this.list = list
  }

  read(tokens: Token[]): void {
    for (const [at, token] of tokens.entries()) {
      if (token.startsLine) this.takeLineBreak(token)
      if (this.language.syntax === 'lines') this.list.add(token)
      else this.takeWord(token, tokens[at + 1]?.text ?? '')
    }
    this.end()
  }

  private takeLineBreak(next: Token): void {
    const { first, words } = this.list
    if (first) {
      if (this.language.syntax === 'layout' && this.goesOnBelow(first, next)) return
      const holdsNext = first.startsLine && next.indent > first.indent
      if (holdsNext || CONDITION.test(words[0] ?? '')) this.open(first)
      else this.end()
    }
    while ((this.blocks.at(-1)?.indent ?? -1) >= next.indent) this.blocks.pop()
  }

  private goesOnBelow(first: Token, next: Token): boolean {
    const { words, lastWord } = this.list
    const isDeeper = next.indent > first.indent
    if (this.depth === 1 && words[0] === '(' && LISP_BLOCK.test(words[1] ?? '')) return false
    if (this.depth > 0) return isDeeper || ')]}'.includes(next.text)
    if (OPENERS.has(next.text) || (next.text === '{' && this.braceOpensBlock())) return true
    const isJoined = /^([.,+\-*/&|=]|=>|and|or)$/.test(lastWord) || /^([.|&]|and|or)$/.test(next.text)
    return isJoined && isDeeper && first.startsLine
  }

  private takeWord(token: Token, next: string): void {
    const { text } = token
    const isKeyword = !/^[.:-]$/.test(this.list.lastWord) && next !== ':'
    if (text === '{' ? this.braceOpensBlock() : isKeyword && OPENERS.has(text)) this.open(token)
    else if (this.depth > 0) this.add(token)
    else if (text === '}' || (isKeyword && CLOSERS.has(text))) this.close(token)
    else if (text === 'else' && isKeyword) this.takeElse(token)
    else if (text === ';') this.takeSemicolon(next)
    else if (!/^[)\]]$/.test(text) && (text !== ',' || this.list.first)) this.add(token)
  }

  private takeSemicolon(next: string): void {
    if (!OPENERS.has(next)) this.end()
  }

  private takeElse(token: Token): void {
    this.close(token)
    this.list.add(token)
    this.open(token)
  }

  private braceOpensBlock(): boolean {
    if (this.language.brace) return this.language.brace === 'block'
    const { lastWord } = this.list
    return this.depth === 0 && /[\w)"'>]$/.test(lastWord) && !/^(=>|return)$/.test(lastWord)
  }

  private add(token: Token): void {
    const { text } = token
    this.list.add(token)
    if (text === 'function' && this.language.brace === 'value') this.signatureDepth = this.depth
    if ('([{'.includes(text)) this.depth++
    else if (')]}'.includes(text) && --this.depth === this.signatureDepth) this.open(token)
  }

  private end(opensBlock = false): Statement {
    this.depth = 0
    this.signatureDepth = undefined
    return this.list.end(
      this.blocks.slice(-20).map(({ header }) => header),
      opensBlock,
    )
  }

  private open(opener: Token): void {
    if (!this.list.first) this.list.add({ ...opener, text: '{' })
    const { indent } = this.list.first ?? opener
    this.blocks.push({ header: this.end(true), indent, line: opener.line })
  }

  /** A block that spans lines is closed by the indentation of its last. */
  private close({ line }: Token): void {
    this.end()
    if (this.blocks.at(-1)?.line === line) this.blocks.pop()
  }
}

export function readLayout(tokens: Token[], language: Language, list: StatementList): void {
  new LayoutReader(language, list).read(tokens)
}
