// Edits to the scripts and settings that decide what a check runs, and how to undo those alone.
import { diffArrays } from 'diff'
import { isRecord, parseJson } from '../../base/validation.ts'
import { commandRow, NARROWS, wordsOf, type Row } from './build-rows.ts'
import { configKind, type ConfigKind } from './config-files.ts'
import type { CheckReach } from './discovery.ts'
import { extensionOf } from './languages.ts'
import { loss, rowsOf, surplus, type Loss } from './rows.ts'
import { isDocument, isTestMaterial, nameOf, stemOf } from './test-files.ts'
import type { TextChange } from './text-change.ts'

export interface ConfigEdit {
  change: TextChange
  /** Its edits that may narrow a run. */
  losses: Loss[]
  /** The file without those edits. */
  approved: string | null
  /** All that they can do is leave tests out, which a list of tests would show. */
  showsInLists: boolean
}

interface Doubts {
  lost: Set<Row>
  added: Set<Row>
}

const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'vitest', 'nyc', 'c8']
const MAX_EDITS = 1000

const isPathLike = (word: string): boolean => /\/|\w\.[a-z]\w*$/i.test(word) && !word.startsWith('-')

type FileNamer = (word: string, isListItem?: boolean) => boolean

/** Gives whether a word stands for one of these files. A test's program goes by the bare name of its source. */
export function namerOf(paths: string[]): FileNamer {
  const stems = new Set(paths.map(stemOf))
  const tests = new Set(paths.filter(isTestMaterial).map(stemOf))
  const subjects = new Set([...tests].map((stem) => stem.replace(/^test_?|[._-]?(tests?|spec)$/i, '')))
  return (word, isListItem = false) => {
    const name = word.slice(word.lastIndexOf(':') + 1)
    return isPathLike(name) ? stems.has(stemOf(name)) : tests.has(name) || (isListItem && subjects.has(name))
  }
}

interface Moves {
  isAdded: FileNamer
  /** It names a file that is gone, and no test that is simply dropped. */
  hasLeft: FileNamer
}

function movesIn(changes: TextChange[]): Moves {
  const added = changes.filter(({ path, before }) => before === null && !isDocument(path)).map(({ path }) => path)
  const kinds = new Set(added.filter(isTestMaterial).map(extensionOf))
  const left = changes.filter(
    ({ path, after }) => after === null && (!isTestMaterial(path) || kinds.has(extensionOf(path))),
  )
  return { isAdded: namerOf(added), hasLeft: namerOf(left.map(({ path }) => path)) }
}

/** A list of files may gain a new one, but a command that named none is narrowed by its first. */
function keyOf(words: string[], isMoved: FileNamer): string {
  const isLoop = words.slice(0, 2).includes('for')
  const rest = words.filter((word) => !isMoved(word, isLoop))
  return [...rest, words.some(isPathLike) ? 'files' : ''].join(' ')
}

function doubtsOf(old: Row[], now: Row[], { isAdded, hasLeft }: Moves): Doubts {
  const settingsOf = (rows: Row[], isMoved: FileNamer): { row: Row; words: string[]; key: string }[] =>
    rows.flatMap((row) => row.settings.map((words) => ({ row, words, key: keyOf(words, isMoved) })))
  const [was, is] = [settingsOf(old, hasLeft), settingsOf(now, isAdded)]
  const members = new Set(now.flatMap((row) => row.members))
  const dropping = old.filter((row) => row.members.some((each) => !members.has(each) && !hasLeft(each, true)))
  const written = new Set(is.map(({ words }) => words.join(' ')))
  const copies = new Set(was.map(({ words }) => words.join(' ')))
  const identityOf = ({ words, key }: (typeof was)[number]): string => {
    const text = words.join(' ')
    return written.has(text) && copies.has(text) ? text : key
  }
  const servesNewFile = (words: string[]): boolean =>
    words.some((word) => isAdded(word)) && !NARROWS.test(words.join(' '))
  const doubtful = surplus(is, was, identityOf).filter(({ row, words }) => !row.mayBeAdded && !servesNewFile(words))
  return {
    lost: new Set([...surplus(was, is, identityOf).map(({ row }) => row), ...dropping]),
    added: new Set(doubtful.map(({ row }) => row)),
  }
}

