// The operator's config for the plugin: its schema, its defaults, and the refusal for a wrong one.
import { posix } from 'node:path'
import { z } from 'zod'
import type { Frozen } from '../base/frozen.ts'
import { Refusal } from '../base/refusal.ts'
import { describeIssues } from '../base/validation.ts'
import { right } from '../engine/events.ts'
import type { Locate } from '../engine/files/globs.ts'
import { permissionsInput, readPermissions } from '../engine/files/permissions-schema.ts'
import { pricesSchema } from './prices.ts'

const roleCeiling = z
  .strictObject({
    rights: z.array(right).describe("The rights that a project's own role may have"),
    steps: z.int().min(1).describe("The highest step limit that a project's own role may have"),
    models: z.array(z.string().min(1)).describe("The models that a project's own role, or a reassignment, may name"),
  })
  .partial()

/** For patterns that apply to every workspace, and so cannot be looked up in one. */
export const asWritten: Locate = (path) =>
  /^(\/|[a-z]:|\.\.)/i.test(path) ? undefined : posix.normalize(path).replace(/^\.$|\/$/, '')

export const configSchema = z.strictObject({
  approval: z.enum(['owner', 'auto']).default('owner').describe('With `auto`, the `approve` action approves plans'),
  enabled: z.boolean().default(true).describe('With `false`, no new campaign begins'),
  watchdog_minutes: z
    .number()
    .positive()
    .max(24 * 60)
    .default(15)
    .describe('How long a member may be silent before it is nudged'),
  prices: pricesSchema
    .optional()
    .describe('With these, spending is also shown in money, and the budget takes a `cost`'),
  fallback_model: z
    .union([
      z.string().trim().min(1),
      z.strictObject({ provider: z.string().min(1).optional(), model: z.string().min(1) }),
    ])
    .optional()
    .describe(
      "A model, or `{ provider, model }`, that takes over when the provider's balance is empty or it stays down",
    ),
  permissions: permissionsInput
    .extend({ roles: roleCeiling.optional() })
    .optional()
    .describe("The operator's ceiling, which no plan, grant or role can lift"),
})

export type Config = Frozen<z.infer<typeof configSchema>>

/** A mistake is returned rather than thrown, because a plugin that throws while loading stops DSH from booting. */
export function readConfig(raw: unknown): { config: Config; problem?: Refusal } {
  const problems = describeIssues(configSchema, raw ?? {})
  const config = configSchema.safeParse(raw ?? {}).data ?? configSchema.parse({})
  const { roles, ...limits } = config.permissions ?? {}
  const permissions = config.permissions && { ...readPermissions(limits, asWritten, problems), roles }
  if (problems.length === 0) return { config: { ...config, permissions } }
  const cause = `The config of the "teamwork" row is wrong: ${problems.join('; ')}.`
  return { config, problem: new Refusal('BAD_CONFIG', cause, 'Correct it and restart DSH.') }
}
