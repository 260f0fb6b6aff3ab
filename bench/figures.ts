import { spawnSync } from 'node:child_process'

export interface Figure {
  name: string
  /** The campaign that it was measured on, if it was measured on several. */
  size?: string
  value: number
  unit: string
  /** The most that it may be. */
  target?: number
}

export function quantile(values: number[], fraction: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil((values.length - 1) * fraction)]
  if (value === undefined) throw new Error('nothing was measured')
  return value
}

export const median = (values: number[]): number => quantile(values, 0.5)

export const repeated = <Value>(times: number, make: (index: number) => Value): Value[] =>
  Array.from({ length: times }, (_, index) => make(index))

export function millisecondsOf(work: () => unknown): number {
  const started = performance.now()
  work()
  return performance.now() - started
}

/** Milliseconds to start Node and do nothing. */
export const bareStart = (): number => millisecondsOf(() => spawnSync(process.execPath, ['-e', '0']))

export const isMissed = ({ value, target = Infinity }: Figure): boolean => !(value <= target)

/** One row for each name, with a column for each size. */
export function table(figures: Figure[]): string {
  const sizes = [...new Set(figures.map(({ size }) => size))]
  const width = Math.max(...figures.map(({ name }) => name.length))
  const row = (name: string, cells: string[], rest = ''): string =>
    `${name.padEnd(width)} ${cells.map((cell) => cell.padStart(9)).join(' ')} ${rest}`.trimEnd()
  const rows = [...Map.groupBy(figures, ({ name }) => name)].map(([name, group]) => {
    const values = sizes.map((size) => group.find((figure) => figure.size === size)?.value)
    const target = group.find((figure) => figure.target !== undefined)?.target
    const verdict =
      target === undefined ? '' : `target ${Number(target.toPrecision(3))}: ${group.some(isMissed) ? 'MISSED' : 'met'}`
    const cells = values.map((value) => (value === undefined ? '' : String(Number(value.toPrecision(3)))))
    return row(name, cells, `${group[0]?.unit.padEnd(5)} ${verdict}`)
  })
  return [
    ...(sizes.some(Boolean)
      ? [
          row(
            '',
            sizes.map((size) => size ?? ''),
          ),
        ]
      : []),
    ...rows,
  ].join('\n')
}
