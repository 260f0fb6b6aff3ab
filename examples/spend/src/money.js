export function toCents(amount) {
  return Math.round(Number(amount) * 100)
}

export function formatCents(cents) {
  return `$${(cents / 100).toFixed(2)}`
}
