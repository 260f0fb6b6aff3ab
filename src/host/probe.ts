// A plugin that `doctor` loads into a profile to learn what the host offers there. It stops the host when it knows.
import { existsSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf } from '../base/refusal.ts'
import { startFaultOf } from '../engine/proof/start-faults.ts'
import { need, supportProblem } from './services.ts'
import { dialectOf, quotedFor, runCommand, type CommandResult } from './shell.ts'
import type { Agent, Context } from './types.ts'

export const PROBE_MODULE = import.meta.url
const COMMAND_TIMEOUT_MS = 10_000

export interface Findings {
  /** The refusal that a campaign would get for them. */
  missingServices: string | null
  sandbox: { mode: string | null; works: boolean; problem?: string; limits?: Limits }
}

/** What would keep a project's tests from running, although commands do. */
export interface Limits {
  failsPipes: boolean
  /** Those of the folders asked about that a command cannot write. */
  unwritable: string[]
  /** Why PowerShell does not run npm. */
  blockedScripts?: string
}

const PIPE_TRIAL = "require('child_process').execFileSync(process.execPath, ['--version'], { windowsHide: true })"
const WRITE_TRIAL = "const fs = require('fs'); fs.rmdirSync(fs.mkdtempSync(process.argv[2] + '/.teamwork-'))"

const nearestFolder = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestFolder(dirname(path))

async function limitsOf(ctx: Context, workdir: string, caches: string[]): Promise<Limits> {
  const shell = dialectOf(ctx)
  const runScript = (source: string, ...args: string[]): Promise<CommandResult> => {
    const script = join(workdir, 'trial.cjs')
    writeFileSync(script, source)
    const words = [process.execPath, script, ...args].map((word) => quotedFor(shell, word))
    return run(ctx, workdir, `${shell === 'pwsh' ? '& ' : ''}${words.join(' ')}`)
  }
  const piped = await runScript(PIPE_TRIAL)
  const unwritable: string[] = []
  for (const cache of caches) {
    const { output } = await runScript(WRITE_TRIAL, nearestFolder(cache))
    if (/\b(EACCES|EPERM|EROFS)\b/.test(output)) unwritable.push(cache)
  }
  const command = 'npm --version'
  const fault = shell === 'pwsh' ? startFaultOf({ command, shell, ...(await run(ctx, workdir, command)) }) : undefined
  return {
    failsPipes: /\bEPERM\b/.test(piped.output),
    unwritable,
    blockedScripts: fault?.kind === 'policy' ? fault.cause : undefined,
  }
}

/** With no session, the profile's default policy applies. */
const NOBODY = {} as Agent

function run(ctx: Context, workdir: string, command: string): Promise<CommandResult> {
  const { signal } = new AbortController()
  return runCommand(ctx, NOBODY, { command, workdir, timeoutMs: COMMAND_TIMEOUT_MS, signal })
}

/** Runs an empty command as a check would be run. */
async function trySandbox(ctx: Context, workdir: string, caches: string[]): Promise<Findings['sandbox']> {
  try {
    const { mode = null } = need(ctx, 'sandboxPolicy').resolve(NOBODY)
    const { exitCode, output } = await run(ctx, workdir, 'exit 0')
    if (exitCode !== 0) return { mode, works: false, problem: output }
    return { mode, works: true, limits: await limitsOf(ctx, workdir, caches) }
  } catch (error) {
    return { mode: null, works: false, problem: messageOf(error) }
  }
}

export function apply(ctx: Context, { output, caches }: { output: string; caches: string[] }): void {
  const report = async (): Promise<void> => {
    await ctx.get('loader')?.await()
    const findings: Findings = {
      missingServices: supportProblem(ctx)?.message ?? null,
      sandbox: await trySandbox(ctx, dirname(output), caches),
    }
    writeFileSync(output, JSON.stringify(findings))
  }
  // A signal lets the host stop whatever its other plugins have started.
  const stop = (): boolean => process.kill(process.pid)
  report().then(stop, stop)
}
