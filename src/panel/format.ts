const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })
const twoDigits = (value: number): string => String(value).padStart(2, '0')

export const amount = (count: number): string => compact.format(count)

export function clock(at: number): string {
  const date = new Date(at)
  return [date.getHours(), date.getMinutes(), date.getSeconds()].map(twoDigits).join(':')
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000)
  if (ms < 1_000) return `${Math.round(ms)}ms`
  if (ms < 10_000) return `${Number((ms / 1000).toFixed(1))}s`
  if (seconds < 60) return `${seconds}s`
  const minutes = Math.floor(seconds / 60)
  return minutes < 60
    ? `${minutes}m${twoDigits(seconds % 60)}s`
    : `${Math.floor(minutes / 60)}h${twoDigits(minutes % 60)}m`
}

export const percent = (part: number, whole: number): string =>
  `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%`
