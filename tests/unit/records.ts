// A campaign's records as a host leaves them, in a workspace and a DSH home of their own.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { PROJECT } from '../../harness/dsh.ts'
import type { Event } from '../../src/engine/events.ts'
import { StateFolder } from '../../src/store/folder.ts'
import { Journal } from '../../src/store/journal/journal.ts'
import { SavedFolder } from '../../src/store/saved-content.ts'
import { folderWith } from './scratch.ts'
import { World } from './engine/world.ts'

export const CLI = join(PROJECT, 'cli.ts')
export const cli = (...args: string[]) =>
  spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', timeout: 20_000, maxBuffer: 1 << 26 })

export const spend = (fresh: number): Event[] => [{ type: 'tokens-used', agent: 'lead', fresh, cached: 0 }]

export function scratchHome() {
  const { root } = folderWith()
  vi.stubEnv('DSH_HOME', root)
  onTestFinished(() => void vi.unstubAllEnvs())
  return root
}

/** One line for each event. The journal returned is the driver's, and keeps the spare copy. */
export function recorded(home = scratchHome(), id = 'c') {
  const workspace = folderWith({ 'src/a': '' })
  const folder = new StateFolder(workspace.root)
  const saved = new SavedFolder(join(home, 'teamwork', id))
  const [opening, election, ...rest] = new World().approve({
    milestones: [{ id: 'm1', deliverable: 'It', files: ['src'] }],
  }).log
  const driver = new Journal(folder.journalPath, 'host')
  onTestFinished(() => driver.close())
  folder.prepare()
  driver.create([{ ...opening, campaign: id, saved: saved.path } as Event, election!])
  mkdirSync(saved.spare.path, { recursive: true })
  driver.keepSpare(saved.spare.journalPath)
  saved.markDrivenIn(folder)
  for (const event of rest) driver.commit(() => [event])
  const text = () => readFileSync(folder.journalPath, 'utf8')
  const rewrite = (change: (text: string) => string | Buffer) => writeFileSync(folder.journalPath, change(text()))
  return { ...workspace, home, folder, saved, driver, file: folder.journalPath, text, rewrite }
}

export const lineOf = (text: string, part: string) => text.split('\n').findIndex((line) => line.includes(part)) + 1
