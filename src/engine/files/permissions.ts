// Limits on files, commands, network and environment. Every layer must allow a need, so a deny anywhere wins.
import { pathKey } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import { oneLine } from '../../base/text.ts'
import type { Need, Permissions } from '../events.ts'
import type { State } from '../state.ts'
import { READER, type Writer } from '../team/actors.ts'
import { covers, pathSetOf, type PathSet } from './path-set.ts'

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
const LOCAL_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/

/** A command's words stay apart, since one of them may hold spaces. */
export type Asked = Need & { words?: string[] }

export const isSameNeed = (a: Need, b: Need): boolean => a.domain === b.domain && a.subject === b.subject

const pathSets = new WeakMap<readonly string[], PathSet>()

export function coversPath(globs: readonly string[], path: string): boolean {
  // Always without case: a secret must not leak by its spelling.
  const paths = pathSets.get(globs) ?? pathSetOf(globs, true)
  pathSets.set(globs, paths)
  return covers(paths, pathKey(path, true))
}

/** A rule is a program, then its leading operands, and any options that must be present. */
function coversCommand(rule: string, words: string[]): boolean {
  // Most rules name another program, and this runs for each of them on every command.
  if (!rule.toLowerCase().startsWith(words[0]?.toLowerCase() ?? '')) return false
  const spelled = ([program = '', ...rest]: string[]): string[] => [program.toLowerCase(), ...rest]
  const operandsOf = (all: string[]): string[] => all.filter((word) => !word.startsWith('-'))
  const [wanted, given] = [spelled(rule.split(/\s+/)), spelled(words)]
  const operands = operandsOf(given)
  return (
    operandsOf(wanted).every((word, index) => operands[index] === word) && wanted.every((word) => given.includes(word))
  )
}

function coversName(rule: string, name: string): boolean {
  const [core, text] = [rule.replaceAll('*', '').toLowerCase(), name.toLowerCase()]
  if (rule.startsWith('*')) return rule.endsWith('*') ? text.includes(core) : text.endsWith(core)
  return rule.endsWith('*') ? text.startsWith(core) : text === core
}

function matches(rules: readonly string[], { domain, subject, words }: Asked): boolean {
  if (domain === 'read' || domain === 'write') return coversPath(rules, subject)
  if (domain === 'command') return rules.some((rule) => coversCommand(rule, words ?? subject.split(/\s+/)))
  // Listing every variable shows the denied ones too.
  if (domain === 'variable' && subject === '*') return rules.length > 0
  return rules.some((rule) => coversName(rule, subject))
}

export interface RuleLists {
  readonly allow?: readonly string[]
  readonly deny?: readonly string[]
}

export function rulesOf(permissions: Permissions | undefined): Record<Need['domain'], RuleLists | undefined> {
  return {
    read: { deny: permissions?.files?.deny_read },
    write: { deny: permissions?.files?.deny_write },
    command: permissions?.commands,
    host: permissions?.network,
    variable: permissions?.env,
  }
}

function forbids(layer: Permissions | undefined, need: Asked): boolean {
  const rules = layer && rulesOf(layer)[need.domain]
  if (rules?.deny && matches(rules.deny, need)) return true
  const isLocal = need.domain === 'host' && LOCAL_HOST.test(need.subject)
  return rules?.allow !== undefined && !isLocal && !matches(rules.allow, need)
}

function isForbiddenByDefault(state: State, need: Asked): boolean {
  if (!forbids(DEFAULTS, need)) return false
  if (need.domain === 'command') return !need.words?.includes('--dry-run')
  // The owner has seen every file that the plan spells out.
  return !ENV_TEMPLATE.test(need.subject) && !state.declared.has(pathKey(need.subject, state.foldCase))
}

/** The owner's unspent grant for exactly this need, by its decision's id. One with no milestone is the lead's. */
export function grantFor(state: State, milestone: string | null, need: Need): number | undefined {
  for (const [id, grant] of state.grants) if (grant.milestone === milestone && isSameNeed(grant.need, need)) return id
  return undefined
}

/** A grant is for one exact command, so the owner is shown all of it. */
export const MAX_COMMAND_CHARACTERS = 4_000

const REQUEST_FIELD = { read: 'read', write: 'file', command: 'command', host: 'host', variable: 'variable' } as const
const DOING = {
  read: 'Reading',
  write: 'Writing',
  command: 'Running',
  host: 'Reaching',
  variable: 'Reading the variable',
} as const

export const describeNeed = ({ domain, subject }: Need): string =>
  `${DOING[domain]} ${oneLine(subject.replaceAll('\0', '…'), domain === 'command' ? MAX_COMMAND_CHARACTERS : 300)}`

/** Whether the owner can be shown all that would be granted. */
export const isAskable = ({ subject }: Need): boolean =>
  !subject.includes('\0') && subject.length <= MAX_COMMAND_CHARACTERS

export function requestFor({ domain, subject }: Need): string {
  return JSON.stringify({ action: 'request', [REQUEST_FIELD[domain]]: subject, reason: 'why you need it' })
}

export function ceilingRefusal(ceiling: Permissions | undefined, need: Asked): Refusal | undefined {
  if (!forbids(ceiling, need)) return undefined
  const cause = `${describeNeed(need)} is forbidden by this DSH's operator.`
  return new Refusal('PERMISSION_DENIED', cause, 'Do without it, and say so when you finish.')
}

/** A need that is allowed, by this grant of the owner's if it takes one. */
export interface Allowance {
  grant?: number
}

const UNRESTRICTED: Allowance = {}

export function judgeNeed(
  state: State,
  writer: Writer,
  need: Asked,
  ceiling: Permissions | undefined,
): Refusal | Allowance {
  const final = ceilingRefusal(ceiling, need)
  if (final) return final
  const isByPlan = forbids(state.approved?.plan.permissions, need)
  if (!isByPlan && !isForbiddenByDefault(state, need)) return UNRESTRICTED
  const grant = writer.kind === 'reader' ? undefined : grantFor(state, writer.milestone, need)
  if (grant !== undefined) return { grant }
  const cause = `${describeNeed(need)} ${isByPlan ? 'is not allowed by the approved plan' : "needs the owner's leave"}.`
  return new Refusal('PERMISSION_DENIED', cause, wayRound(writer, need))
}

function wayRound(writer: Writer, need: Need): string {
  if (writer.kind !== 'reader' && isAskable(need)) return `Do without it, or ask the owner: ${requestFor(need)}`
  if (need.subject.length > MAX_COMMAND_CHARACTERS)
    return 'Do without it, or put its long text in a file so that it can be asked for.'
  return 'Do without it, or spell it out so that it can be checked.'
}

/** Whether a file is kept from anyone who has no grant for it. */
export function isReadDenied(state: State, path: string, ceiling: Permissions | undefined): boolean {
  return judgeNeed(state, READER, { domain: 'read', subject: path }, ceiling) instanceof Refusal
}
