// Puts breached files back as they were. Nothing is lost: what it replaces, or cannot put back, is set aside.
import { copyFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Refusal } from '../../base/refusal.ts'
import type { FileChange } from '../../engine/events.ts'
import { restorable } from '../../engine/files/breaches.ts'
import { holdsFile } from '../../engine/files/claims.ts'
import type { AgentActor } from '../../engine/team/actors.ts'
import { isSaved } from '../../workspace/content.ts'
import { applyChanges } from '../../workspace/shelf.ts'
import type { Tree } from '../../workspace/tree.ts'
import type { Campaign } from '../campaign.ts'
import type { Driver } from '../driver.ts'
import { rulingOn, targetOf } from './targets.ts'

export interface Restoration {
  /** For the caller to record. */
  changes: FileChange[]
  /** Written again since the breach, and left alone. */
  blocked: string[]
  /** The folder that holds what was replaced. */
  replacedIn: string | undefined
  /** The folder that holds the earlier content of the blocked files. */
  earlierIn: string | undefined
}

/** Restores the breaches at or below `place`. */
export async function restoreFiles(
  campaign: Campaign,
  { tree, sweeper }: Driver,
  actor: AgentActor,
  place: string,
): Promise<Restoration> {
  const breaches = restorable(campaign.current(), actor, place).filter(({ before }) => isSaved(before))
  // What has been put there since may be the owner's, unless the caller holds the file.
  const undoing = breaches.map(({ path, before, after }) => ({
    path,
    before: mayOverwrite(campaign, actor, path) ? tree.capture(path) : after,
    after: before,
  }))
  const replaced = undoing.filter(({ path, before }) => before !== null && before === tree.capture(path))
  const replacedIn = replaced.length > 0 ? setAside(tree, 'replaced', replaced, 'before') : undefined
  const paths = undoing.map(({ path }) => path)
  const blocked = await sweeper.excusing(paths, () => applyChanges(tree, undoing))
  const left = undoing.filter(({ path, after }) => blocked.includes(path) && after !== null)
  const earlierIn = left.length > 0 ? setAside(tree, 'earlier', left, 'after') : undefined
  return { changes: undoing.filter(({ path }) => !blocked.includes(path)), blocked, replacedIn, earlierIn }
}

function mayOverwrite(campaign: Campaign, actor: AgentActor, path: string): boolean {
  if (!holdsFile(campaign.current(), actor, path)) return false
  return !(rulingOn(campaign, actor, targetOf(campaign, `${campaign.root}/${path}`)) instanceof Refusal)
}

/** Copies files to where a person can pick them up, and returns that folder. One too large to save is copied as it is. */
function setAside(tree: Tree, name: string, files: FileChange[], side: 'before' | 'after'): string {
  const folder = join(tree.savedFolder, 'restores', `${Date.now()}-${name}`)
  for (const { path, [side]: version } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    if (isSaved(version)) tree.content.put(join(folder, path), version)
    else copyFileSync(join(tree.root, path), join(folder, path))
  }
  return folder
}
