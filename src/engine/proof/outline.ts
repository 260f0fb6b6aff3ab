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

export function outline(source: string, path: string): Statement[] {
  const isPython = path.endsWith('.py')
  const isScript = /\.[cm]?[jt]sx?$/.test(path)
  const rows = source.split(/\r?\n/)
  const statements: Statement[] = []
  /** Each open block with the brackets that were open around it or, in Python, its indent. */
  const blocks: { header: Statement; brackets: string[]; indent: number }[] = []
  let [words, brackets, line, first, indent]: [string[], string[], number, number, number] = [[], [], 1, 1, 0]

  const flush = (opensBlock = false): Statement => {
    const text = textOfTokens(words)
    const statement = {
      text,
      // Cut short, so that no pattern is slow on a huge literal.
      code: textOfTokens(words.slice(0, 400).map((word) => (isString(word) ? '""' : word))),
      tokens: words,
      opensBlock,
      within: blocks.slice(-20).map(({ header }) => header),
      source: rows.slice(first - 1, Math.min(line, first + 5)).join('\n'),
      line: first,
    }
    if (/[^\s()[\]{},]/.test(text)) statements.push(statement)
    words = []
    return statement
  }
  const open = (): void => {
    blocks.push({ header: flush(true), brackets, indent })
    brackets = []
  }
  const tokens = (rows.join('\n').match(isPython ? PYTHON_TOKEN : isScript ? SCRIPT_TOKEN : C_TOKEN) ?? []) as string[]
  for (const [index, token] of tokens.entries()) {
    const last = words.at(-1) ?? ''
    if (token.startsWith('\n')) {
      // An annotation belongs to the declaration below it.
      const isAnnotation =
        /^[@#]$/.test(words[0] ?? '') && !words.some((word) => /^(def|class|fn|mod|void|fun)$/.test(word))
      const goesOn = !isPython && ((CONTINUES.test(last) && isScript) || tokens[index + 1] === '.')
      if (brackets.length === 0 && !isAnnotation && !goesOn) {
        if (isPython && last === ':') open()
        else flush()
        indent = token.length - 1
      }
    } else if (!(isPython ? /^(#|\\\n)/ : /^\/[/*](?!go:build| \+build)/).test(token)) {
      if (words.length === 0) {
        first = line
        if (isPython) while ((blocks.at(-1)?.indent ?? -1) >= indent) blocks.pop()
      }
      if (token === ';' && brackets.length === 0) flush()
      else if (
        token === '{' &&
        !isPython &&
        !(last === ':' && words.at(-2) === ':') &&
        (isScript ? !STARTS_VALUE.has(last) : brackets.length === 0 || last === ')')
      )
        open()
      else if (token === '}' && brackets.length === 0 && !isPython) {
        flush()
        brackets = blocks.pop()?.brackets ?? []
      } else {
        words.push(token)
        if ('([{'.includes(token)) brackets.push(token)
        else if (')]}'.includes(token)) brackets.pop()
      }
    }
    for (let at = token.indexOf('\n'); at !== -1; at = token.indexOf('\n', at + 1)) line++
  }
  flush()
  return statements
}
