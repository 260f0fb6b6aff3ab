// Python and JavaScript as a tree of brackets and blocks: loose enough for any program, exact enough to find its calls.
import { MAX_DEPTH } from '../analysis.ts'
import { unescape } from '../text.ts'

export type Token =
  | { kind: 'name' | 'number' | 'mark'; text: string }
  /** The strings are literal, and the token lists are embedded expressions. */
  | { kind: 'string'; text: ''; parts: (string | Token[])[] }
  /** `text` is the opening bracket, or `:` for an indented block. */
  | { kind: 'group'; text: string; items: Token[] }

export type Language = 'python' | 'javascript'

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' }
const WORD =
  /([\p{L}_$][\p{L}\p{N}_$]*)|(\d[\w.]*)|(=>|\.\.\.|\?\.(?!\d)|[=!]==?|[-+*/%&|^<>:]=|&&|\|\||\?\?|\+\+|--|\S)/uy
const PYTHON_QUOTE = /([rbfu]{0,2})("""|'''|"|')/iy
const REGEX_LITERAL = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\/\w*/y
const END: Token = { kind: 'mark', text: ';' }

/** Undefined if the brackets or quotes do not add up. */
export function tokenize(source: string, language: Language): Token[] | undefined {
  const scanner = new Scanner(source, language)
  const tokens = scanner.until('', 0)
  return scanner.broken ? undefined : tokens
}

class Scanner {
  broken = false
  private at = 0
  private readonly source: string
  private readonly isPython: boolean

  constructor(source: string, language: Language) {
    this.source = source
    this.isPython = language === 'python'
  }

  until(closer: string, depth: number): Token[] {
    const blocks: { indent: number; items: Token[] }[] = [{ indent: 0, items: [] }]
    const [outermost] = blocks
    this.broken ||= depth > MAX_DEPTH
    for (let items = outermost?.items ?? []; !this.broken; items = blocks.at(-1)?.items ?? []) {
      this.match(this.isPython ? /(?:[ \t\r]|\\\n|#.*)*/y : /(?:[ \t\r]|\/\/.*|\/\*[^]*?(?:\*\/|$))*/y)
      const char = this.source.charAt(this.at)
      if (char === closer) break
      if (char === '' || ')]}'.includes(char)) this.broken = true
      else if (char !== '\n') items.push(this.token(char, items.at(-1), depth))
      else if (!this.isPython) this.lineBreak(items, closer)
      else if (closer !== '') this.at++
      else this.indent(blocks)
    }
    this.at++
    return outermost?.items ?? []
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at
    const found = pattern.exec(this.source)
    this.at += found?.[0].length ?? 0
    return found
  }

  /** A line break ends a statement unless an operator on either side carries it on. */
  private lineBreak(items: Token[], closer: string): void {
    this.match(/\s*/y)
    const last = items.at(-1)
    const open = last?.kind === 'mark' && !['++', '--'].includes(last.text)
    if (last && !open && !')]'.includes(closer || '}') && !/[.?:+*,&|={]/.test(this.source.charAt(this.at)))
      items.push(END)
  }

  private indent(blocks: { indent: number; items: Token[] }[]): void {
    const width = this.match(/(?:\s*\n|[ \t]*#.*\n)*([ \t]*)/y)?.[1]?.length ?? 0
    const current = blocks.at(-1)
    if (current?.items.at(-1)?.text === ':' && current.items.at(-1)?.kind === 'mark' && width > current.indent) {
      const items: Token[] = []
      current.items.splice(-1, 1, { kind: 'group', text: ':', items })
      this.broken ||= blocks.push({ indent: width, items }) > MAX_DEPTH
      return
    }
    while (blocks.length > 1 && width < (blocks.at(-1)?.indent ?? 0)) blocks.pop()
    blocks.at(-1)?.items.push({ kind: 'mark', text: '\n' })
  }

  private token(char: string, previous: Token | undefined, depth: number): Token {
    const closer = CLOSERS[char]
    if (closer) {
      this.at++
      return { kind: 'group', text: char, items: this.until(closer, depth + 1) }
    }
    const [, prefix = '', quote] = this.match(this.isPython ? PYTHON_QUOTE : /()(["'`])/y) ?? []
    if (quote) return this.string(quote, prefix.toLowerCase(), depth)
    const expectsValue = !previous || previous.kind === 'mark' || previous.text === 'return'
    const regex = !this.isPython && char === '/' && expectsValue ? this.match(REGEX_LITERAL) : null
    if (regex) return { kind: 'number', text: regex[0] }
    const [text = '', name, number] = this.match(WORD) ?? [this.source.charAt(this.at++)]
    return { kind: name ? 'name' : number ? 'number' : 'mark', text }
  }

  private string(quote: string, prefix: string, depth: number): Token {
    const opener = quote === '`' ? '${' : prefix.includes('f') ? '{' : undefined
    const parts: (string | Token[])[] = []
    let literal = ''
    const flush = (): void => void parts.push(prefix.includes('r') ? literal : unescape(literal))
    while (!this.source.startsWith(quote, this.at) && !this.broken) {
      const doubled = opener === '{' ? this.match(/\{\{|\}\}/y) : null
      if (doubled) literal += doubled[0].charAt(0)
      else if (opener && this.source.startsWith(opener, this.at)) {
        flush()
        literal = ''
        this.at += opener.length
        parts.push(this.until('}', depth + 1))
      } else literal += this.match(/[^\\'"`{}$]+|\\[^]|[^]/y)?.[0] ?? ''
      this.broken ||= this.at >= this.source.length
    }
    flush()
    this.at += quote.length
    return { kind: 'string', text: '', parts }
  }
}

export const isMark = (token: Token | undefined, text: string): boolean =>
  token?.text === text && token.kind !== 'group'

/** The runs of tokens between separators. */
export function splitAt(tokens: Token[], isSeparator: (token: Token) => boolean): Token[][] {
  const runs: Token[][] = [[]]
  for (const token of tokens) {
    if (isSeparator(token)) runs.push([])
    else runs.at(-1)?.push(token)
  }
  return runs
}

export const atCommas = (tokens: Token[]): Token[][] =>
  splitAt(tokens, (token) => isMark(token, ',')).filter((run) => run.length > 0)
