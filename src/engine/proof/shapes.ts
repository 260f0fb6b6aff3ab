// What of a statement must survive. Titles, signatures and the rows of a table can change or grow with nothing lost.
import { importsOf } from './imports.ts'
import { isString, textOfTokens, type Statement } from './outline.ts'

const ASSERTION = /\b(assert\w*|expect|should|require \.|verify)\b/i
const GROUPING =
  /^((describe|suite|context) \( "" , (async )?(function )?\( \)( =>)?|(public |final )*class \w+( \(.*\))?( :| extends \w+)?|# \[ cfg \( test \) \] (pub )?mod \w+)$/
const SCRIPT_TEST = /^(await )?(t \. )?(test|it|describe|Run)\b/
const MARKED_TEST = /# \[ (\w+ : : )?(rs)?test\b|@ (Parameterized|Repeated)?Test\b/
const FEEDS_CASES =
  /(?:\. (?:each|for) \(|\bparametrize \( "" ,|\bparams =|\bfor\b.{0,80}? (?:of|in|range)(?: &| enumerate \()?) (\w+)|\b(\w+) \. forEach\b/g

export const isTestCase = ({ code }: Statement): boolean =>
  /^(await )?(t \. )?(test|it)\b.* \(|\b(def|func) (test|Test)|^t \. Run \(/.test(code) || MARKED_TEST.test(code)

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
  if (tokens[start] === '{') return /@ (Csv|Value)Source \((.* \w+ =| \w+ =)?$/.test(lead)
  if (/(\. (each|for) \(|\bparametrize \( (""|[[(][", ]*[\])]) ,|\bfixture \(.* params =|\bexpand \()$/.test(lead))
    return true
  if (code.startsWith('for ') && /\b(of|in)( &| vec !| enumerate \()?$/.test(lead)) return true
  if (tokens[end + 1] === '.' && tokens[end + 2] === 'forEach') return true
  return tables.has(/^(?:(?:export|const|let|var|mut) )*(\w+)(?: :[^=]*)? =(?: vec !)?$/.exec(lead)?.[1] ?? '')
}

/** Takes the rows out of each table in a statement. */
function splitTables(statement: Statement, tables: ReadonlySet<string>): { rest: string[]; rows: string[] } {
  const { tokens } = statement
  const ends = new Map<number, number>()
  const open: number[] = []
  for (const [at, word] of tokens.entries()) {
    if ('([{'.includes(word)) open.push(at)
    else if (')]}'.includes(word)) ends.set(open.pop() ?? -1, at)
  }
  const [rest, rows]: [string[], string[]] = [[], []]
  for (let at = 0; at < tokens.length; at++) {
    const [word = '', end] = [tokens[at], ends.get(at)]
    rest.push(word)
    if (end === undefined || word === '(' || !isTable(statement, at, end, tables)) continue
    for (let from = ++at; at <= end; at = (ends.get(at) ?? at) + 1) {
      if (tokens[at] !== ',' && at !== end) continue
      if (at > from) rows.push(textOfTokens(tokens.slice(from, at)))
      from = at + 1
    }
    at = end - 1
  }
  return { rest, rows }
}

function untitled({ code }: Statement, tokens: string[]): string {
  if (SCRIPT_TEST.test(code)) {
    const title = tokens.findIndex(
      (word, at) =>
        isString(word) &&
        tokens[at - 1] === '(' &&
        /^(\)|test|it|describe|Run|skip|only|todo|concurrent|serial)$/.test(tokens[at - 2] ?? ''),
    )
    const text = textOfTokens(title === -1 ? tokens : tokens.with(title, '""')).replace(' , async ', ' , ')
    // The parameters of a table's test say which column is which.
    return /\. (each|for)\b/.test(code) ? text : text.replace(/ , (function )?(\([^()]*\)|\w+)( =>)?$/, ' , =>')
  }
  const text = textOfTokens(tokens)
  if (MARKED_TEST.test(code))
    return text
      .replace(/@ DisplayName \( "[^"]*" \) |\bpublic | throws [\w ,.]+$/g, '')
      .replace(/\b(fn|void|fun) (\w+|"[^"]*") \(/, '$1 (')
  return text
    .replace(/\bdef test\w* \([^=()]*\)( - > None)? :/, 'def test :')
    .replace(/\b(def test|func Test(?![a-z]|Main\b))\w*/, '$1')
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
  if (!path.endsWith('.py')) return ''
  const parents = bases === 'object' ? '' : bases.replace(/\w+ \. /g, '')
  return name.startsWith('Test') || /Test/.test(parents) ? parents : `class ${parents}`
}

/** Gives the keys under which a statement, and each row of its tables, must be found again. */
export function keyMaker(tables: ReadonlySet<string>): (statement: Statement, path: string) => string[] {
  const parts = new Map<Statement, { shape: string; rows: string[] }>()
  const partsOf = (statement: Statement): { shape: string; rows: string[] } => {
    const known = parts.get(statement)
    if (known) return known
    const { rest, rows } = splitTables(statement, tables)
    const made = { shape: untitled(statement, rest), rows }
    parts.set(statement, made)
    return made
  }
  return (statement, path) => {
    const isDocstring = path.endsWith('.py') && statement.code === '""' && !statement.text.includes('>>>')
    if (isDocstring || GROUPING.test(statement.code) || importsOf(statement, path)) return []
    const conditions = statement.within
      .map((header) => (GROUPING.test(header.code) ? groupCondition(header, path) : partsOf(header).shape))
      .filter(Boolean)
      .join(' > ')
    const { shape, rows } = partsOf(statement)
    return [shape, ...rows.map((row) => `row ${row}`)].map((part) => `${conditions} > ${part}`)
  }
}
