// The rule that bounds saved content: what undo, shelves, restores and the running checks need stays.
import type { FileChange, Version } from '../events.ts'
import { isActive } from '../milestones/status.ts'
import { milestonesOf, type State } from '../state.ts'

export interface NeededVersions {
  always: Version[]
  /** For each file of each patch, the versions between its first and its last, newest first. Only a merge reads those. */
  between: Version[][]
}

const sidesOf = (changes: Iterable<FileChange>): Version[] =>
  [...changes].flatMap(({ before, after }) => [before, after])

/** Beside the tree at approval. */
export function neededVersions(state: State): NeededVersions {
  const { milestones, lead, unclear } = state.patches
  const files = [...milestones.values(), lead, unclear].flatMap((patch) => [...patch.values()])
  const ends = files.flatMap((steps) => [steps[0]?.before ?? null, steps.at(-1)?.after ?? null])
  const gates = [...milestonesOf(state), state.final].filter((gate) => gate.kind === 'milestone' || isActive(gate))
  const always = [
    ends,
    [...state.versions.values(), ...state.replacedByGrants],
    sidesOf(state.breaches.values()),
    sidesOf([...state.moves.values()].flatMap(({ changes }) => changes)),
    sidesOf([...state.swaps.values()].flat()),
    sidesOf(gates.flatMap(({ measured }) => measured?.changes ?? [])),
    sidesOf(milestonesOf(state).flatMap(({ shelved }) => shelved?.shelf ?? [])),
    milestonesOf(state).flatMap(({ origins }) => [...origins.values()]),
  ].flat()
  const between = files.filter((steps) => steps.length > 1).map((steps) => sidesOf(steps).slice(1, -1).toReversed())
  return { always, between }
}

/** From here on the status warns of it. */
export const LARGE_SAVED_BYTES = 500 * 1024 * 1024
