import { MAX_DEPTH, tooDeep } from '../analysis.ts'

/** Syntax that this parser does not know, whether or not PowerShell does. */
export const UNKNOWN_SYNTAX = Symbol('unknown syntax')

const SPACE = /(?:[^\S\n]+|`\r\n|`\s|<#[^]*?(?:#>|$)|#.*)*/y
const SPACE_AND_LINES = /(?:\s+|`\r\n|`\s|<#[^]*?(?:#>|$)|#.*)*/y

export class Scanner {
  protected readonly source: string
  protected at = 0
  private depth = 0

  constructor(source: string) {
    // PowerShell takes typographic quotes and dashes for the plain ones.
    this.source = source
      .replace(/[‘’‚‛]/g, "'")
      .replace(/[“”„]/g, '"')
      .replace(/(?<=\s)[–—―]/g, '-')
  }

  protected get next(): string {
    return this.source.charAt(this.at)
  }

  protected peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at
    return pattern.exec(this.source)
  }

  protected take(pattern: RegExp): RegExpExecArray | null {
    const found = this.peek(pattern)
    if (found) this.at += found[0].length
    return found
  }

  protected takeText(text: string): boolean {
    const found = this.source.startsWith(text, this.at)
    if (found) this.at += text.length
    return found
  }

  protected expect(text: string): void {
    this.skipLines()
    if (!this.takeText(text)) throw UNKNOWN_SYNTAX
  }

  protected skipSpace(): void {
    this.take(SPACE)
  }

  protected skipLines(): void {
    this.take(SPACE_AND_LINES)
  }

  /** Takes `pattern` if it comes next, on this line or a later one; otherwise stays where it is. */
  protected takeAcrossLines(pattern: RegExp): RegExpExecArray | null {
    const start = this.at
    this.skipLines()
    const found = this.take(pattern)
    if (!found) this.at = start
    return found
  }

  protected nested<Result>(parse: () => Result): Result {
    if (++this.depth > MAX_DEPTH) throw tooDeep()
    const result = parse()
    this.depth--
    return result
  }
}
