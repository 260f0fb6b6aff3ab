import { expect, test } from 'vitest'
import { teamwork } from '../../harness/model.ts'
import { stage } from './stage.ts'

test('a headless run that only looks at an open campaign exits 0', async () => {
  const s = await stage({
    async *lead() {
      yield teamwork('init', { objective: 'Build it' })
    },
    async *look() {
      for (const action of ['report', 'check', 'isolation', 'watchdog', 'stale']) yield teamwork(action)
      yield teamwork('can-write', { file: 'a' })
    },
  })
  expect([(await s.headless()).code, (await s.headless('look')).code]).toEqual([1, 0])
})
