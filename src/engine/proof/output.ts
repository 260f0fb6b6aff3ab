// Reading a check's output: what to keep of it, and whether two failures are the same.
import { digest } from '../../base/digest.ts'
import { surplus } from './rows.ts'

const FAILURE = /\b(fail(ed|ure|ures|ing)?|not ok|panic(ked)?|traceback|not found)\b|\w*(error|exception)\b|[✖✗✘×]/i
const NO_FAILURE = /^\s*(ok\b|✔|✓|√|PASS\b|# Subtest:|--- PASS|=== RUN)|\b(ok|PASSED)\s*(\[.*\])?$|^\W*fail(ed)?:? 0$/
const LINES_AFTER_FAILURE = 8
const MAX_LINE = 400
export const CUT = '[output cut]'

/** What differs between two runs of one failure: durations, clock times, process ids, addresses, temporary names. */
const RUN_NOISE =
  /\b\d+(\.\d+)? ?(ns|µs|ms|s|secs?|seconds?)\b|duration_ms:? [\d.]+|\b\d\d:\d\d:\d\d(\.\d+)?|\d{4}-\d\d-\d\dT[\w:.]+|[\d.]+ \w+\/s\b|\bseed:? \d+|\(node:\d+\)|\(\d+\)(?= panicked)|0x[\da-f]{8,}|\/(tmp|var\/folders)\/\S+/gi

const POSITIONS =
  /(?<=not ok )\d+|^\W*\d+[).]|:\d+(:\d+)?|\bline \d+|\b\d+ (fail|pass|err|test|skip|total)\w*|(?<=\b(fail|error|pass|run|skip)\w*[:= ] ?)\d+|\(\d+\)$/gi

const rowsOf = (text: string): string[] => text.split('\n').map((row) => row.slice(0, MAX_LINE))
const reportsFailure = (row: string): boolean => FAILURE.test(row) && !NO_FAILURE.test(row)

/** The lines that report a failure, each with those that follow it, up to about `limit` characters. */
export function failuresIn(text: string, limit: number): string {
  let [kept, following] = ['', 0]
  for (const row of rowsOf(text)) {
    if (kept.length >= limit) break
    if (reportsFailure(row)) following = LINES_AFTER_FAILURE + 1
    if (following-- > 0) kept += `${row}\n`
  }
  return kept
}

/** The start, the end, and the failures between them. */
export function excerpt(text: string, limit: number): string {
  if (text.length <= limit) return text
  const [from, to] = [text.lastIndexOf('\n', limit / 8) + 1 || limit / 8, text.length - limit / 3]
  return [text.slice(0, from), failuresIn(text.slice(from, to), limit / 2), text.slice(to)]
    .filter(Boolean)
    .join(`\n${CUT}\n`)
}

export const signatureOf = (text: string): string => digest(text.replace(RUN_NOISE, ''))

/** What failed is often on the line before or after the one that says so, as above "stack traceback:". */
function aroundFailures(rows: string[]): string[] {
  const said = rows.filter((row) => row.trim() !== '')
  const failing = said.map(reportsFailure)
  return said.filter((row, at) => !NO_FAILURE.test(row) && (failing[at - 1] || failing[at] || failing[at + 1]))
}

/** Whether every failure in `now` was already in `earlier`. Counts and positions are left out, as added tests shift them. */
export function showsNothingNew(earlier: string, now: string): boolean {
  if (now.includes(CUT)) return false
  const [old = [], current = []] = [earlier, now].map((text) =>
    aroundFailures(rowsOf(text)).map((row) => row.replace(RUN_NOISE, '').replace(POSITIONS, '').trim()),
  )
  if (current.length === 0) return signatureOf(earlier) === signatureOf(now)
  return surplus(current, old).length === 0
}
