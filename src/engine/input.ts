import { z } from 'zod'

type JsonSchema = z.core.JSONSchema.JSONSchema

/** One line per problem, each naming the field. */
export function describeIssues(schema: z.ZodType, input: unknown): string[] {
  const issues = schema.safeParse(input, { reportInput: true }).error?.issues ?? []
  return issues.map((issue) => {
    const where = z.core.toDotPath(issue.path) || 'input'
    if (issue.code === 'invalid_type' && issue.input === undefined) return `${where}: missing (${issue.expected})`
    if (issue.code !== 'unrecognized_keys') return `${where}: ${issue.message.replace('Invalid input: ', '')}`
    const holder = issue.path.reduce<JsonSchema | undefined>(childSchema, z.toJSONSchema(schema))
    const fields = Object.keys(holder?.properties ?? {}).join(', ')
    return `${where}: unknown field ${issue.keys.map((key) => JSON.stringify(key)).join(', ')}; the fields are ${fields}`
  })
}

function childSchema(schema: JsonSchema | undefined, key: PropertyKey): JsonSchema | undefined {
  const child = typeof key === 'number' ? schema?.items : schema?.properties?.[String(key)]
  return typeof child === 'object' && !Array.isArray(child) ? child : undefined
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Undoes two habits of models: arrays and objects sent as JSON strings, and null or "" for a field left out. */
export function tidy(value: unknown, schema: JsonSchema | undefined): unknown {
  if (!schema) return value
  const structured = schema.type === 'array' || schema.type === 'object'
  const parsed = structured && typeof value === 'string' ? parseJson(value, value) : value
  if (Array.isArray(parsed)) return parsed.map((item) => tidy(item, childSchema(schema, 0)))
  if (!isRecord(parsed)) return parsed
  const given = Object.entries(parsed).filter(([, field]) => field !== null && field !== '')
  return Object.fromEntries(given.map(([key, field]) => [key, tidy(field, childSchema(schema, key))]))
}

export function parseJson(text: string, otherwise?: unknown): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return otherwise
  }
}
