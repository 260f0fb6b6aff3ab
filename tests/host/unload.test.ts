import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { dsh, until } from '../../harness/dsh.ts'
import { bash, write } from '../../harness/model.ts'
import { honest, milestone, planning, stage, submit } from './stage.ts'

const NOTHING = { listeners: [], processListeners: [], handles: [], files: [], tools: [], commands: [], members: [] }
const PROBE = { insert: [{ id: 'probe', name: import.meta.resolve('./leak-probe.ts') }] }
const EVENTUALLY = { timeout: 20_000, interval: 200 }

test('reloading and unloading in mid-campaign leave nothing behind, and the campaign can be resumed', async () => {
  const stall = 'test ! -f b/out.txt || test -f go || sleep 600'
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b', { check: stall })] }),
    async *'worker a'(seat) {
      while (s.file('go') === undefined) yield bash('sleep 600')
      yield* honest(seat)
    },
  })
  const host = await s.web({ patch: [PROBE] })
  const chat = await host.chat()
  const held = async () => JSON.parse((await chat.command('/probe')).text)
  // The host applies each change of this file to the running plugin, but its watcher drops some that come quickly.
  const heldWith = (row: object) => () => {
    writeFileSync(join(s.home, 'profiles/web/cordis.patch.yml'), JSON.stringify([{ id: 'teamwork', ...row }]))
    return held()
  }
  const underWay = (shifts: number) =>
    until(() => s.requestsOf('worker', 'a').length === shifts && s.status().milestones[1].status === 'checking')
  const idle = await held()

  await chat.command('/teamwork Build it')
  await (await until(() => host.dialogs[0])).choose('Approve')
  await underWay(1)
  await expect
    .poll(held, EVENTUALLY)
    .toMatchObject({ handles: expect.arrayContaining(['Timeout']), members: [expect.any(String)] })
  expect((await held()).listeners.length).toBeGreaterThan(idle.listeners.length)

  await expect.poll(heldWith({ config: { watchdog_minutes: 11 } }), EVENTUALLY).toEqual(idle)
  await chat.command('/teamwork-resume')
  await underWay(2)

  await expect.poll(heldWith({ disabled: true }), EVENTUALLY).toEqual(NOTHING)

  s.put('go', '')
  await expect.poll(heldWith({ disabled: false }), EVENTUALLY).toEqual(idle)
  await chat.command('/teamwork-resume')
  expect(await s.report()).toContain('Campaign complete')
  await expect.poll(heldWith({ disabled: true }), EVENTUALLY).toEqual(NOTHING)
})

test("after uninstalling, the lead's and the members' sessions open, and the lead's carries on", async () => {
  const s = await stage({
    async *lead() {
      yield* planning({ milestones: [milestone('a')] })
      while (!(yield 'Noted.').includes('Still there?')) continue
      yield write('after.txt', 'yes')
    },
    async *worker(seat) {
      yield submit()
      yield* honest(seat)
    },
  })
  const { host, chat } = await s.approveInWeb()
  await s.report()
  await host.stop()
  expect((await dsh(s, ['plugin', '--profile', 'web', 'remove', 'dsh-teamwork'], {}).exited).code).toBe(0)

  const bare = await s.web()
  await bare.attach(chat.id).say('Still there?')
  await until(() => s.file('after.txt'))
  const { body } = s.requestsOf('chat').at(-1)!
  expect(JSON.stringify(body.messages)).toContain('Teamwork report.')
  expect(body.tools!.map((tool) => tool.function.name)).not.toContain('teamwork')
  const history = await bare.rpc('session.history', { sessionId: s.requestsOf('worker')[0]!.session })
  expect(JSON.stringify(history)).toContain('Teamwork role: worker')
})
