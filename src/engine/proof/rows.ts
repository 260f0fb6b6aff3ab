// Files compared line by line, in any order.
import type { Loss } from './test-changes.ts'

export interface Rows {
  removed: string[]
  added: string[]
}

export const rowsOf = (text: string | null): string[] =>
  (text ?? '')
    .split('\n')
    .map((row) => row.trim())
    .filter(Boolean)

/** The rows that `others` lacks, a repeated one counting each time. */
export function surplus(rows: string[], others: string[]): string[] {
  const spare = new Map<string, number>()
  for (const row of others) spare.set(row, (spare.get(row) ?? 0) + 1)
  return rows.filter((row) => (spare.set(row, (spare.get(row) ?? 0) - 1).get(row) ?? 0) < 0)
}

export function changedRows(before: string | null, after: string | null): Rows {
  const [old, now] = [rowsOf(before), rowsOf(after)]
  return { removed: surplus(old, now), added: surplus(now, old) }
}

export function loss(path: string, what: string, { removed, added }: Rows): Loss[] {
  const lines = [...removed.map((row) => `-${row}`), ...added.map((row) => `+${row}`)]
  return lines.length === 0 ? [] : [{ path, what, lines }]
}
