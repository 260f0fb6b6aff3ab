// `status --json`. Scripts rely on these fields.
import type { Phase } from '../campaign/phases.ts'
import type { Decision } from '../events.ts'
import type { Status } from '../state.ts'

export interface Summary {
  phase: Phase | null
  paused: boolean
  driven: boolean
  objective: string | null
  revision: number | null
  milestones: {
    id: string
    status: Status
    attempts: number
    deliverable: string
    checked: boolean
    /** Whether its check fails without its code. Null where that was not measured. */
    discriminates: boolean | null
    /** Why it is not moving. */
    waiting: string | null
    paused: boolean
    recovering: boolean
    tokens: number
    /** A candidate works in a copy, and does not count as progress. */
    candidate_of?: string
    territory?: string
  }[]
  messages: { from: string; to: string; receipt: string }[]
  decisions: { id: number; kind: Decision['kind']; milestone?: string; text: string; detail?: string }[]
  /** Each check's outcome before any work. */
  baseline: { command: string; outcome: string }[]
  breaches: { file: string; holder: string | null; suspects: string[] }[]
  spawns: { used: number; limit: number }
  tokens: { fresh: number; cached: number; limit: number | null }
  /** Null without prices. */
  cost: { amount: number; currency: string; limit: number | null } | null
  warnings: string[]
}
