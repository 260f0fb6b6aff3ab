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

export function asRefusal(error: unknown, nextStep = 'Fix that cause and try again.'): Refusal {
  if (error instanceof Refusal) return error
  return new Refusal('INTERNAL_ERROR', `Teamwork failed: ${messageOf(error)}.`, nextStep)
}

export function noCampaign(): Refusal {
  const nextStep = 'Start one with /teamwork <objective> or {"action":"init","objective":"…"}.'
  return new Refusal('NO_CAMPAIGN', 'There is no campaign in this folder.', nextStep)
}
