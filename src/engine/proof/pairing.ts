// Where each statement of the old tests is now. It must survive, in some test file, under the same conditions.
import { outline } from './outline.ts'
import { append } from './rows.ts'
import { rustTests } from './rust-tests.ts'
import { keyMaker, tablesIn } from './shapes.ts'
import type { Statement } from './statement.ts'
import { strengthens } from './strengthening.ts'
import type { TextChange } from './text-change.ts'
import { isTestCase, titlesAround } from './titles.ts'

export interface TestFile extends TextChange {
  old: Statement[]
  now: Statement[]
  /** The files that hold its statements now. */
  homes: Set<TestFile>
}

type KeysOf = (statement: Statement, path: string) => string[]

export interface Pairing {
  files: TestFile[]
  /** The new statement for each old one that has one. */
  heirs: Map<Statement, Statement>
  /** New statements that were there before. */
  kept: Set<Statement>
  lost: Set<Statement>
  keysOf: KeysOf
  tables: Set<string>
}

interface Part {
  file: TestFile
  statement: Statement
  key: string
}

const MAX_RIVALS = 50

function testsIn(text: string | null, path: string): Statement[] {
  if (text === null) return []
  return /\.rs$/i.test(path) ? rustTests(text, path) : outline(text, path)
}

const titles = ({ within, opensBlock, text }: Statement): string =>
  [...within.map((header) => header.text), opensBlock ? text : ''].map((each) => each.slice(0, 200)).join('>')

/** In its own test if it can, then in its own file, then in any that runs. */
const PLACES: ((part: Part) => string)[] = [
  ({ file, statement, key }) => `${file.path} ${titles(statement)}\n${key}`,
  ({ statement, key }) => `${titles(statement)}\n${key}`,
  ({ file, key }) => `${file.path}\n${key}`,
  ({ key }) => key,
]

/** When a file is split, each new part needs its own copy of the helpers. */
function copiedSetUp({ path, old, homes }: TestFile, keysOf: KeysOf): Statement[] {
  const known = new Set(old.flatMap((each) => keysOf(each, path)))
  return [...homes].flatMap((home) =>
    home.before === null
      ? home.now.filter((each) => !each.within.some(isTestCase) && known.has(keysOf(each, home.path)[0] ?? ''))
      : [],
  )
}

function newNames(heirs: Pairing['heirs']): Map<string | undefined, string | undefined> {
  const bodies = [...heirs].filter(([old]) => !old.opensBlock)
  return new Map(bodies.map(([old, heir]) => [titlesAround(old)[0], titlesAround(heir)[0]]))
}

/** `canMove` says whether a check that ran the first path would also run the second. */
export function pairTests(changes: TextChange[], canMove: (from: string, to: string) => boolean): Pairing {
  const files = changes.map((change): TestFile => ({
    ...change,
    old: testsIn(change.before, change.path),
    now: testsIn(change.after, change.path),
    homes: new Set(),
  }))
  const tables = tablesIn(files.flatMap(({ old }) => old))
  const keysOf = keyMaker(tables)
  const partsOf = (side: 'old' | 'now'): Part[] =>
    files.flatMap((file) =>
      file[side].flatMap((statement) => keysOf(statement, file.path).map((key) => ({ file, statement, key }))),
    )
  let wanted = partsOf('old')
  const spare = new Set(partsOf('now').toReversed())
  const [heirs, kept] = [new Map<Statement, Statement>(), new Set<Statement>()]
  const pairOff = (placeOf: (part: Part) => string, pick: (part: Part, offers: Part[]) => number): void => {
    const supply = new Map<string, Part[]>()
    for (const part of spare) append(supply, placeOf(part), part)
    wanted = wanted.filter((part) => {
      const offers = supply.get(placeOf(part)) ?? []
      const at = pick(part, offers)
      const [offer] = at === -1 ? [] : offers.splice(at, 1)
      if (!offer) return true
      spare.delete(offer)
      heirs.set(part.statement, offer.statement)
      kept.add(offer.statement)
      part.file.homes.add(offer.file)
      return false
    })
  }
  for (const placeOf of PLACES) {
    pairOff(placeOf, ({ file: from }, offers) =>
      offers.findLastIndex(({ file }) => file === from || canMove(from.path, file.path)),
    )
  }
  pairOff(
    ({ file, statement }) => `${file.path} ${titles(statement)}`,
    ({ file, statement }, offers) =>
      offers.slice(0, MAX_RIVALS).findIndex((offer) => strengthens(statement, offer.statement, file.path)),
  )
  // Without a framework, a test that is renamed is called by its new name too.
  const renamed = wanted.length === 0 ? undefined : newNames(heirs)
  pairOff(
    ({ file, key }) => `${file.path}\n${key.replace(/\w+/g, (word) => renamed?.get(word) ?? word)}`,
    (_part, offers) => offers.length - 1,
  )
  for (const file of files) for (const copy of copiedSetUp(file, keysOf)) kept.add(copy)
  return { files, heirs, kept, lost: new Set(wanted.map(({ statement }) => statement)), keysOf, tables }
}
