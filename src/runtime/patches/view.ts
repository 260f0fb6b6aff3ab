// A patch as changes to files: what each would hold without it, and what it holds now. Review, shelving, undo and the
// report all read it from here.
import { grouped } from '../../base/group-by.ts'
import { pathKey } from '../../base/paths.ts'
import type { FileChange, GateId, PatchedFile, Version } from '../../engine/events.ts'
import { isInCommonUse } from '../../engine/files/claims.ts'
import { editedSinceAcceptance } from '../../engine/patches/missing.ts'
import { reversed } from '../../engine/patches/moves.ts'
import { patchOf, unacceptedPatches } from '../../engine/patches/patches.ts'
import type { Gate, Patch, State, Step } from '../../engine/state.ts'
import { blend, disagreement, isTakenOut, merge, type Merge } from '../../workspace/merge.ts'
import { Tree } from '../../workspace/tree.ts'
import { knownVersion } from '../authorship/observe.ts'

const oldestFirst = (steps: readonly Step[]): Step[] => steps.toSorted((a, b) => a.order - b.order)

/** The steps of these patches in each file, oldest first. */
export function stepsByFile(patches: readonly Patch[]): Map<string, Step[]> {
  const steps = oldestFirst(patches.flatMap((patch) => [...patch.values()].flat()))
  return grouped(steps, ({ path }) => path)
}

/** What a file holds once these steps are taken out of `from`, newest first. */
export function withoutSteps(tree: Tree, state: State, steps: readonly Step[], from: Version): Merge {
  let version = from
  for (const step of steps.toReversed()) {
    const merged = merge(
      tree.content,
      version,
      reversed(step),
      isInCommonUse(state, pathKey(step.path, state.foldCase)),
    )
    if (!('version' in merged)) return merged
    version = merged.version
  }
  return { version }
}

/** What a file holds once a milestone's patch is taken out of it for good. */
export function takenOut(tree: Tree, state: State, milestone: string, path: string, now: Version): Merge {
  const own = patchOf(state, milestone).get(path) ?? []
  const result = withoutSteps(tree, state, own, now)
  const later = [...state.patches.milestones]
    .flatMap(([id, patch]) => (id === milestone ? [] : (patch.get(path) ?? [])))
    .filter(({ order }) => order > (own[0]?.order ?? Infinity))
  if (later.length === 0 || !('version' in result)) return result
  // Where a later patch has deleted its lines, taking that one out would bring them back.
  const oneByOne = withoutSteps(tree, state, oldestFirst(later), result.version)
  const together = withoutSteps(tree, state, oldestFirst([...own, ...later]), now)
  if (!('version' in together)) return result
  const conflicts =
    'version' in oneByOne ? disagreement(tree.content, oneByOne.version, together.version) : oneByOne.conflicts
  return conflicts ? { conflicts } : result
}

/** Where others have since rewritten its lines, a file is shown as the last step left it. */
export function changesOf(tree: Tree, state: State, patches: readonly Patch[]): FileChange[] {
  const changes = [...stepsByFile(patches)].map(([path, steps]): FileChange => {
    const now = knownVersion(tree, state, path)
    const without = withoutSteps(tree, state, steps, now)
    if ('version' in without) return { path, before: without.version, after: now }
    const after = steps.at(-1)?.after ?? null
    return {
      path,
      before: steps.reduceRight((version, step) => blend(tree.content, version, reversed(step)), after),
      after,
    }
  })
  return changes.filter(({ before, after }) => before !== after).toSorted((a, b) => (a.path < b.path ? -1 : 1))
}

function peersOf(state: State, gate: GateId | undefined): Patch[] {
  return unacceptedPatches(state)
    .filter((id) => id !== gate)
    .map((id) => patchOf(state, id))
}

/** The unaccepted edits of every milestone but this gate's. */
export const peerEdits = (tree: Tree, state: State, gate?: Gate): FileChange[] =>
  changesOf(tree, state, peersOf(state, gate?.id))

/** All that an agent may have changed and that this gate would let in: not peers' work, and never the owner's. */
export function unreviewedChanges(tree: Tree, state: State, gate: Gate): FileChange[] {
  const own = gate.kind === 'final' ? peersOf(state, undefined) : [patchOf(state, gate.id)]
  return changesOf(tree, state, [...own, state.patches.lead, state.patches.unclear])
}

/** A milestone's changes with its peers' unaccepted lines out of both sides, so that not even its context shows them. */
export function apartFromPeers(tree: Tree, state: State, gate: Gate, changes: readonly FileChange[]): FileChange[] {
  const peers = stepsByFile(peersOf(state, gate.id))
  return changes.map((change) => {
    const steps = peers.get(change.path)
    if (!steps || gate.kind === 'final') return change
    const own = patchOf(state, gate.id).get(change.path) ?? []
    const after = withoutSteps(tree, state, steps, change.after)
    const all = oldestFirst([...steps, ...own])
    const before = withoutSteps(tree, state, all, change.after)
    return 'version' in before && 'version' in after
      ? { ...change, before: before.version, after: after.version }
      : change
  })
}

/** The files of accepted patches from which an outside edit has taken work out. */
export function missingWorkIn(tree: Tree, state: State): PatchedFile[] {
  return editedSinceAcceptance(state).filter(({ milestone, path }) => {
    const steps = patchOf(state, milestone).get(path) ?? []
    const after = steps.at(-1)?.after ?? null
    const before = withoutSteps(tree, state, steps, after)
    const change = { path, before: 'version' in before ? before.version : (steps[0]?.before ?? null), after }
    return isTakenOut(tree.content, knownVersion(tree, state, path), change)
  })
}
