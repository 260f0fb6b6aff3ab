// A breach is a change that no permitted writer explains. It is recorded and told of; only an agent's call puts it back.
import { isWithin, pathKey } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import { listed } from '../../base/text.ts'
import type { Event, FileChange } from '../events.ts'
import type { Breach, State } from '../state.ts'
import { memberBehind, type AgentActor } from '../team/actors.ts'
import { notify, notifyAuthor } from '../team/inbox.ts'
import { blameFor, CHECK, suspectsText, type Blame, type Observed } from './blame.ts'

export function reportBreaches(state: State, observed: readonly Observed[]): Event[] {
  if (state.ended) return []
  const groups = new Map<string, { blame: Blame; changes: FileChange[] }>()
  for (const change of observed) {
    const blame = blameFor(state, change)
    if (!blame) continue
    const name = JSON.stringify(blame)
    const group = groups.get(name) ?? { blame, changes: [] }
    group.changes.push({ path: change.path, before: change.before, after: change.after })
    groups.set(name, group)
  }
  return [...groups.values()].flatMap(({ blame, changes }) => {
    const { holder, suspects, ambiguous } = blame
    const found: Event = { type: 'breach-found', changes, holder, suspects, ambiguous }
    const paths = changes.map(({ path }) => path)
    return ambiguous ? [found] : [found, ...alarms(state, blame, paths)]
  })
}

function alarms(state: State, { holder, suspects, intruders, mayBeOwners = false }: Blame, paths: string[]): Event[] {
  const isContested = intruders.length < suspects.length
  const changed = isContested ? 'may have changed' : 'changed'
  const where = holder === null ? '' : `, in the files of milestone ${holder}`
  const what = `[BREACH] ${listed(paths)} ${changed} without leave${where}. ${suspectsText(suspects)} Both versions are kept.`
  const call = JSON.stringify({ action: 'restore', file: commonFolder(paths) })
  const { toSuspect, toHolder } = restoringAdvice(mayBeOwners, isContested)
  const agents = new Set(intruders.filter(({ role }) => role !== CHECK).map(({ agent }) => agent))
  return [
    ...[...agents].map((agent) => notify(agent, `${what} ${toSuspect}: ${call}`)),
    notifyAuthor(state, holder, `${what} ${toHolder}: ${call}`),
  ]
}

function restoringAdvice(mayBeOwners: boolean, isContested: boolean): { toSuspect: string; toHolder: string } {
  const putBack = 'Put the earlier one back'
  const ifYours = `${putBack} only if your command wrote it`
  if (mayBeOwners) {
    const caution = "It may be the owner's own edit."
    return { toSuspect: `${caution} ${ifYours}`, toHolder: `${caution} ${putBack} only if it is not` }
  }
  if (isContested) return { toSuspect: ifYours, toHolder: `${putBack} unless your own command made the change` }
  return { toSuspect: putBack, toHolder: putBack }
}

function commonFolder([first = '', ...others]: string[]): string {
  const segments = first.split('/')
  while (!others.every((path) => isWithin(segments.join('/'), path))) segments.pop()
  return segments.join('/') || '.'
}

/** The breaches at or under a path that this actor may undo: as the holder, as a suspect, or as the lead. */
export function restorable(state: State, actor: AgentActor, path: string): Breach[] {
  const key = pathKey(path, state.foldCase)
  const found = [...state.breaches]
    .filter(([each, { ambiguous }]) => each === key || (isWithin(key, each) && !ambiguous))
    .map(([, breach]) => breach)
  if (found.length === 0) {
    const cause = `No unexplained change to ${path || 'the workspace'} is on record.`
    throw new Refusal('NO_BREACH', cause, '{"action":"status"} lists those that are.')
  }
  const allowed = found.filter((breach) => mayRestore(actor, breach))
  if (allowed.length > 0) return allowed
  const cause = `Only its holder, the suspect or the lead may restore ${path}.`
  throw new Refusal('NOT_ALLOWED', cause, 'They have been told.')
}

function mayRestore(actor: AgentActor, { holder, suspects, ambiguous }: Breach): boolean {
  const isHolder = holder !== null && holder === memberBehind(actor)?.milestone
  const isSuspect = !ambiguous && suspects.some(({ agent }) => agent === actor.id)
  return actor.kind === 'lead' || isHolder || isSuspect
}
