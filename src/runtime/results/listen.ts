// Hears what the test runners in one run of a command report.
import { OutputReader } from '../../engine/results/output.ts'
import type { TestReport } from '../../engine/results/report.ts'
import { noCounts, OUTCOMES } from '../../engine/results/tally.ts'
import { locateIn } from './locate.ts'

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

export function listenForResults({ root }: ListenRequest): ResultListener {
  const output = new OutputReader(locateIn(root))
  return {
    env: {},
    onLine: (line) => output.line(line),
    async finish() {
      const tallies = output.end()
      if (tallies.length === 0) return undefined
      const counts = noCounts()
      for (const tally of tallies) for (const outcome of OUTCOMES) counts[outcome] += tally.counts[outcome]
      return {
        runners: tallies.map(({ runner }) => runner),
        tests: tallies.flatMap(({ tests }) => tests),
        counts,
        isIncomplete: tallies.some(({ isIncomplete }) => isIncomplete),
      }
    },
  }
}
