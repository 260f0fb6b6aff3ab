// A breach is a change that no permitted writer explains.
import { memberBehind, type AgentActor } from '../team/actors.ts'
import type { Event, FileChange, Suspect } from '../events.ts'
import { isJudged } from '../milestones/attempts.ts'
import { answersFor, claimsOn, holderOf, isInBoundary, isOffLimits, isShared, mayAuthor } from './judge-write.ts'
import { notify, notifyAuthor } from '../team/inbox.ts'
import { isWithin, pathKey } from './globs.ts'
import { isCode } from '../proof/test-files.ts'
import { Refusal } from '../../base/refusal.ts'
import { findRole } from '../team/roles.ts'
import { isActive, type Breach, type State } from '../state.ts'
import { listed } from '../../base/text.ts'

export function suspectOf(actor: AgentActor, tool: string): Suspect {
  const member = memberBehind(actor)
  const role = member?.role ?? (actor.kind === 'bystander' ? 'bystander' : 'lead')
  return { agent: actor.id, role, milestone: member?.milestone ?? null, tool }
}

/** A call that could not be read in advance, as it stood when a change was found. */
export interface Running {
  suspect: Suspect
  /** The call has returned, and left a job in the background. */
  background: boolean
  over: boolean
  /** It has been seen to write this file before, as a watcher or a server with a log does. */
  again: boolean
}

export interface Observed extends FileChange {
  /** Everything that was running when the file changed, oldest first. */
  running: Running[]
  /** A call that named the file has written it, so it is somebody's work and not a program's output. */
  authored: boolean
  /** Whether the change is one of layout alone. It reads both versions, so it is asked last. */
  isReformatted(): boolean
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
  const rules = findRole(state, role)
  const mayWrite = role === 'check' || (rules?.kind === 'author' && mayAuthor(rules, path))
  // Running tests leaves new files behind, and that takes nothing from anyone.
  const own = milestone !== undefined && answersFor(state, milestone, key)
  const isPlanted = rules?.kind === 'author' && milestone && isCode(key) && isOffLimits(state, milestone, path)
  if (before === null && (unclaimed || own) && !isPlanted) return true
  return mayWrite && (own || (unclaimed && !precious && isInBoundary(state, key, milestone)))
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

/** With both kinds of suspect at work, whether the change may well have come from one who had no leave. */
function pointsAtIntruder(change: Observed, permitted: Running[], intruders: Running[]): boolean {
  const { running, before, authored, precious } = change
  if (before === null) return false
  // A job runs for so long that its being there says little.
  const calls = permitted.filter(({ background }) => !background)
  // A call that began later or ended sooner fits the change more closely. A check only runs tests.
  const fitsBetter = (intruder: Running): boolean =>
    intruder.suspect.role !== 'check' &&
    calls.every((call) => running.indexOf(intruder) > running.indexOf(call) || (intruder.over && !call.over))
  const likely = calls.length === 0 || ((authored || precious) && intruders.some(fitsBetter))
  return likely && !permitted.some(({ again }) => again) && !change.isReformatted()
}

interface Finding {
  holder: string | null
  suspects: Suspect[]
  /** The suspects who had no leave. */
  intruders: Suspect[]
  /** A permitted writer is the likely cause. Both versions are kept, and nobody is alarmed. */
  ambiguous: boolean
}

function findingOf(state: State, change: Observed): Finding | undefined {
  const { path, running, precious } = change
  const key = pathKey(path, state.foldCase)
  const [holder] = claimsOn(state, key).open
  const suspects = running.map(({ suspect }) => suspect)
  const quiet: Finding = { holder: holder?.id ?? null, suspects, intruders: [], ambiguous: true }
  // Any install may rewrite a lockfile, but the owner's edit in one must stay within reach.
  if (isShared(state, key)) return precious && running.length > 0 ? quiet : undefined
  const permitted = running.filter(({ suspect }) => explains(state, suspect, change))
  const intruders = running.filter((each) => !permitted.includes(each))
  const innocent = running.length === 0 ? !holder || !isActive(holder) : intruders.length === 0
  if (innocent || !isJudged(state, path)) return undefined
  const alarming = permitted.length === 0 || ((holder || precious) && pointsAtIntruder(change, permitted, intruders))
  return alarming ? { ...quiet, intruders: intruders.map(({ suspect }) => suspect), ambiguous: false } : quiet
}

function alarms(state: State, { holder, suspects, intruders }: Finding, paths: string[]): Event[] {
  const contested = intruders.length < suspects.length
  const what =
    `[BREACH] ${listed(paths)} ${contested ? 'may have changed' : 'changed'} without leave` +
    `${holder === null ? '' : `, in the files of milestone ${holder}`}. ${blame(suspects)} Both versions are kept.`
  const text = (advice: string): string =>
    `${what} ${advice}: ${JSON.stringify({ action: 'restore', file: commonFolder(paths) })}`
  const putBack = 'Put the earlier one back'
  const ifYours = `${putBack} only if your command wrote it`
  // The owner goes on working in the files that no milestone holds.
  const [toSuspect, toHolder] =
    holder === null
      ? [`It may be the owner's own edit. ${ifYours}`, `It may be the owner's own edit. ${putBack} only if it is not`]
      : contested
        ? [ifYours, `${putBack} unless your own command made the change`]
        : [putBack, putBack]
  const agents = new Set(intruders.flatMap(({ role, agent }) => (role === 'check' ? [] : agent)))
  return [...[...agents].map((agent) => notify(agent, text(toSuspect))), notifyAuthor(state, holder, text(toHolder))]
}

/** Records the unexplained changes and tells the suspects and the holders. Nothing is reverted. */
export function reportBreaches(state: State, observed: Observed[]): Event[] {
  const groups = new Map<string, { finding: Finding; changes: FileChange[] }>()
  for (const change of state.ended ? [] : observed) {
    const finding = findingOf(state, change)
    if (!finding) continue
    const name = JSON.stringify(finding)
    if (!groups.has(name)) groups.set(name, { finding, changes: [] })
    groups.get(name)?.changes.push({ path: change.path, before: change.before, after: change.after })
  }
  return [...groups.values()].flatMap(({ finding, changes }) => {
    const { holder, suspects, ambiguous } = finding
    const found: Event = { type: 'breach-found', changes, holder, suspects, ambiguous }
    const paths = changes.map(({ path }) => path)
    return ambiguous ? [found] : [found, ...alarms(state, finding, paths)]
  })
}

/** Whether the actor writes for the milestone that holds this file. Leave to write a free file is not enough. */
export function holdsFile(state: State, actor: AgentActor, path: string): boolean {
  const holder = holderOf(actor)
  return claimsOn(state, pathKey(path, state.foldCase)).open.some(({ id, takenOver }) =>
    takenOver ? holder === null && actor.kind !== 'bystander' : id === holder,
  )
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
