// A command that cannot be read in advance can write where a role, a territory or research forbids it.
import { digest } from '../../base/digest.ts'
import type { FileChange, Measurement, Weakening } from '../events.ts'
import type { Gate, State } from '../state.ts'
import { isJudged } from './changes.ts'
import { isOffLimits } from './claims.ts'

/** Such changes that are still there. They go to the owner rather than being put back, since one may be the owner's own. */
export function offLimitsWrites(state: State, gate: Gate, { changes }: Measurement): Weakening[] {
  if (gate.kind === 'final' || gate.takenOver || gate.spec.command !== undefined) return []
  const suspected = [...state.breaches.values()].filter(
    ({ ambiguous, suspects }) => !ambiguous && suspects.some(({ milestone }) => milestone === gate.id),
  )
  const found = new Map<string, FileChange>([...suspected, ...changes].map((change) => [change.path, change]))
  return [...found.values()]
    .filter(({ path }) => isOffLimits(state, gate, path) && isJudged(state, path))
    .map(({ path, after }) => ({
      key: digest(`${path} ${after}`),
      path,
      what: `Changed while ${gate.id} ran, which may not write it`,
      lines: [],
      trespass: true,
    }))
}
