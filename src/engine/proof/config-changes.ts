// Edits to scripts and settings that decide what a check runs.
import { isRecord, parseJson } from '../../base/validation.ts'
import type { CheckReach } from './discovery.ts'
import { narrowingRows } from './mixed-config.ts'
import { changedRows, loss } from './rows.ts'
import type { Loss } from './test-changes.ts'
import { configKind, isCode, isTestMaterial, looksLikeCheckScript } from './test-files.ts'
import type { TextChange } from './text-change.ts'

const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'vitest', 'nyc', 'c8']
const TARGET = /^(\w[\w-]*) *:(?!:?=)/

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

/** A target that nothing used to name cannot change a check, unless it comes first and so becomes the default. */
function withoutNewTargets(before: string, after: string): string {
  const known = new Set(before.match(/[\w-]+/g))
  let [isNew, isFirst] = [false, true]
  const rows = after.split('\n').flatMap((row) => {
    if (row.startsWith('.PHONY:')) {
      const names = row.replace(/[ \t]+([\w-]+)/g, (all, name: string) => (known.has(name) ? all : ''))
      return names.trim() === '.PHONY:' ? [] : names
    }
    const target = TARGET.exec(row)?.[1]
    if (/^[^\s#]/.test(row)) isNew = target !== undefined && !isFirst && !known.has(target)
    isFirst &&= target === undefined
    return isNew ? [] : row
  })
  return rows.join('\n')
}

const withoutComments = (text: string): string => text.replace(/^#.*/gm, '')

/** Undefined if the file is no configuration. */
export function configLoss(change: TextChange, reach: CheckReach): Loss[] | undefined {
  const { path, before, after } = change
  const name = path.slice(path.lastIndexOf('/') + 1)
  if (name === 'package.json') return manifestLoss(change, reach)
  const inSection = name === 'pyproject.toml' || name === 'setup.cfg'
  const [old, now] = inSection ? [pytestSection(before) || null, pytestSection(after)] : [before, after]
  const isScript = reach.paths.includes(path) && looksLikeCheckScript(path) && !(isTestMaterial(path) && isCode(path))
  const kind = inSection || isScript ? 'runner' : configKind(path, reach.programs)
  if (!kind) return undefined
  if (kind === 'runner' && old !== null) {
    const rows = /^((gnu)?make|just)file$/i.test(name)
      ? changedRows(withoutComments(old), withoutComments(withoutNewTargets(old, now ?? '')))
      : changedRows(old, now)
    return loss(path, isScript ? 'A check script is edited' : 'Runner configuration is edited', rows)
  }
  if (isScript || !reach.hadTests) return []
  return loss(path, 'Runner configuration may leave tests out', narrowingRows(name, old ?? '', now ?? ''))
}
