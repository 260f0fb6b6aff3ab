// Opening a journal, following it, and committing to it while being killed.
import { execFileSync } from 'node:child_process'
import { copyFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { commitUnderKills } from '../harness/kills.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { foldCachePath } from '../src/store/journal/fold-cache.ts'
import type { Prepared } from './campaigns.ts'
import { median, millisecondsOf, repeated, type Figure } from './figures.ts'

const KILLS = 500

/** In a new process, so that nothing is warm but the disk's cache. Loading the code is not counted. */
function timeOpening(path: string): number {
  const program = `
    const { Journal } = await import(${JSON.stringify(import.meta.resolve('../src/store/journal/journal.ts'))})
    const started = performance.now()
    const { damage, state } = Journal.read(process.argv[1])
    if (damage || !state) throw damage
    console.log(performance.now() - started)`
  return Number(execFileSync(process.execPath, ['--input-type=module', '-e', program, path], { timeout: 60_000 }))
}

export async function storeFigures({ place, journalPath }: Prepared): Promise<Figure[]> {
  const path = join(place.home, 'events.jsonl')
  copyFileSync(journalPath, path)
  await setTimeout(50)
  const without = Math.min(...repeated(2, () => (rmSync(foldCachePath(path), { force: true }), timeOpening(path))))
  const withOne = median(repeated(5, () => timeOpening(path)))
  const [driver, owner] = [new Journal(path, 'bench'), new Journal(path)]
  const pause = (): unknown => owner.commit(() => [{ type: 'campaign-paused', by: 'owner', reason: 'Lunch' }])
  const grown = median(repeated(5, () => (pause(), timeOpening(path))))
  driver.commit(({ lead }) => [
    { type: 'driver-elected', driver: { id: 'bench', pid: 0, machine: '', approval: 'owner' }, lead },
  ])
  const following = median(repeated(5, () => (pause(), millisecondsOf(() => driver.refresh()))))
  for (const journal of [driver, owner]) journal.close()
  rmSync(path)
  return [
    { name: 'Opening, with no fold cache', value: without, unit: 'ms', target: 3_000 },
    { name: 'Opening, with a fold cache', value: withOne, unit: 'ms', target: 50 },
    { name: '  when the journal has grown since', value: grown, unit: 'ms' },
    { name: "A driver taking in another process's line", value: following, unit: 'ms' },
  ]
}

export async function killFigures(seed: number): Promise<Figure[]> {
  const { kills, acknowledged, lost } = await commitUnderKills(KILLS, seed)
  return [
    { name: `Commits acknowledged to 8 processes under ${kills} kills`, value: acknowledged, unit: '' },
    { name: '  lost, or counted twice', value: lost, unit: '', target: 0 },
  ]
}
