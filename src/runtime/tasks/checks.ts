// The checks of a gate, and the baseline that they are compared with.
import { yieldToHost } from '../../base/yielding.ts'
import type { CheckRun } from '../../engine/events.ts'
import { byproductsAmong } from '../../engine/files/changes.ts'
import { checksOf } from '../../engine/milestones/assurance.ts'
import type { Ticket } from '../../engine/milestones/attempts.ts'
import { concludeChecks, type RunResult } from '../../engine/milestones/checks.ts'
import { concludeCommand } from '../../engine/milestones/command.ts'
import { isTestMaterial } from '../../engine/proof/test-files.ts'
import { gateOf, milestoneOf, type Gate } from '../../engine/state.ts'
import { inScratchCopy } from '../../workspace/scratch.ts'
import type { Scan } from '../../workspace/tree.ts'
import { contentHash, measurementOf, peerEdits, recentScan, scanTree, unacceptedChanges, without } from '../measure.ts'
import { verifyCitations } from './citations.ts'
import { outwaitShutdown, type TaskContext } from './context.ts'
import { inspect } from './inspect-change.ts'
import { runCheck, type Trial } from './run-command.ts'
import { prepareMilestone } from './shelve.ts'

// A check that hangs until the work exists must not hold all of the work back for an hour.
const BASELINE_SECONDS = 600

function inWorkspace(context: TaskContext, milestone: string | null, trial: Trial): Promise<RunResult> {
  const suspect = { agent: context.lead.id, role: 'check', milestone, tool: 'check' } as const
  return context.sweeper.around(suspect, false, () => runCheck(context, trial))
}

export async function runBaseline(context: TaskContext, commands: string[]): Promise<void> {
  const { tree, state, memory } = context
  await yieldToHost()
  // A later plan's checks are tried in a copy, as workers may be at it already.
  const isFirst = state().baseline === undefined
  const now = isFirst ? undefined : await scanTree(tree, state())
  const untouched = now && without(now, unacceptedChanges(tree, state(), now))
  const content = contentHash(tree, state(), untouched ?? tree.snapshot)
  const runs: CheckRun[] = []
  const queue = commands.entries()
  const drain = async (): Promise<void> => {
    for (const [index, command] of queue) {
      const trial = { command, content, maxSeconds: BASELINE_SECONDS }
      const { run } = await memory.once(state(), trial, () =>
        untouched
          ? inScratchCopy(tree, untouched, (copy) => runCheck(context, { ...trial, copy }))
          : inWorkspace(context, null, trial),
      )
      runs[index] = run
      if (run.outcome !== 'passed') memory.forget(trial)
      if (run.outcome === 'interrupted') await outwaitShutdown(context)
    }
  }
  await Promise.all(Array.from({ length: Math.min(commands.length, state().budget.parallel) }, drain))
  const moved = commands.length === 0 || !isFirst ? [] : unacceptedChanges(tree, state(), await scanTree(tree, state()))
  context.record((latest) => [
    {
      type: 'baseline-ran',
      runs,
      byproducts: byproductsAmong(
        latest,
        moved.map(({ path }) => path),
      ),
    },
  ])
}

export async function runMilestoneCommand(context: TaskContext, ticket: Ticket<string>): Promise<void> {
  const { tree, state } = context
  const milestone = milestoneOf(state(), ticket.milestone)
  if (!milestone.prepared) await prepareMilestone(context, milestone.id)
  const trial = {
    command: milestone.spec.command ?? '',
    content: contentHash(tree, state(), await scanTree(tree, state())),
  }
  const result = await inWorkspace(context, milestone.id, trial)
  if (result.run.outcome === 'interrupted') await outwaitShutdown(context)
  const measured = measurementOf(tree, state(), milestone, await scanTree(tree, state()), '')
  context.record((latest) => concludeCommand(latest, ticket, result, measured))
}

