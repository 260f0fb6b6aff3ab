// The trees, besides the true one, on which a check is run to see what it proves.
import type { CheckReach } from './discovery.ts'
import { configKind, isCode, isTestMaterial } from './test-files.ts'
import type { TextChange } from './text-change.ts'

export interface Replacement {
  path: string
  /**
   * Null for no file. Where it equals the change's `before`, put back the stored version and not this text, which
   * lacks the file's mode and byte-order mark and only stands for binary content.
   */
  text: string | null
}

const putBack = ({ path, before }: TextChange): Replacement => ({ path, text: before })

/** The approved tests, and what runs them, with the new code. Empty if the change touches neither. */
export function asApproved(
  changes: TextChange[],
  reach: CheckReach,
  isPlanned: (path: string) => boolean,
): Replacement[] {
  const guarded = changes.filter(
    ({ path }) => !isPlanned(path) && (isTestMaterial(path) || configKind(path, reach.programs) === 'runner'),
  )
  return guarded.some(({ before }) => before !== null) ? guarded.map(putBack) : []
}

/** The new tests with the code as it was. Empty unless the change holds both. */
export function withoutCode(changes: TextChange[], reach: CheckReach): Replacement[] {
  const hasTests = changes.some(({ path, after }) => after !== null && isTestMaterial(path))
  const code = changes.filter(({ path }) => isCode(path) && !isTestMaterial(path) && !configKind(path, reach.programs))
  return hasTests ? code.map(putBack) : []
}
