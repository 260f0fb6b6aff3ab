// Whose a change is. Leases say who may write a file; only the calls that were running say who did.
import { grouped } from '../../base/group-by.ts'
import { pathKey } from '../../base/paths.ts'
import { listed } from '../../base/text.ts'
import type { Event, FileChange, Maker, Suspect } from '../events.ts'
import { blameFor, CHECK, type Observed, type Running } from '../files/blame.ts'
import { reportBreaches } from '../files/breaches.ts'
import { isSource } from '../files/changes.ts'
import { answersFor, claimsOn, isShared } from '../files/claims.ts'
import { heldByLead } from '../milestones/authors.ts'
import { isActive } from '../milestones/status.ts'
import { trackOf } from '../milestones/track.ts'
import { isDocument } from '../plan/expand-pattern.ts'
import { isCode, isTestMaterial } from '../proof/test-files.ts'
import { findMilestone, milestoneOf, milestonesOf, type Milestone, type State } from '../state.ts'
import { notify, notifyAuthor } from '../team/inbox.ts'
import { findRole } from '../team/roles.ts'
import { isUnderJudgement, patchOf } from './patches.ts'

/** A verifier's or an adviser's change is nobody's patch: it is put back. */
export type Credit = Maker | { readonly kind: 'reader'; readonly suspect: Suspect }

const OUTSIDE: Maker = { kind: 'outside' }
export const UNCLEAR: Maker = { kind: 'unclear' }

/** The tool under which the run of a command milestone is a suspect. */
export const COMMAND = 'command'

const milestoneMaker = (milestone: string): Maker => ({ kind: 'milestone', milestone })

/** For a change that this caller is known to have made. */
export function creditOf(state: State, suspect: Suspect, path: string): Credit {
  const { open } = claimsOn(state, pathKey(path, state.foldCase))
  // Another chat is the owner's own, but has no business in a milestone's files.
  if (suspect.role === 'bystander')
    return open.length === 0 || isShared(state, pathKey(path, state.foldCase)) ? OUTSIDE : UNCLEAR
  if (suspect.role === 'lead') return leadsCredit(state, open)
  const isAuthor = suspect.role === CHECK || findRole(state, suspect.role)?.kind === 'author'
  if (!isAuthor) return { kind: 'reader', suspect }
  const milestone = findMilestone(state, suspect.milestone)
  return milestone && isActive(milestone) && trackOf(milestone).delivers ? milestoneMaker(milestone.id) : UNCLEAR
}

function leadsCredit(state: State, holders: Milestone[]): Maker {
  const taken = heldByLead(state)
  const own = taken.find((milestone) => holders.includes(milestone)) ?? (taken.length === 1 ? taken[0] : undefined)
  return own ? milestoneMaker(own.id) : { kind: 'lead' }
}

/** For a change that no call named. */
export function creditFor(state: State, change: Observed): Credit {
  const { running } = change
  if (running.length === 0) return OUTSIDE
  // A job runs for so long that its being there says little, unless it has written this file before.
  const calls = running.filter(({ isLasting }) => !isLasting)
  if (calls.length === 0 || running.some(({ isLasting, again }) => isLasting && again)) return UNCLEAR
  const credits = calls.map((call) => creditOfCall(state, call, change)).filter(({ kind }) => kind !== 'unclear')
  const [first] = credits
  if (!first) return UNCLEAR
  return credits.every((credit) => isSameCredit(credit, first)) ? first : likeliest(state, credits, change)
}

/** Checks and test runs are when a person is likeliest to save a file, and they seldom write what a person writes. */
function creditOfCall(state: State, { suspect, onlyTests }: Running, change: Observed): Credit {
  const { path } = change
  const credit = creditOf(state, suspect, path)
  const isInItsPatch = suspect.milestone !== null && patchOf(state, suspect.milestone).has(path)
  // No agent has worked yet, so the change cannot be one's way round a check.
  if (suspect.role === CHECK && suspect.milestone === null && !state.baseline && isCode(path)) return OUTSIDE
  if (suspect.role === CHECK && suspect.tool !== COMMAND)
    return isInItsPatch && change.isReformatted() ? credit : UNCLEAR
  if (!onlyTests) return credit
  if (credit.kind === 'reader') return UNCLEAR
  // Runners record snapshots inside tests, and linters lay work out anew.
  if (isInItsPatch && (isTestMaterial(path) || change.isReformatted())) return credit
  const mayBeOutput = isInItsPatch ? !state.written.has(pathKey(path, state.foldCase)) : change.before === null
  return isHandWritten(path, mayBeOutput) ? UNCLEAR : credit
}

