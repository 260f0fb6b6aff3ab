import { z } from 'zod'
import { describeIssues } from '../engine/input.ts'
import { Refusal } from '../engine/refusal.ts'

const configSchema = z.strictObject({ approval: z.enum(['owner', 'auto']).default('owner') })

export type Config = z.infer<typeof configSchema>

/** A mistake is returned rather than thrown, because a plugin that throws while loading stops DSH from booting. */
export function readConfig(raw: unknown): { config: Config; problem?: Refusal } {
  const parsed = configSchema.safeParse(raw ?? {})
  if (parsed.success) return { config: parsed.data }
  const cause = `The config of the "teamwork" row is wrong: ${describeIssues(configSchema, raw).join('; ')}.`
  return { config: configSchema.parse({}), problem: new Refusal('BAD_CONFIG', cause, 'Correct it and restart DSH.') }
}
