// Which changes to the tree count as work, and so can make a check or a verdict stale.
import { pathKey } from '../../base/paths.ts'
import type { Measurement, Version } from '../events.ts'
import { isCode, isTestMaterial } from '../proof/test-files.ts'
import type { State } from '../state.ts'
import { isInCommonUse, isShared } from './claims.ts'
import { covers, names } from './path-set.ts'

/** A file's name with its numbers and hashes blurred, so that report-1.xml and report-2.xml are one kind. */
export function kindOfFile(key: string): string {
  const slash = key.lastIndexOf('/') + 1
  return key.slice(0, slash) + key.slice(slash).replace(/[\da-f]+/gi, (run) => (/\d/.test(run) ? '#' : run))
}

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|cs|swift|rb|php|c|cc|cpp|h|hpp|m|ex|exs|dart|lua|sh|ps1|sql)$/i

export const isSource = (path: string): boolean => SOURCE.test(path)

/** What the files under a gate's judgement held when it was measured. */
export function versionsIn({ changes, beside = [] }: Measurement): Map<string, Version> {
  return new Map([...changes, ...beside].map(({ path, after }) => [path, after]))
}

/** The files that differ between two measurements, leaving out those that may change under a verdict. */
export function drift(state: State, earlier: Measurement, later: Measurement): string[] {
  const [was, is] = [versionsIn(earlier), versionsIn(later)]
  const paths = new Set([...was.keys(), ...is.keys()])
  return [...paths].filter((path) => was.get(path) !== is.get(path) && canVoid(state, path))
}

/** A file that is neither code nor in the plan voids nothing. */
export function canVoid(state: State, path: string): boolean {
  return isJudged(state, path) && (!isIncidental(state, path) || state.checkpoints.has(path))
}

/** It is no code, the plan does not reach it, and no agent has written it by name: a log, a cache, a database. */
export function isIncidental(state: State, path: string): boolean {
  const key = pathKey(path, state.foldCase)
  const isPlanned = covers(state.declared, key) || state.leases.has(key) || isShared(state, key)
  return isByproduct(state, path) || (!isSource(key) && !isTestMaterial(key) && !isPlanned && !state.written.has(key))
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
