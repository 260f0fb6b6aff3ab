// The checks of a gate, and the baseline that they are compared with.
import { yieldToHost } from '../../base/yielding.ts'
import type { CheckRun, FileChange } from '../../engine/events.ts'
import { CHECK } from '../../engine/files/blame.ts'
import { byproductsAmong } from '../../engine/files/changes.ts'
import { checksOf } from '../../engine/milestones/assurance.ts'
import type { Ticket } from '../../engine/milestones/attempts.ts'
import { concludeChecks, type RunResult } from '../../engine/milestones/checks.ts'
import { concludeCommand } from '../../engine/milestones/command.ts'
import { COMMAND } from '../../engine/patches/authorship.ts'
import { askAboutMissing } from '../../engine/patches/missing.ts'
import { isTestMaterial } from '../../engine/proof/test-files.ts'
import { gateOf, milestoneOf, type Gate } from '../../engine/state.ts'
import { inScratchCopy } from '../../workspace/scratch.ts'
import type { Scan } from '../../workspace/tree.ts'
import { contentHash, measurementOf, without, withoutPeers } from '../measure.ts'
import { missingWorkIn, peerEdits, unreviewedChanges } from '../patches/view.ts'
import { verifyCitations } from './citations.ts'
import { outwaitShutdown, type TaskContext } from './context.ts'
import { inspect } from './inspect-change.ts'
import { runCheck, type Trial } from './run-command.ts'
import { prepareMilestone, reinstate } from './shelve.ts'

// A check that hangs until the work exists must not hold all of the work back for an hour.
const BASELINE_SECONDS = 600

function inWorkspace(context: TaskContext, milestone: string | null, trial: Trial, tool = CHECK): Promise<RunResult> {
  const suspect = { agent: context.lead.id, role: CHECK, milestone, tool }
  return context.sweeper.around({ suspect, onlyTests: tool === CHECK }, () => runCheck(context, trial))
}

export async function runBaseline(context: TaskContext, commands: string[]): Promise<void> {
  const { tree, sweeper, state, memory } = context
  await yieldToHost()
  // A later plan's checks are tried in a copy, as workers may be at it already.
  const isFirst = state().baseline === undefined
  const now = isFirst ? undefined : await sweeper.walk()
  const untouched = now && withoutPeers(tree, state(), now)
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
  const ranInWorkspace = isFirst && commands.length > 0
  if (ranInWorkspace) await sweeper.walk()
  context.record((latest) => {
    const leftBehind = ranInWorkspace ? [...latest.patches.unclear.keys()] : []
    return [{ type: 'baseline-ran', runs, byproducts: byproductsAmong(latest, leftBehind) }]
  })
}

export async function runMilestoneCommand(context: TaskContext, ticket: Ticket<string>): Promise<void> {
  const { tree, sweeper, state } = context
  const milestone = milestoneOf(state(), ticket.milestone)
  if (!milestone.prepared) await prepareMilestone(context, milestone.id)
  const scan = await sweeper.walk()
  const trial = { command: milestone.spec.command ?? '', content: contentHash(tree, state(), scan) }
  const result = await inWorkspace(context, milestone.id, trial, COMMAND)
  if (result.run.outcome === 'interrupted') await outwaitShutdown(context)
  await sweeper.walk()
  context.record((latest) => concludeCommand(latest, ticket, result, measurementOf(tree, latest, milestone, '')))
}

/** Accepted work that is no longer in the workspace must be ruled on before the whole is judged. */
export async function runFinalChecks(context: TaskContext, ticket: Ticket): Promise<void> {
  const { tree, sweeper, state } = context
  await sweeper.walk()
  await reinstate(context)
  const missing = missingWorkIn(tree, state())
  if (missing.length > 0) return context.record((latest) => askAboutMissing(latest, ticket, missing))
  return runChecks(context, ticket)
}

