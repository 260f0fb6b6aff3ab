// One line of events.jsonl is one transaction, chained to the line before it.
import { z } from 'zod'
import { digest } from '../engine/digest.ts'
import { eventSchema, type Event } from '../engine/events.ts'
import { isRecord, parseJson } from '../engine/input.ts'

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
export type Line = z.infer<typeof lineSchema>

const ID_FIELD = ',"id":"'

/** A line's id is the digest of its text, `prev` included, so an edit anywhere breaks the chain from there. */
export function encodeLine(head: Head, events: Event[]): { line: Line; text: string } {
  const fields = { seq: head.seq + 1, prev: head.id, at: new Date().toISOString(), events }
  const body = JSON.stringify(head.id === null ? { format: FORMAT, ...fields } : fields).slice(0, -1)
  const id = digest(body)
  return { line: { ...fields, id }, text: `${body}${ID_FIELD}${id}"}` }
}

/** The line's fields if it is JSON, and whether its text is still what was written. */
export function decodeLine(text: string): { fields: Record<string, unknown>; intact: boolean } | undefined {
  const fields = parseJson(text)
  if (!isRecord(fields)) return undefined
  return { fields, intact: fields.id === digest(text.slice(0, text.lastIndexOf(ID_FIELD))) }
}
