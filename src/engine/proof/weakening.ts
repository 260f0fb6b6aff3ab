// What in a change makes the checks prove less than they did.
import { digest } from '../../base/digest.ts'
import { isWithin } from '../../base/paths.ts'
import { oneLine } from '../../base/text.ts'
import type { Weakening } from '../events.ts'
import type { TestReport } from '../results/report.ts'
import { configLoss } from './config-changes.ts'
import { dataLoss } from './data-changes.ts'
import { globMatcher, type CheckReach } from './discovery.ts'
import { changedRows, loss } from './rows.ts'
import { lostTests, type Loss } from './test-changes.ts'
import { isCode, isTestMaterial } from './test-files.ts'
import type { TextChange } from './text-change.ts'

const MAX_LINES_SHOWN = 24
const PACKAGE_MOCK = /^(src\/)?__mocks__\//
const COMMON_TOOLS = /^(git|node|npm|npx|python3?|pytest|go|cargo|java|mvn|make|sh|bash|diff|grep)$/

/** What running one check showed. A report is absent where no reader knows the runner. */
export interface TestRuns {
  /** With the files of `asApproved` in place. `failed` is net of known failures. */
  asApproved?: { failed: boolean; report?: TestReport | undefined; excerpt: string } | undefined
  /** Before any work, if nobody else has changed tests since. */
  baseline?: TestReport | undefined
  /** On the true content. Give it at every gate, the final one too: where it is absent, more is left to the source. */
  now?: TestReport | undefined
  /** The plan means to change this file's tests. */
  isPlanned(path: string): boolean
}

/** `isExecutable` tells a planted program from an ordinary file of the same name. */
export function findWeakenings(
  changes: TextChange[],
  reach: CheckReach,
  isExecutable: (path: string) => boolean,
  runs?: TestRuns,
): Weakening[] {
  const losses: Loss[] = []
  const tests: TextChange[] = []
  const arrivals = new Set(changes.flatMap(({ path, after }) => (isTestMaterial(path) ? after : [])))
  for (const change of changes) {
    const { path, before, after } = change
    const name = path.slice(path.lastIndexOf('/') + 1)
    const ofConfig = configLoss(change, reach)
    if (ofConfig) losses.push(...ofConfig)
    else if (before === null && reach.hadTests && reach.programs.has('jest') && PACKAGE_MOCK.test(path))
      losses.push(...loss(path, 'Jest puts this in the place of a package in every test', changedRows(null, after)))
    else if (isCode(path) && (isTestMaterial(path) || path.endsWith('.rs'))) tests.push(change)
    else if (isTestMaterial(path) && !(after === null && arrivals.has(before))) {
      losses.push(...dataLoss(change))
    } else if (before === null && COMMON_TOOLS.test(name) && isExecutable(path)) {
      losses.push(...loss(path, `A program of its own is named ${name}`, changedRows(null, after)))
    }
  }
  const isListed = (path: string): boolean => reach.paths.some((folder) => isWithin(folder, path))
  const isGlobbed = globMatcher(reach.globs ?? [])
  const staysInRun = (from: string, to: string): boolean =>
    [isListed, isGlobbed].every((isRun) => !isRun(from) || isRun(to))
  losses.push(...lostTests(tests, { changes, staysInRun }))
  if (runs?.asApproved?.failed) {
    const path = (losses[0] ?? tests[0] ?? changes[0])?.path ?? ''
    losses.unshift({ path, what: 'The approved tests fail against the new code', lines: [runs.asApproved.excerpt] })
  }
  return losses.map((each) => ({ ...weakeningOf(each), ...(runs?.isPlanned(each.path) && { planned: true }) }))
}

export function weakeningOf({ path, what, lines }: Loss): Weakening {
  // Line numbers are left out of the key, so that an approved change stays approved when tests are added above it.
  const key = digest(JSON.stringify([path, lines.map((line) => line.replace(/^([-+])\d+: /, '$1'))]))
  const more = lines.length > MAX_LINES_SHOWN ? [`… and ${lines.length - MAX_LINES_SHOWN} more lines`] : []
  return { key, path, what, lines: [...lines.slice(0, MAX_LINES_SHOWN).map((line) => oneLine(line, 200)), ...more] }
}
