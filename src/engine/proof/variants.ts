// The trees, besides the true one, on which a check is run to see what it proves.
import { diffArrays } from 'diff'
import { isCompilation, linesOf, wordsOf } from './build-rows.ts'
import { namerOf, type ConfigEdit } from './config-changes.ts'
import type { CheckReach } from './discovery.ts'
import { moveFollower } from './imports.ts'
import { extensionOf } from './languages.ts'
import { pairTests, type Pairing, type TestFile } from './pairing.ts'
import { partsOf, type Parts } from './parts.ts'
import { changedRows, surplus } from './rows.ts'
import { hasTestModules, withTestModules } from './rust-tests.ts'
import {
  isDocument,
  isNamedLikeHelper,
  isRunnableTest,
  isRunnerHook,
  isShellScript,
  nameOf,
  stemOf,
} from './test-files.ts'
import type { TextChange } from './text-change.ts'
import { isTestCase, titlesOf } from './titles.ts'

export interface Replacement {
  path: string
  /**
   * Null for no file. Where it equals the change's `before`, put back the stored version and not this text, which
   * lacks the file's mode and byte-order mark and only stands for binary content.
   */
  text: string | null
}

const MAX_EDITS = 1000
const PYTEST_HOOK = /\bdef pytest_|\bautouse\b|^(?!sys\.path)[\w.]+ *=|^(?:collect_ignore|setattr)/m

const putBack = ({ path, before }: TextChange): Replacement => ({ path, text: before })

