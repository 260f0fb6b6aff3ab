// Limits on files, commands, network and environment. Every layer must allow a need, so a deny anywhere wins.
import type { Need, Permissions } from '../events.ts'
import { Refusal } from '../../base/refusal.ts'
import { covers, scopeOf, type Scope } from './path-set.ts'
import type { State } from '../state.ts'
import { listed, oneLine } from '../../base/text.ts'

/** The web search tool names no host, so it is listed under this name. */
export const WEB_SEARCH = 'web_search'

const PUBLISHING = `git push; npm publish; npm unpublish; pnpm publish; yarn publish; yarn npm publish; bun publish; cargo publish;
  twine upload; poetry publish; uv publish; gem push; docker push; mvn deploy; dotnet nuget push; gh release create;
  gh pr create; gh pr merge; publish-module`

/** In force in every campaign, until the owner grants a need. */
const DEFAULTS: Permissions = {
  files: { deny_read: ['**/.env', '**/.env.*'] },
  commands: { deny: PUBLISHING.split(';').map((command) => command.trim()) },
}
const ENV_TEMPLATE = /\.(example|sample|template|dist)$/

/** A command's words stay apart, since one of them may hold spaces. */
export type Asked = Need & { words?: string[] }

const scopes = new WeakMap<string[], Scope>()

export function coversPath(patterns: string[], path: string): boolean {
  // Always without case: a secret must not leak by its spelling.
  const scope = scopes.get(patterns) ?? scopeOf(patterns, true)
  scopes.set(patterns, scope)
  return covers(scope, path.normalize('NFC').toLowerCase())
}

/** A rule is a program, then its leading operands, and any options that must be present. */
function coversCommand(rule: string, words: string[]): boolean {
  const [wanted, given] = [rule.split(/\s+/), words].map((all) =>
    all.map((word, index) => (index === 0 ? word.toLowerCase() : word)),
  )
  const operands = given?.filter((word) => !word.startsWith('-')) ?? []
  const leading = wanted?.filter((word) => !word.startsWith('-')) ?? []
  return (
    leading.every((word, index) => operands[index] === word) && (wanted ?? []).every((word) => given?.includes(word))
  )
}

function coversName(rule: string, name: string): boolean {
  const [core, text] = [rule.replaceAll('*', '').toLowerCase(), name.toLowerCase()]
  if (rule.startsWith('*')) return rule.endsWith('*') ? text.includes(core) : text.endsWith(core)
  return rule.endsWith('*') ? text.startsWith(core) : text === core
}

function matches(rules: string[], { domain, subject, words }: Asked): boolean {
  if (domain === 'read' || domain === 'write') return coversPath(rules, subject)
  if (domain === 'command') return rules.some((rule) => coversCommand(rule, words ?? subject.split(/\s+/)))
  // Listing every variable shows the denied ones too.
  return (
    rules.some((rule) => coversName(rule, subject)) || (domain === 'variable' && subject === '*' && rules.length > 0)
  )
}

function forbids(layer: Permissions | undefined, need: Asked): boolean {
  const { domain, subject } = need
  if (!layer) return false
  const rules: { allow?: string[]; deny?: string[] } | undefined = {
    read: { deny: layer.files?.deny_read },
    write: { deny: layer.files?.deny_write },
    command: layer.commands,
    host: layer.network,
    variable: layer.env,
  }[domain]
  if (rules?.deny && matches(rules.deny, need)) return true
  const isLocal = domain === 'host' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(subject)
  return rules?.allow !== undefined && !isLocal && !matches(rules.allow, need)
}

function forbiddenByDefault(state: State, need: Asked): boolean {
  if (!forbids(DEFAULTS, need)) return false
  // The owner has seen every file that the plan spells out.
  const planned = state.declared.has(state.foldCase ? need.subject.toLowerCase() : need.subject)
  return need.domain === 'read' ? !ENV_TEMPLATE.test(need.subject) && !planned : !need.words?.includes('--dry-run')
}

/** The owner's unspent grant for exactly this need, by its decision's id. */
export function grantFor(state: State, holder: string | null, need: Asked): number | undefined {
  for (const [id, grant] of state.grants) {
    if (grant.holder !== holder || grant.need.domain !== need.domain) continue
    if (grant.need.subject === need.subject) return id
  }
  return undefined
}

/** A grant is for one exact command, so the owner is shown all of it. */
export const MAX_COMMAND_CHARACTERS = 4_000

const REQUEST_FIELD = { read: 'read', write: 'file', command: 'command', host: 'host', variable: 'variable' } as const
const DEED = {
  read: 'Reading',
  write: 'Writing',
  command: 'Running',
  host: 'Reaching',
  variable: 'Reading the variable',
} as const

export const describeNeed = ({ domain, subject }: Need): string =>
  `${DEED[domain]} ${oneLine(subject.replaceAll('\0', '…'), domain === 'command' ? MAX_COMMAND_CHARACTERS : 300)}`

/** Whether the owner can be shown all that would be granted. */
export const isAskable = ({ subject }: Need): boolean =>
  !subject.includes('\0') && subject.length <= MAX_COMMAND_CHARACTERS

export function requestFor({ domain, subject }: Need): string {
  return JSON.stringify({ action: 'request', [REQUEST_FIELD[domain]]: subject, reason: 'why you need it' })
}

export function ceilingRefusal(ceiling: Permissions | undefined, need: Asked): Refusal | undefined {
  if (!forbids(ceiling, need)) return undefined
  return new Refusal(
    'PERMISSION_DENIED',
    `${describeNeed(need)} is forbidden by this DSH's operator.`,
    'Do without it, and say so when you finish.',
  )
}

/** Whose need it is: a worker's milestone, null for the lead, or undefined for a verifier, who cannot be granted one. */
export type Holder = string | null | undefined

/** A refusal, the id of the grant that the need uses, or undefined if it is simply allowed. */
export function judgeNeed(
  state: State,
  holder: Holder,
  need: Asked,
  ceiling: Permissions | undefined,
): Refusal | number | undefined {
  const final = ceilingRefusal(ceiling, need)
  if (final) return final
  const byPlan = forbids(state.approved?.plan.permissions, need)
  if (!byPlan && !forbiddenByDefault(state, need)) return undefined
  const grant = holder === undefined ? undefined : grantFor(state, holder, need)
  if (grant !== undefined) return grant
  const askable = holder !== undefined && isAskable(need)
  const nextStep = askable
    ? `Do without it, or ask the owner: ${requestFor(need)}`
    : need.subject.length > MAX_COMMAND_CHARACTERS
      ? 'Do without it, or put its long text in a file so that it can be asked for.'
      : 'Do without it, or spell it out so that it can be checked.'
  return new Refusal(
    'PERMISSION_DENIED',
    `${describeNeed(need)} ${byPlan ? 'is not allowed by the approved plan' : "needs the owner's leave"}.`,
    nextStep,
  )
}

export function permissionLines(permissions: Permissions | undefined): string[] {
  const { files, commands, network, env } = permissions ?? {}
  const limits: [string, string[] | undefined][] = [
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
