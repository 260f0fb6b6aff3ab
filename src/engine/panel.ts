import type { Mode } from './events.ts'
import type { Role } from './roles.ts'

const times = (count: number, role: Role): Role[] => Array.from({ length: count }, () => role)

/** The verifiers of a change to this many files, in the order in which they judge. */
export function panelFor(mode: Mode, files: number): Role[] {
  if (mode !== 'strict') return mode === 'standard' && files >= 8 ? ['critic', 'challenger'] : ['critic']
  const [critics, challengers] = [files >= 12 ? 3 : files >= 5 ? 2 : 1, files >= 8 ? 2 : files >= 3 ? 1 : 0]
  return [...times(critics, 'critic'), ...times(challengers, 'challenger'), 'auditor']
}
