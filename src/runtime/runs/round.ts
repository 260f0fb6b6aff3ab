// One round of a gate's checks on the tree as it stands: first with parts of the gate's own change taken out, to see what
// the checks prove, and last on the true content, which is what any build output must be left from.
import type { CheckRun, FileChange } from '../../engine/events.ts'
import { checksOf } from '../../engine/milestones/assurance.ts'
import { isRed } from '../../engine/milestones/checks.ts'
import { reversed } from '../../engine/patches/moves.ts'
import { foundNoTest, type Round, type RunResult } from '../../engine/runs/reading.ts'
import type { Gate } from '../../engine/state.ts'
import { mergesIn } from '../patches/move.ts'
import type { TaskContext } from '../tasks/context.ts'
import { runCheck } from './run-check.ts'
import { swapped } from './swap.ts'
import type { Change } from './change.ts'

/** Without its code a test may wait for ever, and that run decides nothing. */
const WITHOUT_CODE = { leastSeconds: 120, timesBaseline: 3 }

export const isInterrupted = ({ run }: RunResult): boolean => run.outcome === 'interrupted'

export const hasFailed = ({ state }: TaskContext, gate: Gate, { results }: Pick<Round, 'results'>): boolean =>
  results.some(({ run }) => isRed(state(), gate, run))

async function runAll(context: TaskContext, gate: Gate, variant?: CheckRun['variant']): Promise<RunResult[]> {
  const results: RunResult[] = []
  // The milestones' own checks have been through the variants at their gates.
  const whole = variant && gate.kind === 'final' ? context.state().approved?.plan.check : undefined
  for (const command of whole === undefined ? checksOf(context.state(), gate) : [whole]) {
    const usual = (context.state().baseline?.get(command)?.durationMs ?? 0) / 1000
    const cap = Math.max(WITHOUT_CODE.leastSeconds, Math.ceil(usual * WITHOUT_CODE.timesBaseline))
    const result = await runCheck(context, gate, command, variant === 'without-code' ? cap : undefined)
    results.push({ ...result, run: { ...result.run, variant } })
    if (isInterrupted(result)) break
  }
  return results
}

/** With these changes made for the while, wherever they merge. */
async function runVariant(
  context: TaskContext,
  gate: Gate,
  variant: CheckRun['variant'],
  changes: readonly FileChange[],
): Promise<RunResult[]> {
  if (changes.length === 0) return []
  const paths = changes.map(({ path }) => path)
  const plan = async (): Promise<FileChange[]> => (await mergesIn(context.tree, context.state(), changes)).changes
  return swapped(context, paths, plan, () => runAll(context, gate, variant))
}

export async function plainRound(context: TaskContext, gate: Gate): Promise<Round> {
  return { results: await runAll(context, gate), variants: [], before: new Map() }
}

/** Only while the campaign's calls are held. */
export async function fullRound(context: TaskContext, gate: Gate, change: Change): Promise<Round> {
  const approved = await runVariant(context, gate, 'as-approved', change.asApproved)
  // The owner would be told that nothing is wrong with tests that never finished.
  if (approved.some(isInterrupted)) return { results: approved, variants: [], before: new Map() }
  const variants = [...approved, ...(await runVariant(context, gate, 'without-code', change.withoutCode))]
  const round = { ...(await plainRound(context, gate)), variants }
  if (hasFailed(context, gate, round) || !change.mayHaveLostTests(round)) return round

  // Anyone's change may have taken those tests away since they last ran, so only a run without this one can tell.
  const control = await runVariant(context, gate, 'without-change', change.files.map(reversed))
  return {
    results: await runAll(context, gate),
    variants: [...variants, ...control],
    before: new Map(control.flatMap(({ run, report }) => (report ? [[run.command, report]] : []))),
  }
}

/** Whether the checks fail without the code. A run that was cut short, or ran no test, does not say. */
export function discriminates(context: TaskContext, gate: Gate, round: Round): boolean | undefined {
  const run = round.variants.find((each) => each.run.variant === 'without-code')?.run
  if (!run || run.outcome === 'interrupted' || run.timedOut || hasFailed(context, gate, round)) return undefined
  return foundNoTest(run) ? undefined : isRed(context.state(), gate, run)
}
