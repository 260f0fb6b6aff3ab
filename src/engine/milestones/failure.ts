// Why an attempt failed, and the lesson that the engine leaves from it.
import { oneLine } from '../../base/text.ts'
import type { Event, Failure, Pitfall } from '../events.ts'

/** Stands in for a verdict's word where it was no verifier that failed the work. */
export const FAILED = 'FAILED'

/** Two failures with one cause are the same failure, whatever their detail. */
export const failureOf = (cause: string, detail = ''): Failure => ({ cause, detail, signature: cause })

export const gistOf = ({ cause, detail }: Failure): string => `${cause} ${oneLine(detail, 1_000)}`.trim()

export function lessonOf(lesson: Omit<Pitfall, 'author' | 'neutral'>): Event {
  return { type: 'pitfall-recorded', pitfall: { ...lesson, author: 'the engine', neutral: true } }
}
