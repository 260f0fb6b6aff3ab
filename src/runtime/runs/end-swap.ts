// Gives swapped files their own content back, and loses nothing that was saved meanwhile.
import { listed } from '../../base/text.ts'
import type { Event, FileChange } from '../../engine/events.ts'
import { isLockfile, reversed } from '../../engine/patches/moves.ts'
import { notify } from '../../engine/team/inbox.ts'
import { removeOutputs } from '../../workspace/build-outputs.ts'
import { forgetBytecode } from '../../workspace/bytecode.ts'
import { mergeWhatFits } from '../../workspace/merge.ts'
import { applyChange, applyChanges, asideFolder, keepCopy } from '../../workspace/shelf.ts'
import type { Tree } from '../../workspace/tree.ts'
import type { Records } from '../records.ts'

type Keeper = Pick<Records, 'current' | 'commit'>

/** Those that a kill cut off, newest first. Putting a file back twice changes nothing. */
export async function finishSwaps(records: Keeper, tree: Tree): Promise<void> {
  for (const [swap, changes] of [...records.current().swaps].toReversed()) await endSwap(records, tree, swap, changes)
}

/** Files are written anew and not renamed back, since a build tool takes an old time for an unchanged file. */
export async function endSwap(
  records: Keeper,
  tree: Tree,
  swap: number,
  changes: readonly FileChange[],
): Promise<void> {
  const clashed = new Set(await applyChanges(tree, changes.map(reversed)))
  // What a check writes again by itself gives way to the work.
  for (const { path, before } of changes) {
    const isRemade = clashed.has(path) && (isLockfile(path) || !tree.guards(path, records.current().declared))
    if (isRemade && applyChange(tree, { path, before: tree.capture(path), after: before })) clashed.delete(path)
  }
  removeOutputs(
    tree,
    changes.filter(({ before }) => before === null).map(({ path }) => path),
  )
  const folder = asideFolder(tree, 'saved-during-a-check')
  for (const change of changes) if (clashed.has(change.path)) keepBoth(tree, folder, change)
  forgetBytecode(
    tree,
    changes.map(({ path }) => path),
  )
  const news = `Tell the owner: ${listed(clashed)} was saved while a check had other content in its place. The version that gave way is in ${folder}.`
  records.commit(({ swaps, lead }): Event[] => {
    if (!swaps.has(swap)) return []
    return [{ type: 'swap-ended', swap }, ...(clashed.size > 0 ? [notify(lead, news)] : [])]
  })
}

/** What was saved meanwhile wins where it clashes, unless the file was there only for the run. */
function keepBoth(tree: Tree, folder: string, change: FileChange): void {
  const { path, before: own } = change
  const saved = tree.capture(path)
  keepCopy(tree, folder, path, own ?? saved)
  const after = own === null ? null : mergeWhatFits(tree.content, saved, reversed(change))
  applyChange(tree, { path, before: saved, after })
}
