// Puts breached files back as they were. Nothing is lost: what it replaces, or cannot put back, is set aside.
import { Refusal } from '../../base/refusal.ts'
import type { FileChange } from '../../engine/events.ts'
import { restorable } from '../../engine/files/breaches.ts'
import { holdsFile } from '../../engine/files/claims.ts'
import { reversed } from '../../engine/patches/moves.ts'
import type { Breach } from '../../engine/state.ts'
import type { AgentActor } from '../../engine/team/actors.ts'
import { merge } from '../../workspace/merge.ts'
import { applyChanges, asideFolder, keepCopy } from '../../workspace/shelf.ts'
import { Tree } from '../../workspace/tree.ts'
import { Campaign } from '../campaign.ts'
import { Driver } from '../driver.ts'
import { rulingOn, targetOf } from './targets.ts'

export interface Restoration {
  restored: string[]
  /** Written again since the breach, in the same place, and left alone. */
  blocked: string[]
  /** The folder that holds what was replaced. */
  replacedIn: string | undefined
  /** The folder that holds the earlier content of the blocked files. */
  earlierIn: string | undefined
}

/** Restores the breaches at or below `place`. */
export function restoreFiles(
  campaign: Campaign,
  { tree, sweeper }: Driver,
  actor: AgentActor,
  place: string,
): Promise<Restoration> {
  const breaches = restorable(campaign.current(), actor, place).filter(({ before }) => tree.content.has(before))
  const paths = breaches.map(({ path }) => path)
  return sweeper.moving(paths, async () => {
    const planned = breaches.flatMap((breach) => restorationOf(campaign, tree, actor, breach))
    const replacedIn = setAside(tree, 'replaced', planned)
    const stuck = await applyChanges(tree, planned)
    const changes = planned.filter(({ path }) => !stuck.includes(path))
    if (changes.length > 0) campaign.commit(() => [{ type: 'files-restored', agent: actor.id, changes }])
    const restored = changes.map(({ path }) => path)
    const left = breaches.filter(({ path }) => !restored.includes(path))
    return { restored, blocked: left.map(({ path }) => path), replacedIn, earlierIn: setAside(tree, 'earlier', left) }
  })
}

/** Later edits stay. Only the file's holder may write over those that are in the way, and never over the owner's. */
function restorationOf(campaign: Campaign, tree: Tree, actor: AgentActor, breach: Breach): FileChange[] {
  const { path } = breach
  const now = tree.capture(path)
  const merged = now === breach.after ? { version: breach.before } : merge(tree.content, now, reversed(breach))
  if ('version' in merged) return [{ path, before: now, after: merged.version }]
  const isOwners = campaign.current().patches.outside.has(path)
  return !isOwners && mayOverwrite(campaign, actor, path) ? [{ path, before: now, after: breach.before }] : []
}

function mayOverwrite(campaign: Campaign, actor: AgentActor, path: string): boolean {
  if (!holdsFile(campaign.current(), actor, path)) return false
  return !(rulingOn(campaign, actor, targetOf(campaign, `${campaign.root}/${path}`)) instanceof Refusal)
}

/** Keeps what each file held before its change, and returns where, if there was anything. */
function setAside(tree: Tree, name: string, changes: readonly FileChange[]): string | undefined {
  const present = changes.filter(({ before }) => before !== null)
  if (present.length === 0) return undefined
  const folder = asideFolder(tree, name)
  for (const { path, before } of present) keepCopy(tree, folder, path, before)
  return folder
}
