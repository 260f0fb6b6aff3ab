// One run of one check, and the evidence that it leaves.
import { stripVTControlCharacters } from 'node:util'
import { redactOutput } from '../../base/redact.ts'
import { exactly, oneLine } from '../../base/text.ts'
import { yieldToHost } from '../../base/yielding.ts'
import type { CheckRun } from '../../engine/events.ts'
import type { RunResult } from '../../engine/milestones/checks.ts'
import { excerpt, showsNothingNew, signatureOf } from '../../engine/proof/output.ts'
import { endOf } from '../../engine/views/evidence.ts'
import type { TaskContext } from './context.ts'

export interface Trial {
  command: string
  /** The hash of what the folder holds. */
  content: string
  /** The real tree if absent. */
  copy?: string
  maxSeconds?: number
}

const FINDING_CHARACTERS = 4_000
const UNPRINTABLE = /(?:(?![\n\t])[\p{Cc}\uFFFD])+/gu

const printable = (output: string): string =>
  stripVTControlCharacters(output).replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '\uFFFD')

export async function runCheck(
  context: TaskContext,
  { command, content, copy, maxSeconds = Infinity }: Trial,
): Promise<RunResult> {
  const { host, lead, tree, folders, signal, state } = context
  await yieldToHost()
  signal.throwIfAborted()
  const workdir = copy ?? tree.root
  const seconds = Math.min(maxSeconds, state().approved?.plan.check_timeout ?? Infinity)
  const started = performance.now()
  const request = { command: command.replaceAll(tree.root, workdir), workdir, timeoutMs: seconds * 1000, signal }
  const { exitCode, timedOut, interrupted, output } = await host.runCommand(lead, request)
  const durationMs = Math.round(performance.now() - started)
  signal.throwIfAborted()

  const text = redactOutput(printable(output)).replaceAll(workdir, tree.root)
  const [evidence = ''] = folders.map((folder) => folder.saveEvidence(text))
  const ending = exitCode === 0 && !timedOut ? 'passed' : 'failed'
  const run: CheckRun = {
    command,
    shell: host.shell,
    content,
    outcome: interrupted ? 'interrupted' : ending,
    exitCode,
    timedOut,
    durationMs,
    evidence,
    isolated: copy !== undefined,
  }
  const how = interrupted
    ? `was cut off. ${oneLine(text, 200)}`.trim()
    : `${endOf(run)}${timedOut ? ` after ${seconds} s` : ''}.`
  const cause = `The check ${exactly(command)} ${how}`
  const failure = {
    cause,
    detail: excerpt(text, FINDING_CHARACTERS),
    signature: signatureOf(cause + text.replaceAll(tree.root, '')),
    command,
  }
  if (!failedAsBefore(context, run, text)) return { run, failure }
  return {
    run: { ...run, noWorse: true },
    failure: {
      ...failure,
      cause: `${cause} It shows no failure that it did not show before any work.`,
      waiver: command,
    },
  }
}

function failedAsBefore({ state, folders }: TaskContext, run: CheckRun, text: string): boolean {
  const baseline = state().waivedRuns.get(run.command) ?? state().baseline?.get(run.command)
  if (run.outcome !== 'failed' || run.timedOut || baseline?.outcome !== 'failed' || baseline.exitCode !== run.exitCode)
    return false
  // The spare copy is the one that no agent can reach.
  const earlier = folders.at(-1)?.readEvidence(baseline.evidence)
  return earlier !== undefined && showsNothingNew(earlier, text)
}
