// Runs a check as one of the host's background processes, which, unlike foreground ones, may outlast ten minutes.
import { createReadStream, existsSync, openSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import type { CheckRun } from '../engine/events.ts'
import { CUT, failuresIn } from '../engine/proof/output.ts'
import { messageOf } from '../base/refusal.ts'
import { LineSplitter } from '../base/line-splitter.ts'
import { lines } from '../base/text.ts'
import { need } from './services.ts'
import type { Agent, Context, ShellExecution, ShellExit, ShellProcess } from './types.ts'

const STOP_SIGNALS = new Set(['SIGTERM', 'SIGKILL', 'SIGINT', 'SIGHUP'])
const POLL_MS = 25
const KEPT = { head: 4_000, failures: 32_000, tail: 64_000 }

export interface CommandRequest {
  command: string
  workdir: string
  timeoutMs: number
  signal: AbortSignal
  /** Set over the host's own variables. */
  env?: Record<string, string>
  /** Gets every line of stdout and then of stderr, once the command has ended. `CUT` stands for any that the host lost. */
  onLine?: (line: string, stream: 'stdout' | 'stderr') => void
}

export interface CommandResult {
  exitCode: number | null
  timedOut: boolean
  /** Stopped from outside, or never started: it says nothing about the work. */
  interrupted: boolean
  output: string
}

export const dialectOf = (ctx: Context): CheckRun['shell'] =>
  ctx.get('shell')?.pwshPath === undefined ? 'bash' : 'pwsh'

export const isWindowsPowerShell = (ctx: Context): boolean =>
  /(^|[\\/])powershell(\.exe)?$/i.test(ctx.get('shell')?.pwshPath ?? '')

/** As one word, with nothing in it expanded. */
export const quotedFor = (dialect: CheckRun['shell'], word: string): string =>
  `'${word.replaceAll("'", dialect === 'pwsh' ? "''" : String.raw`'\''`)}'`

/** The host keeps the end of a stream in memory. It spills the whole to a file, which it deletes past 64 MB. */
class Stream {
  private tail = ''
  private spill: { path: string; descriptor: number } | undefined

  take(text: string, spillPath: string | undefined): void {
    this.tail = (this.tail + text).slice(-KEPT.tail)
    if (spillPath !== undefined) this.spill ??= { path: spillPath, descriptor: openSync(spillPath, 'r') }
  }

  async text(splitter: LineSplitter | undefined): Promise<string> {
    if (!this.spill) {
      splitter?.end(this.tail)
      return this.tail
    }
    const { path, descriptor } = this.spill
    let [head, failures] = ['', '']
    const isWhole = existsSync(path)
    // The spill is not redacted, so it must not outlive the check.
    await rm(path, { force: true }).catch(() => undefined)
    for await (const chunk of createReadStream('', { fd: descriptor, encoding: 'utf8' }) as AsyncIterable<string>) {
      failures += failuresIn(chunk.slice(head === '' ? KEPT.head : 0), KEPT.failures - failures.length)
      head ||= chunk.slice(0, KEPT.head)
      splitter?.take(chunk)
    }
    splitter?.end(isWhole ? '' : `\n${CUT}\n${this.tail}`)
    return lines(head, CUT, failures, failures !== '' && CUT, this.tail)
  }
}

type OnLine = CommandRequest['onLine']

const splitterFor = (onLine: OnLine, stream: 'stdout' | 'stderr'): LineSplitter | undefined =>
  onLine && new LineSplitter((line) => onLine(line, stream))

async function outputOf(running: ShellProcess, onLine: OnLine): Promise<string> {
  const [stdout, stderr] = [new Stream(), new Stream()]
  const read = (): void => {
    const { delta, stdoutSpillPath, stderrSpillPath } = running.readOutput()
    const [out = '', ...errors] = delta.split(/^\[stderr\]\n/m)
    stdout.take(out, stdoutSpillPath)
    stderr.take(errors.join(''), stderrSpillPath)
  }
  const failed = Promise.withResolvers<never>()
  const poll = setInterval(() => void Promise.resolve().then(read).catch(failed.reject), POLL_MS)
  await Promise.race([running.done, failed.promise]).finally(() => clearInterval(poll))
  read()
  return lines(await stdout.text(splitterFor(onLine, 'stdout')), await stderr.text(splitterFor(onLine, 'stderr')))
}

/** A process is read while it runs, because the result keeps only the end of its output. */
async function outcomeOf(
  running: ShellProcess | ShellExecution,
  onLine: OnLine,
  onExit: () => void,
): Promise<ShellExit & { output: string; timedOut?: boolean }> {
  if ('readOutput' in running) {
    void running.done.then(onExit)
    const output = await outputOf(running, onLine)
    return { exitCode: running.exitCode, signal: running.signal, sandbox: running.sandbox, output }
  }
  const { stdout, stderr, ...exit } = await running.result()
  splitterFor(onLine, 'stdout')?.end(lines(stdout.truncated && CUT, stdout.text))
  splitterFor(onLine, 'stderr')?.end(lines(stderr.truncated && CUT, stderr.text))
  return { ...exit, output: lines(stdout.text, stderr.text) }
}

/** Under the lead's sandbox mode, with only `workdir` writable. The host ends the whole process tree on an abort. */
export async function runCommand(ctx: Context, lead: Agent, request: CommandRequest): Promise<CommandResult> {
  const { command, workdir, timeoutMs, env, onLine } = request
  const stop = new AbortController()
  const timer = setTimeout(() => stop.abort(), timeoutMs)
  try {
    const shell = need(ctx, 'shell')
    const policy = need(ctx, 'sandboxPolicy').resolve({ session: lead.session })
    const spec = shell.resolve({
      command,
      workdir,
      timeoutMs,
      env,
      // `execute` would otherwise stop it at the host's own cap.
      onExpiry: 'none',
      signal: AbortSignal.any([request.signal, stop.signal]),
      sandboxPolicy: { ...policy, workspaceRoot: workdir },
    })
    const running = await (shell.start ? shell.start(spec) : shell.execute?.(spec))
    if (!running) throw new Error('The host has no shell that runs commands.')
    const { exitCode, signal, sandbox, output, ...more } = await outcomeOf(running, onLine, () => clearTimeout(timer))
    const timedOut = stop.signal.aborted || more.timedOut === true
    const killed = !timedOut && (signal === null ? exitCode === null : STOP_SIGNALS.has(signal))
    return {
      exitCode,
      timedOut,
      interrupted: request.signal.aborted || killed || sandbox?.runnerFailed === true,
      output,
    }
  } catch (error) {
    stop.abort()
    return { exitCode: null, timedOut: false, interrupted: true, output: messageOf(error) }
  } finally {
    clearTimeout(timer)
  }
}
