import { Refusal } from '../base/refusal.ts'
import { Analysis, GIVE_UP, type Interpreters } from './analysis.ts'
import { runIfPlain } from './bash/plain.ts'
import { runBash } from './bash/run.ts'
import type { Effects, ShellMemory, Write } from './effects.ts'
import { runProgram } from './programs/table.ts'
import { runPwsh } from './pwsh/run.ts'
import { Site } from './site.ts'
import { UNKNOWN, unknownOutput } from './text.ts'

export type Dialect = 'bash' | 'pwsh'

const MAX_COMMAND_BYTES = 1024 * 1024

const LOST: ShellMemory = { cwd: UNKNOWN, variables: new Map() }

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
  let after = LOST
  try {
    if (dialect === 'pwsh') after = runPwsh(site, command).memory()
    else after = runIfPlain(site, command) ? start : runBash(site, command, [], unknownOutput).memory()
  } catch (thrown) {
    // A stack or a string that outgrew the engine's limits is one more thing that could not be followed.
    if (thrown !== GIVE_UP && !(thrown instanceof RangeError)) throw thrown
    analysis.found.opaque = true
  }
  const writes: Write[] = []
  analysis.writes.forEach(({ folder, managed }, path) => writes.push({ path, folder, managed }))
  const { tree, repositories, opaque, commands, addresses } = analysis.found
  const [reads, variables] = [[...analysis.reads], [...analysis.variables]]
  return { writes, tree, repositories, opaque, reads, commands, addresses, variables, after }
}
