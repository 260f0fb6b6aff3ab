// The part of the journal's format that needs no schema, and so loads at once.
import { digest } from '../../base/digest.ts'

export const JOURNAL = 'events.jsonl'
export const ID_FIELD = ',"id":"'

/** A line's id is the digest of its text, `prev` included, so an edit anywhere breaks the chain from there. */
export const idOf = (text: string): string => digest(text.slice(0, text.lastIndexOf(ID_FIELD)))
