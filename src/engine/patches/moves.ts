// Moving a patch into or out of the workspace. The move is recorded before the first file is touched, so that whoever
// opens the journal after a kill can finish it.
import { listed } from '../../base/text.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Conflict, Event, EventOf, FileChange } from '../events.ts'
import { isIncidental } from '../files/changes.ts'
import { finishShelving } from '../milestones/shelf.ts'
import type { State } from '../state.ts'
import { patchOf } from './patches.ts'

export type Move = EventOf<'move-begun'>

export const swappedPaths = ({ swaps }: State): Set<string> =>
  new Set([...swaps.values()].flat().map(({ path }) => path))

/** Files are on their way somewhere, or hold other content for a run. */
export const isUnderWay = ({ moves, swaps }: State): boolean => moves.size + swaps.size > 0

export const takesOut = ({ purpose }: Move): boolean => purpose === 'shelve' || purpose === 'undo'

/** A conflict has kept all of its files where they are. */
export const isHeldBack = ({ changes, conflicts }: Move): boolean => changes.length === 0 && conflicts.length > 0

/** The files that conflicted, and those that could not be written. */
export const unmovedBy = ({ conflicts }: Move, stuck: Iterable<string>): string[] => [
  ...conflicts.map(({ path }) => path),
  ...stuck,
]

const LOCKFILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|[^/]+\.lock)$/

export const isLockfile = (path: string): boolean => LOCKFILE.test(path)

/** Every later install or test run writes a lockfile, a log or a database again, so a conflict there holds nothing back. */
export const holdsPatchBack = (state: State, { path }: Conflict): boolean =>
  !isLockfile(path) && !isIncidental(state, path)

/** `stuck` could not be written after all. A move that somebody else has ended needs nothing more. */
export function endMove(state: State, id: string, stuck: string[]): Event[] {
  const move = state.moves.get(id)
  if (!move) return []
  const ended: Event = { type: 'move-ended', milestone: id, stuck }
  // In one commit with the end of the move, or a kill between the two would bring the shelf back twice.

  if (move.purpose === 'return' && state.milestones.has(id))
    return [ended, { type: 'milestone-prepared', milestone: id, origins: [], conflicts: unmovedBy(move, stuck) }]
  if (!takesOut(move)) return [ended]
  const shelved = shelvedBy(state, move, new Set(stuck))
  if (move.purpose === 'shelve') return [ended, ...finishShelving(state, shelved)]
  // It is parked, so that nothing rebuilds it before the owner says so. An aborted campaign stays over.
  const asked = state.ended
    ? []
    : [queueDecision(state, { kind: 'parked', milestone: id, reason: 'The owner undid it.' })]
  return [ended, shelved, ...asked]
}

function shelvedBy(state: State, move: Move, stuck: Set<string>): EventOf<'edits-shelved'> {
  const { milestone: id, changes, conflicts, folder = '' } = move
  const milestone = state.milestones.get(id)
  // A retry that never began has not taken its edits off the shelf.
  const earlier = milestone && !milestone.prepared ? milestone.shelved : undefined
  const moved = changes.filter(({ path }) => !stuck.has(path)).map(reversed)
  return {
    type: 'edits-shelved',
    milestone: id,
    shelf: [...(earlier?.shelf ?? []), ...moved],
    folder: moved.length === 0 && earlier ? earlier.folder : folder,
    leftInPlace: isHeldBack(move) ? [...patchOf(state, id).keys()] : unmovedBy(move, stuck),
    conflicts,
  }
}

export const reversed = ({ path, before, after }: FileChange): FileChange => ({ path, before: after, after: before })

/** Such as "src/a.js (lines 3-4, 9)". */
export function conflictsText(conflicts: readonly Conflict[]): string {
  const rangeText = ([first, last]: readonly [number, number]): string =>
    first === last ? `${first}` : `${first}-${last}`
  const described = conflicts.map(({ path, lines: ranges }) => {
    const isOneLine = ranges.length === 1 && ranges.every(([first, last]) => first === last)
    return ranges.length === 0 ? path : `${path} (${isOneLine ? 'line' : 'lines'} ${listed(ranges.map(rangeText))})`
  })
  return listed(described)
}

const MANIFEST =
  /(^|\/)(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?|requirements[^/]*\.txt|pyproject\.toml|(poetry|uv|Pipfile|Gemfile|composer)\.lock|Pipfile|Gemfile|composer\.json)$/

/** Installed packages are ignored files, so they do not go back with the manifest that asked for them. */
export function leftoverInstall({ shelf }: Pick<EventOf<'edits-shelved'>, 'shelf'>): string | undefined {
  const manifests = shelf.map(({ path }) => path).filter((path) => MANIFEST.test(path))
  if (manifests.length === 0) return undefined
  return `${listed(manifests)} went back, but any package that was installed or upgraded for it is still installed. Run the project's install again to match.`
}
