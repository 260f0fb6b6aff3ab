// The one hash for content and ids. It is stored in journals, so it must never change.
import { hash } from 'node:crypto'

/** 96 bits of SHA-256: short enough to read, and far beyond accidental collision. */
export function digest(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 24)
}
