import { stripVTControlCharacters } from 'node:util'
import { digest } from '../engine/digest.ts'
import type { FileChange } from '../engine/events.ts'
import { concludeChecks, type CheckResults, type Ticket } from '../engine/gate-rules.ts'
import { checksOf, gateOf, isActive, milestonesOf } from '../engine/state.ts'
import { clipped, exactly, oneLine } from '../engine/text/format.ts'
import { redactOutput } from '../store/redact.ts'
import { inScratchCopy } from '../workspace/scratch.ts'
import type { Scan } from '../workspace/tree.ts'
import { editsOf, measurementOf, scanTree } from './measure.ts'
import { outwaitShutdown, type TaskContext } from './task.ts'

type Result = CheckResults['runs'][number]

const FINDING_CHARACTERS = 4_000

/** What differs between two runs of one failure: durations, clock times, process ids, addresses, temporary names. */
const RUN_NOISE =
  /\b\d+(\.\d+)? ?(ns|µs|ms|s|secs?|seconds?)\b|duration_ms:? [\d.]+|\b\d\d:\d\d:\d\d(\.\d+)?|\d{4}-\d\d-\d\dT[\w:.]+|\(node:\d+\)|0x[\da-f]{8,}|\/(tmp|var\/folders)\/\S+/gi

export async function runChecks(context: TaskContext, ticket: Ticket): Promise<void> {
  const { tree, state } = context
  const gate = gateOf(state(), ticket.milestone)
  const commands = checksOf(state(), gate)
  const atStart = await scanTree(tree, state())
  const before = (gate.id !== null && gate.measured) || measurementOf(tree, state(), gate, atStart)
  const besidePeers = peerEdits(context, ticket, atStart).length > 0

  const runs: Result[] = []
  for (const command of commands) {
    const suspect = { agent: context.lead.id, role: 'check', milestone: gate.id, tool: 'check' } as const
    const result = await context.sweeper.around(suspect, false, () => runOnce(context, command, tree.root))
    runs.push(
      result.run.outcome === 'failed'
        ? await withoutPeers(context, ticket, result, { ...atStart, besidePeers })
        : result,
    )
    if (runs.at(-1)?.run.outcome !== 'interrupted') continue
    await outwaitShutdown(context)
    break
  }
  const after = measurementOf(tree, state(), gate, commands.length > 0 ? await scanTree(tree, state()) : atStart)
  context.record((latest) => concludeChecks(latest, ticket, { runs, before, after }))
}

function peerEdits({ tree, state }: TaskContext, ticket: Ticket, scan: Scan): FileChange[] {
  const peers = milestonesOf(state()).filter((milestone) => isActive(milestone) && milestone.id !== ticket.milestone)
  return peers.flatMap((peer) => editsOf(tree, state(), peer, scan))
}

/** A failure beside other milestones' unaccepted edits counts only if it also happens without them. */
async function withoutPeers(
  context: TaskContext,
  ticket: Ticket,
  failed: Result,
  seen: Scan & { besidePeers: boolean },
): Promise<Result> {
  if (ticket.milestone === null) return failed
  const scan = await scanTree(context.tree, context.state())
  const edits = peerEdits(context, ticket, scan)
  if (edits.length === 0 && !seen.besidePeers) return failed
  const runOn = (files: Scan['files']): Promise<Result> =>
    inScratchCopy(context.tree, { ...scan, files }, (copy) => runOnce(context, failed.run.command, copy))
  const alone = new Map(scan.files)
  for (const { path, before } of edits) {
    if (before === null) alone.delete(path)
    else alone.set(path, before)
  }
  const isolated = await runOn(alone)
  if (isolated.run.outcome === 'passed') {
    // If a copy passes even with the peers' edits as they were, then the copy made the difference and proves nothing.
    const control = await runOn(seen.files)
    return control.run.outcome === 'passed' ? stillFailing(context, failed) : isolated
  }
  if (isolated.failure.signature === failed.failure.signature) return isolated
  const detail = `${failed.failure.detail}\n\nIn a copy without other milestones' unaccepted edits:\n${isolated.failure.detail}`
  return { ...isolated, failure: { ...isolated.failure, detail } }
}

/** The peers may have mended their files by now, so the real tree gets one more run. */
const stillFailing = (context: TaskContext, { run }: Result): Promise<Result> =>
  runOnce(context, run.command, context.tree.root)

async function runOnce(
  { host, lead, tree, folders, signal }: TaskContext,
  command: string,
  workdir: string,
): Promise<Result> {
  signal.throwIfAborted()
  const started = performance.now()
  const { exitCode, timedOut, interrupted, output } = await host.runCommand(
    lead,
    command.replaceAll(tree.root, workdir),
    workdir,
    signal,
  )
  const durationMs = Math.round(performance.now() - started)
  signal.throwIfAborted()
  const text = redactOutput(stripVTControlCharacters(output)).replaceAll(workdir, tree.root)
  const outcome = interrupted ? 'interrupted' : exitCode === 0 && !timedOut ? 'passed' : 'failed'
  const how = timedOut ? 'timed out' : exitCode === null ? 'was killed' : `exited ${exitCode}`
  const cause = `The check ${exactly(command)} ${interrupted ? `was cut off. ${oneLine(text, 200)}`.trim() : `${how}.`}`
  const signature = digest(cause + text.replaceAll(tree.root, '').replace(RUN_NOISE, ''))
  const [evidence = ''] = folders.map((folder) => folder.saveEvidence(text))
  return {
    run: { command, outcome, exitCode, timedOut, durationMs, evidence, isolated: workdir !== tree.root },
    failure: { cause, detail: clipped(text, FINDING_CHARACTERS), signature, command },
  }
}
