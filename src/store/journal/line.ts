// One line of events.jsonl is one transaction, chained to the line before it.
import { z } from 'zod'
import { digest } from '../../base/digest.ts'
import { eventSchema, type Event } from '../../engine/events.ts'
import { isRecord, parseJson } from '../../base/validation.ts'
import { ID_FIELD, idOf } from './line-id.ts'

export const FORMAT = 1

export interface Head {
  seq: number
  id: string | null
}

export const lineSchema = z.object({
  seq: z.number(),
  prev: z.string().nullable(),
  at: z.string(),
  events: z.array(eventSchema),
  id: z.string(),
})
export type Line = Omit<z.infer<typeof lineSchema>, 'events'> & { events: Event[] }

export function encodeLine(head: Head, events: Event[], at = new Date().toISOString()): { line: Line; text: string } {
  const fields = { seq: head.seq + 1, prev: head.id, at, events }
  const body = JSON.stringify(head.id === null ? { format: FORMAT, ...fields } : fields).slice(0, -1)
  const id = digest(body)
  return { line: { ...fields, id }, text: `${body}${ID_FIELD}${id}"}` }
}

export interface Decoded {
  fields: Record<string, unknown>
  /** Whether its text is still what was written. */
  intact: boolean
}

/** Nothing, unless the line is a JSON object. */
export function decodeLine(text: string): Decoded | undefined {
  const fields = parseJson(text)
  if (!isRecord(fields)) return undefined
  return { fields, intact: fields.id === idOf(text) }
}

// Compiling the schema costs as much as parsing about this many lines without.
const LINES_BEFORE_COMPILING = 2_000
const INTERPRETED = { jitless: true }
let parser = lineSchema
let parsed = 0

/** Nothing, unless this version knows every event in it. */
export function parseLine(fields: unknown): Line | undefined {
  if (++parsed === LINES_BEFORE_COMPILING) parser = z.compile(lineSchema)
  return parser.safeParse(fields, parsed < LINES_BEFORE_COMPILING ? INTERPRETED : undefined).data
}

export function intactLine(text: string): Line | undefined {
  const decoded = text.length > 1 ? decodeLine(text) : undefined
  return decoded?.intact ? parseLine(decoded.fields) : undefined
}
