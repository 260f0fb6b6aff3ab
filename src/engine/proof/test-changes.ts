// Whether tests still assert all that they did. Every statement must survive, in some test file, under the same conditions.
import { outline, type Statement } from './outline.ts'
import { isRunnableTest } from './test-files.ts'

export interface TextChange {
  path: string
  before: string | null
  after: string | null
}

export interface Loss {
  path: string
  what: string
  /** Shown with "-" for what was lost and "+" for what was added. */
  lines: string[]
}

const ASSERTION = /\b(assert\w*|expect|should|require \.|verify|t \. (Error|Fatal|Fail)\w*|throw|raise|panic)\b/i
const IMPORT =
  /^(import |from [\w .]+ import |use |package |(const|let|var) .{1,200} = (await import|require) \( "[^"]*" \)$)/
const GROUPING =
  /^((describe|suite|context) \( "[^"]*" , (async )?(function )?\( \)( =>)?|(public |final )*class \w+( \(.*\))?( :| extends \w+)?|# \[ cfg \( test \) \] mod \w+)$/
const TEST_CASE =
  /^(await )?(t \. )?(test|it)\b.* \(|\b(def|func) (test|Test)|# \[ (\w+ : : )?test\b|@ (Parameterized)?Test\b|^t \. Run \(/
const FUNCTION = /=>|\b(function|def|func|fn|lambda)\b/
const LEAVES =
  /(^|\) |: )return\b|\b(process|sys|os|System) \. _?[eE]xit\b|\b(t|this|self|pytest|ctx|context) \. ([sS]kip\w*|todo|xfail)\b|\bassum(e|ing)\w* \(|\bSkipTest\b/
const NARROWS_ALL =
  /\b(test|it|describe) \. only\b|^f(it|describe) \(|\bonly : true|^pytestmark =|^\/\/(go:| \+)build|^# ! \[ cfg|^(const |let |var |function |global(This)? \. )?(assert|expect|test|it)( \. \w+)? =(?! =)|^function (assert|expect) \(|\bfunc TestMain\b|^__test__ =/
const MOCKS_MODULE = /\b(vi|jest) \. (do)?[mM]ock \(|\bmock \. module \(/

/** Titles and the rows of a table can change, or be added to, without any assertion being lost. */
function partsOf({ text }: Statement): { shape: string; rows: string[] } {
  const untitled = text
    .replace(/^((?:await )?(?:t \. )?(?:test|it|describe|Run)\b(?: \. \w+)* \( )"[^"]*"/, '$1""')
    .replace(/\b(def test|func Test)\w*/, '$1')
  const table = ASSERTION.test(text) ? null : /(?<=[(=,] |\b(?:of|in) )\[ (.*) \]/.exec(untitled.slice(0, 20_000))
  if (!table) return { shape: untitled, rows: [] }
  const rows = ['']
  let depth = 0
  for (const word of table[1]?.match(/"[^"]*"|\S+/g) ?? []) {
    depth += Number('([{'.includes(word)) - Number(')]}'.includes(word))
    if (word === ',' && depth === 0) rows.push('')
    else rows[rows.length - 1] += ` ${word}`
  }
  return { shape: untitled.replace(table[0], '[ ]'), rows }
}

const shapes = new WeakMap<Statement, string>()

function conditionOf(header: Statement): string {
  const shape = shapes.get(header) ?? (GROUPING.test(header.text) ? '' : partsOf(header).shape)
  shapes.set(header, shape)
  return shape
}

function keysOf(statement: Statement): string[] {
  if (IMPORT.test(statement.text) || GROUPING.test(statement.text)) return []
  const conditions = statement.within.map(conditionOf).filter(Boolean).join(' > ')
  const { shape, rows } = partsOf(statement)
  return [shape, ...rows.map((row) => `row${row}`)].map((part) => `${conditions} > ${part}`)
}

/** In a Rust source file only the test modules count. */
function testsIn(text: string | null, path: string): Statement[] {
  const all = text === null ? [] : outline(text, path)
  const isInline = path.endsWith('.rs') && !isRunnableTest(path)
  return isInline
    ? all.filter((each) => [...each.within, each].some(({ text: header }) => /^# \[ .*\btest\b/.test(header)))
    : all
}

const shown = (sign: string, statements: Statement[]): string[] => [
  ...new Set(
    statements.flatMap(({ source, line }) =>
      source.split('\n').map((row, offset) => `${sign}${line + offset}: ${row.trim()}`),
    ),
  ),
]

function moduleOf({ text }: Statement): string | undefined {
  const quoted = /"([^"]*)"/.exec(text)?.[1]
  const name = quoted ?? /^from ([\w .]+) import/.exec(text)?.[1]?.replaceAll(' ', '').split('.').at(-1)
  return IMPORT.test(text)
    ? name
        ?.split('/')
        .at(-1)
        ?.replace(/\.\w+$|^node:/, '')
    : undefined
}

export interface Surroundings {
  /** Whether a module of this name was itself changed, which is a reason to import from somewhere else. */
  wasReworked(module: string): boolean
  /** Whether a check that ran the first path would also run the second. */
  staysInRun(from: string, to: string): boolean
}

export function lostTests(changes: TextChange[], around: Surroundings): Loss[] {
  const files = changes.map(({ path, before, after }) => ({
    path,
    old: testsIn(before, path),
    now: testsIn(after, path),
    isNew: before === null,
    isGone: after === null,
  }))
  const supply = new Map<string, { path: string; statement: Statement }[]>()
  for (const { path, now } of files) {
    for (const statement of now) {
      for (const key of keysOf(statement)) {
        if (!supply.has(key)) supply.set(key, [])
        supply.get(key)?.push({ path, statement })
      }
    }
  }
  const kept = new Set<Statement>()
  const homes = new Map<string, Set<string>>(files.map(({ path }) => [path, new Set([path])]))
  const claim = (from: string, key: string): boolean => {
    const offers = supply.get(key) ?? []
    const fits = ({ path }: { path: string }): boolean =>
      path === from || ((isRunnableTest(path) || !isRunnableTest(from)) && around.staysInRun(from, path))
    const own = offers.findIndex(({ path }) => path === from)
    const [offer] = offers.splice((own === -1 ? offers.findIndex(fits) : own) >>> 0, 1)
    if (offer) kept.add(offer.statement)
    if (offer) homes.get(from)?.add(offer.path)
    return offer !== undefined
  }
  const lost = files.map(({ path, old }) =>
    old.filter((statement) => keysOf(statement).filter((key) => !claim(path, key)).length > 0),
  )

  return files.flatMap(({ path, old, now, isNew, isGone }, index): Loss[] => {
    const imported = new Set(files.flatMap((file) => (homes.get(path)?.has(file.path) ? file.now.map(moduleOf) : [])))
    const redirected = old.filter((statement) => {
      const module = moduleOf(statement)
      return module !== undefined && !imported.has(module) && !around.wasReworked(module)
    })
    const missing = [...(lost[index] ?? []), ...redirected]
    const added = now.filter((statement) => !kept.has(statement) && !old.some(({ text }) => text === statement.text))
    if (missing.length > 0) {
      const near = added.filter(({ line }) => missing.some((each) => Math.abs(each.line - line) <= 3))
      const what = isGone ? 'A test file is deleted' : 'Tests are removed, skipped or changed'
      return [{ path, what, lines: [...shown('-', missing), ...shown('+', near)] }]
    }
    const holdsOldTests = !isNew || now.some((statement) => kept.has(statement))
    const narrowing = added.filter(
      (statement) => NARROWS_ALL.test(statement.text) && (holdsOldTests || /only|TestMain/.test(statement.text)),
    )
    const cutShort = added.filter(
      (statement) => holdsOldTests && (MOCKS_MODULE.test(statement.text) || skipsKeptCode(statement, now, kept)),
    )
    const culprits = [...narrowing, ...cutShort]
    return culprits.length === 0
      ? []
      : [{ path, what: 'Existing tests are skipped or narrowed', lines: shown('+', culprits) }]
  })
}

/** A new way out of a test, or of the file, that comes before statements which used to run. */
function skipsKeptCode(statement: Statement, all: Statement[], kept: Set<Statement>): boolean {
  if (!LEAVES.test(statement.text)) return false
  const owner = statement.within.findLast(({ text }) => FUNCTION.test(text) || TEST_CASE.test(text))
  // Leaving the process, or skipping from a hook, reaches beyond the function that does it.
  if (!/\breturn\b/.test(statement.text) && (!owner || !TEST_CASE.test(owner.text) || /xit\b/.test(statement.text)))
    return true
  return all
    .slice(all.indexOf(statement) + 1)
    .some((later) => kept.has(later) && (!owner || later.within.includes(owner)))
}
