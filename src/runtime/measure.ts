// What a gate is judged on, read from the files and never from an agent's word. Sweep first, so that the patches are current.
import { digest } from '../base/digest.ts'
import type { FileChange, Measurement, Version } from '../engine/events.ts'
import { canVoid, isByproduct, versionsIn } from '../engine/files/changes.ts'
import { isUnderJudgement, patchOf } from '../engine/patches/patches.ts'
import type { Gate, State } from '../engine/state.ts'
import { UNAUDITED, type SinceAudit } from '../engine/views/report.ts'
import { hasSnapshot, Tree, type Scan } from '../workspace/tree.ts'
import { changesOf, peerEdits } from './patches/view.ts'

/** The guarded files as they are now. */
export function scanTree(tree: Tree, state: State): Promise<Scan> {
  return tree.scan(state.declared.keys(), state.versions.keys())
}

/** How a scan differs from the snapshot with `overlay` laid over it. */
export function changesFrom(tree: Tree, overlay: ReadonlyMap<string, Version>, scan: Scan): FileChange[] {
  return [...new Set([...scan.differing, ...overlay.keys()])].flatMap((path) => {
    const before = (overlay.has(path) ? overlay.get(path) : tree.snapshot.files.get(path)) ?? null
    const after = scan.files.get(path) ?? null
    return before === after ? [] : { path, before, after }
  })
}

/** Identifies the whole tree's content as it is on record, apart from what checks leave behind. */
export function contentHash(tree: Tree, state: State): string {
  const standIns = [...state.swaps.values()].flat().map(({ path, after }): [string, Version] => [path, after])
  const changed = [...new Map([...state.versions, ...standIns])].filter(
    ([path, version]) => version !== (tree.snapshot.files.get(path) ?? null) && !isByproduct(state, path),
  )
  return digest(JSON.stringify([state.id, changed.toSorted()]))
}

export function without(scan: Scan, edits: readonly FileChange[]): Scan {
  const files = new Map(scan.files)
  for (const { path, before } of edits) {
    if (before === null) files.delete(path)
    else files.set(path, before)
  }
  return { ...scan, files, differing: [...scan.differing, ...edits.map(({ path }) => path)] }
}

/** The tree as it is on record, without the unaccepted edits of any milestone but this gate's. */
export function withoutPeers(tree: Tree, state: State, scan: Scan, gate?: Gate): Scan {
  // A call that is writing just now has not been credited yet.
  const unrecorded = changesFrom(tree, state.versions, scan)
  return without(scan, [...unrecorded, ...peerEdits(tree, state, gate)])
}

/** A milestone's patch or, for the final gate, all that the campaign's agents changed. */
export function measurementOf(tree: Tree, state: State, gate: Gate, summary?: string): Measurement {
  const { milestones, lead } = state.patches
  const changes = changesOf(
    tree,
    state,
    gate.kind === 'final' ? [...milestones.values(), lead] : [patchOf(state, gate.id)],
  )
  const shown = new Map(changes.map(({ path, after }) => [path, after]))
  const beside = [...state.versions]
    .map(([path, after]) => ({ path, before: tree.snapshot.files.get(path) ?? null, after }))
    .filter(({ path, before, after }) => after !== (shown.has(path) ? shown.get(path) : before))
    .filter(({ path }) => gate.kind === 'final' || isUnderJudgement(state, gate.id, path))
  const judged = [...versionsIn({ hash: '', changes, beside })].filter(([path]) => canVoid(state, path)).toSorted()
  const text = gate.kind === 'milestone' && gate.spec.files.length === 0 ? (summary ?? gate.summary) : undefined
  return { hash: digest(JSON.stringify([judged, text])), changes, beside }
}

/** Without the driver's tree it only reads, so it is safe from any process. */
export async function changedSinceAudit(root: string, state: State, driven?: Tree): Promise<SinceAudit> {
  const { measured, verdicts } = state.final
  if (!measured || verdicts.at(-1)?.hash !== measured.hash) return UNAUDITED
  if (!driven && !hasSnapshot(state.saved)) return { kind: 'unknown' }
  const tree = driven ?? new Tree(root, state.saved, state.foldCase, { saves: false })
  const paths = changesFrom(tree, versionsIn(measured), await scanTree(tree, state)).map(({ path }) => path)
  return { kind: 'compared', changed: paths.filter((path) => !isByproduct(state, path)) }
}
