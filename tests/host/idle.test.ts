import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, call, teamwork, write } from '../../harness/model.ts'
import { honest, milestone, planning, PROFILES, signal, stage } from './stage.ts'

type Stage = Awaited<ReturnType<typeof stage>>

describe.each(PROFILES)('in the %s profile', (profile) => {
  test('with no campaign the plugin creates no file and adds at most 600 bytes to a request', async () => {
    const chatOnce = async (plugin: boolean) => {
      const cast = {
        async *lead() {
          yield [write('a.txt', 'a'), bash('true')]
        },
      }
      const s = await stage(cast, {}, { plugin })
      if (profile === 'headless') expect((await s.headless('hello', {})).code).toBe(0)
      else await (await (await s.web()).chat()).say('hello')
      await until(() => s.model.requests[1])
      return s
    }
    const [bare, plugged] = [await chatOnce(false), await chatOnce(true)]
    for (const index of [0, 1]) {
      const added = plugged.model.requests[index]!.bytes - bare.model.requests[index]!.bytes
      expect(added).toBeGreaterThan(0)
      expect(added).toBeLessThanOrEqual(600)
    }
    expect(readdirSync(plugged.workspace)).toEqual(['a.txt'])
    expect(readdirSync(plugged.home)).not.toContain('teamwork')
  })

  test('a second chat in the same folder is only kept off leased files', async () => {
    const visited = signal()
    const s: Stage = await stage({
      lead: () => planning({ milestones: [milestone('m1')], boundary: ['m1/**'], budget: { spawns: 3, parallel: 1 } }),
      async *worker(seat) {
        await visited
        yield* honest(seat)
      },
      async *visitor() {
        expect(yield write('m1/out.txt', 'mine')).toContain('[LEASE_HELD]')
        expect(yield write('.teamwork/plan.json', '{}')).toContain('[STATE_PROTECTED]')
        expect(yield write('elsewhere.txt', 'mine')).not.toContain('Error')
        expect(yield call('subagent', { description: 'x', prompt: 'aide', run_in_background: false })).toContain(
          'Aided.',
        )
        expect(yield teamwork('cancel')).toContain('[NOT_ALLOWED]')
        expect(yield teamwork('resume')).toMatch(/\[(NOT_ALLOWED|DRIVEN_ELSEWHERE)\]/)
        yield 'Bye.'
      },
      async *aide() {
        expect(yield write('m1/out.txt', 'mine')).toContain('[LEASE_HELD]')
        yield 'Aided.'
      },
    })
    const visits = () => s.model.requests.filter(({ brief }) => brief === 'visitor')
    const web = profile === 'web' ? await s.approveInWeb() : void s.start()
    await until(() => s.requestsOf('worker')[0])
    if (web) await (await web.host.chat()).say('visitor')
    else expect(await s.headless('visitor')).toMatchObject({ code: 1, stdout: 'Bye.\n' })
    await until(() => visits().length === 7)
    visited.fire()
    await s.report()

    expect(s.status()).toMatchObject({ phase: 'complete', spawns: { used: 3 } })
    expect(visits()).toHaveLength(7)
    expect(JSON.stringify(visits().at(-1)!.body.messages)).not.toMatch(/Teamwork (campaign|progress)/)
  })
})

test('a chat in the folder above is kept off leased files too', async () => {
  const visited = signal()
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')] }),
    async *worker(seat) {
      await visited
      yield* honest(seat)
    },
    async *visitor() {
      expect(yield write('project/m1/out.txt', 'mine')).toContain('[LEASE_HELD]')
      expect(yield write('mine.txt', 'mine')).not.toContain('Error')
      visited.fire()
    },
  })
  const { host } = await s.approveInWeb()
  await until(() => s.requestsOf('worker')[0])
  await (await host.chat(s.path('..'))).say('visitor')
  expect(await s.report()).toContain('Campaign complete')
})
