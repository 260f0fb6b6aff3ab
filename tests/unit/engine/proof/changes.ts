// Changes to a project, and what the rules of proof make of them.
import { expect } from 'vitest'
import type { CheckReach } from '../../../../src/engine/proof/discovery.ts'
import { outline } from '../../../../src/engine/proof/outline.ts'
import { findWeakenings, type TestRuns } from '../../../../src/engine/proof/weakening.ts'

export type Change = [path: string, before: string | null, after: string | null]

/** In `to`, `$&` stands for the text that is replaced. */
export type Edit = [when: string, given: { path: string; text: string }, from: string, to: string]

export const REACH: CheckReach = {
  programs: new Set(['make']),
  paths: [],
  packageScripts: new Set(['']),
  hadTests: true,
}

export const changeOf = ([path, before, after]: Change) => ({ path, before, after })

export const found = (changes: Change[], reach: Partial<CheckReach> = {}, runs?: Partial<TestRuns>) =>
  findWeakenings(
    changes.map(changeOf),
    { ...REACH, ...reach },
    () => false,
    runs && { isPlanned: () => false, ...runs },
  )

export function afterEdit({ path, text }: Edit[1], from: string, to: string) {
  expect(text).toContain(from)
  // Touching the code under test excuses nothing.
  const touched: Change = ['src/math.js', 'export const add = 1', 'export const add = 1 // touched']
  return found([touched, [path, text, text.replace(from, to)]])
}

/** The statements of a file in which each added line starts with "+". The others are the kept ones. */
export function marked(path: string, text: string) {
  const rows = text.split('\n')
  const all = outline(text.replace(/^\+/gm, ''), path)
  return { all, kept: new Set(all.filter(({ line }) => !rows[line - 1]!.startsWith('+'))) }
}
