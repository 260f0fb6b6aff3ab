// A table of rules. Each row is a test that reads as given, when, then.
import { describe, expect, test } from 'vitest'
import { Refusal } from '../../../src/base/refusal.ts'
import type { World } from './world.ts'

interface Outcome {
  /** Text in the refusal that `when` throws or returns. */
  refuses?: string | RegExp
  /** All the events that `when` returns, each by its type or by some of its fields. They are then folded. */
  records?: (string | object)[]
  /** All of what `when` returns, where that is no list of events. */
  returns?: unknown
  /** Some of its fields. */
  matches?: object
  /** The status of some gates afterwards. The final gate is `final`. */
  statuses?: Record<string, string | undefined>
  /** All the decisions that wait afterwards, each by its kind or by some of its fields. */
  decisions?: (string | object)[]
  /** Some fields of the state afterwards, with maps as objects and sets as lists. */
  state?: object
}

interface Row {
  given(): World
  when(world: World): unknown
  then: Outcome
}

function plain(value: any): any {
  if (value instanceof Map) return plain(Object.fromEntries(value))
  if (value instanceof Set || Array.isArray(value)) return [...value].map(plain)
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]))
}

/** Only the fields that `wanted` has. An empty object stands for an empty one, and undefined for an absent field. */
function picked(actual: any, wanted: any): any {
  if (typeof actual !== 'object' || actual === null) return actual
  if (Array.isArray(wanted) && Array.isArray(actual)) return actual.map((each, index) => picked(each, wanted[index]))
  const isPartial = wanted?.constructor === Object && Object.keys(wanted).length > 0
  return isPartial
    ? Object.fromEntries(Object.keys(wanted).map((key) => [key, picked(actual[key], wanted[key])]))
    : actual
}

const expectPart = (actual: unknown, wanted: unknown) => expect(picked(plain(actual), wanted)).toEqual(wanted)

const byField = (field: string, items: (string | object)[]) =>
  items.map((each) => (typeof each === 'string' ? { [field]: each } : each))

function attempt(when: () => unknown) {
  try {
    return when()
  } catch (error) {
    if (error instanceof Refusal) return error
    throw error
  }
}

function play({ given, when, then }: Row) {
  const world = given()
  const result: any = attempt(() => when(world))
  const refusal = result instanceof Refusal ? result.message : undefined
  if (then.refuses === undefined) expect(refusal).toBeUndefined()
  else expect(refusal).toMatch(then.refuses)
  if (then.records) expectPart(result, byField('type', then.records))
  if ('returns' in then) expect(result).toEqual(then.returns)
  else if (then.matches) expectPart(result, then.matches)
  else if (Array.isArray(result)) world.record(result)
  if (then.statuses) expectPart(world.statuses, then.statuses)
  if (then.decisions) expectPart([...world.state.decisions.values()], byField('kind', then.decisions))
  if (then.state) expectPart(world.state, then.state)
}

/** The rows are named by the rule that each states. */
export function rules(subject: string, table: Record<string, Row>) {
  describe(`${subject}:`, () => {
    test.each(Object.entries(table))('%s', (_rule, row) => {
      expect(Object.keys(row.then)).not.toEqual([])
      play(row)
    })
  })
}
