// From what a model or a person wrote to an action and its fields.
import { isRecord, tidy } from '../../base/validation.ts'
import { Refusal } from '../../base/refusal.ts'
import { nearest } from '../../base/did-you-mean.ts'
import type { Action } from './define.ts'
import { ACTIONS, jsonSchemaOf } from './catalogue.ts'

function unaliased(written: Record<string, unknown>, { aliases = {} }: Action): Record<string, unknown> {
  const input = { ...written }
  for (const [alias, target] of Object.entries(aliases)) {
    const [field = '', inner] = target.split('.')
    const value = input[alias] ?? ''
    delete input[alias]
    if (value === '') continue
    const held = input[field]
    if (inner === undefined) input[field] ||= value
    else if (typeof held !== 'string') input[field] = { [inner]: value, ...(isRecord(held) && held) }
  }
  return input
}

/**
 * All actions share one tool schema, so a field meant for another is dropped rather than refused. One that is a slip
 * for a field of this action's is refused, since dropping it would do something else than was asked.
 */
export function fieldsFor(
  chosen: Action,
  { action: _name, ...written }: Record<string, unknown>,
): Record<string, unknown> {
  const input = unaliased(written, chosen)
  const schema = chosen.accepts ?? chosen.input
  const absent = Object.keys(schema.shape).filter((field) => !Object.hasOwn(input, field))
  const own = Object.entries(input).filter(([field, value]) => {
    if (Object.hasOwn(schema.shape, field)) return true
    const isForeign = ACTIONS.some((other) => Object.hasOwn(other.input.shape, field))
    const meant = value === null || value === '' ? undefined : nearest(field, absent)
    const isNeeded = meant !== undefined && !schema.shape[meant]?.safeParse(undefined).success
    if (meant === undefined || (isForeign && !isNeeded && ![`${field}s`, field.slice(0, -1)].includes(meant)))
      return !isForeign
    const cause = `${chosen.name} has no field ${JSON.stringify(field.slice(0, 64))} (did you mean "${meant}"?).`
    // A plan lists all its problems at once.
    if (chosen.name === 'plan') return true
    throw new Refusal('BAD_INPUT', cause, `For example: ${chosen.example}`)
  })
  const tidied = tidy(Object.fromEntries(own), jsonSchemaOf(schema))
  return isRecord(tidied) ? tidied : {}
}
