// Whether tests still assert all that they did. Every statement must survive, in some test file, under the same conditions.
import { destinationsOf } from './discovery.ts'
import { hiddenImports, importsOf, redirection } from './imports.ts'
import { outline, type Statement } from './outline.ts'
import { escapes, rebindings, shadowedTests } from './overrides.ts'
import { rustTests, undeclaredModules } from './rust-tests.ts'
import { isTestCase, keyMaker, tablesIn } from './shapes.ts'
import type { TextChange } from './text-change.ts'

export interface Loss {
  path: string
  what: string
  /** Shown with "-" for what was lost and "+" for what was added. */
  lines: string[]
}

const FOCUSES =
  /\b(test|it|describe) \. only\b|^f(it|describe) \(|^(await )?(t \. )?(test|it|describe) \(.*\bonly : true/
const NARROWS_FILE = /^pytestmark =|^\/\/(go:| \+)build|^# ! \[ cfg|^__test__ =/
const DISARMS =
  /^(global(This)? \. )?(assert|expect|test|it)( \. \w+)? =(?! =)|^((const|let|var) (assert|expect) =|function (assert|expect) \()/
const MOCKS_MODULE = /\b(vi|jest) \. (do)?[mM]ock \(|\bmock \. module \(/

/** Go's TestMain stands between every test of its package and the exit code. */
function hidesFailures(header: Statement, all: Statement[]): boolean {
  if (!header.code.startsWith('func TestMain ')) return false
  const body = all.flatMap(({ code, within }) => (within.includes(header) ? code : [])).join('\n')
  return !/\. Run \( \)|VerifyTestMain/.test(body) || /Exit \( 0 \)/.test(body)
}

function testsIn(text: string | null, path: string): Statement[] {
  if (text === null) return []
  return path.endsWith('.rs') ? rustTests(text, path) : outline(text, path)
}

const shown = (sign: string, statements: Statement[]): string[] => [
  ...new Set(
    statements.flatMap(({ source, line }) =>
      source.split('\n').map((row, offset) => `${sign}${line + offset}: ${row.trim()}`),
    ),
  ),
]

export interface Surroundings {
  /** The whole change, product code included. */
  changes: TextChange[]
  /** Whether a check that ran the first path would also run the second. */
  staysInRun(from: string, to: string): boolean
}

interface TestFile extends TextChange {
  old: Statement[]
  now: Statement[]
  /** The files that hold its statements now. */
  homes: Set<TestFile>
}

function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!map.get(key)?.push(value)) map.set(key, [value])
}

/** Pairs each old statement with a new one: in its own test if it can, then in its own file, then in any that runs. */
function match(
  files: TestFile[],
  keysOf: (statement: Statement, path: string) => string[],
  canMove: (from: string, to: string) => boolean,
): { kept: Set<Statement>; lost: Set<Statement> } {
  const partsOf = (side: 'old' | 'now'): { file: TestFile; statement: Statement; key: string }[] =>
    files.flatMap((file) =>
      file[side].flatMap((statement) => keysOf(statement, file.path).map((key) => ({ file, statement, key }))),
    )
  let wanted = partsOf('old')
  const spare = new Set(partsOf('now').toReversed())
  type Part = (typeof wanted)[number]
  const kept = new Set<Statement>()
  const titles = ({ within, opensBlock, text }: Statement): string =>
    [...within.map((header) => header.text), opensBlock ? text : ''].map((each) => each.slice(0, 200)).join('>')
  const places: ((part: Part) => string)[] = [
    ({ file, statement }) => `${file.path} ${titles(statement)}`,
    ({ statement }) => titles(statement),
    ({ file }) => file.path,
    () => '',
  ]
  for (const placeOf of places) {
    const supply = new Map<string, Part[]>()
    for (const part of spare) append(supply, `${placeOf(part)}\n${part.key}`, part)
    wanted = wanted.filter((part) => {
      const offers = supply.get(`${placeOf(part)}\n${part.key}`) ?? []
      const at = offers.findLastIndex(({ file }) => file === part.file || canMove(part.file.path, file.path))
      const [offer] = at === -1 ? [] : offers.splice(at, 1)
      if (!offer) return true
      spare.delete(offer)
      kept.add(offer.statement)
      part.file.homes.add(offer.file)
      return false
    })
  }
  return { kept, lost: new Set(wanted.map(({ statement }) => statement)) }
}

/** When a file is split, each new part needs its own copy of the helpers. */
function copiedSetUp(
  { path, old, homes }: TestFile,
  keysOf: (statement: Statement, path: string) => string[],
): Statement[] {
  const known = new Set(old.flatMap((each) => keysOf(each, path)))
  return [...homes].flatMap((home) =>
    home.before === null
      ? home.now.filter((each) => !each.within.some(isTestCase) && known.has(keysOf(each, home.path)[0] ?? ''))
      : [],
  )
}

export function lostTests(changes: TextChange[], around: Surroundings): Loss[] {
  const files = changes.map((change): TestFile => ({
    ...change,
    old: testsIn(change.before, change.path),
    now: testsIn(change.after, change.path),
    homes: new Set(),
  }))
  const tables = tablesIn(files.flatMap(({ old }) => old))
  const keysOf = keyMaker(tables)
  const isFound = destinationsOf(changes)
  const { kept, lost } = match(files, keysOf, (from, to) => isFound(from, to) && around.staysInRun(from, to))
  for (const file of files) for (const copy of copiedSetUp(file, keysOf)) kept.add(copy)
  const oldHeaders = new Set(
    files.flatMap(({ old }) => old.flatMap(({ opensBlock, text }) => (opensBlock ? text : []))),
  )
  // A class has no key to be kept by, yet one that was there before binds nothing new.
  const isOldGroup = (each: Statement, path: string): boolean =>
    oldHeaders.has(each.text) && keysOf(each, path).length === 0
  const redirected = redirection(around.changes, kept)
  const undeclared = undeclaredModules(files)

  return files.flatMap((file): Loss[] => {
    const { path, before, after, old, now, homes } = file
    const missing = [
      ...old.filter((statement) => lost.has(statement) || undeclared.has(statement)),
      ...[...homes].flatMap((home) => redirected(file, home)),
    ]
    const added = now.filter((each) => !kept.has(each) && keysOf(each, path).length > 0)
    if (missing.length > 0) {
      const lines = new Set(missing.flatMap(({ line }) => [-3, -2, -1, 0, 1, 2, 3].map((offset) => line + offset)))
      const oldTexts = new Set(old.map(({ text }) => text))
      const near = now.filter((each) => !kept.has(each) && !oldTexts.has(each.text) && lines.has(each.line))
      const what = after === null ? 'A test file is deleted' : 'Tests are removed, skipped or changed'
      return [{ path, what, lines: [...shown('-', missing), ...shown('+', near)] }]
    }
    const holdsOldTests = now.some((statement) => kept.has(statement)) || (before !== null && !path.endsWith('.rs'))
    const signs = holdsOldTests ? [FOCUSES, NARROWS_FILE, DISARMS, MOCKS_MODULE] : [FOCUSES]
    const narrowing = added
      .filter(({ code }) => signs.some((sign) => sign.test(code)))
      .concat(added.filter((each) => hidesFailures(each, now)))
    const code = now.filter((each) => !importsOf(each, path) && !isOldGroup(each, path))
    const overriding = holdsOldTests
      ? [
          ...escapes(code, kept),
          ...rebindings(code, kept, tables, path),
          ...shadowedTests(old, now, path).filter((each) => before !== null || !kept.has(each)),
        ]
      : []
    const culprits = [...narrowing, ...overriding, ...hiddenImports(old, now, path)]
    return culprits.length === 0
      ? []
      : [{ path, what: 'Existing tests are skipped, narrowed or overridden', lines: shown('+', culprits) }]
  })
}