/** What two versions of one command have in common. */
function headOf({ text }: Row): string {
  const [name = '', ...words] = wordsOf(text).filter((word) => word !== 'NAME')
  return /^\s*\w+\s*\(/.test(text) ? `${name} ${words[0]}` : name.replace(/(?<=.)[:=].*/, '')
}

/** The added rows of a hunk, with the lost ones back in their places and without those that stand in for them. */
function mended(removed: Row[], added: Row[], doubts: Doubts): Row[] {
  const heads = removed.map(headOf)
  const lostIn = (from: number, to?: number): Row[] => removed.slice(from, to).filter((row) => doubts.lost.has(row))
  let from = 0
  const rows = added.flatMap((row) => {
    const at = heads.indexOf(headOf(row), from)
    const passed = at === -1 ? [] : lostIn(from, at + 1)
    from = Math.max(from, at + 1)
    const standsIn = passed.length > 0 && passed.at(-1) === removed[at]
    return standsIn || doubts.added.has(row) ? passed : [...passed, row]
  })
  return [...rows, ...lostIn(from)]
}

function undone(old: Row[], now: Row[], doubts: Doubts): string | undefined {
  const comparator = (was: Row, is: Row): boolean =>
    was.text.trim() === is.text.trim() && !doubts.lost.has(was) && !doubts.added.has(is)
  const parts = diffArrays(old, now, { comparator, maxEditLength: MAX_EDITS })
  const rows = parts?.flatMap(({ value, removed, added }, at) => {
    if (removed) return parts[at + 1]?.added ? [] : mended(value, [], doubts)
    const replaced = parts[at - 1]
    return added ? mended(replaced?.removed ? replaced.value : [], value, doubts) : value
  })
  return rows?.map(({ text }) => (text.endsWith('\n') ? text : `${text}\n`)).join('')
}

const shownRows = (rows: Set<Row>): string[] => [...rows].flatMap(({ text }) => rowsOf(text))

function rowsEdit(change: TextChange, kind: ConfigKind, reach: CheckReach, moves: Moves): ConfigEdit {
  const { path, before, after } = change
  const reading = {
    known: new Set(wordsOf(before ?? '').flatMap((word) => [word, ...word.split(/[:=]/)])),
    targets: reach.packageScripts,
  }
  const [old, now] = [kind.read(before ?? '', reading), kind.read(after ?? '', reading)]
  const doubts = doubtsOf(old, now, moves)
  const losses = loss(path, kind.what, { removed: shownRows(doubts.lost), added: shownRows(doubts.added) })
  const edit = { change, losses, showsInLists: kind.showsInLists }
  if (losses.length === 0) return { ...edit, approved: after }
  const isWhole = kind.isWhole || before === null || after === null
  return { ...edit, approved: isWhole ? before : (undone(old, now, doubts) ?? before) }
}

const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {})

/** The parts of a package.json that decide what a check runs. A script that did not exist can be added. */
function manifestEdit(change: TextChange, reach: CheckReach, moves: Moves): ConfigEdit {
  const [old = {}, now = {}] = [change.before, change.after].map((text) => recordOf(parseJson((text ?? '').trim())))
  const [was, is] = [recordOf(old.scripts), recordOf(now.scripts)]
  const exists = (name: string): boolean => was[name] !== undefined && !String(was[name]).includes('no test specified')
  const isEdited = (name: string): boolean => {
    const [one = [], other = []] = [was[name], is[name]].map((script) => [commandRow(String(script ?? ''))])
    const { lost, added } = doubtsOf(one, other, moves)
    return lost.size + added.size > 0
  }
  const names = Object.keys({ ...was, ...is }).filter((name) => {
    const main = name in was ? name : name.replace(/^(pre|post)/, '')
    return exists(main) && (/^(pre|post)?test\b/.test(main) || reach.packageScripts.has(main)) && isEdited(name)
  })
  const keys = RUNNER_KEYS.filter(
    (key) =>
      (key in old || (reach.hadTests && change.before !== null)) &&
      JSON.stringify(old[key]) !== JSON.stringify(now[key]),
  )
  const picked = (from: Record<string, unknown>, all: string[]): [string, unknown][] =>
    all.map((each) => [each, from[each]])
  const rows = (manifest: Record<string, unknown>): string[] =>
    [...picked(recordOf(manifest.scripts), names), ...picked(manifest, keys)].flatMap(([name, value]) =>
      value === undefined ? [] : `"${name}": ${JSON.stringify(value)}`,
    )
  const losses = loss(change.path, 'A test script or runner setting is edited', {
    removed: rows(old),
    added: rows(now),
  })
  const edit = { change, losses, showsInLists: false }
  if (losses.length === 0) return { ...edit, approved: change.after }
  if (Object.keys(now).length === 0) return { ...edit, approved: change.before }
  const scripts = { ...is, ...Object.fromEntries(picked(was, names)) }
  return {
    ...edit,
    approved: `${JSON.stringify({ ...now, ...Object.fromEntries(picked(old, keys)), scripts }, null, 2)}\n`,
  }
}

/** One for each changed file that configures a build or a run. */
export function configEdits(changes: TextChange[], reach: CheckReach): Map<string, ConfigEdit> {
  const moves = movesIn(changes)
  const edits = changes.flatMap((change) => {
    if (/^(package|composer)\.json$/i.test(nameOf(change.path))) return manifestEdit(change, reach, moves)
    const kind = configKind(change, reach)
    return kind ? rowsEdit(change, kind, reach, moves) : []
  })
  return new Map(edits.map((edit) => [edit.change.path, edit]))
}
