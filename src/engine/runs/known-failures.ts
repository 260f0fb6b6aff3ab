// Tests that were red before the work. The plan names those that are out of scope, and only they are excused.
import type { CheckRun } from '../events.ts'
import { surplus } from '../proof/rows.ts'
import type { State } from '../state.ts'

/** Runners and people put "::", " > ", "/", "." or a space between the parts of a name. */
const SEPARATORS = /[\s>›:/\\.#]+/g
const WITHIN_WORD = /^([\p{Ll}\p{Lu}]\p{Ll}|\p{Lu}\p{Lu}|\d\d)$/u
const NESTING = ['/', ' > ']

const plain = (name: string): string => name.replace(SEPARATORS, ' ').trim()

/** Without the case of a parametrised test, or the brackets of a method. */
const bare = (name: string): string =>
  (name.endsWith(']') ? name.slice(0, name.indexOf('[')) : name).replace(/\([^()]*\)$/, '')

/** "old" ends "is old" and "is_old", but not "threshold". */
function endsInWords(name: string, ending: string): boolean {
  const joint = name.slice(-ending.length - 1, name.length - ending.length + 1)
  return ending !== '' && name.endsWith(ending) && (name === ending || !WITHIN_WORD.test(joint))
}

const isCalled = (test: string, known: string): boolean =>
  endsInWords(plain(test), plain(known)) || endsInWords(plain(bare(test)), plain(known))

const isInside = (test: string, parent: string): boolean => NESTING.some((mark) => test.startsWith(parent + mark))

/** The failing tests that the plan does not name. A subtest and its parent fail together, so either names both. */
export function unlistedFailures({ approved }: State, failing: readonly string[]): string[] {
  const known = approved?.plan.known_failures ?? []
  const named = new Set(failing.filter((test) => known.some((each) => isCalled(test, each))))
  const isRelated = (test: string): boolean => [...named].some((each) => isInside(test, each) || isInside(each, test))
  return failing.filter((test) => !named.has(test) && !isRelated(test))
}

/** Those of the failing tests that the plan does not name, or that no baseline found red. */
export function unexcusedFailures(state: State, failing: readonly string[]): string[] {
  const unlisted = new Set(unlistedFailures(state, failing))
  const newSince = [...(state.baseline?.values() ?? [])].map(
    (run) => new Set(surplus([...failing], [...(run.failing ?? [])])),
  )
  return failing.filter((test) => unlisted.has(test) || newSince.every((tests) => tests.has(test)))
}

export const namesEveryFailure = ({ tests, failing = [] }: CheckRun): boolean =>
  failing.length > 0 && tests?.failed === failing.length

/** The plan's known failures that none of these runs has. */
export function absentFailures({ approved }: State, runs: readonly CheckRun[]): string[] {
  const red = runs.flatMap(({ failing = [] }) => failing)
  return (approved?.plan.known_failures ?? []).filter((known) => !red.some((test) => isCalled(test, known)))
}
