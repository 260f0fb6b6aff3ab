// The part of the fold that keeps each maker's patch, and what each file was last seen to hold.
import type { EventOf, FileChange, Maker } from '../events.ts'
import { known, type Draft, type Handlers, type Milestone, type PatchDraft } from '../state.ts'
import { toReinstate } from './missing.ts'
import { isHeldBack, takesOut, unmovedBy } from './moves.ts'
import { LARGE_SAVED_BYTES } from './needed.ts'
import { fileKey } from './patches.ts'

export const PATCH_HANDLERS = {
  'patches-begun'(draft) {
    draft.tracksPatches = true
  },
  'files-changed'(draft, { by, changes }) {
    const patch = patchFor(draft, by)
    for (const change of changes) {
      addStep(draft, patch, change)
      // The owner's edits are never taken out, so only that there were some, and the latest, are worth keeping.
      if (by.kind === 'outside') patch.get(change.path)?.splice(1, (patch.get(change.path)?.length ?? 0) - 2)
      if (by.kind === 'lead') draft.leadWrites.add(change.path)
    }
  },
  'file-disowned'(draft, { milestone, path }) {
    const patch = patchFor(draft, { kind: 'milestone', milestone })
    const { unclear } = draft.patches
    const steps = [...(unclear.get(path) ?? []), ...(patch.get(path) ?? [])]
    unclear.set(
      path,
      steps.toSorted((a, b) => a.order - b.order),
    )
    patch.delete(path)
  },
  'changes-put-back'(draft, event) {
    draft.putBack.push(event)
    if (!draft.approved) return
    for (const change of event.changes)
      if (event.stuck.includes(change.path)) addStep(draft, draft.patches.unclear, change)
  },
  'move-begun'(draft, move) {
    draft.moves.set(move.milestone, move)
  },
  'move-ended'(draft, { milestone, stuck }) {
    const move = known(draft.moves, milestone, 'move')
    const patch = patchFor(draft, { kind: 'milestone', milestone })
    const left = new Set(unmovedBy(move, stuck))
    const moved = move.changes.filter(({ path }) => !left.has(path))
    draft.moves.delete(milestone)
    for (const { path, after } of moved) draft.versions.set(path, after)
    if (takesOut(move)) {
      if (isHeldBack(move)) return
      for (const path of patch.keys()) if (!left.has(path)) patch.delete(path)
    } else if (move.purpose === 'reinstate') {
      for (const file of toReinstate(draft)) if (file.milestone === milestone) draft.missingWork.delete(fileKey(file))
    } else {
      for (const change of moved) addStep(draft, patch, change)
    }
  },
  'saved-measured'(draft, { bytes }) {
    draft.savedBytes = bytes >= LARGE_SAVED_BYTES ? bytes : undefined
  },
} satisfies Partial<Handlers>

function patchFor({ patches }: Draft, maker: Maker): PatchDraft {
  if (maker.kind !== 'milestone') return patches[maker.kind]
  const patch = patches.milestones.get(maker.milestone) ?? new Map()
  patches.milestones.set(maker.milestone, patch)
  return patch
}

/** A change that goes on from the last one joins it, so a file that is written a hundred times has two versions. */
function addStep(draft: Draft, patch: PatchDraft, { path, before, after }: FileChange): void {
  draft.versions.set(path, after)
  const steps = patch.get(path) ?? []
  const joined = steps.at(-1)?.after === before ? steps.pop() : undefined
  const from = joined ? joined.before : before
  if (from !== after) steps.push({ path, before: from, after, order: ++draft.editCount })
  if (steps.length > 0) patch.set(path, steps)
  else patch.delete(path)
}

/** A restore undoes a breach, so it counts for whichever patch the breach is in, and cancels it there. */
export function noteRestored(draft: Draft, change: FileChange): void {
  const { milestones, lead, unclear } = draft.patches
  const cancels = (patch: PatchDraft): boolean => {
    const last = patch.get(change.path)?.at(-1)
    return last !== undefined && last.after === change.before
  }
  addStep(draft, [...milestones.values(), lead].find(cancels) ?? unclear, change)
}

// A campaign that was begun without patches has only its checkpoints and shelves to tell them by.

export function patchFromCheckpoint(draft: Draft, { id, origins, measured }: Milestone): void {
  const patch = patchFor(draft, { kind: 'milestone', milestone: id })
  for (const { path, before, after } of measured?.changes ?? []) {
    const found = origins.get(path)
    addStep(draft, patch, { path, before: found === undefined ? before : found, after })
  }
}

export function patchFromShelf(draft: Draft, { milestone, shelf }: EventOf<'edits-shelved'>): void {
  for (const { path, before } of shelf) {
    draft.patches.milestones.get(milestone)?.delete(path)
    draft.versions.set(path, before)
  }
}