export async function runChecks(context: TaskContext, ticket: Ticket): Promise<void> {
  const { tree, sweeper, state, memory } = context
  const gate = gateOf(state(), ticket.milestone)
  const atStart = await sweeper.recentWalk()
  const before = (gate.kind === 'milestone' && gate.measured) || measurementOf(tree, state(), gate)
  const unreviewed = unreviewedChanges(tree, state(), gate)
  const seen = { scan: atStart, peers: peerEdits(tree, state(), gate) }
  const content = contentHash(tree, state(), atStart)

  const runs: RunResult[] = []
  for (const command of checksOf(state(), gate)) {
    const trial = { command, content }
    const result = await memory.once(state(), trial, () => inWorkspace(context, gate.id, trial))
    runs.push(await discountingPeers(context, gate, result, seen))
    if (runs.at(-1)?.run.outcome !== 'interrupted') continue
    await outwaitShutdown(context)
    break
  }
  await sweeper.sweep(gate.kind === 'final' ? 'everything' : 'sure')
  const after = measurementOf(tree, state(), gate)
  const { planted, ...found } = await inspect(
    context,
    gate,
    [unreviewed, unreviewedChanges(tree, state(), gate)],
    after,
  )
  // The hash does not cover installed programs, so a run with a planted one must not be taken for a later, honest one.
  if (planted) for (const { run } of runs) memory.forget({ command: run.command, content })
  const citations = verifyCitations(context, gate, after, atStart)
  context.record((latest) => concludeChecks(latest, ticket, { runs, before, after, citations, ...found }))
}

/** The tree when a gate's checks began, and other milestones' unaccepted edits in it. */
interface Surroundings {
  scan: Scan

  peers: FileChange[]
}

function discountingPeers(
  context: TaskContext,
  gate: Gate,
  result: RunResult,
  seen: Surroundings,
): Promise<RunResult> | RunResult {
  if (gate.kind === 'final' || result.run.outcome === 'interrupted') return result
  return result.run.outcome === 'failed'
    ? retriedAlone(context, gate, result, seen)
    : withPeersTestsBack(context, result, seen)
}

/** A pass beside a peer's unaccepted edits to existing tests does not count if it needs those edits. */
async function withPeersTestsBack(context: TaskContext, passed: RunResult, seen: Surroundings): Promise<RunResult> {
  if (!seen.peers.some(({ path, before }) => before !== null && isTestMaterial(path))) return passed
  const alone = await inCopy(context, passed.run.command, without(seen.scan, seen.peers))
  if (alone.run.outcome !== 'failed') return passed
  return (await inCopy(context, passed.run.command, seen.scan)).run.outcome === 'passed' ? alone : passed
}

function inCopy(context: TaskContext, command: string, scan: Scan): Promise<RunResult> {
  const content = contentHash(context.tree, context.state(), scan)
  return inScratchCopy(context.tree, scan, (copy) => runCheck(context, { command, content, copy }))
}

/** A failure beside other milestones' unaccepted edits counts only if it also happens without them. */
async function retriedAlone(
  context: TaskContext,
  gate: Gate,
  failed: RunResult,
  seen: Surroundings,
): Promise<RunResult> {
  const { tree, sweeper, state, memory } = context
  const scan = await sweeper.walk()
  if (seen.peers.length + peerEdits(tree, state(), gate).length === 0) return failed
  const { command } = failed.run
  const isolated = await inCopy(context, command, withoutPeers(tree, state(), scan, gate))
  if (isolated.run.outcome === 'passed') {
    // If a copy passes even with the peers' edits as they were, then the copy made the difference and proves nothing.
    const control = await inCopy(context, command, { ...seen.scan, ignored: scan.ignored })
    if (control.run.outcome !== 'passed') return isolated
    // The peers may have mended their files by now, so the real tree gets one more run.
    const now = await sweeper.walk()
    const again = { command, content: contentHash(tree, state(), now) }
    memory.forget(again)
    return memory.once(state(), again, () => inWorkspace(context, gate.id, again))
  }
  if (isolated.failure.signature === failed.failure.signature) return isolated
  const detail = `${failed.failure.detail}\n\nIn a copy without other milestones' unaccepted edits:\n${isolated.failure.detail}`
  return { ...isolated, failure: { ...isolated.failure, detail } }
}
