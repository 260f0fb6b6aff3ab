// Accepted work that an outside edit has taken out of the workspace. The campaign cannot complete past it unasked.
import { grouped } from '../../base/group-by.ts'
import { pathKey } from '../../base/paths.ts'
import { listed } from '../../base/text.ts'
import { queueDecision } from '../decisions/queue.ts'
import type { Event, PatchedFile } from '../events.ts'
import { isByproduct } from '../files/changes.ts'
import { gateAt, type Ticket } from '../milestones/attempts.ts'
import { isAccepted } from '../milestones/status.ts'
import { deliveriesOf } from '../milestones/track.ts'
import type { Patch, State } from '../state.ts'
import { fileKey, patchOf } from './patches.ts'

/** The files of accepted patches that the owner, somebody unknown or a call without leave has changed since. */
export function editedSinceAcceptance(state: State): PatchedFile[] {
  const { outside, unclear } = state.patches
  const lastOrder = (patch: Patch, path: string): number => patch.get(path)?.at(-1)?.order ?? 0
  const isBreached = (path: string): boolean => state.breaches.get(pathKey(path, state.foldCase))?.ambiguous === false
  return deliveriesOf(state)
    .filter(isAccepted)
    .flatMap(({ id }) => {
      const patch = patchOf(state, id)
      const isEdited = (path: string): boolean =>
        Math.max(lastOrder(outside, path), lastOrder(unclear, path)) > lastOrder(patch, path)
      return [...patch.keys()]
        .filter((path) => isEdited(path) || isBreached(path))
        .filter((path) => !isByproduct(state, path))
        .map((path) => ({ milestone: id, path }))
    })
    .filter((file) => state.missingWork.get(fileKey(file))?.ruling !== 'allowed')
}

/** Those that the owner wants back. */
export function toReinstate(state: State): PatchedFile[] {
  return [...state.missingWork.values()].filter(({ ruling }) => ruling === 'put-back')
}

export function askAboutMissing(state: State, ticket: Ticket, files: PatchedFile[]): Event[] {
  if (gateAt(state, ticket)?.status !== 'checking') return []
  return [queueDecision(state, { kind: 'missing', milestone: null, files })]
}

export function missingText(files: readonly PatchedFile[]): string {
  const byMilestone = grouped(files, ({ milestone }) => milestone)
  return [...byMilestone].map(([id, own]) => `${listed(own.map(({ path }) => path))} (of ${id})`).join('; ')
}
