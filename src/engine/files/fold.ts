// The part of the fold that tracks who holds, wrote and damaged which files.
import { pathKey } from '../../base/paths.ts'
import { noteRestored } from '../patches/fold.ts'
import { findMilestone, milestoneOf, principalOf, type Draft, type Handlers, type MilestoneDraft } from '../state.ts'
import { covers } from './path-set.ts'

export const FILE_HANDLERS = {
  'file-leased'(draft, { milestone, path, origin }) {
    lease(draft, milestone, path).origins.set(path, origin)
    // Taking a file makes what it holds the taker's own work.
    draft.breaches.delete(pathKey(path, draft.foldCase))
  },
  'file-handed-over'(draft, { milestone, path }) {
    lease(draft, milestone, path).origins.delete(path)
  },
  'file-requested'(draft, { milestone, path }) {
    milestoneOf(draft, milestone).requests.set(pathKey(path, draft.foldCase), path)
  },
  'file-released'(draft, { milestone: id, path }) {
    const [milestone, key] = [milestoneOf(draft, id), pathKey(path, draft.foldCase)]
    if (milestone.leases.delete(key)) draft.leases.delete(key)
    if (covers(milestone.paths, key)) milestone.released.add(key)
    milestone.requests.delete(key)
  },
  'shared-file-edited'(draft, { milestone: id, path, origin }) {
    const [milestone, key] = [milestoneOf(draft, id), pathKey(path, draft.foldCase)]
    for (const other of draft.milestones.values())
      if (other !== milestone && other.sharedEdits.has(key)) other.sharedEdits.set(key, false)
    if (milestone.sharedEdits.has(key)) return
    milestone.sharedEdits.set(key, true)
    milestone.origins.set(path, origin)
  },
  'grant-used'(draft, { decision }) {
    if (draft.grants.get(decision)?.once) draft.grants.delete(decision)
  },
  'granted-write'(draft, { change }) {
    draft.replacedByGrants.add(change.before)
  },
  'breach-found'(draft, { changes, holder, suspects, ambiguous }) {
    for (const change of changes) {
      const key = pathKey(change.path, draft.foldCase)
      const earlier = draft.breaches.get(key)
      // A second blow to the same file does not make the first one's result the good version.
      const isSecondBlow = earlier !== undefined && !earlier.ambiguous && earlier.after === change.before
      const before = isSecondBlow ? earlier.before : change.before
      if (before === change.after) draft.breaches.delete(key)
      else draft.breaches.set(key, { ...change, before, holder, suspects, ambiguous })
    }
  },
  'files-restored'(draft, { changes }) {
    for (const change of changes) {
      draft.breaches.delete(pathKey(change.path, draft.foldCase))
      if (draft.tracksPatches) noteRestored(draft, change)
    }
  },
  'tool-used'(draft, { outcome, path, writes = [], agent, milestone, opaque }) {
    if (outcome === 'refused') return void draft.refusals++
    const principal = principalOf(draft, agent)
    const member = draft.members.get(principal)
    if (!member || member.kind === 'author') draft.activityCount++
    const own = member?.kind === 'author' ? findMilestone(draft, milestone) : undefined
    if (own && opaque) own.hasRunCommands = true
    if (opaque && principal === draft.lead)
      for (const each of draft.milestones.values()) each.hasRunCommands ||= each.takenOver
    if (outcome === 'failed') return
    // Not the files that a command names: its log is among them, and a later run of the check may rewrite that.
    if (path !== undefined) draft.written.add(pathKey(path, draft.foldCase))
    if (draft.approved && principal === draft.lead) noteLeadWrites(draft, path === undefined ? writes : [path])
  },
} satisfies Partial<Handlers>

function lease(draft: Draft, id: string, path: string): MilestoneDraft {
  const [milestone, key] = [milestoneOf(draft, id), pathKey(path, draft.foldCase)]
  draft.leases.set(key, id)
  milestone.leases.add(key)
  milestone.requests.delete(key)
  return milestone
}

/** Those that no milestone answers for, and so no verifier sees. */
function noteLeadWrites(draft: Draft, paths: readonly string[]): void {
  for (const path of paths) {
    const key = pathKey(path, draft.foldCase)
    if (!covers(draft.declared, key) && !draft.leases.has(key)) draft.leadWrites.add(path)
  }
}
