// A Stryker test runner for tests that are pure. Stryker's own starts a Vitest worker for each mutant, which takes
// far longer than the tests. This one stays in its process, and still gives each mutant freshly evaluated modules:
// no state passes from one mutant to the next, and a mutant in a module's constants is tried like any other.
import { globSync } from 'node:fs'
import { basename, dirname, relative, sep } from 'node:path'
import type { MutantCoverage } from '@stryker-mutator/api/core'
import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin'
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner'
import type { DryRunResult, MutantRunOptions, MutantRunResult } from '@stryker-mutator/api/test-runner'
import type { TestResult, TestRunner, TestRunnerCapabilities } from '@stryker-mutator/api/test-runner'
import { bundle, type Load } from './bundle.ts'
import { collect, type Case } from './collect.ts'

/** What the instrumented code reads and writes. */
interface Switchboard {
  activeMutant?: string
  currentTestId?: string
  mutantCoverage?: MutantCoverage
  hitCount?: number
  hitLimit?: number
}

const board: Switchboard = {}
Object.assign(globalThis, { __stryker__: board })

/** Loading a file counts as a test of its own, so that a mutant which is reached then runs all of that file. */
const LOADING = 'loading'
const idOf = (file: string, place: number | typeof LOADING): string => `${file}#${place}`
const withSlashes = (path: string): string => path.replaceAll(sep, '/')

async function timed(id: string, name: string, run: () => unknown): Promise<TestResult> {
  const start = performance.now()
  board.currentTestId = id
  try {
    await run()
    return { id, name, timeSpentMs: performance.now() - start, status: TestStatus.Success }
  } catch (error) {
    return { id, name, timeSpentMs: 0, status: TestStatus.Failed, failureMessage: String(error) }
  }
}

/** The tests that mirror the mutated file are the likeliest to fail, and the first failure ends the run. */
function nearestFirst(files: string[], mutated: string): string[] {
  const folder = `/${withSlashes(relative('src', dirname(mutated)))}`
  const mirror = `${folder}/${basename(mutated, '.ts')}.test.ts`
  const nearness = (file: string): number => Number(file.endsWith(mirror)) + Number(dirname(file).endsWith(folder))
  return files.toSorted((a, b) => nearness(b) - nearness(a))
}

class InProcessRunner implements TestRunner {
  /** The sandbox holds only the test files that were asked for. */
  private readonly files = globSync('tests/**/*.test.ts').map(withSlashes).toSorted()
  private freshCopy: () => Load = () => () => undefined

  capabilities(): TestRunnerCapabilities {
    return { reloadEnvironment: true }
  }

  async init(): Promise<void> {
    this.freshCopy = await bundle(this.files)
  }

  async dryRun(): Promise<DryRunResult> {
    const tests: TestResult[] = []
    for (const file of this.files) {
      const load = this.freshCopy()
      let cases: Case[] = []
      tests.push(await timed(idOf(file, LOADING), file, () => (cases = collect(file, () => load(file)))))
      for (const [index, { title, run }] of cases.entries()) tests.push(await timed(idOf(file, index), title, run))
    }
    board.currentTestId = undefined
    const mutantCoverage = board.mutantCoverage ?? { static: {}, perTest: {} }
    return { status: DryRunStatus.Complete, tests, mutantCoverage }
  }

  async mutantRun({ activeMutant, sandboxFileName, testFilter, hitLimit }: MutantRunOptions): Promise<MutantRunResult> {
    Object.assign(board, { activeMutant: activeMutant.id, hitCount: 0, hitLimit })
    const covering = new Set(testFilter)
    const coveringFiles = new Set(testFilter?.map((id) => id.slice(0, id.lastIndexOf('#'))) ?? this.files)
    const load = this.freshCopy()
    let [current, nrOfTests] = ['', 0]
    try {
      for (const file of nearestFirst([...coveringFiles], sandboxFileName)) {
        current = idOf(file, LOADING)
        const runsAll = !testFilter || covering.has(current)
        for (const [index, { run }] of collect(file, () => load(file)).entries()) {
          if (!runsAll && !covering.has(idOf(file, index))) continue
          if (!runsAll) current = idOf(file, index)
          nrOfTests++
          await run()
        }
      }
      return { status: MutantRunStatus.Survived, nrOfTests }
    } catch (error) {
      const isEndless = hitLimit !== undefined && (board.hitCount ?? 0) > hitLimit
      if (isEndless) return { status: MutantRunStatus.Timeout, reason: 'It loops without end.' }
      return { status: MutantRunStatus.Killed, killedBy: [current], failureMessage: String(error), nrOfTests }
    }
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'in-process', InProcessRunner)]
