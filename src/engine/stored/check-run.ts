// One run of a check, as the events store it. Add to these shapes, and change none.
import { z } from 'zod'
import { count, text, texts } from './scalars.ts'

const testTally = z.object({
  runners: texts,
  passed: count,
  failed: count,
  skipped: count,
  /** Tests were left unrun, or it failed for a reason that is no test's. */
  incomplete: z.boolean().optional(),
  /** Names the file under evidence/ that lists them. */
  list: text,
})
/** Why a check can tell nothing about any work. That is the plan's fault. */
export const checkFault = z.object({
  kind: z.enum(['start', 'no-tests', 'stops']),
  cause: text,
  corrected: text.optional(),
})
export const checkRun = z.object({
  command: text,
  outcome: z.enum(['passed', 'failed', 'interrupted']),
  exitCode: count.nullable(),
  timedOut: z.boolean(),
  durationMs: count,
  /** Names the output's file under evidence/. */
  evidence: text,
  /** Run without some of the other milestones' unaccepted edits. */
  isolated: z.boolean(),
  shell: z.enum(['bash', 'pwsh']),
  /** The hash of the whole tree that it ran on. */
  content: text,
  /** Taken from an earlier run on the same content. */
  reused: z.boolean().optional(),
  /** It failed, but shows no failure that the baseline did not. */
  noWorse: z.boolean().optional(),
  /** What its runners reported. Without this, only the exit code was read. */
  tests: testTally.optional(),
  failing: texts.optional(),
  /** It failed by the plan's known failures alone. */
  excused: z.boolean().optional(),
  fault: checkFault.optional(),
  /** The milestones whose unaccepted edits were in the tree, and those whose edits were set aside. */
  beside: texts.optional(),
  without: texts.optional(),
  /** Those that were to be set aside, and could not be. */
  entangled: texts.optional(),
  /** It failed, and others' edits or commands may be why. */
  disturbed: z.enum(['edits', 'commands']).optional(),
  /** It ran with part of the gate's own change taken out. */
  variant: z.enum(['as-approved', 'without-code', 'without-change']).optional(),
})
