// The one error that agents and owners are shown. Any other becomes one at the edge, through `asRefusal`.
import type { RefusalCode } from './refusal-codes.ts'

/** A "no" with a stable code, its cause and a next step that works. */
export class Refusal extends Error {
  readonly code: RefusalCode

  constructor(code: RefusalCode, cause: string, nextStep: string) {
    super(`[${code}] ${cause} ${nextStep}`)
    this.code = code
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

const DISK_REMEDIES: Record<string, string> = {
  EACCES: 'Give this user access to that path, and try again.',
  EROFS: 'That disk is read-only; copy the project to one that is not.',
  ENOSPC: 'Free some disk space, and try again.',
}

export function asRefusal(error: unknown, nextStep = 'Fix that cause and try again.'): Refusal {
  if (error instanceof Refusal) return error
  const code = error instanceof Error && 'code' in error ? String(error.code) : ''
  const remedy = Object.hasOwn(DISK_REMEDIES, code) ? DISK_REMEDIES[code] : undefined
  return new Refusal('INTERNAL_ERROR', `Teamwork failed: ${messageOf(error)}.`, remedy ?? nextStep)
}

export function noCampaign(): Refusal {
  const nextStep = 'Start one with /teamwork <objective> or {"action":"init","objective":"…"}.'
  return new Refusal('NO_CAMPAIGN', 'There is no campaign in this folder.', nextStep)
}
