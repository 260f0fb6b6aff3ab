export const ROLE_NAMES = ['worker', 'critic', 'success-auditor'] as const
export type Role = (typeof ROLE_NAMES)[number]

interface RoleRules {
  /** The action that ends this role's duty, as a call that works. */
  readonly closingCall: string
  /** The role's verdict words, the passing one first. */
  readonly verdicts: readonly string[]
}

export const ROLES: Record<Role, RoleRules> = {
  worker: {
    closingCall: '{"action":"submit","summary":"what changed and why"}',
    verdicts: [],
  },
  critic: {
    closingCall: '{"action":"verify","verdicts":[{"result":"SOUND","reason":"what you found"}]}',
    verdicts: ['SOUND', 'UNSOUND'],
  },
  'success-auditor': {
    closingCall: '{"action":"final","verdicts":[{"result":"ACHIEVED","reason":"what you found"}]}',
    verdicts: ['ACHIEVED', 'PARTIALLY ACHIEVED', 'NOT ACHIEVED'],
  },
}
