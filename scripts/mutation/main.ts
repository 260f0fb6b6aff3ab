// Mutation testing of the engine by its direct tests.
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { dirname, join, relative, sep } from 'node:path'
import { parseArgs } from 'node:util'
import type { LogLevel, MutantResult } from '@stryker-mutator/api/core'
import { Stryker } from '@stryker-mutator/core'
import { missedLines, partOf, PARTS, scoreLine, scoreOf } from './report.ts'

const USAGE = `Usage: npm run test:mutation -- [--workers N] [path ...]
A path under src/engine narrows what is mutated, and one under tests/unit/engine narrows the tests that run.`
const [ENGINE, TESTS, OUTPUT] = ['src/engine', 'tests/unit/engine', '.mutation']
const LEAST_RULES_SCORE = 85

const nameOf = (path: string): string => relative('.', path).replaceAll(sep, '/')
const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`)

function refuse(cause: string): never {
  console.error(`${cause}\n${USAGE}`)
  process.exit(2)
}

function readArguments(): { paths: string[]; workers: number } {
  try {
    const { values, positionals } = parseArgs({ allowPositionals: true, options: { workers: { type: 'string' } } })
    const workers = Number(values.workers ?? availableParallelism())
    if (!Number.isInteger(workers) || workers < 1) refuse('--workers takes a whole number above 0.')
    return { paths: positionals.map(nameOf), workers }
  } catch (error) {
    refuse(String(error))
  }
}

/** The files of `folder` that the paths choose: all of them, if none of the paths is in it. */
function chosen(folder: string, pattern: string, paths: string[]): string[] {
  const all = globSync(`${folder}/**/${pattern}`).map(nameOf).toSorted()
  const wanted = paths.filter((path) => isWithin(folder, path))
  const unmatched = wanted.find((path) => !all.some((file) => isWithin(path, file)))
  if (unmatched !== undefined) refuse(`There is no ${pattern} file at ${unmatched}.`)
  return wanted.length === 0 ? all : all.filter((file) => wanted.some((path) => isWithin(path, file)))
}

async function mutate(files: string[], tests: string[], workers: number, folder: string): Promise<MutantResult[]> {
  const copied = ['package.json', 'src/**', 'harness/**', 'agents/**', 'templates/**', 'tests/**']
  const sandbox = join(folder, 'sandbox')
  try {
    return await new Stryker({
      mutate: files,
      ignorePatterns: ['**', ...copied.map((path) => `!/${path}`), '*.test.ts', ...tests.map((path) => `!/${path}`)],
      plugins: [join(import.meta.dirname, 'runner.ts')],
      testRunner: 'in-process',
      coverageAnalysis: 'perTest',
      concurrency: workers,
      // A timeout counts as detected, so a busy machine must not cause one. Most endless loops are caught by a count.
      timeoutMS: 10_000,
      disableTypeChecks: false,
      // The sandbox is inside the project, and finds its packages from there.
      symlinkNodeModules: false,
      tempDirName: sandbox,
      reporters: process.stdout.isTTY ? ['progress'] : [],
      logLevel: 'error' as LogLevel,
      allowConsoleColors: process.stdout.isTTY === true,
    }).runMutationTest()
  } finally {
    rmSync(sandbox, { recursive: true, force: true })
  }
}

process.chdir(dirname(dirname(import.meta.dirname)))
const { paths, workers } = readArguments()
const stray = paths.find((path) => !isWithin(ENGINE, path) && !isWithin(TESTS, path))
if (stray !== undefined) refuse(`${stray} is in neither ${ENGINE} nor ${TESTS}.`)
const [files, tests] = [chosen(ENGINE, '*.ts', paths), chosen(TESTS, '*.test.ts', paths)]
if (tests.length === 0) refuse(`There are no tests in ${TESTS}.`)

// Read now, as the files may be edited while their mutants are tried.
const sources = new Map(files.map((file) => [file, readFileSync(file, 'utf8')]))
mkdirSync(OUTPUT, { recursive: true })
const folder = mkdtempSync(join(OUTPUT, 'run-'))
const start = performance.now()
const mutants = await mutate(files, tests, workers, folder).catch((error: unknown) => {
  rmSync(folder, { recursive: true })
  console.error(String(error))
  process.exit(2)
})
const seconds = (performance.now() - start) / 1000

const byFile = Map.groupBy(mutants, ({ fileName }) => nameOf(fileName))
const byPart = Map.groupBy(mutants, ({ fileName }) => partOf(nameOf(fileName)))
const missed = [...sources].flatMap(([file, source]) => missedLines(file, source, byFile.get(file) ?? []))
const scores = [
  ...files.filter((file) => byFile.has(file)).map((file) => scoreLine(file, byFile.get(file) ?? [])),
  '',
  ...PARTS.filter((part) => byPart.has(part)).map((part) => scoreLine(part, byPart.get(part) ?? [])),
]
const report = join(folder, 'report.txt')
writeFileSync(report, [...missed, '', ...scores, ''].join('\n'))

// For the whole engine the list is too long to read in a terminal.
if (paths.some((path) => isWithin(ENGINE, path))) console.log([...missed, ''].join('\n'))
console.log(scores.join('\n'))
console.log(`\n${mutants.length} mutants in ${seconds.toFixed(0)} s. Those that were missed are listed in ${report}.`)

const rules = byPart.get('rules')
if (rules && scoreOf(rules) < LEAST_RULES_SCORE) {
  console.error(`The rules score under ${LEAST_RULES_SCORE}%.`)
  process.exitCode = 1
}
