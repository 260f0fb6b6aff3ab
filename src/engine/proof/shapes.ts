// What of a statement must survive. Titles, signatures and the rows of a table can change or grow with nothing lost.
import { isCompilation } from './build-rows.ts'
import { importsOf } from './imports.ts'
import { extensionOf, languageOf } from './languages.ts'
import { closingPlaces, isString, textOfTokens, type Statement } from './statement.ts'
import { isCode, isShellScript } from './test-files.ts'
import { isGroup, isMarkedTest, titlePlaces } from './titles.ts'

const ASSERTION = /\b(assert\w*|expect|should|require \.|verify)\b/i
/** Directives that shape nothing, and counts of tests, which grow with them. */
const BOOKKEEPING =
  /^# (endif|pragma|region|endregion)\b|^(plan (\( )?(tests => )?|done_testing (\( )?)\d+( \))?$|^done_testing\b|^(public|private|protected) :$/
const TALLY = /^(print\w*|puts|echo|say|std : : cout)\b.{0,20}"(1\.\.\d|[^"]{0,40}\d+ (tests|checks|assertions|passed))/
const CASE_ATTRIBUTE = /^(InlineData|TestCase|DataRow|TestWith)$/
const FEEDS_CASES =
  /(?:\. (?:each|for) \(|\bparametrize \( "" ,|\bparams =|\bfor\b.{0,80}? (?:of|in|range)(?: &| (?:enumerate|i?pairs) \()?) (\w+)|\b(\w+) \. (?:forEach\b|each\b(?! \())/g

/** Names whose items are run as cases. One that an assertion reads is an expected value, even if it is looped over. */
export function tablesIn(statements: Statement[]): Set<string> {
  const fed = statements.flatMap(({ code }) =>
    [...code.matchAll(FEEDS_CASES)].map((found) => found[1] ?? found[2] ?? ''),
  )
  const asserted = new Set(
    statements.flatMap(({ code, tokens, opensBlock }) => (!opensBlock && ASSERTION.test(code) ? tokens : [])),
  )
  return new Set(fed.filter((name) => !asserted.has(name)))
}

function isTable({ code, tokens }: Statement, start: number, end: number, tables: ReadonlySet<string>): boolean {
  const lead = tokens
    .slice(Math.max(0, start - 30), start)
    .map((word) => (isString(word) ? '""' : word))
    .join(' ')
  if (tokens[start] === '{' && /@ (Csv|Value)Source \((.* \w+ =| \w+ =)?$/.test(lead)) return true
  if (/(\. (each|for) \(|\bparametrize \( (""|[[(][", ]*[\])]) ,|\bfixture \(.* params =|\bexpand \()$/.test(lead))
    return true
  if (code.startsWith('for ') && /\b(of|in)( &| vec !| (enumerate|i?pairs) \()?$/.test(lead)) return true
  if (tokens[end + 1] === '.' && /^(forEach|each)/.test(tokens[end + 2] ?? '')) return true
  return tables.has(/^(?:(?:export|const|let|var|mut|local) )*(\w+)(?: :[^=]*)? =(?: vec !)?$/.exec(lead)?.[1] ?? '')
}

/** Where tables are not followed by name: a list of lists, or of tests, that is only stored or returned. */
function looksLikeTable({ tokens }: Statement, start: number): boolean {
  const isStored = /^(=|return)$/.test(tokens[start - 1] ?? '') && !/expect|want|allow/i.test(tokens[start - 2] ?? '')
  const item = tokens[start + 2] === '=>' ? tokens[start + 3] : tokens[start + 1]
  return isStored && /^([[{(]$|test)/i.test(item ?? '')
}

/** Takes the rows out of each table in a statement. */
function splitTables(
  statement: Statement,
  tables: ReadonlySet<string>,
  path: string,
): { rest: string[]; rows: string[] } {
  const { tokens } = statement
  const ends = closingPlaces(tokens)
  const [rest, rows]: [string[], string[]] = [[], []]
  for (let at = 0; at < tokens.length; at++) {
    const [word = '', end] = [tokens[at], ends.get(at)]
    if (word === '[' && end !== undefined && CASE_ATTRIBUTE.test(tokens[at + 1] ?? '')) {
      rows.push(textOfTokens(tokens.slice(at, end)))
      at = end
      continue
    }
    rest.push(word)
    if (end === undefined) continue
    const isKnown = word !== '(' && isTable(statement, at, end, tables)
    if (!isKnown && (isCode(path) || !looksLikeTable(statement, at))) continue
    for (let from = ++at; at <= end; at = (ends.get(at) ?? at) + 1) {
      if (tokens[at] !== ',' && at !== end) continue
      if (at > from) rows.push(textOfTokens(tokens.slice(from, at)))
      from = at + 1
    }
    at = end - 1
  }
  return { rest, rows }
}

/** Formatters put brackets around what they wrap, and Ruby's calls may go without. With a comma, Python's make a tuple. */
function withoutOuterBrackets(tokens: string[], path: string): string[] {
  const { syntax } = languageOf(path)
  if (tokens[1] !== '(' || tokens[2] === ')' || (syntax !== 'layout' && tokens[0] !== 'assert')) return tokens
  const ends = closingPlaces(tokens)
  const end = ends.get(1) ?? 0
  if (!/^,?$/.test(tokens[end + 1] ?? '') || (syntax !== 'layout' && syntax !== 'python')) return tokens
  let at = 2
  while (at < end && tokens[at] !== ',') at = (ends.get(at) ?? at) + 1
  if (at < end && syntax === 'python') return tokens
  return tokens.filter((_word, place) => place !== 1 && place !== end)
}

function untitled(statement: Statement): string[] {
  const places = new Set(titlePlaces(statement))
  return statement.tokens.flatMap((word, at) => {
    if (!places.has(at)) return word
    // Go runs `TestA` and not `testA`, and Python the other way round.
    if (word.startsWith('Test') && /^(func|def)$/.test(statement.tokens[at - 1] ?? '')) return 'Test'
    return places.has(at - 1) ? [] : '""'
  })
}

/** A test may become asynchronous, declare what it throws, or take a fixture. */
function withoutSignature(statement: Statement, text: string): string {
  if (titlePlaces(statement).length === 0) return text
  const bare = text
    .replace(/ , async /, ' , ')
    .replace(/( async)? throws( [\w ,.]+)?$|(?<=\)) (async|: void)$/, '')
    .replace(/^TEST \( \w+/, 'TEST (')
  if (isMarkedTest(statement))
    return bare.replace(/@ DisplayName \( "" \) /, '').replace(/\bpublic /, (all) => (bare.includes('@ ') ? '' : all))
  // The parameters of a table's test say which column is which.
  if (/\. (each|for)\b/.test(statement.code)) return bare
  return bare
    .replace(/ , (function )?(\([^()]*\)|\w+)( =>)?$/, ' , =>')
    .replace(/\bdef "" \([^=()]*\)( - > None)? :/, 'def "" :')
}

function isFreeToChange(statement: Statement, path: string): boolean {
  const { code, text } = statement
  const isDocstring = languageOf(path).syntax === 'python' && code === '""' && !text.includes('>>>')
  if (isDocstring || isGroup(statement) || importsOf(statement, path)) return true
  return BOOKKEEPING.test(code) || TALLY.test(text) || (isShellScript(path) && isCompilation(statement.source))
}

/** Maven runs unit tests and integration tests in separate phases, and any other class in neither. */
function javaClassCondition(name: string): string {
  if (/^Test|(Tests?|TestCase)$/.test(name)) return ''
  return /IT(Case)?$/.test(name) ? 'integration class' : 'class'
}

/** A class only groups tests, as long as its name and bases still get it collected. */
function groupCondition({ code, within }: Statement, path: string): string {
  const [, name, bases = ''] = /\bclass (\w+)(?: \( (.*) \))?/.exec(code) ?? []
  if (name === undefined) return ''
  if (path.endsWith('.java') && within.length === 0) return javaClassCondition(name)
  if (extensionOf(path) === 'cs') return /\bpublic\b/.test(code) ? '' : 'class'
  if (!path.endsWith('.py')) return ''
  const parents = bases === 'object' ? '' : bases.replace(/\w+ \. /g, '')
  return name.startsWith('Test') || /Test/.test(parents) ? parents : `class ${parents}`
}

/** A branch or a loop of one statement has the same keys with braces as without. */
function asBlock({ tokens, opensBlock }: Statement): [header: string, body: string] | undefined {
  if (opensBlock || !/^(if|for|while)$/.test(tokens[0] ?? '') || tokens[1] !== '(') return undefined
  const end = (closingPlaces(tokens).get(1) ?? tokens.length) + 1
  return end < tokens.length ? [textOfTokens(tokens.slice(0, end)), textOfTokens(tokens.slice(end))] : undefined
}

/** Gives the keys under which a statement, and each row of its tables, must be found again. */
export function keyMaker(tables: ReadonlySet<string>): (statement: Statement, path: string) => string[] {
  const parts = new Map<Statement, { shape: string; rows: string[] }>()
  const partsOf = (statement: Statement, path: string): { shape: string; rows: string[] } => {
    const known = parts.get(statement)
    if (known) return known
    const { rest, rows } = splitTables({ ...statement, tokens: untitled(statement) }, tables, path)
    const made = { shape: withoutSignature(statement, textOfTokens(withoutOuterBrackets(rest, path))), rows }
    parts.set(statement, made)
    return made
  }
  return (statement, path) => {
    if (isFreeToChange(statement, path)) return []
    const conditions = statement.within
      .map((header) => (isGroup(header) ? groupCondition(header, path) : partsOf(header, path).shape))
      .filter(Boolean)
      .join(' > ')
    const { shape, rows } = partsOf(statement, path)
    const [header, body] = (rows.length === 0 && asBlock(statement)) || []
    if (header) return [`${conditions} > ${header}`, `${[conditions, header].filter(Boolean).join(' > ')} > ${body}`]
    return [shape, ...rows.map((row) => `row ${row}`)].map((part) => `${conditions} > ${part}`)
  }
}
