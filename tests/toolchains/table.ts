// Gives the projects a folder, and says last, where it is seen, how each fared and which did not run.
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

export interface Tally {
  verdicts: number
  wrong: string[]
  needless: string[]
}

type Row = { name: string } & ({ missing: string } | (Tally & { ms: number }))

const ROWS = 'rows.jsonl'

const WITHOUT_RUNNER =
  'the reader of dotnet test with xUnit, NUnit or MSTest, which come only from NuGet. docs/runners.md says how each reader was checked.'

export const record = (folder: string, row: Row) => appendFileSync(join(folder, ROWS), `${JSON.stringify(row)}\n`)

function print(rows: Row[]) {
  const ran = rows.filter((row) => 'verdicts' in row)
  const figures = (some: typeof ran) => {
    const sum = (count: (row: (typeof ran)[number]) => number) => some.reduce((total, row) => total + count(row), 0)
    return {
      verdicts: sum(({ verdicts }) => verdicts),
      wrong: sum(({ wrong }) => wrong.length),
      'needless decisions': sum(({ needless }) => needless.length),
      seconds: Math.round(sum(({ ms }) => ms) / 1000),
    }
  }
  if (ran.length > 0)
    console.table({ ...Object.fromEntries(ran.map((row) => [row.name, figures([row])])), All: figures(ran) })
  if (rows.length > 0) console.warn(`NOT RUN: ${WITHOUT_RUNNER}`)
  for (const row of rows) {
    if ('missing' in row)
      console.warn(`SKIPPED: the campaigns on "${row.name}", in tests/toolchains. They need ${row.missing}.`)
  }
}

export default function setUp({ provide }) {
  // The host's sandbox lets commands write all over the temporary folder, which would hide faults that users meet.
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
  mkdirSync(cache, { recursive: true })
  const folder = mkdtempSync(join(realpathSync.native(cache), 'dsh-teamwork-'))
  writeFileSync(join(folder, ROWS), '')
  provide('projects', folder)
  return () => {
    const lines = readFileSync(join(folder, ROWS), 'utf8').split('\n').filter(Boolean)
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    print(lines.toSorted().map((line) => JSON.parse(line)))
  }
}
