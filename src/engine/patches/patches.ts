// The workspace is a base with one patch for each milestone laid over it. These say what is in which.
import { pathKey } from '../../base/paths.ts'
import type { GateId, Measurement, PatchedFile } from '../events.ts'
import { answersFor, isShared } from '../files/claims.ts'
import { covers } from '../files/path-set.ts'
import { isAbandoned } from '../milestones/status.ts'
import type { Milestone, Patch, State } from '../state.ts'
import type { Writer } from '../team/actors.ts'

const EMPTY: Patch = new Map()

export const patchOf = ({ patches }: State, milestone: string): Patch => patches.milestones.get(milestone) ?? EMPTY

/** The ids of the milestones whose patches are in the workspace and are not accepted. A later plan may have removed one. */
export function unacceptedPatches(state: State): string[] {
  return [...state.patches.milestones]
    .filter(([id, patch]) => patch.size > 0 && state.milestones.get(id)?.status !== 'accepted')
    .map(([id]) => id)
}

/** Those that no work is to come on, and that have yet to be taken out. */
export function orphanedPatches(state: State): string[] {
  return unacceptedPatches(state).filter((id) => {
    const milestone = state.milestones.get(id)
    return (!milestone || isAbandoned(milestone)) && !state.tidied.has(id)
  })
}

/** Whether anyone but this writer has changes in a file. */
export function holdsOthersChanges({ patches }: State, writer: Writer, path: string): boolean {
  if (patches.outside.has(path) || patches.unclear.has(path)) return true
  if (writer.kind !== 'lead' && patches.lead.has(path)) return true
  return [...patches.milestones].some(([id, patch]) => id !== writer.milestone && patch.has(path))
}

/** Whether a gate's verifiers are judging this file. At the final gate that is all that the milestones changed. */
export function isUnderJudgement(state: State, gate: GateId, path: string): boolean {
  if (gate === null) return [...state.patches.milestones.values()].some((patch) => patch.has(path))
  const milestone = state.milestones.get(gate)
  return (
    patchOf(state, gate).has(path) ||
    (milestone !== undefined && answersFor(state, milestone, pathKey(path, state.foldCase)))
  )
}

/** The files of a milestone's change that the plan does not give it. */
export function unplannedFiles(state: State, { paths }: Milestone, { changes }: Measurement): string[] {
  return changes
    .map(({ path }) => path)
    .filter((path) => {
      const key = pathKey(path, state.foldCase)
      return !covers(paths, key) && !isShared(state, key)
    })
}

export const fileKey = ({ milestone, path }: PatchedFile): string => `${milestone} ${path}`
