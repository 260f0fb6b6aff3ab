// Reads what the preloads and shims left in a run's folder.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { KEPT_OUTPUT, plainLine } from '../../engine/results/output.ts'
import { RunRecord, type Recorded } from '../../engine/results/record.ts'
import { Tally, type Locate, type Reader } from '../../engine/results/tally.ts'
import { readTap } from '../../engine/results/tap.ts'
import { readLines } from './files.ts'
import { RUNS, SPOOLED_TAP } from './preloads.ts'

const namesIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder, { recursive: true }).catch(() => [])).toSorted()

async function feed(reader: Reader, ...paths: string[]): Promise<void> {
  for (const path of paths) await readLines(path, (line) => reader.line(plainLine(line)))
  reader.end?.()
}

async function readRun(stem: string, locate: Locate): Promise<Recorded[]> {
  const record = new RunRecord(locate)
  await readLines(`${stem}.run`, (line) => record.line(line))
  const { tally, origin } = record
  if (!tally) return []
  const reader = KEPT_OUTPUT.get(tally.runner)?.({ tallyOf: () => tally, locate })
  if (reader) await feed(reader, `${stem}.out`, `${stem}.err`)
  record.end()
  return [{ tally, ...origin }]
}

/** prove keeps each test file's TAP under that file's path. */
async function readSpooled(folder: string, locate: Locate): Promise<Recorded[]> {
  const runs: Recorded[] = []
  for (const name of await namesIn(folder)) {
    const file = locate(name) ?? locate(`/${name}`) ?? name.replaceAll('\\', '/')
    const tally = new Tally('prove')
    await feed(readTap({ tallyOf: () => tally, locate }, file), join(folder, name))
    if (!tally.isSeen && name.endsWith('.t'))
      tally.addBroken({ titles: [file], file: locate(file), message: 'It printed no TAP.' })
    if (tally.isSeen) runs.push({ tally, script: '' })
  }
  return runs
}

export async function readRecorded(folder: string, locate: Locate): Promise<Recorded[]> {
  const runs = await readSpooled(join(folder, SPOOLED_TAP), locate)
  for (const name of await namesIn(join(folder, RUNS)))
    if (name.endsWith('.run')) runs.push(...(await readRun(join(folder, RUNS, name.slice(0, -4)), locate)))
  return runs
}
