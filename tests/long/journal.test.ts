import { execFile } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { beforeEach, expect, test } from 'vitest'
import { commitUnderKills } from '../../harness/kills.ts'
import { fresh, opened, started } from '../unit/journals.ts'
import { scratchHome } from '../unit/records.ts'

beforeEach(() => void scratchHome())

test('four processes committing at once, among torn writes, lose nothing and count nothing twice', async () => {
  const { path, driver } = started()
  driver.commit(() => [{ type: 'driver-released' }])
  const writer = `
    const { Journal } = await import(${JSON.stringify(new URL('../../src/store/journal/journal.ts', import.meta.url))})
    const journal = new Journal(process.argv[1])
    for (let n = 0; n < 500; n++) journal.commit(() => [{ type: 'tokens-used', agent: process.argv[2], fresh: 1, cached: 0 }])`
  const tearing = setInterval(() => appendFileSync(path, '\n{"seq":'), 20)
  const run = (name: string) => promisify(execFile)(process.execPath, ['--input-type=module', '-e', writer, path, name])
  await Promise.all(['a', 'b', 'c', 'd'].map(run)).finally(() => clearInterval(tearing))
  expect(fresh(opened(path))).toBe(2_011)
})

test('eight processes committing under random kills lose no acknowledged event', async () => {
  const { kills, acknowledged, lost } = await commitUnderKills(32, 1)
  expect({ kills, lost }).toEqual({ kills: 32, lost: 0 })
  expect(acknowledged).toBeGreaterThan(1_000)
})
