// The budget and the permissions, as text.
import { counted, figure, listed } from '../../base/text.ts'
import { spawnsUsed } from '../budget/spawns.ts'
import type { Budget, Permissions } from '../events.ts'
import type { State } from '../state.ts'

export function budgetLine({ spawns, parallel, tokens, warn, reserve, quotas = [] }: Budget): string {
  const parts = [
    counted(spawns, 'spawn'),
    `${parallel} at once`,
    tokens === undefined ? 'no token limit' : counted(tokens, 'fresh token'),
    reserve !== undefined && `${Math.round(reserve * 100)}% kept for verification`,
    warn !== undefined && `a warning at ${counted(warn, 'token')}`,
    ...quotas.map((quota) => `${counted(quota.tokens, 'token')} for ${quota.milestone}`),
  ]
  return parts.filter(Boolean).join(', ')
}

export const budgetText = (state: State): string => `Budget: ${budgetLine(state.budget)}. ${spentLine(state)}`

export const spentLine = (state: State): string =>
  `Spent: ${spawnsUsed(state)} of ${counted(state.budget.spawns, 'spawn')}, ${counted(state.tokens.fresh, 'fresh token')} ` +
  `(and ${figure(state.tokens.cached)} cached).`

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
