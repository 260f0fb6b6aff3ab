import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { beforeEach, expect, test } from 'vitest'
import { fresh, opened, started } from './journals.ts'
import { recorded, scratchHome, spend } from './records.ts'

beforeEach(() => void scratchHome())

test.each<[string, (text: string) => string]>([
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['no final newline', (text) => text.trimEnd()],
  ['no blank lines', (text) => text.replaceAll('\n\n', '\n')],
  ['a torn last line', (text) => `${text}\n{"seq":4,"prev":"ab`],
  ['zero bytes after a power cut', (text) => `${text}\0\0\0\0`],
  ['a repeated line', (text) => text + text.split('\n').at(-2)],
])('a journal with %s loads and can be written on', (_name, change) => {
  const { path, driver, rewrite } = started()
  rewrite(change)
  expect(fresh(opened(path))).toBe(11)
  driver.commit(() => spend(100))
  expect([fresh(driver), fresh(opened(path))]).toEqual([111, 111])
  expect(driver.state!.overruled).toBe(0)
})

test.each<[string, (text: string) => string | Buffer, string]>([
  ['an edited line', (text) => text.replace('"fresh":1,', '"fresh":2,'), 'damaged on line 3'],
  ['a removed line', (text) => text.replace(/.*"fresh":1,.*/, ''), 'before line 5'],
  ['no first line', (text) => text.slice(text.indexOf('\n')), 'lost its first line'],
  ['nothing in it', () => '', 'no readable first line'],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'), 'UTF-8'],
  ['a newer format', (text) => text.replace('"format":1', '"format":2'), 'format 2'],
])('a journal with %s is refused by cause and left alone', (_name, change, cause) => {
  const { path, rewrite } = started()
  rewrite(change)
  const before = readFileSync(path)
  expect(() => opened(path).commit(() => spend(1))).toThrow(cause)
  expect(readFileSync(path)).toEqual(before)
})

test('a driver notices lost lines and deletion, and recovers when the file is put back', () => {
  const { path, driver, rewrite } = started()
  const whole = readFileSync(path)
  rewrite((text) => text.replace(/.*"fresh":10,.*/, ''))
  expect(fresh(driver)).toContain('lost events')
  rmSync(path)
  expect(fresh(driver)).toContain('was deleted')
  writeFileSync(path, whole)
  driver.commit(() => spend(100))
  expect(fresh(opened(path))).toBe(111)
})

test("lines written behind a driver's back count for nobody, even if they race with its own", () => {
  const { path, driver } = started()
  const [forger, follower] = [opened(path), opened(path)]
  forger.commit(() => spend(5_000))
  forger.commit(() => spend(5_000))
  expect(fresh(follower)).toBe(10_011)
  let races = 1
  driver.commit(() => {
    if (races-- > 0) forger.commit(() => spend(5_000))
    return spend(100)
  })
  expect([driver, follower, opened(path)].map(fresh)).toEqual([111, 111, 111])
  expect(driver.state!.overruled).toBe(2)
})

test('a writer that loses a race decides again on the new state', () => {
  const { path, driver } = started()
  driver.commit(() => [{ type: 'driver-released' }])
  const [slow, quick] = [opened(path), opened(path)]
  const saw: number[] = []
  slow.commit(({ tokens }) => {
    if (saw.push(tokens.fresh) === 1) quick.commit(() => spend(100))
    return spend(1_000)
  })
  expect(saw).toEqual([11, 111])
  expect(fresh(opened(path))).toBe(1_111)
})

test.each<[string, (text: string) => string]>([
  ['behind', (text) => text.slice(0, 300)],
  ['edited', (text) => text.slice(0, 300).replace('lead', 'dead')],
])('a spare copy that is %s equals the journal once a host takes over', (_how, change) => {
  const { driver, saved, text } = recorded()
  writeFileSync(saved.spare.journalPath, change(text()))
  driver.keepSpare(saved.spare.journalPath)
  driver.commit(() => spend(1))
  expect(readFileSync(saved.spare.journalPath, 'utf8')).toBe(text())
})

test('a spare copy that is longer than the journal is kept when a host takes over', () => {
  const { driver, saved, text, rewrite } = recorded()
  const whole = text()
  rewrite(() => whole.slice(0, whole.lastIndexOf('\n\n')))
  driver.close()
  opened(driver.path).keepSpare(saved.spare.journalPath)
  const copies = readdirSync(saved.spare.path).map((name) => readFileSync(`${saved.spare.path}/${name}`, 'utf8'))
  expect(copies).toEqual(expect.arrayContaining([whole, text()]))
})

test("a host lets an ended campaign's state go, and reads it again when asked", async () => {
  setFlagsFromString('--expose-gc')
  const { driver } = recorded()
  const state = new WeakRef(driver.state!)
  const isHeld = async () => (await setImmediate(), runInNewContext('gc()'), state.deref() !== undefined)
  driver.commit(() => [{ type: 'campaign-ended', ending: 'aborted', reason: 'Stop', by: 'owner' }])
  expect(await isHeld()).toBe(true)
  driver.commit(() => [{ type: 'driver-released' }])
  expect(await isHeld()).toBe(false)
  expect(driver.state!.ended!.reason).toBe('Stop')
})
