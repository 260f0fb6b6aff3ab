// Hears what the test runners in one run of a command report.
import { CUT } from '../../engine/proof/output.ts'
import { isPlain } from '../../engine/results/commands.ts'
import { reportOf } from '../../engine/results/merge.ts'
import { OutputReader, plainLine } from '../../engine/results/output.ts'
import type { TestReport } from '../../engine/results/report.ts'
import { Stops, type Launch } from '../../engine/results/stops.ts'
import { traitsOf } from '../../shell/checks/traits.ts'
import { removeFolder } from '../../workspace/scratch-places.ts'
import { locateIn } from './locate.ts'
import { installPreloads } from './preloads.ts'
import { recipesOf } from './recipes.ts'
import { readRecorded } from './recorded.ts'
import { ReportFiles } from './report-files.ts'

/** Each line goes to every reader, which for a flood of millions would take a minute. */
const READ_LINES = { first: 500_000, last: 20_000 }

export interface ListenRequest {
  /** The real path of the folder that the command runs in. */
  root: string
  /** This run's own, where the sandboxed command can write. Without one, only output and report files are read. */
  folder: string | undefined
  command: string
  shell: 'bash' | 'pwsh'
}

export interface ResultListener {
  /** To set for the command. */
  env: Record<string, string>
  onLine(line: string, stream: 'stdout' | 'stderr'): void
  /** Call it however the command ended: it removes the folder. Undefined if no reader knew the run. */
  finish(exitCode?: number | null): Promise<TestReport | undefined>
}

function preloadsIn(folder: string, launch: Launch): Record<string, string> {
  try {
    return installPreloads(folder, launch)
  } catch {
    // A full disk must not stop the check. Its output is still read.
    return {}
  }
}

/** For the script of a package, which the command itself may not show. */
function doesMoreThanTest(script: string): boolean {
  const { goesOnAfterTests, sharesExitCode } = traitsOf('bash', script)
  return goesOnAfterTests || sharesExitCode
}

export function listenForResults(request: ListenRequest): ResultListener {
  const { root, command } = request
  const mayRunTests = !isPlain(command)
  const folder = mayRunTests ? request.folder : undefined
  const locate = locateIn(root)
  const launch = { command, recipes: recipesOf(root, command, locate) }
  const env = folder === undefined ? {} : preloadsIn(folder, launch)
  const [output, stops, files] = [new OutputReader(locate), new Stops(launch, doesMoreThanTest), new ReportFiles(root)]
  const read = (line: string): void => {
    const text = plainLine(line)
    output.line(text)
    stops.line(text)
    files.line(text)
  }
  const last: string[] = []
  let count = 0
  return {
    env,
    onLine(line) {
      if (count++ < READ_LINES.first) return read(line)
      if (last.push(line) === 2 * READ_LINES.last) last.splice(0, READ_LINES.last)
    },
    async finish(exitCode) {
      try {
        if (count > READ_LINES.first + last.length) read(CUT)
        for (const line of last) read(line)
        const recorded = folder === undefined ? [] : await readRecorded(folder, locate)
        const filed = mayRunTests ? await files.read(locate) : []
        const hadPreloads = 'NODE_OPTIONS' in env
        return reportOf({ ...launch, recorded, filed, printed: output.end(), stops, hadPreloads, exitCode })
      } finally {
        if (folder !== undefined) await removeFolder(folder).catch(() => undefined)
      }
    },
  }
}
