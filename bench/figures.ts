export interface Figure {
  name: string
  value: number
  unit: string
  /** The most that it may be. */
  target?: number
}

export function quantile(values: number[], fraction: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * fraction)]
  if (value === undefined) throw new Error('nothing was measured')
  return value
}

export const median = (values: number[]): number => quantile(values, 0.5)

export const isMissed = ({ value, target = Infinity }: Figure): boolean => value > target

export function table(figures: Figure[]): string {
  const width = Math.max(...figures.map(({ name }) => name.length))
  const row = (figure: Figure): string => {
    const { name, value, unit, target } = figure
    const verdict = target === undefined ? '' : `target ${target}: ${isMissed(figure) ? 'MISSED' : 'met'}`
    return `${name.padEnd(width)}  ${String(Number(value.toPrecision(3))).padStart(8)} ${unit.padEnd(5)} ${verdict}`.trimEnd()
  }
  return figures.map(row).join('\n')
}
