// The one table of actions, from which the tool schema, help, the command line and the docs derive.
import { z } from 'zod'
import type { Role } from '../../engine/events.ts'
import { wordsOf } from '../../engine/team/roles.ts'
import type { ToolSchema } from '../../host/types.ts'
import { adviserActions, dispatch } from './advisers.ts'
import { boardActions } from './blackboard.ts'
import { advance, cancel, init, resume } from './campaign.ts'
import { asSeenBy, type Action, type Audience } from './define.ts'
import { check, isolation, report } from './evidence.ts'
import { canWrite, claim, release, request, restore } from './files.ts'
import { escalate, pause, send } from './pause-and-send.ts'
import { approve, plan, reopen } from './plan.ts'
import { playbookActions } from './playbook.ts'
import { final, submit, VERDICT_WORDS, verify } from './submit-and-verify.ts'
import { campaignViews, healthActions, help, status } from './views.ts'

const TOOL_NAME = 'teamwork'
const NAMED_FIELDS = 6
const LIMITS = [
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minimum',
  'maximum',
  'additionalProperties',
  'propertyNames',
]

export const ACTIONS: readonly Action[] = [
  [init, plan, approve, advance, cancel, pause, resume, reopen, dispatch],
  [submit, verify, final, ...adviserActions],
  [claim, release, canWrite, request, restore, isolation, check, report, send, escalate],
  [...boardActions, ...playbookActions, ...healthActions, ...campaignViews, status, help],
].flat()

export const actionsFor = (audience: Audience): Action[] =>
  ACTIONS.filter(({ callers }) => callers.includes(audience)).map((each) => asSeenBy(audience, each))

const jsonSchemas = new WeakMap<z.ZodObject, z.core.JSONSchema.JSONSchema>()

/** Limits are enforced on the call; repeating them in every request would only cost tokens. */
export function jsonSchemaOf(input: z.ZodObject): z.core.JSONSchema.JSONSchema {
  const schema =
    jsonSchemas.get(input) ??
    z.toJSONSchema(input, {
      io: 'input',
      override({ jsonSchema }) {
        for (const limit of LIMITS) delete jsonSchema[limit]
        // The host's code mode shows a tool as untyped if its schema holds any other kind of union.
        if (!jsonSchema.anyOf) return
        jsonSchema.oneOf = jsonSchema.anyOf
        jsonSchema.anyOf = undefined
      },
    })
  jsonSchemas.set(input, schema)
  return schema
}

/** All actions share one set of fields, so each says which are its own. */
function fieldList({ input }: Action): string {
  const fields = Object.keys(input.shape)
  return fields.length === 0
    ? ''
    : `(${fields.slice(0, NAMED_FIELDS).join(', ')}${fields.length > NAMED_FIELDS ? ', …' : ''})`
}

/** The tool as one kind of caller is shown it. A visitor's is in every request of every chat, so it stays tiny. */
export function toolSchemaFor(audience: Audience, role?: Role): ToolSchema {
  const actions = actionsFor(audience).filter(
    ({ listedFor }) => listedFor?.includes(audience) ?? audience !== 'visitor',
  )
  const fields = actions.flatMap(({ input }) => Object.entries(jsonSchemaOf(input).properties ?? {}))
  const shown = audience === 'visitor' ? fields.filter(([name]) => name === 'objective') : fields
  // Where actions share a field, the first describes it.
  const properties: Record<string, unknown> = { action: { type: 'string', enum: actions.map(({ name }) => name) } }
  for (const [name, schema] of shown) if (!(name in properties)) properties[name] = schema
  const description =
    audience === 'visitor'
      ? 'Run a big job with a team of agents whose work is checked and reviewed. Use only when the user asks for a team; begin with init.'
      : actions.map((each) => `${each.name}${fieldList(each)}: ${each.summary}`).join('\n')
  const parameters = JSON.stringify({ type: 'object', properties, required: ['action'] })
  return {
    name: TOOL_NAME,
    description,
    parameters: JSON.parse(parameters.replace(VERDICT_WORDS, role ? wordsOf(role).join(' | ') : '')) as object,
  }
}
