// One run of one command at the real path, and the evidence that it leaves.
import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { redactOutput, redactTestName } from '../../base/redact.ts'
import { parseJson } from '../../base/validation.ts'
import { yieldToHost } from '../../base/yielding.ts'
import type { CheckRun } from '../../engine/events.ts'
import { CHECK } from '../../engine/files/blame.ts'
import { COMMAND } from '../../engine/patches/authorship.ts'
import { startFaultOf } from '../../engine/proof/start-faults.ts'
import type { TestReport } from '../../engine/results/report.ts'
import { readRun, type Observation, type RunResult } from '../../engine/runs/reading.ts'
import type { Gate, Milestone } from '../../engine/state.ts'
import type { CommandRequest } from '../../host/shell.ts'
import { correctedCheck } from '../../shell/checks/correct.ts'
import { scriptFor } from '../../shell/checks/script.ts'
import { traitsOf } from '../../shell/checks/traits.ts'
import { forgetBytecode } from '../../workspace/bytecode.ts'
import { contentHash } from '../measure.ts'
import { listenForResults } from '../results/listen.ts'
import { outwaitShutdown, type TaskContext } from '../tasks/context.ts'
import { markRun } from './orphans.ts'

const UNPRINTABLE = /(?:(?![\n\t])[\p{Cc}\uFFFD])+/gu
const RESULTS_FOLDER = 'test-results'

const printable = (output: string): string =>
  stripVTControlCharacters(output).replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '\uFFFD')

const count = z.number()
const savedReport = z.object({
  runners: z.array(z.string()),
  tests: z.array(
    z.object({ name: z.string(), outcome: z.enum(['passed', 'failed', 'skipped']), file: z.string().optional() }),
  ),
  counts: z.object({ passed: count, failed: count, skipped: count }),
  isIncomplete: z.boolean(),
})

/** Without a gate, it is a baseline. */
export async function runCheck(
  context: TaskContext,
  gate: Gate | undefined,
  command: string,
  maxSeconds = Infinity,
): Promise<RunResult> {
  const { host, lead, tree, scratch, state } = context
  const { shell } = host
  const folder = await scratch.forCommands(lead, RESULTS_FOLDER)
  const listener = listenForResults({ root: tree.root, folder, command, shell })
  const seen = await execute(context, gate, CHECK, command, maxSeconds, listener).catch(async (error: unknown) => {
    await listener.finish()
    throw error
  })
  const { exitCode } = seen.run
  const report = await listener.finish(exitCode)
  const { expectsFailure, goesOnAfterTests, sharesExitCode, hasEmptyScript } = traitsOf(shell, command, {
    cwd: tree.root,
  })
  return readRun(state(), gate, {
    ...seen,
    tests: report && saved(context, report),
    startFault: startFaultOf({ command, shell, exitCode, output: seen.output }),
    expectsFailure,
    doesMoreThanTest: goesOnAfterTests || sharesExitCode,
    hasEmptyScript: hasEmptyScript === true,
  })
}

/** A milestone's own command is work and not a check, so it is an ordinary call, and only its exit code counts. */
export async function runAsWork(context: TaskContext, milestone: Milestone): Promise<RunResult> {
  const seen = await context.traffic.during(() => execute(context, milestone, COMMAND, milestone.spec.command ?? ''))
  return readRun(context.state(), milestone, seen)
}

async function execute(
  context: TaskContext,
  gate: Gate | undefined,
  tool: string,
  command: string,
  maxSeconds = Infinity,
  { env, onLine }: Pick<CommandRequest, 'env' | 'onLine'> = {},
): Promise<Observation> {
  const { host, lead, tree, sweeper, folders, signal, state } = context
  await yieldToHost()
  const seconds = Math.min(maxSeconds, state().approved?.plan.check_timeout ?? Infinity)
  const caches = await cachesFor(context)
  const suspect = { agent: lead.id, role: CHECK, milestone: gate?.id ?? null, tool }
  const ended = await sweeper.around({ suspect, onlyTests: tool === CHECK }, async () => {
    signal.throwIfAborted()
    forgetBytecode(tree, state().versions.keys())
    const content = contentHash(tree, state())
    const started = performance.now()
    const result = await host.runCommand(lead, {
      command: scriptFor(host.shell, command),
      workdir: tree.root,
      timeoutMs: seconds * 1000,
      env: { ...caches, ...env, ...markRun(tree.root) },
      onLine,
      signal,
    })
    return { ...result, content, durationMs: Math.round(performance.now() - started) }
  })
  const { exitCode, timedOut, interrupted, content, durationMs } = ended
  if (interrupted) await outwaitShutdown(context)
  signal.throwIfAborted()

  const output = redactOutput(printable(ended.output))
  const ending = exitCode === 0 && !timedOut ? 'passed' : 'failed'
  const run: CheckRun = {
    command,
    shell: host.shell,
    content,
    outcome: interrupted ? 'interrupted' : ending,
    exitCode,
    timedOut,
    durationMs,
    evidence: saveEvidence(context, output),
    isolated: false,
  }
  return {
    run,
    output,
    seconds,
    expectsFailure: false,
    doesMoreThanTest: false,
    hasEmptyScript: false,
    correct: (fault) => correctedCheck(host.shell, command, tree.root, fault),
    // The spare copy is the one that no agent can reach.
    readEvidence: (name) => folders.at(-1)?.readEvidence(name),
  }
}

/** Go cannot build at all without its cache, and the sandbox keeps commands out of the home folder where that lies. */
async function cachesFor({ host, lead, scratch }: TaskContext): Promise<Record<string, string>> {
  const isNeeded = !process.env.GOCACHE && host.isSandboxed(lead)
  const folder = isNeeded ? await scratch.forCommands(lead, 'go-cache') : undefined
  return folder === undefined ? {} : { GOCACHE: folder }
}

const saveEvidence = ({ folders }: TaskContext, text: string): string =>
  folders.map((folder) => folder.saveEvidence(text))[0] ?? ''

function saved(context: TaskContext, found: TestReport): Observation['tests'] {
  const tests = found.tests.map((test) => ({
    ...test,
    name: redactTestName(printable(test.name)),
    message: test.message && redactOutput(printable(test.message)),
  }))
  const report = { ...found, tests }
  // Without messages and in order, the same results are saved only once.
  const listed = tests.map(({ message: _message, ...test }) => test).toSorted((a, b) => (a.name < b.name ? -1 : 1))
  return { report, list: saveEvidence(context, JSON.stringify({ ...report, tests: listed })) }
}

export function reportOf({ folders }: TaskContext, run: CheckRun | undefined): TestReport | undefined {
  const text = run?.tests && folders.at(-1)?.readEvidence(run.tests.list)
  return text === undefined ? undefined : savedReport.safeParse(parseJson(text)).data
}
