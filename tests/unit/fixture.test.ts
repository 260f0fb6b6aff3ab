import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT } from '../../harness/dsh.ts'
import { statusText } from '../../src/engine/text/status.ts'
import { Journal } from '../../src/store/journal.ts'
import { cli, scratchHome } from './records.ts'
import { folderWith } from './scratch.ts'

function fixture() {
  const committed = join(PROJECT, 'tests/fixtures/format-1')
  if (existsSync(committed)) return committed
  const { root } = folderWith()
  execFileSync(process.execPath, [join(PROJECT, 'harness/record-fixture.ts'), root], { timeout: 80_000 })
  return root
}

test('the recorded format-1 campaign opens, whole and at every line', { timeout: 90_000 }, () => {
  scratchHome()
  const recording = fixture()
  const text = readFileSync(join(recording, 'events.jsonl'), 'utf8')
  const expected = JSON.parse(readFileSync(join(recording, 'expected.json'), 'utf8'))
  const { root, path, put } = folderWith({ '.teamwork/events.jsonl': text })
  expect([JSON.parse(text.split('\n')[0]!).format, expected.phase]).toEqual([1, 'complete'])
  expect(JSON.parse(cli('replay', '--json', '--cwd', root).stdout)).toMatchObject(expected)
  expect(readdirSync(path('.teamwork/verifications'))).toHaveLength(expected.milestones.length)

  let soFar = ''
  for (const line of text.split('\n').filter((each) => each.trim() !== '')) {
    put('part.jsonl', (soFar += `${line}\n`))
    const { state, damage, skippedLines } = Journal.read(path('part.jsonl'))
    expect([damage, skippedLines]).toEqual([undefined, []])
    expect(statusText(state!, { driven: false, skippedLines })).toMatch(/^Campaign /)
  }
})
