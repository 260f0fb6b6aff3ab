import { formatCents, toCents } from './money.js'

export function report(rows) {
  return `Total: ${formatCents(totalOf(rows))}`
}

function totalOf(rows) {
  return rows.reduce((sum, { amount }) => sum + toCents(amount), 0)
}
