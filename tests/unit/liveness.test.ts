import { hostname } from 'node:os'
import { expect, test } from 'vitest'
import { presenceOf, startOf } from '../../src/store/liveness.ts'

const driver = (id: string, started?: string) =>
  ({ id, pid: process.ppid, started, machine: hostname(), approval: 'owner' }) as const

test("a process with the driver's id is the driver only if it began when that did", () => {
  expect(presenceOf(driver('same', startOf(process.ppid)))).toBe('running')
  expect(presenceOf(driver('earlier', 'another time'))).toBe('gone')
  expect(presenceOf(driver('unrecorded'))).toBe('unsure')
})

test.skipIf(process.platform === 'win32')('ps gives a start that stays the same, and none for no process', () => {
  const started = startOf(process.pid, 'darwin')
  expect(started).toMatch(/\d\d:\d\d:\d\d \d{4}$/)
  expect(startOf(process.pid, 'darwin')).toBe(started)
  expect(startOf(2 ** 30, 'darwin')).toBeUndefined()
})
