import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { hostname } from 'node:os'
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { growJournal } from '../../harness/journals.ts'
import { Journal } from '../../src/store/journal/journal.ts'
import { CLI, cli, recorded, spend } from '../unit/records.ts'
import { folderWith } from '../unit/scratch.ts'
import { World } from '../unit/engine/world.ts'

function campaignFolder() {
  const folder = folderWith({ '.teamwork/.gitignore': '*', 'src/a': '' })
  const journal = new Journal(folder.path('.teamwork/events.jsonl'))
  journal.create(new World().approve({ milestones: [{ id: 'm1', deliverable: 'It', files: ['src'] }] }).log)
  return { ...folder, journal }
}

test('status finds the campaign from a folder inside the workspace', () => {
  const { path } = campaignFolder()
  expect(JSON.parse(cli('status', '--json', '--cwd', path('src')).stdout)).toMatchObject({
    phase: 'executing',
    paused: false,
    driven: false,
    milestones: [{ id: 'm1', status: 'working', attempts: 1, checked: false }],
    decisions: [],
    spawns: { used: 1, limit: 16 },
    tokens: { fresh: 0, cached: 0 },
  })
  expect(cli('--cwd', path('src'), 'status').stdout).toContain(
    'm1: working (attempt 1; recovering; reviewed but not checked)',
  )
})

test('status with no campaign says so and creates nothing', () => {
  const { root } = folderWith()
  expect(cli('status', '--cwd', root)).toMatchObject({ status: 0, stdout: expect.stringContaining('No campaign') })
  expect(readdirSync(root)).toEqual([])
})

test.each([[[]], [['stauts']], [['status', '--jsno']], [['status', '--cwd', '/no/such/folder']]])(
  '%j is misuse',
  (args) => {
    expect(cli(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('Usage:') })
  },
)

test('status --watch follows another process until the campaign ends', async () => {
  const { root, journal } = campaignFolder()
  const watcher = spawn(process.execPath, [CLI, 'status', '--json', '--watch', '--cwd', root], { timeout: 20_000 })
  let printed = ''
  watcher.stdout.on('data', (chunk) => (printed += chunk))
  await until(() => printed.includes('executing'))
  journal.commit(() => [{ type: 'tokens-used', agent: 'lead', fresh: 77, cached: 0 }])
  await until(() => printed.includes('"fresh":77'))
  journal.commit(() => [{ type: 'campaign-ended', ending: 'aborted', reason: 'Stop', by: 'owner' }])
  journal.close()
  expect(await once(watcher, 'close')).toEqual([0, null])
  expect(printed).toContain('aborted')
})

test('logs prints the lines that count from any point of a long journal, and stops quietly for a reader that has left', async () => {
  const { root, file, driver, rewrite } = recorded()
  const forger = Journal.read(file)
  forger.commit(() => spend(123_456))
  driver.commit(() => [{ type: 'driver-released' }])
  for (const journal of [forger, driver]) journal.close()
  growJournal(file, 3_000)
  rewrite((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}{"seq":`)
  const logs = (...args: string[]) =>
    cli('logs', '--json', '--cwd', root, ...args)
      .stdout.split('\n')
      .slice(0, -1)
  const [all, { events, head }] = [logs(), Journal.read(file).progress!]
  expect(all).toHaveLength(events)
  expect(all.join()).not.toContain('123456')
  expect(logs('--since', String(head.seq - 2_000))).toEqual(all.slice(-2_000))

  const reader = spawn(process.execPath, [CLI, 'logs', '--cwd', root], { timeout: 20_000 })
  reader.stdout.once('data', () => reader.stdout.destroy())
  expect(await once(reader, 'close')).toEqual([0, null])
})

test('logs --follow prints each line once', async () => {
  const { root, driver } = recorded()
  const follower = spawn(process.execPath, [CLI, 'logs', '--json', '-f', '--cwd', root], { timeout: 20_000 })
  let printed = ''
  follower.stdout.on('data', (chunk) => (printed += chunk))
  for (let fresh = 1; fresh <= 12; fresh++) {
    driver.commit(() => spend(fresh))
    await until(() => printed.includes(`"fresh":${fresh},`))
  }
  follower.stderr.on('data', (chunk) => (printed += chunk))
  driver.commit(() => [{ type: 'campaign-ended', ending: 'aborted', reason: 'Stop', by: 'owner' }])
  expect(await once(follower, 'close')).toEqual([0, null])
  expect(printed).toBe(cli('logs', '--json', '--cwd', root).stdout)
})

test('status follows the journal and the life of its host', async () => {
  const { root, driver, rewrite } = recorded()
  const host = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 20_000)'])
  const identity = { id: 'host', pid: host.pid!, machine: hostname(), approval: 'owner' } as const
  driver.commit(() => [{ type: 'driver-elected', driver: identity, lead: 'lead' }])
  const status = () => JSON.parse(cli('status', '--json', '--cwd', root).stdout)
  expect(status().driven).toBe(true)
  host.kill()
  await once(host, 'close')
  expect(status().driven).toBe(false)
  driver.commit(() => spend(77))
  expect(status().tokens.fresh).toBe(77)
  rewrite((text) => text.replace('attempt-started', 'attempt-stopped'))
  expect(status().error.code).toBe('STATE_DAMAGED')
})
