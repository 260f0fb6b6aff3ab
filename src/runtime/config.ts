import { posix } from 'node:path'
import { z } from 'zod'
import { describeIssues } from '../engine/input.ts'
import type { Locate } from '../engine/patterns.ts'
import { permissionsInput, readPermissions } from '../engine/permissions.ts'
import { Refusal } from '../engine/refusal.ts'

const configSchema = z.strictObject({
  approval: z.enum(['owner', 'auto']).default('owner'),
  enabled: z.boolean().default(true),
  watchdog_minutes: z
    .number()
    .positive()
    .max(24 * 60)
    .default(15),
  permissions: permissionsInput.optional(),
})

export type Config = z.infer<typeof configSchema>

/** A mistake is returned rather than thrown, because a plugin that throws while loading stops DSH from booting. */
export function readConfig(raw: unknown): { config: Config; problem?: Refusal } {
  const problems = describeIssues(configSchema, raw ?? {})
  const config = configSchema.safeParse(raw ?? {}).data ?? configSchema.parse({})
  // The ceiling applies to every workspace, so its paths are taken as written.
  const locate: Locate = (path) =>
    /^(\/|[a-z]:|\.\.)/i.test(path) ? undefined : posix.normalize(path).replace(/^\.$|\/$/, '')
  const permissions = readPermissions(config.permissions, locate, problems)
  if (problems.length === 0) return { config: { ...config, permissions } }
  const cause = `The config of the "teamwork" row is wrong: ${problems.join('; ')}.`
  return { config, problem: new Refusal('BAD_CONFIG', cause, 'Correct it and restart DSH.') }
}
