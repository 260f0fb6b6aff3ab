// What has changed, read from the files and never from an agent's word.
import { digest } from '../base/digest.ts'
import { pathKey } from '../base/paths.ts'
import type { FileChange, Measurement, Version } from '../engine/events.ts'
import { isByproduct } from '../engine/files/changes.ts'
import { answersFor, isInCommonUse, isShared } from '../engine/files/claims.ts'
import { isActive } from '../engine/milestones/status.ts'
import { milestonesOf, type Gate, type Milestone, type State } from '../engine/state.ts'
import { UNAUDITED, type SinceAudit } from '../engine/views/report.ts'
import { hasSnapshot, Tree, type Scan } from '../workspace/tree.ts'

const RECENT_MS = 300

const lastScans = new WeakMap<Tree, { scan: Scan; at: number; activityCount: number; declared: State['declared'] }>()

/** Reads the whole tree, or only where one milestone's files can be. */
export async function scanTree(tree: Tree, state: State, milestone?: Milestone): Promise<Scan> {
  const { activityCount, declared } = state
  const within = milestone && [...milestone.paths.keys(), ...milestone.leases, ...milestone.sharedEdits.keys()]
  const scan = await tree.scan(declared.keys(), state.checkpoints.keys(), within)
  if (!milestone) lastScans.set(tree, { scan, at: performance.now(), activityCount, declared })
  return scan
}

/** The scan that a submission or a check has only just made, if nobody has acted since; otherwise a new one. */
export async function recentScan(tree: Tree, state: State): Promise<Scan> {
  const last = lastScans.get(tree)
  const isCurrent =
    last?.activityCount === state.activityCount &&
    last.declared === state.declared &&
    performance.now() - last.at < RECENT_MS
  return isCurrent ? last.scan : scanTree(tree, state)
}

export function changesFrom(tree: Tree, overlay: ReadonlyMap<string, Version>, scan: Scan): FileChange[] {
  return [...new Set([...scan.differing, ...overlay.keys()])].flatMap((path) => {
    const before = (overlay.has(path) ? overlay.get(path) : tree.snapshot.files.get(path)) ?? null
    const after = scan.files.get(path) ?? null
    return before === after ? [] : { path, before, after }
  })
}

/** Identifies the whole tree's content, apart from what checks leave behind. */
export function contentHash(tree: Tree, state: State, scan: Scan): string {
  const paths = changesFrom(tree, new Map(), scan)
    .map(({ path }) => path)
    .filter((path) => !isByproduct(state, path))
    .toSorted()
  return digest(JSON.stringify([state.id, paths.map((path) => [path, scan.files.get(path)])]))
}

/** Everything that differs from the snapshot with accepted work laid over it. */
export function unacceptedChanges(tree: Tree, state: State, scan: Scan): FileChange[] {
  return changesFrom(tree, state.checkpoints, scan)
}

export function shareOf(state: State, milestone: Milestone, changes: readonly FileChange[]): FileChange[] {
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
    const shared = isShared(state, key) || (milestone.sharedEdits.has(key) && !state.leases.has(key))
    return shared ? milestone.sharedEdits.get(key) === true : answersFor(state, milestone, key)
  })
}

/** The unaccepted edits of every running milestone but this gate's. */
export function peerEdits(tree: Tree, state: State, gate: Gate, scan: Scan): FileChange[] {
  const peers = milestonesOf(state).filter((milestone) => isActive(milestone) && milestone !== gate)
  return peers.flatMap((peer) => editsOf(tree, state, peer, scan))
}

export function without(scan: Scan, edits: readonly FileChange[]): Scan {
  const files = new Map(scan.files)
  for (const { path, before } of edits) {
    if (before === null) files.delete(path)
    else files.set(path, before)
  }
  return { ...scan, files, differing: [...scan.differing, ...edits.map(({ path }) => path)] }
}

/** A milestone's own change or, for the final gate, the whole campaign's. */
export function measurementOf(tree: Tree, state: State, gate: Gate, scan: Scan, summary?: string): Measurement {
  const isOwn = (milestone: Milestone, key: string): boolean =>
    answersFor(state, milestone, key) || milestone.sharedEdits.get(key) === true
  const found =
    gate.kind === 'final'
      ? changesFrom(tree, new Map(), scan)
      : unacceptedChanges(tree, state, scan).filter(({ path }) => isOwn(gate, pathKey(path, state.foldCase)))
  const changes = found.toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const judged = changes.filter(({ path }) => !isInCommonUse(state, pathKey(path, state.foldCase)))
  const text = gate.kind === 'milestone' && gate.spec.files.length === 0 ? (summary ?? gate.summary) : undefined
  return { hash: digest(JSON.stringify([judged, text])), changes }
}

export async function measure(tree: Tree, state: State, gate: Gate, summary?: string): Promise<Measurement> {
  return measurementOf(
    tree,
    state,
    gate,
    await scanTree(tree, state, gate.kind === 'final' ? undefined : gate),
    summary,
  )
}

/** Without the driver's tree it only reads, so it is safe from any process. */
export async function changedSinceAudit(root: string, state: State, driven?: Tree): Promise<SinceAudit> {
  const { measured, verdicts } = state.final
  if (!measured || verdicts.at(-1)?.hash !== measured.hash) return UNAUDITED
  if (!driven && !hasSnapshot(state.saved)) return { kind: 'unknown' }
  const tree = driven ?? new Tree(root, state.saved, state.foldCase, { saves: false })
  const audited = new Map(measured.changes.map(({ path, after }) => [path, after]))
  const paths = changesFrom(tree, audited, await scanTree(tree, state)).map(({ path }) => path)
  return { kind: 'compared', changed: paths.filter((path) => !isByproduct(state, path)) }
}
