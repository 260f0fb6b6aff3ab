// Keeps the saved content within its rule: what `neededVersions` names stays, and the versions that files have moved
// on from go.
import { eachPaced } from '../../base/yielding.ts'
import type { Version } from '../../engine/events.ts'
import { LARGE_SAVED_BYTES, neededVersions } from '../../engine/patches/needed.ts'
import type { State } from '../../engine/state.ts'
import { SavedFolder } from '../../store/saved-content.ts'
import { hashOf } from '../../workspace/content.ts'
import { Tree } from '../../workspace/tree.ts'
import type { Records } from '../records.ts'

/** Pruning reads the whole state, so it waits until this much has been stored. */
const PRUNE_EVERY_BYTES = 8 * 1024 * 1024
/** Of one file in one patch. It takes many versions of a text file to reach this, and a large one is never merged. */
const MAX_BETWEEN_BYTES = 4 * 1024 * 1024

const measuredAt = new WeakMap<Tree, number>()
const MEASURE_EVERY_BYTES = 64 * 1024 * 1024

/** While the campaign runs. */
export async function boundSavedContent(records: Pick<Records, 'current' | 'commit'>, tree: Tree): Promise<void> {
  const { content } = tree
  const written = content.bytesWritten
  if (written < PRUNE_EVERY_BYTES) return
  content.bytesWritten = 0
  prune(tree, records.current(), content.passed())
  const unmeasured = (measuredAt.get(tree) ?? 0) + written
  measuredAt.set(tree, unmeasured < MEASURE_EVERY_BYTES ? unmeasured : 0)
  if (unmeasured < MEASURE_EVERY_BYTES) return
  let bytes = 0
  await eachPaced(content.all(), (hash) => (bytes += content.sizeOf(hash)))
  records.commit(({ savedBytes }) =>
    bytes >= LARGE_SAVED_BYTES || savedBytes !== undefined ? [{ type: 'saved-measured', bytes }] : [],
  )
}

/** Once it has ended, when nothing but the journal can refer to a version. */
export function pruneAll(tree: Tree, state: State): void {
  if (state.approved) prune(tree, state, tree.content.all())
}

function prune(tree: Tree, state: State, hashes: string[]): void {
  // A copy of the workspace has a journal of its own, and may need other versions.
  if (hashes.length === 0 || new SavedFolder(tree.savedFolder).isHeldBeyond(tree.root)) return
  const { always, between } = neededVersions(state)
  const versions = [...tree.snapshot.files.values(), ...always, ...between.flatMap((each) => withinBudget(tree, each))]
  const needed = new Set(versions.filter((version) => version !== null).map(hashOf))
  for (const hash of hashes) if (!needed.has(hash)) tree.content.remove(hash)
}

function withinBudget({ content }: Tree, versions: Version[]): Version[] {
  let bytes = 0
  return versions.filter(
    (version) => version !== null && (bytes += content.sizeOf(hashOf(version))) <= MAX_BETWEEN_BYTES,
  )
}
