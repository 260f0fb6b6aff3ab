export const REVIEWERS = ['critic', 'challenger', 'auditor'] as const
export const VERIFIERS = [...REVIEWERS, 'success-auditor'] as const
export const ROLE_NAMES = ['worker', ...VERIFIERS] as const
export type Role = (typeof ROLE_NAMES)[number]

interface RoleRules {
  /** The action that ends this role's duty, as a call that works. */
  readonly closingCall: string
  /** The role's verdict words, the passing one first. */
  readonly verdicts: readonly string[]
}

function verifier(action: string, verdicts: string[]): RoleRules {
  return {
    closingCall: JSON.stringify({ action, verdicts: [{ result: verdicts[0], reason: 'what you found' }] }),
    verdicts,
  }
}

export const ROLES: Record<Role, RoleRules> = {
  worker: { closingCall: '{"action":"submit","summary":"what changed and why"}', verdicts: [] },
  critic: verifier('verify', ['SOUND', 'UNSOUND']),
  challenger: verifier('verify', ['SURVIVED', 'FALSIFIED', 'UNFALSIFIABLE']),
  auditor: verifier('verify', ['REPRODUCED', 'DIVERGED', 'BLOCKED']),
  'success-auditor': verifier('final', ['ACHIEVED', 'PARTIALLY ACHIEVED', 'NOT ACHIEVED']),
}
