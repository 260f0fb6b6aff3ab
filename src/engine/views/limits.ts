// The budget and the permissions, as text.
import { counted, figure, listed } from '../../base/text.ts'
import { spawnsUsed } from '../budget/spawns.ts'
import { currencyOf } from '../budget/tokens.ts'
import type { Budget, Permissions } from '../events.ts'
import type { State } from '../state.ts'

/** Small sums keep their first two figures. */
export function money(amount: number, currency = ''): string {
  const decimals = amount > 0 && amount < 0.1 ? Math.min(6, 1 - Math.floor(Math.log10(amount))) : 2
  const [whole = '', fraction = ''] = amount.toFixed(decimals).split('.')
  return `${figure(Number(whole))}.${fraction} ${currency}`.trim()
}

export function budgetLine(
  state: State,
  { spawns, parallel, tokens, cost, warn, reserve, quotas = [] }: Budget,
): string {
  const parts = [
    counted(spawns, 'spawn'),
    `${parallel} at once`,
    tokens === undefined ? 'no token limit' : counted(tokens, 'fresh token'),
    cost !== undefined && money(cost, currencyOf(state)),
    reserve !== undefined && `${Math.round(reserve * 100)}% kept for verification`,
    warn !== undefined && `a warning at ${counted(warn, 'token')}`,
    ...quotas.map((quota) => `${counted(quota.tokens, 'token')} for ${quota.milestone}`),
  ]
  return parts.filter(Boolean).join(', ')
}

export const budgetText = (state: State): string => `Budget: ${budgetLine(state, state.budget)}. ${spentLine(state)}`

export const spentLine = (state: State): string =>
  `Spent: ${spawnsUsed(state)} of ${counted(state.budget.spawns, 'spawn')}, ${counted(state.tokens.fresh, 'fresh token')} ` +
  `(and ${figure(state.tokens.cached)} cached).${costText(state)}`

function costText({ cost, tokens }: State): string {
  if (!cost) return ''
  const unpriced = tokens.fresh - cost.pricedTokens
  const rest = unpriced > 0 ? `, without ${counted(unpriced, 'fresh token')} that had no price` : ''
  return ` That cost ${money(cost.amount, cost.currency)}${rest}.`
}

export function permissionLines(permissions: Permissions | undefined): string[] {
  const { files, commands, network, env } = permissions ?? {}
  const limits: [string, readonly string[] | undefined][] = [
    ['may not read', files?.deny_read],
    ['may not write', files?.deny_write],
    ['may run only', commands?.allow],
    ['may not run', commands?.deny],
    ['may name to web tools and network clients only', network?.allow],
    ['may not name to web tools and network clients', network?.deny],
    ['may not name the variables', env?.deny],
  ]
  return [
    "Permissions: agents run commands in the host's sandbox, and must ask you to push, publish or read .env files.",
    ...limits.flatMap(([what, items]) => (items ? `  They ${what}: ${listed(items, Infinity) || 'nothing'}` : [])),
  ]
}
