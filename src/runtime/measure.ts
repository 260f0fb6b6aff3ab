// What has changed, read from the files and never from an agent's word.
import { digest } from '../engine/digest.ts'
import type { FileChange, Measurement, Version } from '../engine/events.ts'
import { answersFor, isShared } from '../engine/leases.ts'
import { pathKey } from '../engine/patterns.ts'
import type { Gate, Milestone, State } from '../engine/state.ts'
import type { Scan, Tree } from '../workspace/tree.ts'

/** Reads the whole tree, or only where one milestone's files can be. */
export function scanTree(tree: Tree, state: State, milestone?: Milestone): Promise<Scan> {
  const within = milestone && [...milestone.scope.keys(), ...milestone.leases, ...milestone.sharedEdits.keys()]
  return tree.scan(state.declared.keys(), state.checkpoints.keys(), within)
}

function changesFrom(tree: Tree, overlay: Map<string, Version>, scan: Scan): FileChange[] {
  const { files: original } = tree.snapshot
  const changes = new Map<string, FileChange>()
  for (const source of [scan.files, original, overlay]) {
    for (const path of source.keys()) {
      const before = (overlay.has(path) ? overlay.get(path) : original.get(path)) ?? null
      const after = scan.files.get(path) ?? null
      if (before !== after) changes.set(path, { path, before, after })
    }
  }
  return [...changes.values()]
}

/** Everything that differs from the snapshot with accepted work laid over it. */
export function unacceptedChanges(tree: Tree, state: State, scan: Scan): FileChange[] {
  return changesFrom(tree, state.checkpoints, scan)
}

export function shareOf(state: State, milestone: Milestone, changes: FileChange[]): FileChange[] {
  return changes.filter(({ path }) => answersFor(state, milestone, pathKey(path, state.foldCase)))
}

/**
 * A milestone's edits as steps from what it found, so that undoing them keeps what others wrote before it began.
 * A shared file counts only while no other milestone has edited it too.
 */
export function editsOf(tree: Tree, state: State, milestone: Milestone, scan: Scan): FileChange[] {
  if (!milestone.prepared) return []
  return changesFrom(tree, new Map([...state.checkpoints, ...milestone.origins]), scan).filter(({ path }) => {
    const key = pathKey(path, state.foldCase)
    return isShared(state, key) ? milestone.sharedEdits.get(key) === true : answersFor(state, milestone, key)
  })
}

/** A milestone's own change or, for the final gate, the whole campaign's. */
export function measurementOf(tree: Tree, state: State, gate: Gate, scan: Scan, summary?: string): Measurement {
  const found =
    gate.id === null ? changesFrom(tree, new Map(), scan) : shareOf(state, gate, unacceptedChanges(tree, state, scan))
  const changes = found.toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const judged = changes.filter(({ path }) => !isShared(state, pathKey(path, state.foldCase)))
  const text = gate.id !== null && gate.spec.files.length === 0 ? (summary ?? gate.summary) : undefined
  return { hash: digest(JSON.stringify([judged, text])), changes }
}

export async function measure(tree: Tree, state: State, gate: Gate, summary?: string): Promise<Measurement> {
  return measurementOf(tree, state, gate, await scanTree(tree, state, gate.id === null ? undefined : gate), summary)
}
