// Where a driver notes the calls under way, and how far it has read git's reflogs, for the next driver.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { renamePatiently } from '../../base/atomic-write.ts'
import { StateFolder } from '../../store/folder.ts'
import { SavedFolder } from '../../store/saved-content.ts'
import { workspaceTag } from '../../workspace/scratch-places.ts'
import type { Tree } from '../../workspace/tree.ts'

type Notes = Record<'calls' | 'reflog', string>

/** A copy of the workspace shares its saved content, so each has its own. */
export function notesOf({ root, savedFolder }: Pick<Tree, 'root' | 'savedFolder'>): Notes {
  const own = join(savedFolder, workspaceTag(root))
  return { calls: `${own}-calls.jsonl`, reflog: `${own}-reflog.json` }
}

/** A workspace that was moved takes its notes along, or a worker's last edits would pass for the owner's. */
export function bringNotesAlong(tree: Tree): void {
  const saved = new SavedFolder(tree.savedFolder)
  const [former = tree.root] = saved.workspaces
  const wasMoved = !existsSync(new StateFolder(former).journalPath) || saved.isFor(new StateFolder(tree.root))
  if (former === tree.root || !wasMoved) return
  const [from, to] = [notesOf({ root: former, savedFolder: tree.savedFolder }), notesOf(tree)]
  for (const kind of ['calls', 'reflog'] as const) if (existsSync(from[kind])) renamePatiently(from[kind], to[kind])
}
