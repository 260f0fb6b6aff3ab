import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT } from '../../harness/dsh.ts'
import { statusText } from '../../src/engine/views/report.ts'
import { Journal } from '../../src/store/journal/journal.ts'
import { cli, scratchHome } from './records.ts'
import { folderWith } from './scratch.ts'

test.each([
  ['format-1', 'complete', 3],
  ['format-1-half-way', 'executing', 7],
])('the recorded campaign %s opens, whole and at every line', (name, phase, verified) => {
  scratchHome()
  const recording = join(PROJECT, 'tests/fixtures', name)
  const text = readFileSync(join(recording, 'events.jsonl'), 'utf8')
  const expected = JSON.parse(readFileSync(join(recording, 'expected.json'), 'utf8'))
  const { root, path, put } = folderWith({ '.teamwork/events.jsonl': text })
  expect([JSON.parse(text.split('\n')[0]!).format, expected.phase]).toEqual([1, phase])
  expect(JSON.parse(cli('replay', '--json', '--cwd', root).stdout)).toMatchObject(expected)
  expect(readdirSync(path('.teamwork/verifications'))).toHaveLength(verified)

  let soFar = ''
  for (const line of text.split('\n').filter((each) => each.trim() !== '')) {
    put('part.jsonl', (soFar += `${line}\n`))
    const { state, damage, skippedLines } = Journal.read(path('part.jsonl'))
    expect([damage, skippedLines]).toEqual([undefined, []])
    expect(statusText(state!, { driven: false, skippedLines })).toMatch(/^Campaign /)
  }
})
