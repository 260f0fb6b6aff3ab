// Which changes to the tree count as work, and so can make a check or a verdict stale.
import { pathKey } from '../../base/paths.ts'
import type { Measurement, Version } from '../events.ts'
import { isCode } from '../proof/test-files.ts'
import type { State } from '../state.ts'
import { isInCommonUse, isShared } from './claims.ts'
import { names } from './path-set.ts'

/** A file's name with its numbers and hashes blurred, so that report-1.xml and report-2.xml are one kind. */
export function kindOfFile(key: string): string {
  const slash = key.lastIndexOf('/') + 1
  return key.slice(0, slash) + key.slice(slash).replace(/[\da-f]+/gi, (run) => (/\d/.test(run) ? '#' : run))
}

/** The files that differ between two measurements, leaving out those that may change under a verdict. */
export function drift(state: State, earlier: Measurement, later: Measurement): string[] {
  const versionsIn = ({ changes }: Measurement): Map<string, Version> =>
    new Map(changes.map(({ path, after }) => [path, after]))
  const [was, is] = [versionsIn(earlier), versionsIn(later)]
  const paths = new Set([...was.keys(), ...is.keys()])
  return [...paths].filter((path) => was.get(path) !== is.get(path) && isJudged(state, path))
}

export function isJudged(state: State, path: string): boolean {
  return !isInCommonUse(state, pathKey(path, state.foldCase)) && !isByproduct(state, path)
}

export function isByproduct(state: State, path: string): boolean {
  const key = pathKey(path, state.foldCase)
  return state.byproducts.has(kindOfFile(key)) && !isAuthored(state, key) && !isShared(state, key)
}

/** Of the files that moved while checks ran, those that no agent wrote and no plan names are the checks' own output. */
export function byproductsAmong(state: State, paths: readonly string[]): string[] {
  return paths.filter((path) => !isAuthored(state, pathKey(path, state.foldCase)))
}

/** Code always counts, or a check could rewrite the very work that it passed. */
function isAuthored(state: State, key: string): boolean {
  return isCode(key) || state.written.has(key) || names(state.declared, key)
}
