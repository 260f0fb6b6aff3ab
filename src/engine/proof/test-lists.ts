// Which tests ran before and no longer do. One that has only a new title or a new file is found again by its body.
import { present } from '../../base/text.ts'
import type { TestReport, TestResult } from '../results/report.ts'
import { hasKnownLanguage } from './languages.ts'
import type { Pairing } from './pairing.ts'
import { append, surplus } from './rows.ts'
import { isTestMaterial, stemOf } from './test-files.ts'
import { titlesAround, titlesOf } from './titles.ts'

/** Without the parts that a table's rows fill in. */
const wordsOf = (title: string): string[] =>
  title
    .replace(/%[\w#]|\$\{[^{}]*\}|\$\w+|<\w+>/g, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? []

/** Finds tests by words of their names. */
class Names {
  readonly left: Set<TestResult>
  private readonly byWord = new Map<string, TestResult[]>()
  private readonly texts = new Map<TestResult, string>()

  constructor(tests: readonly TestResult[]) {
    this.left = new Set(tests)
    for (const test of tests) {
      const words = wordsOf(`${test.file ?? ''} ${test.name}`)
      this.texts.set(test, ` ${words.join(' ')} `)
      for (const word of new Set(words)) append(this.byWord, word, test)
    }
  }

  holding(words: string[]): TestResult[] {
    const [rarest = []] = words.map((word) => this.byWord.get(word) ?? []).toSorted((a, b) => a.length - b.length)
    return rarest.filter(
      (test) => this.left.has(test) && words.every((word) => this.texts.get(test)?.includes(` ${word} `)),
    )
  }

  endsWith(test: TestResult, words: string[]): boolean {
    return this.texts.get(test)?.endsWith(` ${words.join(' ')} `) === true
  }
}

/** The old and new titles of each test whose body is kept, the longest first, and then those of files. */
function retitlings({ heirs, files }: Pairing): [string[], string[]][] {
  const pairs = new Map<string, [string[], string[]]>()
  for (const [old, heir] of heirs) {
    if (old.opensBlock) continue
    for (const was of titlesAround(old))
      for (const is of titlesAround(heir)) pairs.set(`${was}\n${is}`, [wordsOf(was), wordsOf(is)])
  }
  const moves = files.flatMap((file) =>
    [...file.homes].flatMap((home): [string[], string[]][] =>
      home === file ? [] : [[wordsOf(stemOf(file.path)), wordsOf(stemOf(home.path))]],
    ),
  )
  return [...[...pairs.values()].toSorted(([a], [b]) => b.length - a.length), ...moves]
}

function withoutRenamed(gone: TestResult[], arrived: TestResult[], pairing: Pairing): TestResult[] {
  const [old, now] = [new Names(gone), new Names(arrived)]
  const pairs = gone.length === 0 ? [] : retitlings(pairing)
  // A name ends with its title, unless a row's values follow.
  for (const isExact of [true, false]) {
    for (const [was, is] of pairs) {
      const heirs = now.holding(is).filter((test) => !isExact || now.endsWith(test, is))
      for (const test of old.holding(was).filter((each) => old.endsWith(each, was) === isExact)) {
        const heir = heirs.pop()
        if (!heir) break
        old.left.delete(test)
        now.left.delete(heir)
      }
    }
  }
  return [...old.left]
}

/** A file that did not load, or held no test, is listed in place of its tests. */
const standsForFile = ({ name, file, outcome }: TestResult): boolean =>
  file === undefined
    ? outcome === 'failed' || (hasKnownLanguage(name) && !name.includes(' '))
    : name.endsWith(file) || file.endsWith(name)

const ran = ({ tests }: TestReport): TestResult[] => tests.filter(({ outcome }) => outcome !== 'skipped')

export const countRun = ({ counts }: TestReport): number => counts.passed + counts.failed

export const namesAll = (report: TestReport): boolean => ran(report).length >= countRun(report)

/** An example in a Rust comment is named after its file, and moves with its code. */
const byName = ({ name }: Pick<TestResult, 'name'>): string => name.replace(/(?<!\S)\S+\.rs - /, '')

/** All of a name but the test's own title. */
const groupOf = ({ name, file }: TestResult): string =>
  file ?? name.replace(/(?: > |::|\/|\.)(?!.*(?: > |::|\/|\.)).*$/s, '')

/**
 * A title can be computed from the code, the clock or the test's place in its file, and an example in a comment moves
 * with its code. So a test is still there if another has come in its place.
 */
function withoutStandIns(
  gone: TestResult[],
  arrived: TestResult[],
  { files }: Pairing,
  hasOtherCode: boolean,
): TestResult[] {
  const edited = new Set(files.map(({ path }) => path))
  const isUnedited = ({ file }: TestResult): boolean => (file === undefined ? edited.size === 0 : !edited.has(file))
  const keysOf = (test: TestResult): string[] =>
    present([
      `numbered ${test.name.replace(/[\da-f]+/g, (run) => (/\d/.test(run) ? '' : run))}`,
      hasOtherCode && isUnedited(test) && `in ${groupOf(test)}`,
      hasOtherCode && test.file !== undefined && !isTestMaterial(test.file) && `example ${wordsOf(test.name).at(-1)}`,
    ])
  const standIns = new Map<string, TestResult[]>()
  for (const test of arrived) for (const key of keysOf(test)) append(standIns, key, test)
  const taken = new Set<TestResult>()
  const takeFrom = (key: string): boolean => {
    const left = standIns.get(key) ?? []
    for (let test = left.pop(); test; test = left.pop()) if (!taken.has(test)) return Boolean(taken.add(test))
    return false
  }
  return gone.filter((test) => standsForFile(test) || !keysOf(test).some(takeFrom))
}

/** `hasOtherCode` says that the two runs differ in their code too, and not only in their tests. */
export function testsGone(before: TestReport, now: TestReport, pairing: Pairing, hasOtherCode: boolean): TestResult[] {
  const skipped = new Set(now.tests.filter(({ outcome }) => outcome === 'skipped').map(byName))
  const missing = surplus(ran(before), ran(now), byName)
  const silenced = missing.filter(({ name }) => skipped.has(byName({ name })))
  if (!namesAll(now)) return silenced
  const arrived = surplus(ran(now), ran(before), byName)
  const edited = pairing.files.filter(({ after }) => after !== null)
  const hasLoaded = (test: TestResult): boolean =>
    arrived.length > 0 &&
    standsForFile(test) &&
    (test.outcome === 'failed' || edited.some(({ path }) => path.endsWith(test.name)))
  const gone = missing.filter((test) => !skipped.has(byName(test)) && !hasLoaded(test))
  return [
    ...silenced,
    ...withoutStandIns(
      withoutRenamed(gone, arrived, pairing),
      arrived.filter((test) => !standsForFile(test)),
      pairing,
      hasOtherCode,
    ),
  ]
}

/** The changed files that held these tests, as far as their titles tell. */
export function filesOf(tests: TestResult[], { files }: Pairing): Map<TestResult, string> {
  const names = new Names(tests.filter(({ file }) => file === undefined))
  const places = new Map(tests.flatMap((test) => (test.file === undefined ? [] : [[test, test.file] as const])))
  const titles =
    names.left.size === 0
      ? []
      : files.flatMap(({ path, old }) => old.flatMap(titlesOf).map((title) => ({ path, title })))
  const stems = files.map(({ path }) => ({ path, title: stemOf(path) }))
  for (const { path, title } of [...titles, ...stems]) {
    for (const test of names.holding(wordsOf(title))) {
      places.set(test, path)
      names.left.delete(test)
    }
  }
  return places
}