export async function runChecks(context: TaskContext, ticket: Ticket): Promise<void> {
  const { tree, state, memory } = context
  const gate = gateOf(state(), ticket.milestone)

  const recent = gate.kind === 'final' ? undefined : await recentScan(tree, state())
  const isAsSubmitted = recent && measurementOf(tree, state(), gate, recent).hash === gate.measured?.hash
  const atStart = isAsSubmitted ? recent : await scanTree(tree, state())
  const before = (gate.kind === 'milestone' && gate.measured) || measurementOf(tree, state(), gate, atStart)
  const besidePeers = peerEdits(tree, state(), gate, atStart).length > 0
  const content = contentHash(tree, state(), atStart)

  const runs: RunResult[] = []
  for (const command of checksOf(state(), gate)) {
    const trial = { command, content }
    const result = await memory.once(state(), trial, () => inWorkspace(context, gate.id, trial))
    runs.push(
      result.run.outcome === 'failed'
        ? await withoutPeers(context, gate, result, atStart, besidePeers)
        : await withPeersTestsBack(context, gate, result, atStart),
    )
    if (runs.at(-1)?.run.outcome !== 'interrupted') continue
    await outwaitShutdown(context)
    break
  }
  const atEnd = runs.every(({ run }) => run.reused) ? atStart : await scanTree(tree, state())
  const after = measurementOf(tree, state(), gate, atEnd)
  const { planted, ...found } = await inspect(context, gate, [atStart, atEnd], after)
  // The hash does not cover installed programs, so a run with a planted one must not be taken for a later, honest one.
  if (planted) for (const { run } of runs) memory.forget({ command: run.command, content })
  const citations = verifyCitations(context, gate, after, atEnd)
  context.record((latest) => concludeChecks(latest, ticket, { runs, before, after, citations, ...found }))
}

/** A pass beside a peer's unaccepted edits to existing tests does not count if it needs those edits. */
async function withPeersTestsBack(context: TaskContext, gate: Gate, result: RunResult, scan: Scan): Promise<RunResult> {
  const { tree, state } = context
  const edits = result.run.outcome === 'passed' ? peerEdits(tree, state(), gate, scan) : []
  if (!edits.some(({ path, before }) => before !== null && isTestMaterial(path))) return result
  const alone = await inCopy(context, result.run.command, without(scan, edits))
  if (alone.run.outcome !== 'failed') return result
  return (await inCopy(context, result.run.command, scan)).run.outcome === 'passed' ? alone : result
}

function inCopy(context: TaskContext, command: string, scan: Scan): Promise<RunResult> {
  const content = contentHash(context.tree, context.state(), scan)
  return inScratchCopy(context.tree, scan, (copy) => runCheck(context, { command, content, copy }))
}

/** A failure beside other milestones' unaccepted edits counts only if it also happens without them. */
async function withoutPeers(
  context: TaskContext,
  gate: Gate,
  failed: RunResult,
  seen: Scan,
  besidePeers: boolean,
): Promise<RunResult> {
  const { tree, state, memory } = context
  if (gate.kind === 'final') return failed
  const scan = await scanTree(tree, state())
  const edits = peerEdits(tree, state(), gate, scan)
  if (edits.length === 0 && !besidePeers) return failed
  const { command } = failed.run
  const isolated = await inCopy(context, command, without(scan, edits))
  if (isolated.run.outcome === 'passed') {
    // If a copy passes even with the peers' edits as they were, then the copy made the difference and proves nothing.
    const control = await inCopy(context, command, { ...seen, ignored: scan.ignored })
    if (control.run.outcome !== 'passed') return isolated
    // The peers may have mended their files by now, so the real tree gets one more run.
    const again = { command, content: contentHash(tree, state(), await scanTree(tree, state())) }
    memory.forget(again)
    return memory.once(state(), again, () => inWorkspace(context, gate.id, again))
  }
  if (isolated.failure.signature === failed.failure.signature) return isolated
  const detail = `${failed.failure.detail}\n\nIn a copy without other milestones' unaccepted edits:\n${isolated.failure.detail}`
  return { ...isolated, failure: { ...isolated.failure, detail } }
}
