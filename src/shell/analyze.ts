import { Refusal } from '../base/refusal.ts'
import { Analysis, GIVE_UP, type Interpreters } from './analysis.ts'
import { runBash } from './bash/run.ts'
import type { Effects, ShellMemory } from './effects.ts'
import { runProgram } from './programs/table.ts'
import { runPwsh } from './pwsh/run.ts'
import { Site } from './site.ts'
import { UNKNOWN, unknownOutput } from './text.ts'

export type Dialect = 'bash' | 'pwsh'

const MAX_COMMAND_BYTES = 1024 * 1024

const INTERPRETERS: Interpreters<Site> = {
  program: runProgram,
  bash: (site, script, args, input) => site.analysis.call(() => runBash(site, script, args, input)) ?? {},
  pwsh: (site, script) => site.analysis.call(() => runPwsh(site, script)) ?? {},
}

/**
 * Reads a command without running it. `start.cwd` must be a real path. It throws only the refusal for a command that
 * is too large or too deep.
 */
export function analyze(dialect: Dialect, command: string, start: ShellMemory): Effects {
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new Refusal(
      'COMMAND_TOO_LARGE',
      'The command is over 1 MB.',
      'Put long content in a file with the write tool.',
    )
  }
  const analysis = new Analysis(start.cwd, command.length, INTERPRETERS)
  const site = new Site(analysis, start.cwd, () => start.variables)
  let after: ShellMemory = { cwd: UNKNOWN, variables: new Map() }
  try {
    after = (dialect === 'bash' ? runBash(site, command, [], unknownOutput) : runPwsh(site, command)).memory()
  } catch (thrown) {
    // A stack or a string that outgrew the engine's limits is one more thing that could not be followed.
    if (thrown !== GIVE_UP && !(thrown instanceof RangeError)) throw thrown
    analysis.found.opaque = true
  }
  const writes = [...analysis.writes].map(([path, { folder, managed }]) => ({ path, folder, managed }))
  return { ...analysis.found, writes, reads: [...analysis.reads], variables: [...analysis.variables], after }
}