const HAND_WRITTEN = /\.(s?css|less|html?|ya?ml|toml|ini|cfg|proto|graphql|tf)$|(^|\/)(Makefile|Dockerfile)$/i
/** A runner's reports have these forms too. */
const SETTINGS = /\.(jsonc?|xml)$|(^|\/)\.gitignore$/i

function isHandWritten(path: string, mayBeOutput: boolean): boolean {
  if (isSource(path) || isDocument(path)) return true
  return !isTestMaterial(path) && (HAND_WRITTEN.test(path) || (!mayBeOutput && SETTINGS.test(path)))
}

function isReviewing(state: State, { role, milestone }: Suspect, path: string): boolean {
  const isVerifier = findRole(state, role)?.kind === 'verifier'
  return isVerifier && (milestone === null ? isUnderJudgement(state, null, path) : patchOf(state, milestone).has(path))
}

/** Of several who may have made it, the one whose file it is, unless the timing points at another. */
function likeliest(state: State, credits: Credit[], change: Observed): Credit {
  const key = pathKey(change.path, state.foldCase)
  const holder = credits.find(
    (credit) => credit.kind === 'milestone' && answersFor(state, milestoneOf(state, credit.milestone), key),
  )
  if (holder) return blameFor(state, change)?.ambiguous === false ? UNCLEAR : holder
  // Nobody who was running may change work that is under review.
  const verifier = credits.find((credit) => credit.kind === 'reader' && isReviewing(state, credit.suspect, change.path))
  return verifier && !isShared(state, key) ? verifier : UNCLEAR
}

function isSameCredit(a: Credit, b: Credit): boolean {
  return a.kind === b.kind && (a.kind !== 'milestone' || (b.kind === 'milestone' && a.milestone === b.milestone))
}

/** Records the changes with their makers, raises the alarm over breaches, and tells holders of the owner's edits. */
export function recordChanges(state: State, found: readonly { change: Observed; by: Maker }[]): Event[] {
  const byMaker = grouped(found, ({ by }) => JSON.stringify(by))
  const changed = [...byMaker.values()].flatMap((group): Event[] => {
    const changes = group.map(({ change: { path, before, after } }) => ({ path, before, after }))
    return group.slice(0, 1).map(({ by }) => ({ type: 'files-changed', by, changes }))
  })
  const outside = found.filter(({ by }) => by.kind === 'outside').map(({ change }) => change)
  const others = found.filter(({ by }) => by.kind !== 'outside').map(({ change }) => change)
  return [...changed, ...reportBreaches(state, others), ...outsideNotices(state, outside)]
}

/** Once for each run of edits to a file, so that a log that grows does not fill an inbox. */
function outsideNotices(state: State, changes: FileChange[]): Event[] {
  const fresh = changes.filter(({ path, before }) => state.patches.outside.get(path)?.at(-1)?.after !== before)
  return milestonesOf(state)
    .filter(isActive)
    .flatMap(({ id }) => {
      const paths = fresh.map(({ path }) => path).filter((path) => isUnderJudgement(state, id, path))
      if (paths.length === 0) return []
      const text = `The owner has edited ${listed(paths, 20)}, among your files. That edit is theirs and stays: read the file again before you change it, and keep their lines.`
      return notifyAuthor(state, id, text)
    })
}

/** `changes` are what the reader did. Those that could not be put back stay, as nobody's. */
export function recordPutBack(suspect: Suspect, changes: FileChange[], folder: string, stuck: string[]): Event[] {
  const paths = changes.map(({ path }) => path)
  const outcome = stuck.length === 0 ? 'That has been put back' : `All but ${listed(stuck)} has been put back`
  const text = `[PUT_BACK] Your command changed ${listed(paths)}, and a ${suspect.role} may change nothing in the workspace. ${outcome}; what it wrote is kept in ${folder}. Experiment in a copy instead.`
  return [{ type: 'changes-put-back', suspect, changes, folder, stuck }, notify(suspect.agent, text)]
}

/** An author says that a file which the plan does not give it is not its work. It stays where it is. */
export function disownFile(state: State, own: Milestone, path: string): Event[] {
  const key = pathKey(path, state.foldCase)
  if (!patchOf(state, own.id).has(path) || answersFor(state, own, key)) return []
  return [{ type: 'file-disowned', milestone: own.id, path }]
}
