import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { RunQueue } from '../../src/runtime/runs/queue.ts'
import { Traffic } from '../../src/runtime/runs/traffic.ts'

const { signal } = new AbortController()

test('checks run one at a time, in order, past one that fails or gives up', async () => {
  const [queue, log, leaving] = [new RunQueue(), [] as string[], new AbortController()]
  const run = (name: string) => async () => {
    log.push(`${name} begins`)
    await setImmediate()
    log.push(`${name} ends`)
    if (name === 'a') throw new Error('It broke.')
  }
  const turns = [queue.inTurn(signal, run('a')), queue.inTurn(leaving.signal, run('b')), queue.inTurn(signal, run('c'))]
  leaving.abort()
  expect((await Promise.allSettled(turns)).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled'])
  expect(log).toEqual(['a begins', 'a ends', 'c begins', 'c ends'])
})

test('a check that needs quiet waits for running calls, and holds new ones until it is over', async () => {
  const [traffic, log] = [new Traffic(), [] as string[]]
  const leave = await traffic.enter('running')
  const check = traffic.alone(signal, async () => void log.push('check'))
  const held = traffic.enter('later').then(() => log.push('later'))
  await setImmediate()
  expect([log, traffic.holds('later')]).toEqual([[], true])
  leave()
  await Promise.all([check, held])
  expect([log, traffic.holds('later')]).toEqual([['check', 'later'], false])
})

test('a long command holds up neither other calls nor the checks that need no quiet', async () => {
  const [queue, traffic, log] = [new RunQueue(), new Traffic(), [] as string[]]
  const leave = await traffic.enter('slow')
  const quiet = queue.inTurn(signal, () => traffic.alone(signal, async () => log.push('quiet')))
  await queue.inTurn(signal, async () => log.push('other'))
  await traffic.during(async () => leave())
  await quiet
  expect(log).toEqual(['other', 'quiet'])
})

test('a program counts as running until a call of its own is held', async () => {
  const [traffic, log] = [new Traffic(), [] as string[]]
  await traffic.enter('coder', signal, true)
  const check = traffic.alone(signal, async () => log.push('check'))
  await setImmediate()
  expect(log).toEqual([])
  await Promise.all([check, traffic.untilOpen('coder')])
  expect(log).toEqual(['check'])
})

test('a check that is given up lets the calls go on', async () => {
  const [traffic, stop] = [new Traffic(), new AbortController()]
  await traffic.enter('running')
  const check = traffic.alone(stop.signal, async () => 'ran')
  stop.abort()
  await expect(check).rejects.toThrow('aborted')
  expect(traffic.isClosed).toBe(false)
})

test('a check can tell whether a call overlapped it', async () => {
  const traffic = new Traffic()
  const before = traffic.watch()
  const leave = await traffic.enter('a')
  const during = traffic.watch()
  leave()
  expect([before(), during(), traffic.watch()()]).toEqual([true, true, false])
})
