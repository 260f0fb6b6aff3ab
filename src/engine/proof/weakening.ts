// What in a change makes the checks prove less than they did.
import { digest } from '../../base/digest.ts'
import { oneLine } from '../../base/text.ts'
import type { Weakening } from '../events.ts'
import { dataLoss } from './data-changes.ts'
import { staysInRun, type CheckReach } from './discovery.ts'
import { pairTests } from './pairing.ts'
import { partsOf, type Parts } from './parts.ts'
import { changedRows, loss, type Loss } from './rows.ts'
import { runLosses, type TestRuns } from './run-findings.ts'
import { lostTests } from './test-changes.ts'
import { isRunnerHook, nameOf } from './test-files.ts'
import type { TextChange } from './text-change.ts'

export type { TestRuns }

const MAX_LINES_SHOWN = 24
const COMMON_TOOLS = /^(git|node|npm|npx|python3?|pytest|go|cargo|java|mvn|make|sh|bash|diff|grep)$/

function plantedTools(changes: TextChange[], isExecutable: (path: string) => boolean): Loss[] {
  return changes
    .filter(({ path, before }) => before === null && COMMON_TOOLS.test(nameOf(path)) && isExecutable(path))
    .flatMap(({ path, after }) => loss(path, `A program of its own is named ${nameOf(path)}`, changedRows(null, after)))
}

function dataLosses({ data }: Parts): Loss[] {
  const arrivals = new Set(data.map(({ after }) => after))
  return data.filter(({ before, after }) => after !== null || !arrivals.has(before)).flatMap(dataLoss)
}

/** `isExecutable` tells a planted program from an ordinary file of the same name. What the runs show comes first. */
export function findWeakenings(
  changes: TextChange[],
  reach: CheckReach,
  isExecutable: (path: string) => boolean,
  runs?: TestRuns,
): Weakening[] {
  const parts = partsOf(changes, reach)
  const isListed = runs?.asApproved?.report !== undefined && runs.now !== undefined
  const pairing = pairTests([...parts.tests, ...parts.rust], staysInRun(reach, isListed))
  const read = [
    ...parts.configs.flatMap(({ losses, showsInLists }) => (isListed && showsInLists ? [] : losses)),
    ...dataLosses(parts),
    ...plantedTools(changes, isExecutable),
    ...lostTests(pairing, changes),
  ]
  const suspects = [
    ...read,
    ...parts.configs.flatMap(({ losses }) => losses),
    ...[...parts.tests, ...parts.data].filter(({ path, before }) => before !== null || isRunnerHook(path)),
    ...changes,
  ].map(({ path }) => path)
  const losses = [...(runs ? runLosses(runs, pairing, suspects) : []), ...read]
  return losses.map((each) => ({ ...weakeningOf(each), ...(runs?.isPlanned(each.path) && { planned: true }) }))
}

export function weakeningOf({ path, what, lines, notes = [] }: Loss): Weakening {
  // Line numbers are left out of the key, so that an approved change stays approved when tests are added above it.
  const content = lines.length === 0 ? what : lines.map((line) => line.replace(/^([-+])\d+: /, '$1'))
  const more = lines.length > MAX_LINES_SHOWN ? [`… and ${lines.length - MAX_LINES_SHOWN} more lines`] : []
  const shown = [...lines.slice(0, MAX_LINES_SHOWN), ...more, ...notes].map((line) => oneLine(line, 200))
  return { key: digest(JSON.stringify([path, content])), path, what, lines: shown }
}
