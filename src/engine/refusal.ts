export type RefusalCode =
  | 'BAD_INPUT'
  | 'BAD_PLAN'
  | 'BAD_CONFIG'
  | 'UNKNOWN_ACTION'
  | 'NOT_ALLOWED'
  | 'OFF_DUTY'
  | 'NO_CAMPAIGN'
  | 'CAMPAIGN_EXISTS'
  | 'CAMPAIGN_ENDED'
  | 'NOT_RUNNING'
  | 'DRIVEN_ELSEWHERE'
  | 'NO_DECISION'
  | 'PLAN_OUTDATED'
  | 'GATE_CLOSED'
  | 'CONTENT_CHANGED'
  | 'UNCONFIRMED'
  | 'OWNER_CHANNEL'
  | 'COMMAND_TOO_LARGE'
  | 'STATE_PROTECTED'
  | 'LEASE_HELD'
  | 'OUTSIDE_BOUNDARY'
  | 'READ_ONLY_ROLE'
  | 'OTHERS_WORK'
  | 'PERMISSION_DENIED'
  | 'REQUEST_CYCLE'
  | 'UNRELEASED_EDITS'
  | 'NO_BREACH'
  | 'UNDO_CONFLICT'
  | 'PAUSED'
  | 'DISABLED'
  | 'SPAWN_BUDGET'
  | 'PARALLEL_LIMIT'
  | 'WORKSPACE_TOO_LARGE'
  | 'SNAPSHOT_MISSING'
  | 'STATE_DAMAGED'
  | 'UNKNOWN_FORMAT'
  | 'HOST_UNSUPPORTED'
  | 'INTERNAL_ERROR'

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
