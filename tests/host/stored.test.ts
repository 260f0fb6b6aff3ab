// A campaign that an earlier release left half-way goes on to its end under this one.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT } from '../../harness/dsh.ts'
import { finishing } from '../../harness/half-way.ts'
import { unpack } from '../../harness/recording.ts'
import { stage, statuses } from './stage.ts'

test('format 1, left half-way: its shelf comes back, its tournament ends, and it can be undone', async () => {
  const s = await stage({ lead: finishing, worker: finishing })
  unpack(join(PROJECT, 'tests/fixtures/format-1-half-way'), s)
  const recorded = s.events().length
  expect(s.cli('approve', 'tax').status).toBe(0)
  expect((await s.headless()).code).toBe(0)

  expect(s.status().phase).toBe('complete')
  expect(statuses(s.status())).toMatchObject({ 'search.1': 'accepted', 'search.2': 'dropped', cart: 'accepted' })
  expect(['src/tax.txt', 'src/search.txt', 'README.md'].map(s.file)).toEqual([
    'tax\nhalf\ndone\n',
    'done\n',
    '# Shop\nSee the help.\n',
  ])
  expect(s.requestsOf('worker', 'cart')[0]!.brief).toContain('Prices and taxes are begun.')
  const started = s
    .events()
    .slice(recorded)
    .filter(({ type }) => type === 'attempt-started')
  expect(started.map(({ milestone }) => milestone).toSorted()).toEqual(['cart', 'search', 'tax'])

  const chat = await (await s.web()).chat()
  expect((await chat.command('/teamwork-undo price confirm')).kind).toBe('success')
  expect(s.file('src/price.txt')).toBe('price\n')
})
