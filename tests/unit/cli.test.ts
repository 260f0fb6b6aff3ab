import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT, until } from '../../harness/dsh.ts'
import { Journal } from '../../src/store/journal.ts'
import { folderWith } from './scratch.ts'
import { World } from './world.ts'

const CLI = join(PROJECT, 'cli.ts')
const cli = (...args: string[]) => spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', timeout: 20_000 })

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