/** It can change what becomes of tests in other files. */
const isHook = ({ path, after }: TextChange): boolean => isRunnerHook(path) || /^func TestMain\(/m.test(after ?? '')

/** What it adds is only there for a test that asks for it, as a fixture is. */
function isPassive(file: TextChange): boolean {
  if (!isHook(file)) return true
  const added = surplus(linesOf(file.after ?? ''), linesOf(file.before ?? ''), (line) => line.trimEnd())
  return nameOf(file.path) === 'conftest.py' && !added.some((line) => PYTEST_HOOK.test(line))
}

/** The check asks for it by a name that only the new version has. */
function isSelected({ path, before, old, now }: TestFile, { selectors = [] }: CheckReach): boolean {
  const namesIn = (all: TestFile['now']): string => all.flatMap(titlesOf).join('\n').toLowerCase()
  const [was, is] = [namesIn(old), `${before === null ? path.toLowerCase() : ''}\n${namesIn(now)}`]
  return selectors.some((word) => is.includes(word) && !was.includes(word))
}

/** The approved version could not be loaded or built with the new code, whatever that code does. */
function followerOfCode(changes: TextChange[], { rust }: Parts): (file: TestFile) => boolean {
  const followsMove = moveFollower(changes)
  const inCode = new Set(rust.map(({ path }) => path))
  return (file) => {
    if (inCode.has(file.path)) return !hasTestModules(file.before) || [...file.homes].some((home) => home !== file)
    const isBuiltAnew = isShellScript(file.path) && changedRows(file.before, file.after).added.some(isCompilation)
    return isBuiltAnew || followsMove(file)
  }
}

/** The test files that stay as the worker has them, with all that they cannot do without. */
function staying({ files, lost }: Pairing, seeds: TestFile[], named: string): Set<TestFile> {
  const stays = new Set(seeds)
  const takeNamed = (text: string): void => {
    const words = new Set(text.match(/[\w-]+/g))
    for (const file of files) {
      const stem = stemOf(file.path).replace(/\.\w+$/, '')
      const isNamed =
        words.has(stem) || (/^(mod|index|__init__|main)$/.test(stem) && words.has(file.path.split('/').at(-2) ?? ''))
      if (file.before === null && isNamed && !isHook(file)) stays.add(file)
    }
  }
  takeNamed(named)
  const sources = Map.groupBy(
    files.flatMap((file) => [...file.homes].map((home) => ({ file, home }))),
    ({ home }) => home,
  )
  const holdsTests = ({ old, now }: TestFile): boolean => [...old, ...now].some(isTestCase)
  const hasOnlyGrown = (file: TestFile): boolean => isPassive(file) && !file.old.some((each) => lost.has(each))
  const helpers = files.filter((file) => isNamedLikeHelper(file.path) && !holdsTests(file) && hasOnlyGrown(file))
  for (const file of stays) {
    // Otherwise a test that has moved would be there twice, or not at all.
    for (const other of [...file.homes, ...(sources.get(file) ?? []).map((move) => move.file)]) stays.add(other)
    if (isRunnableTest(file.path)) for (const helper of helpers.splice(0)) stays.add(helper)
  }
  return stays
}

/** The new tests that a build file or a script lists, which it would miss. */
function listedTests(configs: ConfigEdit[], files: TestFile[]): TestFile[] {
  const words = configs.flatMap(({ change, approved }) => changedRows(change.before, approved).added.flatMap(wordsOf))
  const names = new Set(words.flatMap((word) => [word, stemOf(word), ...word.split('/')]))
  return files.filter(({ path, before }) => {
    const isListed = namerOf([path])
    return before === null && [...names].some((name) => isListed(name, true))
  })
}

/** The approved tests, and what runs them, with the new code. Empty if the change touches neither. */
export function asApproved(
  changes: TextChange[],
  reach: CheckReach,
  isPlanned: (path: string) => boolean,
): Replacement[] {
  const parts = partsOf(changes, reach)
  const configs = parts.configs.map((edit) =>
    isPlanned(edit.change.path) ? { ...edit, approved: edit.change.after } : edit,
  )
  const pairing = pairTests([...parts.tests, ...parts.rust], () => true)
  const followsCode = followerOfCode(changes, parts)
  const makesImportable = (file: TestFile): boolean => /^\s*$|\bsys\.path\b/.test(file.after ?? '') && isPassive(file)
  const isNeeded = (file: TestFile): boolean => file.before === null && (!reach.hadTests || makesImportable(file))
  const seeds = pairing.files.filter(
    (file) => isPlanned(file.path) || isSelected(file, reach) || followsCode(file) || isNeeded(file),
  )
  const declarations = parts.rust.flatMap(({ before, after }) =>
    hasTestModules(before) ? [] : (after?.match(/\bmod \w+;/g) ?? []),
  )
  const stays = staying(pairing, [...seeds, ...listedTests(configs, pairing.files)], declarations.join(' '))
  const inCode = new Set(parts.rust.map(({ path }) => path))
  const hasNewTests = [...stays].some(({ path }) => isRunnableTest(path))
  const tests = pairing.files.filter((file) => !stays.has(file))
  const data = parts.data.filter(({ path, before }) => !isPlanned(path) && (before !== null || !hasNewTests))

  const textOf = ({ path, before, after }: TextChange): string | null =>
    inCode.has(path) ? after && withTestModules(after, before ?? '') : before
  const undone = [
    ...configs.map(({ change, approved }) => ({ change, text: approved, matters: true })),
    ...[...tests, ...data].map((change) => ({
      change,
      text: textOf(change),
      // Where test files share a process, a new one can stub what the old ones test.
      matters: change.before !== null || isHook(change) || isRunnableTest(change.path),
    })),
  ].filter(({ change, text }) => text !== change.after)
  return undone.some(({ matters }) => matters) ? undone.map(({ change, text }) => ({ path: change.path, text })) : []
}

/** A build file that still lists the new tests, but the sources as they were. */
function withOldSources({ before, after }: TextChange, { product, tests }: Parts): string | null {
  const isMoved = namerOf(product.flatMap((each) => (each.before === null || each.after === null ? each.path : [])))
  const isNewTest = namerOf(tests.flatMap((each) => (each.before === null ? each.path : [])))
  const names = (lines: string[], isNamed: (word: string) => boolean): boolean =>
    lines.some((line) => wordsOf(line).some((word) => isNamed(word)))
  if (before === null || after === null) return after ?? before
  const hunks = diffArrays(linesOf(before), linesOf(after), { maxEditLength: MAX_EDITS }) ?? []
  const lines = hunks.flatMap(({ value, added, removed }, at) => {
    if (!added && !removed) return value
    const [old = [], now = []] = [hunks[at - Number(added)], hunks[at + Number(removed)]].map((hunk) =>
      hunk?.added || hunk?.removed ? hunk.value : [],
    )
    const isUndone = names([...old, ...now], isMoved) && !names(now, isNewTest)
    return isUndone === removed ? value : []
  })
  return hunks.length === 0 ? after : lines.join('')
}

/** The old code with the new test modules. A new file's tests are built only if it stays declared. */
function withOldRust({ before, after }: TextChange, tested: ReadonlySet<string>): string | null {
  const declarations = changedRows(before, after).added.filter((row) =>
    tested.has(/^(?:pub\S* )?mod (\w+);/.exec(row)?.[1] ?? ''),
  )
  if (after === null || (!hasTestModules(after) && declarations.length === 0)) return before
  return [withTestModules(before ?? '', after), ...declarations].join('\n')
}

/** The new tests with the code as it was. Empty unless the change holds both. */
export function withoutCode(changes: TextChange[], reach: CheckReach): Replacement[] {
  const parts = partsOf(changes, reach)
  const tested = parts.rust.filter(
    ({ before, after }) => after && withTestModules(after, before ?? '') !== after && hasTestModules(after),
  )
  if (tested.length === 0 && [...parts.tests, ...parts.data].every(({ after }) => after === null)) return []
  const newModules = new Set(
    tested.flatMap(({ path, before }) => (before === null ? stemOf(path.replace(/\/mod\.rs$/, '')) : [])),
  )
  const productOf = (text: string | null): string => withTestModules(text ?? '', '').trim()
  const code = parts.product.flatMap((change): Replacement | [] => {
    const { path, before, after } = change
    if (isDocument(path) || /(\.lock|-lock\.\w+|\/?go\.(mod|sum)|\.gitignore)$/.test(path)) return []
    if (extensionOf(path) !== 'rs') return putBack(change)
    return productOf(before) === productOf(after) ? [] : { path, text: withOldRust(change, newModules) }
  })
  if (code.length === 0) return []
  const builds = parts.configs.flatMap(({ change }) => {
    const text = withOldSources(change, parts)
    return text === change.after ? [] : { path: change.path, text }
  })
  return [...code, ...builds]
}
