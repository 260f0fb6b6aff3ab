// Edits to test data. Inputs may grow, but a line added to an expected output changes what is expected.
import { isRecord, parseJson } from '../../base/validation.ts'
import { changedRows, loss, rowsOf, type Loss } from './rows.ts'
import type { TextChange } from './text-change.ts'

const EXPECTED_OUTPUT = /(^|[/._-])(golden|expected|approved|want|snapshots?|snap)([/._-]|$)|\.(out|stdout|stderr)$/i
const SNAPSHOT_ENTRY = /^(?=exports\[)/m

/** Whether `now` is `old` with no more than keys added and items appended. */
function hasGrown(old: unknown, now: unknown, depth = 0): boolean {
  if (depth > 100) return false
  if (Array.isArray(old)) return Array.isArray(now) && old.every((item, at) => hasGrown(item, now[at], depth + 1))
  if (isRecord(old)) return isRecord(now) && Object.keys(old).every((key) => hasGrown(old[key], now[key], depth + 1))
  return old === now
}

export function dataLoss({ path, before, after }: TextChange): Loss[] {
  if (before === null) return []
  const what = 'Test data is changed'
  const rows = changedRows(before, after)
  if (EXPECTED_OUTPUT.test(path) || SNAPSHOT_ENTRY.test(before)) {
    const entries = (text: string | null): string[] =>
      (text ?? '').split(SNAPSHOT_ENTRY).map((entry) => rowsOf(entry).join('\n'))
    const now = new Set(entries(after))
    if (entries(before).every((entry) => now.has(entry))) return []
    const isReordered = rows.removed.length + rows.added.length === 0
    return loss(path, what, isReordered ? { removed: rowsOf(before), added: rowsOf(after) } : rows)
  }
  if (!/\.json[5c]?$/.test(path)) return rows.removed.length > 0 ? loss(path, what, rows) : []
  const old = parseJson(before)
  if ((Array.isArray(old) || isRecord(old)) && hasGrown(old, parseJson(after ?? ''))) return []
  const bare = changedRows(before.replace(/,\r?$/gm, ''), (after ?? '').replace(/,\r?$/gm, ''))
  return bare.removed.length > 0 ? loss(path, what, bare) : []
}
