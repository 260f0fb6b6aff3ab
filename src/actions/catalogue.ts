import { z } from 'zod'
import type { ToolSchema } from '../host/types.ts'
import type { Action, Audience } from './action.ts'
import { advance, approve, cancel, init, plan, reopen, resume } from './lead.ts'
import { canWrite, claim, release, request, restore } from './leases.ts'
import { final, submit, verifyActions } from './member.ts'
import { check, isolation, report } from './proof.ts'
import { briefingActions, healthActions, pause, send } from './steering.ts'
import { help, status } from './views.ts'

const TOOL_NAME = 'teamwork'

export const ACTIONS: readonly Action[] = [
  init,
  plan,
  approve,
  advance,
  cancel,
  pause,
  resume,
  reopen,
  submit,
  ...verifyActions,
  final,
  claim,
  release,
  canWrite,
  request,
  restore,
  isolation,
  check,
  report,
  send,
  ...healthActions,
  ...briefingActions,
  status,
  help,
]

export function actionsFor(audience: Audience): Action[] {
  return ACTIONS.filter(({ callers, unlistedFor }) => callers.includes(audience) && unlistedFor !== audience)
}

/** Limits are enforced on the call; repeating them in every request would only cost tokens. */
export function jsonSchemaOf({ input }: Action): z.core.JSONSchema.JSONSchema {
  return z.toJSONSchema(input, {
    override({ jsonSchema }) {
      for (const limit of [
        'minLength',
        'maxLength',
        'minItems',
        'maxItems',
        'minimum',
        'maximum',
        'additionalProperties',
      ]) {
        delete jsonSchema[limit]
      }
    },
  })
}

const schemas = new Map<Audience, ToolSchema>()

/** The tool as one kind of caller is shown it. A visitor's is in every request of every chat, so it stays tiny. */
export function toolSchemaFor(audience: Audience): ToolSchema {
  let schema = schemas.get(audience)
  if (!schema) {
    const actions = actionsFor(audience)
    const fields = actions.flatMap((each) => Object.entries(jsonSchemaOf(each).properties ?? {}))
    const properties = {
      action: { type: 'string', enum: actions.map(({ name }) => name) },
      ...Object.fromEntries(fields),
    }
    const description =
      audience === 'visitor'
        ? 'Run a big job with a team of agents whose work is checked and reviewed. Use only when the user asks for a team; begin with init.'
        : actions.map(({ name, summary }) => `${name}: ${summary}`).join('\n')
    schema = { name: TOOL_NAME, description, parameters: { type: 'object', properties, required: ['action'] } }
    schemas.set(audience, schema)
  }
  return schema
}
