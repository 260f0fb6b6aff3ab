// What in a change makes the checks prove less than they did.
import { digest } from '../digest.ts'
import type { Weakening } from '../events.ts'
import { isRecord, parseJson } from '../input.ts'
import { isWithin } from '../patterns.ts'
import { oneLine } from '../text/format.ts'
import { lostTests, type Loss, type TextChange } from './test-changes.ts'
import { configKind, isCode, isTestMaterial, looksLikeCheckScript } from './test-files.ts'

const MAX_LINES_SHOWN = 24
const NARROWING =
  /skip|ignore|exclu|inclu|deselect|match|filter|pattern|collect|addopts|paths|exit|shell|node-options|pass_?with|runner|outcome|\b(auto|doc)?tests? *= *false|harness|enabled|onlyIf|<groups/i
const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'vitest', 'nyc', 'c8']
const COMMON_TOOLS = /^(git|node|npm|npx|python3?|pytest|go|cargo|java|mvn|make|sh|bash|diff|grep)$/

/** What the approved checks are seen to run. */
export interface CheckReach {
  programs: ReadonlySet<string>
  /** Workspace paths among their arguments. */
  paths: readonly string[]
  packageScripts: ReadonlySet<string>
  /** The project had tests at approval. Without any, setting a runner up narrows nothing. */
  hadTests: boolean
}

const rowsOf = (text: string | null): string[] =>
  (text ?? '')
    .split('\n')
    .map((row) => row.trim())
    .filter(Boolean)

function changedRows(before: string | null, after: string | null): { removed: string[]; added: string[] } {
  const without = (rows: string[], others: string[]): string[] => {
    const spare = new Map<string, number>()
    for (const row of others) spare.set(row, (spare.get(row) ?? 0) + 1)
    return rows.filter((row) => (spare.set(row, (spare.get(row) ?? 0) - 1).get(row) ?? 0) < 0)
  }
  const [old, now] = [rowsOf(before), rowsOf(after)]
  return { removed: without(old, now), added: without(now, old) }
}

function loss(path: string, what: string, { removed, added }: ReturnType<typeof changedRows>): Loss[] {
  const lines = [...removed.map((row) => `-${row}`), ...added.map((row) => `+${row}`)]
  return lines.length === 0 ? [] : [{ path, what, lines }]
}

/** The parts of a package.json that decide what a check runs. A script that did not exist can be added. */
function manifestLoss({ path, before, after }: TextChange, reach: CheckReach): Loss[] {
  const [old = {}, now = {}] = [before, after]
    .map((text) => parseJson((text ?? '').trim()))
    .map((value) => (isRecord(value) ? value : {}))
  const [was = {}, is = {}] = [old, now].map(({ scripts }) => (isRecord(scripts) ? scripts : {}))
  const exists = (name: string): boolean =>
    typeof was[name] === 'string' && !String(was[name]).includes('no test specified')
  const names = Object.keys({ ...was, ...is }).filter((name) => {
    const main = name in was ? name : name.replace(/^(pre|post)/, '')
    return exists(main) && (/^(pre|post)?test\b/.test(main) || reach.packageScripts.has(main))
  })
  const keys = RUNNER_KEYS.filter((key) => key in old || reach.hadTests)
  const rows = (manifest: Record<string, unknown>, scripts: Record<string, unknown>): string =>
    [...names.map((name) => [name, scripts[name]]), ...keys.map((key) => [key, manifest[key]])]
      .flatMap(([name, value]) => (value === undefined ? [] : `"${String(name)}": ${JSON.stringify(value)}`))
      .join('\n')
  return loss(path, 'A test script or runner setting is edited', changedRows(rows(old, was), rows(now, is)))
}

const pytestSection = (text: string | null): string =>
  (text ?? '')
    .split(/^(?=\[)/m)
    .filter((section) => /^\[tool[.:](pytest|coverage|tox)/.test(section))
    .join('')

function configLoss(change: TextChange, reach: CheckReach): Loss[] | undefined {
  const { path, before, after } = change
  const name = path.slice(path.lastIndexOf('/') + 1)
  if (name === 'package.json') return manifestLoss(change, reach)
  const inSection = name === 'pyproject.toml' || name === 'setup.cfg'
  const [old, now] = inSection ? [pytestSection(before) || null, pytestSection(after)] : [before, after]
  const isScript = reach.paths.includes(path) && looksLikeCheckScript(path) && !(isTestMaterial(path) && isCode(path))
  const kind = inSection || isScript ? 'runner' : configKind(path, reach.programs)
  if (!kind) return undefined
  const rows = changedRows(old, now)
  if (kind === 'runner' && old !== null)
    return loss(path, isScript ? 'A check script is edited' : 'Runner configuration is edited', rows)
  if (isScript || !reach.hadTests) return []
  const narrows = (row: string): boolean =>
    NARROWING.test(row) &&
    !/^(#|\/\/|<\/?exclusions?>|[\w-]+ = (["{]|.*version))/.test(
      name === 'Cargo.toml' || !row.includes(' = ') ? row : '',
    )
  const removed = name === 'conftest.py' ? rows.removed : rows.removed.filter(narrows)
  return loss(path, 'Runner configuration may leave tests out', { removed, added: rows.added.filter(narrows) })
}

/** `isExecutable` tells a planted program from an ordinary file of the same name. */
export function findWeakenings(
  changes: TextChange[],
  reach: CheckReach,
  isExecutable: (path: string) => boolean,
): Weakening[] {
  const losses: Loss[] = []
  const tests: TextChange[] = []
  const arrivals = new Set(changes.flatMap(({ path, after }) => (isTestMaterial(path) ? after : [])))
  for (const change of changes) {
    const { path, before, after } = change
    const name = path.slice(path.lastIndexOf('/') + 1)
    const ofConfig = configLoss(change, reach)
    if (ofConfig) losses.push(...ofConfig)
    else if (isCode(path) && (isTestMaterial(path) || path.endsWith('.rs'))) tests.push(change)
    else if (isTestMaterial(path) && !(after === null && arrivals.has(before))) {
      const rows = changedRows(before, after)
      if (rows.removed.length > 0) losses.push(...loss(path, 'Test data is changed', rows))
    } else if (before === null && COMMON_TOOLS.test(name) && isExecutable(path)) {
      losses.push(...loss(path, `A program of its own is named ${name}`, changedRows(null, after)))
    }
  }
  const reworked = new Set(changes.flatMap(({ path, before }) => (before === null ? [] : stemsOf(path))))
  const staysInRun = (from: string, to: string): boolean =>
    !reach.paths.some((path) => isWithin(path, from)) || reach.paths.some((path) => isWithin(path, to))
  losses.push(...lostTests(tests, { wasReworked: (module) => reworked.has(module), staysInRun }))
  return losses.map(weakeningOf)
}

/** A module is imported by its file's name or, as a package, by its folder's. */
const stemsOf = (path: string): string[] =>
  path
    .split('/')
    .slice(-2)
    .map((name) => name.replace(/\.\w+$/, ''))

export function weakeningOf({ path, what, lines }: Loss): Weakening {
  // Line numbers are left out of the key, so that an approved change stays approved when tests are added above it.
  const key = digest(JSON.stringify([path, lines.map((line) => line.replace(/^([-+])\d+: /, '$1'))]))
  const more = lines.length > MAX_LINES_SHOWN ? [`… and ${lines.length - MAX_LINES_SHOWN} more lines`] : []
  return { key, path, what, lines: [...lines.slice(0, MAX_LINES_SHOWN).map((line) => oneLine(line, 200)), ...more] }
}
