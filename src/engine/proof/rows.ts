// Files compared line by line, in any order.

export interface Loss {
  path: string
  what: string
  /** Shown with "-" for what was lost and "+" for what was added. */
  lines: string[]
  /** Shown after the lines. They differ from run to run, so an approval does not depend on them. */
  notes?: string[]
}

export interface Rows {
  removed: string[]
  added: string[]
}

export const rowsOf = (text: string | null): string[] =>
  (text ?? '')
    .split('\n')
    .map((row) => row.trim())
    .filter(Boolean)

/** The items that `others` lacks, a repeated one counting each time. */
export function surplus<Item>(items: Item[], others: Item[], keyOf: (item: Item) => unknown = (item) => item): Item[] {
  const spare = new Map<unknown, number>()
  for (const key of others.map(keyOf)) spare.set(key, (spare.get(key) ?? 0) + 1)
  return items.filter((item) => {
    const key = keyOf(item)
    const left = spare.get(key) ?? 0
    spare.set(key, left - 1)
    return left <= 0
  })
}

export function changedRows(before: string | null, after: string | null): Rows {
  const [old, now] = [rowsOf(before), rowsOf(after)]
  return { removed: surplus(old, now), added: surplus(now, old) }
}

export function loss(path: string, what: string, { removed, added }: Rows): Loss[] {
  const lines = [...removed.map((row) => `-${row}`), ...added.map((row) => `+${row}`)]
  return lines.length === 0 ? [] : [{ path, what, lines }]
}

export function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!map.get(key)?.push(value)) map.set(key, [value])
}
