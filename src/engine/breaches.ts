// A breach is a change that no permitted writer explains.
import { memberBehind, type AgentActor } from './actors.ts'
import type { Event, FileChange, Suspect } from './events.ts'
import { isJudged } from './gate-rules.ts'
import { answersFor, claimsOn, isInBoundary, isShared } from './leases.ts'
import { notify, notifyAuthor } from './notices.ts'
import { isWithin, pathKey } from './patterns.ts'
import { Refusal } from './refusal.ts'
import { isActive, type Breach, type State } from './state.ts'
import { listed } from './text/format.ts'

export function suspectOf(actor: AgentActor, tool: string): Suspect {
  const member = memberBehind(actor)
  const role = member?.role ?? (actor.kind === 'bystander' ? 'bystander' : 'lead')
  return { agent: actor.id, role, milestone: member?.milestone ?? null, tool }
}

export interface Observed extends FileChange {
  /** Everything that was running, and could not be read in advance, when the file changed. */
  suspects: Suspect[]
  /** It holds work that exists nowhere else: the owner's uncommitted changes, or an accepted milestone's. */
  precious: boolean
}

function explains(state: State, { role, milestone: id }: Suspect, { path, before, precious }: Observed): boolean {
  const key = pathKey(path, state.foldCase)
  const unclaimed = claimsOn(state, key).open.length === 0
  if (role === 'bystander') return unclaimed
  if (role === 'lead')
    return claimsOn(state, key).open.some(({ takenOver }) => takenOver) || (unclaimed && !state.checkpoints.has(path))
  const milestone = id === null ? undefined : state.milestones.get(id)
  if (role === 'check' && !milestone) return true
  // Running tests leaves new files behind, and that takes nothing from anyone.
  const own = milestone !== undefined && answersFor(state, milestone, key)
  if (before === null && (unclaimed || own)) return true
  return (role === 'worker' || role === 'check') && (own || (unclaimed && !precious && isInBoundary(state, key)))
}

const nameOf = ({ role, milestone, tool }: Suspect): string =>
  role === 'check'
    ? `the check of ${milestone ?? 'the final run'}`
    : `${tool} by the ${role}${milestone === null ? '' : ` of ${milestone}`}`

export function blame(suspects: Suspect[]): string {
  const names = [...new Set(suspects.map(nameOf))]
  if (names.length === 0) return "No agent's command was running, so it may have been a person."
  return names.length === 1 ? `The only suspect is ${names[0]}.` : `There are several suspects: ${names.join('; ')}.`
}

/** Records the unexplained changes and tells the suspects and the holders. Nothing is reverted. */
export function reportBreaches(state: State, observed: Observed[]): Event[] {
  const groups = new Map<string, { changes: Observed[]; holder: string | null; ambiguous: boolean }>()
  for (const change of state.ended ? [] : observed) {
    const key = pathKey(change.path, state.foldCase)
    const [holder] = claimsOn(state, key).open
    const explained = change.suspects.map((suspect) => explains(state, suspect, change))
    const innocent = explained.length === 0 ? !holder || !isActive(holder) : !explained.includes(false)
    if (innocent || isShared(state, key) || !isJudged(state, change.path)) continue
    const group = { holder: holder?.id ?? null, ambiguous: explained.includes(true) }
    const name = JSON.stringify([group, change.suspects])
    if (!groups.has(name)) groups.set(name, { ...group, changes: [] })
    groups.get(name)?.changes.push(change)
  }
  return [...groups.values()].flatMap(({ changes, holder, ambiguous }) => {
    const suspects = changes[0]?.suspects ?? []
    const files = changes.map(({ path, before, after }) => ({ path, before, after }))
    const found: Event = { type: 'breach-found', changes: files, holder, suspects, ambiguous }
    // A permitted writer was at work too, so an alarm would usually be false. Both versions are kept all the same.
    if (ambiguous) return [found]
    const paths = files.map(({ path }) => path)
    const text =
      `[BREACH] ${listed(paths)} changed without leave${holder === null ? '' : `, in the files of milestone ${holder}`}. ${blame(suspects)} ` +
      `Both versions are kept. Put the earlier one back: ${JSON.stringify({ action: 'restore', file: commonFolder(paths) })}`
    const agents = new Set(suspects.flatMap(({ role, agent }) => (role === 'check' ? [] : agent)))
    return [found, ...[...agents].map((agent) => notify(agent, text)), notifyAuthor(state, holder, text)]
  })
}

function commonFolder([first = '', ...others]: string[]): string {
  const segments = first.split('/')
  while (!others.every((path) => isWithin(segments.join('/'), path))) segments.pop()
  return segments.join('/') || '.'
}

/** The breaches at or under a path that this actor may undo: as the holder, as a suspect, or as the lead. */
export function restorable(state: State, actor: AgentActor, path: string): Breach[] {
  const key = pathKey(path, state.foldCase)
  const milestone = memberBehind(actor)?.milestone
  const all = [...state.breaches]
    .filter(([each, { ambiguous }]) => each === key || (isWithin(key, each) && !ambiguous))
    .map(([, breach]) => breach)
  const allowed = all.filter(
    ({ holder, suspects, ambiguous }) =>
      actor.kind === 'lead' ||
      (milestone && holder === milestone) ||
      (!ambiguous && suspects.some(({ agent }) => agent === actor.id)),
  )
  if (allowed.length > 0) return allowed
  if (all.length > 0)
    throw new Refusal(
      'NOT_ALLOWED',
      `Only its holder, the suspect or the lead may restore ${path}.`,
      'They have been told.',
    )
  throw new Refusal(
    'NO_BREACH',
    `No unexplained change to ${path || 'the workspace'} is on record.`,
    '{"action":"status"} lists those that are.',
  )
}
