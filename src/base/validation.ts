// Reads untrusted input against a schema, and words each problem so that its sender can mend it.
import { z } from 'zod'
import { didYouMean } from './did-you-mean.ts'

type JsonSchema = z.core.JSONSchema.JSONSchema

export interface Problem {
  /** Down to the field at fault. */
  path: PropertyKey[]
  text: string
}

export function problemsWith(schema: z.ZodType, input: unknown): Problem[] {
  const issues = schema.safeParse(input, { reportInput: true }).error?.issues ?? []
  return issues.map((issue) => {
    const { path } = issue
    const where = z.core.toDotPath(path) || 'input'
    if (issue.code === 'invalid_type' && issue.input === undefined)
      return { path, text: `${where}: missing (${issue.expected})` }
    if (issue.code !== 'unrecognized_keys') {
      const hint =
        issue.code === 'invalid_value' && typeof issue.input === 'string'
          ? didYouMean(issue.input, issue.values.map(String))
          : ''
      return { path, text: `${where}: ${issue.message.replace(/^Invalid (input|option): /, '')}${hint}` }
    }
    const holder = path.reduce<JsonSchema | undefined>(childSchema, z.toJSONSchema(schema, { io: 'input' }))
    const fields = Object.keys(holder?.properties ?? {})
    const unknown = issue.keys.slice(0, 10).map((key) => JSON.stringify(key.slice(0, 64)) + didYouMean(key, fields))
    const text = `${where}: unknown field ${unknown.join(', ')}; the fields are ${fields.join(', ')}`
    return { path: [...path, ...issue.keys.slice(0, 1)], text }
  })
}

/** One line per problem, each naming the field. */
export const describeIssues = (schema: z.ZodType, input: unknown): string[] =>
  problemsWith(schema, input).map(({ text }) => text)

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
  const structured = [schema, ...(schema.oneOf ?? [])].some(({ type }) => type === 'array' || type === 'object')
  const keepsText = schema.oneOf !== undefined && typeof value === 'string' && !/^\s*[[{]/.test(value)
  const parsed = structured && !keepsText && typeof value === 'string' ? parseJson(value, value) : value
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
