// What changed in the workspace beside the milestones' patches, as sentences for the owner and for verifiers.
import { lines, listed, present, type Part } from '../../base/text.ts'
import type { EventOf } from '../events.ts'
import { isByproduct } from '../files/changes.ts'
import { missingText } from '../patches/missing.ts'
import { conflictsText, leftoverInstall } from '../patches/moves.ts'
import { isUnderJudgement, unplannedFiles } from '../patches/patches.ts'
import type { Milestone, State } from '../state.ts'

const LISTED = 30

export function outsideLine({ patches }: State): Part {
  return (
    patches.outside.size > 0 &&
    `Changed outside the campaign, by the owner or their programs, and no part of its work: ${listed(patches.outside.keys(), LISTED)}`
  )
}

/** For the author, who must not take them for a peer's mistake. */
export function ownersEditsIn(state: State, { id }: Milestone): Part {
  const paths = [...state.patches.outside.keys()].filter((path) => isUnderJudgement(state, id, path))
  return (
    paths.length > 0 && `The owner has edited ${listed(paths, LISTED)} since the plan was approved. Keep their lines.`
  )
}

/** For a milestone's verifiers. */
export function besideThePlan(state: State, milestone: Milestone): string {
  const { id, spec, measured = { hash: '', changes: [] } } = milestone
  const changed = new Set(measured.changes.map(({ path }) => path))
  const untouched = spec.files.filter((file) => /^[^*?{[]+\.\w+$/.test(file) && !changed.has(file))
  const unplanned = unplannedFiles(state, milestone, measured)
  const putBack = state.putBack.filter(({ suspect }) => suspect.milestone === id)
  return lines(
    untouched.length > 0 && `Named in the plan, but not changed: ${listed(untouched, LISTED)}`,
    unplanned.length > 0 && `Changed, and not named in the plan: ${listed(unplanned, LISTED)}`,
    milestone.leases.size > 0 && `Leased beyond the plan: ${listed(milestone.leases, 50)}`,
    state.patches.lead.size > 0 &&
      `Changed by the lead, and not in this change: ${listed(state.patches.lead.keys(), LISTED)}`,
    outsideLine(state),
    unclearLine(state),
    ...putBack.slice(-3).map(putBackLine),
  )
}

/** Where a person finds what such a file held before. */
export const UNCLEAR_FOLDER = 'restores/unclear'

/** The new files that checks leave behind are nobody's either, and are no news. */
export const unclearFiles = (state: State): string[] =>
  [...state.patches.unclear].flatMap(([path, [first]]) =>
    first?.before === null && isByproduct(state, path) ? [] : path,
  )

export function unclearLine(state: State): Part {
  const paths = unclearFiles(state)
  return (
    paths.length > 0 &&
    `It is unclear who changed ${listed(paths, LISTED)}, so that is in no milestone's patch and stays where it is. The earlier versions are kept in ${state.saved}/${UNCLEAR_FOLDER}.`
  )
}

export function putBackLine({ suspect, changes, folder, stuck }: EventOf<'changes-put-back'>): string {
  const who = suspect.milestone === null ? `The ${suspect.role}` : `The ${suspect.role} of ${suspect.milestone}`
  const outcome = stuck.length === 0 ? 'That was put back' : `All but ${listed(stuck)} was put back`
  return `${who} changed ${listed(changes.map(({ path }) => path))}. ${outcome}, and a copy is kept in ${folder}.`
}

/** `onShelf` is false once its edits have come back. */
export function shelfLines(shelved: EventOf<'edits-shelved'>, onShelf: boolean): Part[] {
  const { shelf, folder, leftInPlace, conflicts = [] } = shelved
  const why = conflicts.length > 0 ? `. It conflicts in ${conflictsText(conflicts)}` : ''
  return [
    onShelf && shelf.length > 0 && `shelved in ${folder}: ${listed(new Set(shelf.map(({ path }) => path)))}`,
    onShelf && leftoverInstall(shelved),
    leftInPlace.length > 0 && `not shelved, left in place: ${listed(leftInPlace)}${why}`,
  ]
}

export function workspaceLines(state: State): Part[] {
  const allowed = [...state.missingWork.values()].filter(({ ruling }) => ruling === 'allowed')
  const removed = [...state.tidied].filter(([id]) => !state.milestones.has(id))
  return [
    outsideLine(state),
    unclearLine(state),
    ...state.putBack.slice(-5).map(putBackLine),
    allowed.length > 0 && `The owner let accepted work stay out of the workspace: ${missingText(allowed)}`,
    ...removed.flatMap(([id, shelved]) => present(shelfLines(shelved, true)).map((line) => `${id}, ${line}`)),
  ]
}
