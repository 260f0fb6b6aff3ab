// A plugin that `doctor` loads into a profile to learn what the host offers there. It stops the host when it knows.
import { writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { isRecord } from '../base/validation.ts'
import { messageOf } from '../base/refusal.ts'
import { need, supportProblem } from './services.ts'
import { runCommand } from './shell.ts'
import type { Agent, Context } from './types.ts'

export const PROBE_MODULE = import.meta.url
const COMMAND_TIMEOUT_MS = 10_000

export interface Findings {
  /** The refusal that a campaign would get for them. */
  missingServices: string | null
  sandbox: { mode: string | null; works: boolean; problem?: string }
}

/** Runs an empty command as a check would be run. With no session, the profile's default policy applies. */
async function trySandbox(ctx: Context, workdir: string): Promise<Findings['sandbox']> {
  const nobody = {} as Agent
  try {
    const policy = need(ctx, 'sandboxPolicy').resolve(nobody)
    const signal = new AbortController().signal
    const request = { command: 'exit 0', workdir, timeoutMs: COMMAND_TIMEOUT_MS, signal }
    const { exitCode, output } = await runCommand(ctx, nobody, request)
    const mode = isRecord(policy) && typeof policy.mode === 'string' ? policy.mode : null
    return exitCode === 0 ? { mode, works: true } : { mode, works: false, problem: output }
  } catch (error) {
    return { mode: null, works: false, problem: messageOf(error) }
  }
}

export function apply(ctx: Context, { output }: { output: string }): void {
  const report = async (): Promise<void> => {
    await ctx.get('loader')?.await()
    const findings: Findings = {
      missingServices: supportProblem(ctx)?.message ?? null,
      sandbox: await trySandbox(ctx, dirname(output)),
    }
    writeFileSync(output, JSON.stringify(findings))
  }
  // A signal lets the host stop whatever its other plugins have started.
  const stop = (): boolean => process.kill(process.pid)
  report().then(stop, stop)
}
