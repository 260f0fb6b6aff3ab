// Takes a patch out of the workspace, or puts one in, by three-way merge.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../../base/digest.ts'
import { grouped } from '../../base/group-by.ts'
import { pathKey } from '../../base/paths.ts'
import { eachPaced } from '../../base/yielding.ts'
import type { Conflict, FileChange, Version } from '../../engine/events.ts'
import { isInCommonUse } from '../../engine/files/claims.ts'
import { endMove, type Move, unmovedBy } from '../../engine/patches/moves.ts'
import { patchOf } from '../../engine/patches/patches.ts'
import type { State } from '../../engine/state.ts'
import { removeOutputs } from '../../workspace/build-outputs.ts'
import { isSaved } from '../../workspace/content.ts'
import { merge, type Merge } from '../../workspace/merge.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import { applyChanges, keepCopy } from '../../workspace/shelf.ts'
import { Tree } from '../../workspace/tree.ts'
import type { Records, Rule, Workspace } from '../records.ts'
import { finishSwaps } from '../runs/end-swap.ts'
import { takenOut } from './view.ts'

type Keeper = Pick<Records, 'current' | 'commit'>

export interface Merges {
  changes: FileChange[]
  conflicts: Conflict[]
}

/** `mergeInto` gives what a file is to hold in place of its present content. */
export async function mergesFor(
  tree: Tree,
  paths: string[],
  mergeInto: (path: string, now: Version) => Merge,
): Promise<Merges> {
  const merges: Merges = { changes: [], conflicts: [] }
  await eachPaced(paths, (path) => {
    const now = tree.capture(path)
    // A folder on the way may have become a link, or a folder of somebody else's may stand where the file stood.
    const isFolder = now === null && lstatIfPresent(join(tree.root, path))?.isDirectory() === true
    const isBlocked = !tree.isDirect(path) || (isFolder && !paths.some((other) => other.startsWith(`${path}/`)))
    const merged = mergeInto(path, now)
    if (!('version' in merged)) merges.conflicts.push({ path, lines: merged.conflicts })
    else if (merged.version === now) return
    else if (isBlocked) merges.conflicts.push({ path, lines: [] })
    else merges.changes.push({ path, before: now, after: merged.version })
  })
  return merges
}

export function mergesOut(tree: Tree, state: State, milestone: string): Promise<Merges> {
  const paths = [...patchOf(state, milestone).keys()]
  return mergesFor(tree, paths, (path, now) => takenOut(tree, state, milestone, path, now))
}

/** False if the patch has a version of this file that was too large to save. */
export const wasSaved = (state: State, milestone: string, path: string): boolean =>
  (patchOf(state, milestone).get(path) ?? []).every(({ before, after }) => isSaved(before) && isSaved(after))

export function mergesIn(tree: Tree, state: State, changes: readonly FileChange[]): Promise<Merges> {
  const byFile = grouped(changes, ({ path }) => path)
  return mergesFor(tree, [...byFile.keys()], (path, now) => {
    const isCommon = isInCommonUse(state, pathKey(path, state.foldCase))
    return (byFile.get(path) ?? []).reduce<Merge>(
      (soFar, change) => ('version' in soFar ? merge(tree.content, soFar.version, change, isCommon) : soFar),
      { version: now },
    )
  })
}

/** Copies the files as the milestone left them to a folder of their own, and gives the move that takes them out. */
export async function shelvingOf(
  tree: Tree,
  state: State,
  purpose: 'shelve' | 'undo',
  milestone: string,
  { changes, conflicts }: Merges,
): Promise<Move> {
  // Named by its content too, since a copy of the workspace shelves into the same saved folder.
  const name = `${milestone}-${state.steps}-${digest(JSON.stringify([tree.root, changes])).slice(0, 6)}`
  const folder = join(tree.savedFolder, 'shelves', name)
  const patch = patchOf(state, milestone)
  mkdirSync(folder, { recursive: true })
  await eachPaced(changes, ({ path, before }) => keepCopy(tree, folder, path, before))
  await eachPaced(conflicts, ({ path }) => {
    const version = patch.get(path)?.at(-1)?.after ?? null
    if (tree.content.has(version)) keepCopy(tree, folder, path, version)
  })
  return { type: 'move-begun', purpose, milestone, changes, conflicts, folder }
}

/**
 * `plan` gives the rule that records the move, and is asked once nobody else is writing those files. Nothing stops a
 * move that has begun. Returns the paths that were left as they were.
 */
export function moveFiles(
  records: Keeper,
  { tree, sweeper }: Workspace,
  paths: string[],
  plan: () => Promise<Rule>,
): Promise<string[]> {
  const work = async (): Promise<string[]> => {
    const rule = await plan()
    tree.content.flush()
    const move = records.commit(rule).find((event) => event.type === 'move-begun')
    return move ? unmovedBy(move, await finishMove(records, tree, move)) : []
  }
  return sweeper ? sweeper.moving(paths, work) : work()
}

/** Puts changes into the workspace as a milestone's own. The `withheld` files are known to conflict. */
export function moveIn(
  records: Keeper,
  workspace: Workspace,
  purpose: 'return' | 'reinstate',
  milestone: string,
  changes: readonly FileChange[],
  withheld: Conflict[] = [],
): Promise<string[]> {
  const paths = changes.map(({ path }) => path)
  return moveFiles(records, workspace, paths, async () => {
    const merges = await mergesIn(workspace.tree, records.current(), changes)
    const conflicts = [...withheld, ...merges.conflicts]
    return () => [{ type: 'move-begun', purpose, milestone, changes: merges.changes, conflicts }]
  })
}

/** Those that a kill cut off. Doing a file twice changes nothing, so two processes may both come here. */
export async function finishMoves(records: Keeper, { tree }: Workspace): Promise<void> {
  await finishSwaps(records, tree)
  for (const move of records.current().moves.values()) await finishMove(records, tree, move)
}

async function finishMove(records: Keeper, tree: Tree, { milestone, changes }: Move): Promise<string[]> {
  const stuck = await applyChanges(tree, changes)
  const removed = changes.filter(({ path, after }) => after === null && !stuck.includes(path))
  removeOutputs(
    tree,
    removed.map(({ path }) => path),
  )
  records.commit((state) => endMove(state, milestone, stuck))
  return stuck
}
