// Whether a change that no call named is a breach, and who may have made it.
import { pathKey } from '../../base/paths.ts'
import type { FileChange, Suspect } from '../events.ts'
import { isCode } from '../proof/test-files.ts'
import { findMilestone, type State } from '../state.ts'
import { memberBehind, type AgentActor } from '../team/actors.ts'
import { findRole } from '../team/roles.ts'
import { isJudged } from './changes.ts'
import { answersFor, claimsOn, isInBoundary, isOffLimits, isShared, mayAuthor } from './claims.ts'

/** The role under which the engine's own runs are suspects. */
export const CHECK = 'check'

export function suspectOf(actor: AgentActor, tool: string): Suspect {
  const member = memberBehind(actor)
  if (member) return { agent: actor.id, role: member.role, milestone: member.milestone, tool }
  return { agent: actor.id, role: actor.kind === 'bystander' ? 'bystander' : 'lead', milestone: null, tool }
}

/** A call that could not be read in advance, as it stood when a change was found. */
export interface Running {
  suspect: Suspect
  /** The call has returned, and left a job in the background. */
  background: boolean
  over: boolean
  /** It has run for so long, or until so unknown a time, that anyone may have written meanwhile. */
  isLasting: boolean
  /** As far as can be read, it only runs tests, linters or a type checker. */
  onlyTests: boolean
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

export interface Blame {
  holder: string | null
  suspects: Suspect[]
  /** The suspects who had no permission. */
  intruders: Suspect[]
  /** A permitted writer is the likely cause. Both versions are kept, and nobody is alarmed. */
  ambiguous: boolean
  /** A person saving the file is at least as likely as any of the suspects. */
  mayBeOwners?: boolean
}

/** Undefined if the change is explained, or does not matter. */
export function blameFor(state: State, change: Observed): Blame | undefined {
  const { path, running, precious } = change
  const key = pathKey(path, state.foldCase)
  const [holder] = claimsOn(state, key).open
  const suspects = running.map(({ suspect }) => suspect)
  const quiet: Blame = { holder: holder?.id ?? null, suspects, intruders: [], ambiguous: true }
  // Any install may rewrite a lockfile, but the owner's edit in one must stay within reach.
  if (isShared(state, key)) return precious && running.length > 0 ? quiet : undefined
  const permitted = running.filter(({ suspect }) => explains(state, suspect, change))
  const intruders = running.filter((each) => !permitted.includes(each))
  if (intruders.length === 0 || !isJudged(state, path)) return undefined
  const isAtStake = holder !== undefined || precious
  const isAlarming = permitted.length === 0 || (isAtStake && pointsAtIntruder(change, permitted, intruders))
  if (!isAlarming) return quiet
  const mayBeOwners = holder === undefined || intruders.every(({ isLasting, onlyTests }) => isLasting || onlyTests)
  return { ...quiet, intruders: intruders.map(({ suspect }) => suspect), ambiguous: false, mayBeOwners }
}

/** Whether this suspect was allowed to make the change. */
function explains(state: State, suspect: Suspect, change: Observed): boolean {
  const { open } = claimsOn(state, pathKey(change.path, state.foldCase))
  const isFree = open.length === 0
  if (suspect.role === 'bystander') return isFree
  if (suspect.role === 'lead')
    return open.some(({ takenOver }) => takenOver) || (isFree && !state.checkpoints.has(change.path))
  return explainsAsMember(state, suspect, change, isFree)
}

function explainsAsMember(
  state: State,
  suspect: Suspect,
  { path, before, precious }: Observed,
  isFree: boolean,
): boolean {
  const key = pathKey(path, state.foldCase)
  const milestone = findMilestone(state, suspect.milestone)
  // The baseline and the final run have the tree to themselves.
  if (suspect.role === CHECK && !milestone) return true
  const role = findRole(state, suspect.role)
  const author = role?.kind === 'author' ? role : undefined
  const isOwn = milestone !== undefined && answersFor(state, milestone, key)
  // Running tests leaves new files behind, and that takes nothing from anyone.
  if (before === null && (isFree || isOwn)) {
    const isPlanted = author && milestone && isCode(key) && isOffLimits(state, milestone, path)
    if (!isPlanted) return true
  }
  const mayWrite = suspect.role === CHECK || (author !== undefined && mayAuthor(author, path))
  return mayWrite && (isOwn || (isFree && !precious && isInBoundary(state, key, milestone)))
}

/** With both kinds of suspect at work, whether the change may well have come from one who had no permission. */
function pointsAtIntruder(change: Observed, permitted: Running[], intruders: Running[]): boolean {
  const { running, before, authored, precious } = change
  if (before === null) return false
  // A job runs for so long that its being there says little.
  const calls = permitted.filter(({ background }) => !background)
  // A call that began later or ended sooner fits the change more closely. A check only runs tests.
  const fitsBetter = (intruder: Running): boolean =>
    intruder.suspect.role !== CHECK &&
    calls.every((call) => running.indexOf(intruder) > running.indexOf(call) || (intruder.over && !call.over))
  const isLikely = calls.length === 0 || ((authored || precious) && intruders.some(fitsBetter))
  return isLikely && !permitted.some(({ again }) => again) && !change.isReformatted()
}

function nameOf({ role, milestone, tool }: Suspect): string {
  if (role === CHECK) return `the check of ${milestone ?? 'the final run'}`
  return milestone === null ? `${tool} by the ${role}` : `${tool} by the ${role} of ${milestone}`
}

export function suspectsText(suspects: readonly Suspect[]): string {
  const [first, ...others] = new Set(suspects.map(nameOf))
  if (first === undefined) return "No agent's command was running, so it may have been a person."
  if (others.length === 0) return `The only suspect is ${first}.`
  return `There are several suspects: ${[first, ...others].join('; ')}.`
}
