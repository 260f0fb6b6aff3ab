// A short journal on disk, and further readers and writers of it.
import { readFileSync, writeFileSync } from 'node:fs'
import { onTestFinished } from 'vitest'
import { Journal } from '../../src/store/journal/journal.ts'
import { spend } from './records.ts'
import { folderWith } from './scratch.ts'
import { World } from './engine/world.ts'

export function opened(path: string, driverId?: string) {
  const journal = new Journal(path, driverId)
  onTestFinished(() => journal.close())
  journal.refresh()
  return journal
}

/** A journal of three lines, driven by the object returned. */
export function started() {
  const path = folderWith().path('events.jsonl')
  const driver = opened(path, 'host')
  driver.create(new World().log)
  driver.commit(() => spend(1))
  driver.commit(() => spend(10))
  const rewrite = (change: (text: string) => string | Buffer) => writeFileSync(path, change(readFileSync(path, 'utf8')))
  return { path, driver, rewrite }
}

export const fresh = (journal: Journal) => (journal.refresh(), journal.damage?.message ?? journal.state?.tokens.fresh)
