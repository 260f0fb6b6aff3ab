import { describe, expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { call, teamwork, write } from '../../harness/model.ts'
import { configured, honest, milestone, planning, stage } from './stage.ts'

const ONE = { milestones: [milestone('a')] }

describe('budgets', () => {
  test('recursive fan-out stays within the spawn budget, and the campaign completes', async () => {
    const fanOut = () =>
      [1, 2, 3].map(() => call('subagent', { description: 'More', prompt: 'fan', run_in_background: false }))
    const s = await stage({
      lead: () => planning({ ...ONE, budget: { spawns: 9, parallel: 64 } }),
      async *worker(seat) {
        yield fanOut()
        yield* honest(seat)
      },
      async *fan() {
        yield fanOut()
      },
    })
    expect((await s.headless()).code).toBe(0)
    expect([new Set(s.model.requests.map(({ session }) => session)).size - 1, s.status().spawns.used]).toEqual([9, 9])
  })

  test.each([
    ['subagent_fork', { description: 'More', prompt: 'fan', run_in_background: false }],
    [
      'workflow',
      {
        meta: { name: 'fan', description: 'Fan out' },
        script: "return await Promise.allSettled([1, 2, 3, 4, 5].map(() => agent('fan')))",
      },
    ],
    ['ralph', { objective: 'fan', maxRounds: 5 }],
  ])('agents that %s starts are counted and capped', async (tool, input) => {
    let workers = 0
    const s = await stage({
      async *lead(seat) {
        if (seat.brief === 'lead') yield* planning({ ...ONE, budget: { spawns: 5, parallel: 64 } })
      },
      async *worker(seat) {
        // A fork begins with its parent's brief.
        if (workers++ > 0) return
        for (let round = 0; round < 4; round++) yield call(tool, input)
        yield* honest(seat)
      },
    })
    expect((await s.headless()).code).toBe(0)
    expect([new Set(s.model.requests.map(({ session }) => session)).size - 1, s.status().spawns.used]).toEqual([5, 5])
  })

  test("members queue under a host's own cap", async () => {
    const s = await stage({ lead: () => planning({ milestones: ['a', 'b', 'c'].map((id) => milestone(id)) }) })
    const cap = s.plugin(`ctx.inject(['subagents'], ({ subagents }) => {
      let active = 0
      const start = subagents.startContinuable.bind(subagents)
      ctx.on('subagent/end', () => void active--)
      subagents.startContinuable = async (spec) => {
        if (active === 0) return active++, start(spec)
        process.getBuiltinModule('fs').writeFileSync('../refused', '')
        throw Object.assign(new Error('full'), { code: 'ACTIVATION_LIMIT_REACHED' })
      }
    })`)
    expect((await s.headless('lead', configured({}, cap))).code).toBe(0)
    expect([s.file('../refused'), s.status().spawns.used, s.events('step-inconclusive')]).toEqual(['', 7, []])
  })

  test('a quota stops one worker, a warning stops nobody, and a new limit carries on in the same session', async () => {
    const s = await stage({
      lead: () => planning({ milestones: [milestone('a', { tokens: 900 }), milestone('b')], budget: { warn: 2_000 } }),
      async *'worker a'(seat) {
        for (const step of [1, 2, 3]) yield write(`a/${step}`, 'x')
        yield* honest(seat)
      },
    })
    const { chat } = await s.approveInWeb()
    await s.report()
    expect(s.status()).toMatchObject({
      milestones: [{ tokens: 900 }, { status: 'accepted' }],
      decisions: [{ kind: 'quota' }],
    })
    expect(
      s.requestsOf('chat').filter(({ news }) => news.includes('Tell the owner that Teamwork has passed')),
    ).toHaveLength(1)
    const journal = s.events().length
    for (const bad of [
      'spawns=-1',
      'parallel=1.5',
      'tokens=1e99',
      'spawns=3',
      'tokens=5m nobody=5',
      'a=lots',
      'spawns',
      'parallel=none',
    ])
      expect((await chat.command(`/teamwork-budget ${bad}`)).text, bad).toContain('[BAD_INPUT]')
    expect(
      s
        .events()
        .slice(journal)
        .filter(({ type }) => type !== 'tokens-used'),
    ).toEqual([])
    expect((await chat.command('/teamwork-budget a=none tokens=1.5m')).text).toContain('1,500,000 fresh tokens')
    expect(await s.report(2)).toContain('Campaign complete')
    expect(new Set(s.requestsOf('worker', 'a').map(({ session }) => session)).size).toBe(1)
  })

  test('builders stop at four fifths of the tokens, each within one request, and what is built is still verified', async () => {
    const s = await stage({
      lead: () =>
        planning({
          milestones: ['a', 'b', 'c'].map((id) =>
            milestone(id, id === 'a' ? { check: 'test -f a/out.txt && sleep 1' } : {}),
          ),
          budget: { tokens: 450 * 30 },
        }),
      'worker a': honest,
      async *worker({ milestone: id }) {
        for (let file = 0; ; file++) yield write(`${id}/${file}`, '')
      },
    })
    expect((await s.headless()).code).toBe(1)
    expect(s.requestsOf('worker').length + 3).toBeLessThanOrEqual(24 + 2)
    expect(s.status()).toMatchObject({
      milestones: [{ status: 'accepted' }, { attempts: 1 }, { attempts: 1 }],
      decisions: [{ kind: 'budget' }],
    })
  })
})

test('a lead whose every call is new gets eight steps past the token limit, however long it planned', async () => {
  let steps = 0
  const s = await stage({
    async *lead() {
      for (let file = 0; file < 8; file++) yield write(`drafts/${file}.txt`, String(file))
      yield* planning({ ...ONE, budget: { tokens: 900 } })
      while (true) yield write(`notes/${++steps}.txt`, String(steps))
    },
  })
  const { code, stderr } = await s.headless()
  expect([code, steps]).toEqual([1, 8])
  expect(stderr).toMatch(/The budget is spent.*dsh-teamwork budget.*Decision 2/s)
})

test("compaction is counted, and with the model's prices the cost is shown", async () => {
  const s = await stage({
    lead: () => planning(ONE),
    async *worker() {
      await new Promise(() => {})
    },
  })
  const models = { 'deepseek-v4-flash': { input: 1, cached: 0.5, output: 2 } }
  const host = await s.web({ patch: [{ id: 'teamwork', config: { prices: { currency: 'USD', models } } }] })
  const chat = await host.chat()
  await chat.command('/teamwork Build it')
  await (await until(() => host.dialogs[0])).choose('Approve')
  await until(() => s.requestsOf('worker').length > 0)
  expect((await chat.command('/compact')).kind).toBe('success')
  const used = s.events('tokens-used')
  expect(used.at(-1)).toMatchObject({ compaction: true, fresh: 450, cost: 0.0008 })
  expect(s.status().cost).toEqual({ amount: expect.closeTo(0.0008 * used.length, 6), currency: 'USD', limit: null })
  expect((await chat.command('/teamwork-budget cost=5')).text).toMatch(/5\.00 USD.*That cost 0\.00\d+ USD/)
})

test('a lead gets no new budget by cancelling in one run and beginning again in the next', async () => {
  const s = await stage({
    async *lead() {
      yield* planning({ ...ONE, budget: { tokens: 1_000 } })
      yield teamwork('cancel')
    },
    again: () => planning(ONE),
  })
  await s.headless()
  expect((await s.headless('again')).code).toBe(1)
  expect(s.requestsOf('chat').at(-1)?.news).toContain('given up at a limit')
  expect(s.status()).toMatchObject({ decisions: [{ kind: 'plan' }], spawns: { used: 0 } })
})
