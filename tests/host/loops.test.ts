// Agents that loop or are stuck, a provider that fails, and the Stop button.
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, call, read, teamwork } from '../../harness/model.ts'
import { configured, honest, milestone, planning, signal, stage, statuses } from './stage.ts'

const ONE = { milestones: [milestone('a')] }

test('a looping worker and its successor are stopped within 50 requests, as is a helper', async () => {
  const s = await stage(
    {
      async *lead() {
        yield teamwork('init', { objective: 'Build it' })
        yield call('subagent', { description: 'Look', prompt: 'helper', run_in_background: false })
        yield teamwork('plan', ONE)
        yield teamwork('approve')
      },
      async *helper() {
        for (;;) yield call('no_such_tool')
      },
      async *worker() {
        yield bash('sleep 60', { run_in_background: true })
        for (let n = 0; ; n++) yield read(`f${n % 3}`)
      },
    },
    { f0: 'a', f1: 'b', f2: 'c' },
  )
  expect((await s.headless()).code).toBe(1)
  expect([statuses(s.status()), s.events('loop-stopped').length]).toEqual([{ a: 'parked' }, 3])
  expect(s.requestsOf('worker').length).toBeLessThanOrEqual(50)
  expect(s.model.requests.filter(({ brief }) => brief === 'helper')).toHaveLength(19)
})

async function* stubborn() {
  let news: string = yield teamwork('init', { objective: 'Build it' })
  for (let n = 0; !news.includes('One milestone will do'); n++)
    news = yield teamwork('plan', { milestones: [{ id: `m${n}` }] })
  yield teamwork('plan', ONE)
}

test('a lead that repeats a refused plan fails a headless run', async () => {
  const s = await stage({ lead: stubborn })
  expect(await s.headless()).toMatchObject({ code: 1, stderr: expect.stringContaining('repeated the same calls') })
  expect(s.requestsOf('chat').length).toBeLessThan(25)
})

test.each([
  ['opens and cancels', () => [teamwork('init', { objective: 'Build it' }), teamwork('cancel', { reason: 'Again' })]],
  ['plans with no campaign', () => [teamwork('plan', ONE)]],
])('a chat that %s for ever is stopped', async (_, cycle) => {
  const s = await stage({
    async *lead() {
      while (s.model.requests.length < 60) yield* cycle()
    },
  })
  expect(await s.headless()).toMatchObject({ code: 1, stderr: expect.stringContaining('repeated the same calls') })
  expect(s.requestsOf('chat').length).toBeLessThanOrEqual(50)
})

test('a script that writes new files is progress, and the same long output is not', async () => {
  let runs = 0
  const s = await stage(
    {
      lead: () => planning(ONE),
      async *worker(seat) {
        if (runs > 0) return yield* honest(seat)
        for (; runs < 30; runs++) yield bash(`sh migrate.sh ${runs}`)
        for (; runs < 80; runs++) yield bash('seq 1 40000')
      },
    },
    { 'migrate.sh': 'mkdir -p a; echo $1 > a/$1.txt; echo Done' },
  )
  expect((await s.headless()).code).toBe(0)
  expect(s.events('loop-stopped')).toHaveLength(1)
  // The host's cut moves by a character when the number in its file's name gains a digit, which is news once.
  expect(runs).toBeGreaterThan(45)
  expect(runs).toBeLessThan(60)
})

test('a stopped lead goes on when the owner writes, and Stop pauses the team', async () => {
  const [asked, stopped] = [signal(), signal()]
  const s = await stage({
    async *lead() {
      yield* stubborn()
      yield teamwork('approve')
      asked.fire()
      await stopped
      yield 'Stopped.'
    },
    async *worker(seat) {
      await stopped
      yield teamwork('help')
      yield* honest(seat)
    },
  })
  const host = await s.web()
  const chat = await host.chat()
  await chat.command('/teamwork Build it')
  await until(() => s.events('campaign-paused')[0])
  await chat.say('One milestone will do')
  await (await until(() => host.dialogs[0])).choose('Approve')
  await until(() => s.requestsOf('worker')[0])
  await chat.say('How is it going?')
  await asked
  await host.rpc('session.cancel', { sessionId: chat.id })
  expect(await until(() => s.events('campaign-paused')[1])).toMatchObject({ by: 'owner' })
  stopped.fire()
  await until(() => s.events('member-stopped')[0])
  expect(s.requestsOf('worker')).toHaveLength(1)
  await chat.command('/teamwork-resume')
  expect(await s.report()).toContain('Campaign complete')
})

test('a worker that asks the user is pointed to escalate, and the lead answers', async () => {
  const s = await stage({
    async *lead() {
      let news = yield* planning(ONE)
      while (!news.includes('Which key?')) news = yield 'Waiting.'
      expect(s.status().milestones[0].waiting).toContain('escalation')
      yield teamwork('send', { to: 'a', text: 'The blue one' })
    },
    async *worker(seat) {
      const questions = [{ id: 'q', question: 'Which key?' }]
      expect(yield call('ask_user_question', { questions })).toContain('"action":"escalate"')
      expect(yield teamwork('escalate', { reason: 'Which key?' })).toContain('The blue one')
      yield* honest(seat)
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect([s.status().milestones[0].attempts, s.status().spawns.used]).toEqual([1, 3])
})

test('a lead that is turned away for longer than the host waits does not end a headless run', async () => {
  const s = await stage({
    async *lead() {
      let news = yield* planning(ONE)
      while (!news.includes('Which key?')) news = yield 'Waiting.'
      for (let tries = 0; tries < 6; tries++) yield { httpStatus: 429 }
      yield teamwork('send', { to: 'a', text: 'The blue one' })
    },
    async *worker(seat) {
      yield teamwork('escalate', { reason: 'Which key?' })
      yield* honest(seat)
    },
  })
  expect(await s.headless()).toMatchObject({ code: 0 })
})

test('the fallback model takes over an empty balance, in the same session and for the report', async () => {
  const s = await stage({
    lead: () => planning(ONE),
    async *worker(seat) {
      yield { httpStatus: 402 }
      yield* honest(seat)
    },
  })
  expect((await s.headless('lead', configured({ fallback_model: 'spare' }))).code).toBe(0)
  const since = s.model.requests.slice(s.model.requests.indexOf(s.requestsOf('worker')[1]!))
  expect([...new Set(since.map(({ body }) => body.model))]).toEqual(['spare'])
  expect(await s.report()).toMatch(/fallback model \S+spare took over from \S+ during a/)
  expect(s.status().spawns.used).toBe(3)
})

test('when the fallback fails too the campaign pauses, and a resume goes back to the first model', async () => {
  const s = await stage({
    lead: () => planning(ONE),
    async *worker(seat) {
      yield { httpStatus: 402 }
      yield { httpStatus: 402 }
      yield* honest(seat)
    },
  })
  const host = await s.web(configured({ approval: 'owner', fallback_model: { model: 'spare' } }))
  const chat = await host.chat()
  await chat.command('/teamwork Build it')
  await (await until(() => host.dialogs[0])).choose('Approve')
  expect(await s.report()).toContain('for the fallback model too')
  const before = s.model.requests.length
  await chat.command('/teamwork-resume')
  expect(await s.report(2)).toContain('Campaign complete')
  expect(s.model.requests.slice(before).map(({ body }) => body.model)).not.toContain('spare')
})
