import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { expect, test, vi } from 'vitest'
import { growJournal } from '../../harness/journals.ts'
import { fold } from '../../src/engine/fold.ts'
import { Cache } from '../../src/store/cache.ts'
import { Journal } from '../../src/store/journal/journal.ts'
import { readFoldCache, foldCachePath } from '../../src/store/journal/fold-cache.ts'
import { lineOf, recorded, spend } from '../unit/records.ts'
import { folderWith } from '../unit/scratch.ts'

vi.mock('../../src/engine/fold.ts', { spy: true })

function foldsDuring(work: () => unknown) {
  vi.mocked(fold).mockClear()
  work()
  return vi.mocked(fold).mock.calls.length
}

/** A long campaign that has been opened once, after the file's clock had moved on. */
async function cached(home?: string, seed?: number) {
  const campaign = recorded(home)
  campaign.driver.commit(() => spend(777))
  growJournal(campaign.file, 600, seed)
  await setTimeout(25)
  return { ...campaign, progress: Journal.read(campaign.file).progress!, cache: foldCachePath(campaign.file) }
}

test('a fold cache gives the same state, shared references included, and only later lines are folded', async () => {
  const { file, progress } = await cached()
  expect(foldsDuring(() => expect(Journal.read(file).progress).toStrictEqual(progress))).toBe(0)
  const { state } = Journal.read(file)
  const [running] = state!.runningMembers
  expect(state!.members.get(running!.id)).toBe(running)

  growJournal(file, 3)
  const journal = new Journal(file)
  expect(foldsDuring(() => journal.refresh())).toBe(3)
  const resumed = journal.progress
  expect(foldsDuring(() => journal.verify())).toBe(progress.events + 3)
  expect(resumed).toStrictEqual(journal.progress)
})

test.each<[string, (path: string, other: string) => void]>([
  ['deleted', (path) => rmSync(path)],
  ['emptied', (path) => writeFileSync(path, '')],
  ['cut short', (path) => truncateSync(path, 900)],
  ['edited', (path) => writeFileSync(path, readFileSync(path, 'latin1').replace('Build it', 'Wreck it'), 'latin1')],
  ["another campaign's", (path, other) => copyFileSync(other, path)],
  ['a folder', (path) => (rmSync(path), mkdirSync(path))],
])('a fold cache that is %s changes nothing and is rebuilt', async (_how, spoil) => {
  const { file, home, cache, progress } = await cached()
  spoil(cache, (await cached(home, 2)).cache)
  expect(readFoldCache(file)).toBeUndefined()
  expect(Journal.read(file).progress).toStrictEqual(progress)
  expect(readFoldCache(file)!.progress).toStrictEqual(progress)
})

test('a fold cache does not outlive the journal that it was taken from', async () => {
  const { file, home, rewrite } = await cached()
  const next = await cached(home, 2)
  copyFileSync(next.file, file)
  expect(Journal.read(file).progress).toStrictEqual(next.progress)
  rewrite((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`)
  expect(Journal.read(file).state).toStrictEqual(next.progress.state)
  rewrite((text) => text.split('\n').slice(0, -101).join('\n'))
  expect(Journal.read(file).progress!.events).toBe(next.progress.events - 50)
})

test.each([0, 5])('damage under a fold cache is reported with its line, with %i lines added since', async (added) => {
  const { file, text, rewrite } = await cached()
  growJournal(file, added)
  const [line, { atime, mtime }] = [lineOf(text(), '"fresh":777,'), statSync(file)]
  rewrite((whole) => whole.replace('"fresh":777,', '"fresh":778,'))
  utimesSync(file, atime, mtime)
  expect(Journal.read(file).damage!.message).toMatch(new RegExp(`damaged on line ${line},.*dsh-teamwork doctor`))
})

test('a driver folds nothing that it has folded before, and counts no forged line that a fold cache holds', async () => {
  const { file, driver, saved, text } = await cached()
  expect(readFoldCache(file)!.progress.state!.tokens.fresh).toBeGreaterThan(777)
  expect(foldsDuring(() => driver.refresh())).toBe(1)
  for (const { state } of [driver, Journal.read(file)])
    expect(state).toMatchObject({ overruled: 1, tokens: { fresh: 777 } })

  Journal.read(file).commit(() => [{ type: 'campaign-paused', by: 'owner', reason: 'Lunch' }])
  appendFileSync(file, '\n{"seq":')
  expect(foldsDuring(() => driver.refresh())).toBe(1)
  expect(driver.state!.pause!.reason).toBe('Lunch')
  driver.commit(() => spend(1))
  expect(readFileSync(saved.spare.journalPath, 'utf8')).toBe(text())
})

test("a driver's fold cache is what a fresh replay gives", () => {
  const { file, driver } = recorded()
  driver.saveFoldCache()
  expect(existsSync(foldCachePath(file))).toBe(false)
  for (let count = 0; count < 400; count++) driver.commit(() => spend(1))
  driver.saveFoldCache()
  const { progress } = readFoldCache(file)!
  const journal = new Journal(file)
  journal.verify()
  expect(progress).toEqual(journal.progress)
})

test('a host sees an old line edited, even when the file has also grown', () => {
  const { file, driver, rewrite } = recorded()
  driver.commit(() => spend(777))
  const follower = new Journal(file, 'another host')
  follower.refresh()
  Journal.read(file).commit(() => [{ type: 'campaign-paused', by: 'owner', reason: 'Lunch' }])
  rewrite((text) => text.replace('"fresh":777,', '"fresh":778,'))
  for (const host of [driver, follower]) expect(() => host.commit(() => spend(1))).toThrow('is damaged on line')
})

test('a home that cannot be written to changes nothing', async () => {
  const { file, path, progress } = await cached()
  vi.stubEnv('DSH_HOME', path('src/a'))
  expect(Journal.read(file).progress).toStrictEqual(progress)
})

test('a cache is void once any code that its module imports has changed, in sources or in a bundle', () => {
  const { path, put } = folderWith({
    'store/a.ts': "import { b } from '../engine/b.ts'",
    'engine/b.ts': 'import{c}from"./c.js";import"./missing.js"',
    'engine/c.js': 'await import("./d.js")',
    'engine/d.js': '1',
  })
  const loaded = () => new Cache(pathToFileURL(path('store/a.ts')).href)
  loaded().write(path('cache'), new Set([1]))
  put('engine/unused.js', '2')
  expect(loaded().read(path('cache'))).toEqual(new Set([1]))
  put('engine/d.js', '2')
  expect(loaded().read(path('cache'))).toBeUndefined()
})
