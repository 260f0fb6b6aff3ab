// Gives the changes that a sweep has found to their makers. What a verifier or an adviser changed is put back here.
import { join } from 'node:path'
import { grouped } from '../../base/group-by.ts'
import type { Event, FileChange, Suspect } from '../../engine/events.ts'
import { isByproduct } from '../../engine/files/changes.ts'
import { creditFor, recordChanges, recordPutBack } from '../../engine/patches/authorship.ts'
import { reversed } from '../../engine/patches/moves.ts'
import type { State } from '../../engine/state.ts'
import { UNCLEAR_FOLDER } from '../../engine/views/patches.ts'
import { applyChange, asideFolder, inWritingOrder, keepCopy } from '../../workspace/shelf.ts'
import { Tree } from '../../workspace/tree.ts'
import type { Records } from '../records.ts'
import { knownVersion, observed, type Finding } from './observe.ts'

/** `isOwners` says that git made the change for the owner, whatever calls were running. */
export function creditFindings(
  records: Pick<Records, 'current' | 'commit'>,
  tree: Tree,
  findings: Finding[],
  isOwners: (finding: Finding) => boolean = () => false,
): void {
  const state = records.current()
  const credited = findings
    // A call that named the file may have recorded it meanwhile.
    .filter(({ change }) => change.before === knownVersion(tree, state, change.path))
    .map((finding) => {
      const calls = isOwners(finding) ? [] : finding.calls
      const change = observed(tree, state, { ...finding, calls })
      if (calls.length === 1 || change.before === null) for (const { wrote } of calls) wrote.add(change.path)
      return { change, by: creditFor(state, change) }
    })
  if (credited.length === 0) return
  const made = credited.flatMap(({ change, by }) => (by.kind === 'reader' ? [] : { change, by }))
  for (const { change, by } of made) if (by.kind === 'unclear') keepEarlier(tree, state, change)
  const read = credited.flatMap(({ change, by }) => (by.kind === 'reader' ? { change, suspect: by.suspect } : []))
  const putBacks = [...grouped(read, ({ suspect }) => suspect.agent).values()].flatMap((group) =>
    group.slice(0, 1).flatMap(({ suspect }) =>
      putBack(
        tree,
        suspect,
        group.map(({ change }) => change),
      ),
    ),
  )
  records.commit((latest) => [...recordChanges(latest, made), ...putBacks])
}

function keepEarlier(tree: Tree, state: State, { path, before }: FileChange): void {
  if (!state.patches.unclear.has(path) && !isByproduct(state, path))
    keepCopy(tree, join(tree.savedFolder, UNCLEAR_FOLDER), path, before)
}

/** All at once, so that nobody reads or builds on the changed files meanwhile. */
export function putBack(tree: Tree, suspect: Suspect, found: readonly FileChange[]): Event[] {
  const changes = found.map(({ path, before, after }) => ({ path, before, after }))
  const folder = asideFolder(tree, `by-${suspect.role}`)
  for (const { path, after } of changes) keepCopy(tree, folder, path, after)
  const stuck = inWritingOrder(changes.map(reversed)).filter((change) => !applyChange(tree, change))
  return recordPutBack(
    suspect,
    changes,
    folder,
    stuck.map(({ path }) => path),
  )
}
