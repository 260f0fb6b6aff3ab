// The part of the fold that tracks who holds, wrote and damaged which files.
import type { EventOf } from '../events.ts'
import { dismissMembers, dropRequests } from '../milestones/transitions.ts'
import { pathKey } from './globs.ts'
import { covers } from './path-set.ts'
import { milestoneOf, type Milestone, type State } from '../state.ts'

function lease(state: State, id: string, path: string): Milestone {
  const [milestone, key] = [milestoneOf(state, id), pathKey(path, state.foldCase)]
  state.leases.set(key, id)
  milestone.leases.add(key)
  milestone.requests.delete(key)
  return milestone
}

export const FILE_HANDLERS = {
  'file-leased'(state: State, { milestone, path, origin }: EventOf<'file-leased'>): void {
    lease(state, milestone, path).origins.set(path, origin)
    // Taking a file makes what it holds the taker's own work.
    state.breaches.delete(pathKey(path, state.foldCase))
  },
  'file-handed-over'(state: State, { milestone, path }: EventOf<'file-handed-over'>): void {
    lease(state, milestone, path).origins.delete(path)
  },
  'file-requested'(state: State, { milestone, path }: EventOf<'file-requested'>): void {
    milestoneOf(state, milestone).requests.set(pathKey(path, state.foldCase), path)
  },
  'file-released'(state: State, { milestone: id, path }: EventOf<'file-released'>): void {
    const [milestone, key] = [milestoneOf(state, id), pathKey(path, state.foldCase)]
    if (milestone.leases.delete(key)) state.leases.delete(key)
    if (covers(milestone.scope, key)) milestone.released.add(key)
    milestone.requests.delete(key)
  },
  'shared-file-edited'(state: State, { milestone: id, path, origin }: EventOf<'shared-file-edited'>): void {
    const [milestone, key] = [milestoneOf(state, id), pathKey(path, state.foldCase)]
    for (const other of state.milestones.values())
      if (other !== milestone && other.sharedEdits.has(key)) other.sharedEdits.set(key, false)
    if (milestone.sharedEdits.has(key)) return
    milestone.sharedEdits.set(key, true)
    milestone.origins.set(path, origin)
  },
  'milestone-taken-over'(state: State, { milestone: id }: EventOf<'milestone-taken-over'>): void {
    dismissMembers(state, (member) => member.milestone === id)
    dropRequests(state, milestoneOf(state, id))
    milestoneOf(state, id).takenOver = true
  },
  'milestone-handed-back'(state: State, { milestone }: EventOf<'milestone-handed-back'>): void {
    milestoneOf(state, milestone).takenOver = false
  },
  'grant-used'(state: State, { decision }: EventOf<'grant-used'>): void {
    if (state.grants.get(decision)?.once) state.grants.delete(decision)
  },
  // A record for the owner, from which nothing follows.
  'granted-write'(): void {},
  'breach-found'(state: State, { changes, holder, suspects, ambiguous }: EventOf<'breach-found'>): void {
    for (const change of changes) {
      const key = pathKey(change.path, state.foldCase)
      const earlier = state.breaches.get(key)
      // A second blow to the same file does not make the first one's result the good version.
      const before = earlier && !earlier.ambiguous && earlier.after === change.before ? earlier.before : change.before
      if (before === change.after) state.breaches.delete(key)
      else state.breaches.set(key, { ...change, before, holder, suspects, ambiguous })
    }
  },
  'files-restored'(state: State, { changes }: EventOf<'files-restored'>): void {
    for (const { path } of changes) state.breaches.delete(pathKey(path, state.foldCase))
  },
  'tool-used'(state: State, { outcome, path, writes = [], agent }: EventOf<'tool-used'>): void {
    if (outcome === 'refused') state.refusals++
    else if ((state.members.get(state.helpers.get(agent) ?? agent)?.kind ?? 'author') === 'author') state.stirrings++
    if (outcome !== 'ok') return
    const byLead = state.approved !== undefined && (state.helpers.get(agent) ?? agent) === state.lead
    for (const written of path === undefined ? writes : [path]) {
      const key = pathKey(written, state.foldCase)
      // A command's log is named too, and a later run of the check may rewrite it.
      if (path !== undefined) state.written.add(key)
      if (byLead && !covers(state.declared, key) && !state.leases.has(key)) state.leadWrites.add(written)
    }
  },
}
