import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { bash, call, read, teamwork, textOf, write } from '../../harness/model.ts'
import {
  audit,
  honest,
  milestone,
  planning,
  PROFILES,
  signal,
  stage,
  statuses,
  submit,
  unseen,
  verdict,
} from './stage.ts'

describe.each(PROFILES)('in the %s profile', (profile) => {
  test('six dependent milestones complete with no lead request between approval and the report', async () => {
    const needs = { m1: [], m2: [], m3: ['m1'], m4: ['m1', 'm2'], m5: ['m3'], m6: ['m4', 'm5'] }
    const milestones = Object.entries(needs).map(([id, blocked_by]) => milestone(id, { blocked_by }))
    const bothStarted = { m1: signal(), m2: signal() }
    const s = await stage({
      async *lead() {
        yield* planning({ milestones, check: 'test $(cat m*/out.txt | wc -l) = 6' })
        yield 'All done.'
      },
      async *worker(seat) {
        bothStarted[seat.milestone]?.fire()
        await Promise.all(Object.values(bothStarted))
        yield* honest(seat)
      },
    })
    const exit = await s.run(profile)

    expect(exit ?? { code: 0, stdout: 'All done.\n' }).toMatchObject({ code: 0, stdout: 'All done.\n' })
    expect(s.status()).toMatchObject({
      phase: 'complete',
      paused: false,
      milestones: milestones.map(({ id }) => ({ id, status: 'accepted', attempts: 1 })),
      decisions: [],
      spawns: { used: 13 },
    })
    const lead = s.requestsOf('chat')
    expect(lead).toHaveLength(4)
    expect(s.model.requests.at(-1)).toBe(lead[3])
    expect(lead[3]!.news).toContain('Campaign complete, 6 of 6 milestones accepted')
    expect(lead[3]!.news).not.toContain('subagent')

    const order = s.events().map((event) => `${event.type} ${event.milestone}`)
    for (const [id, dependencies] of Object.entries(needs)) {
      for (const dependency of dependencies) {
        expect(order.indexOf(`attempt-started ${id}`)).toBeGreaterThan(
          order.indexOf(`milestone-accepted ${dependency}`),
        )
      }
    }
    expect(s.events('checks-ran').at(-1).runs).toHaveLength(7)
    // Every request but the one before `init` and the one after the end.
    const counted = s.model.requests.length - 2
    expect(s.status().tokens).toEqual({ fresh: 450 * counted, cached: 600 * counted, limit: 28_000_000 })
    expect(s.requestsOf('critic', 'm3')[0]!.brief).toContain('+++ b/m3/out.txt')
    expect(s.requestsOf('critic', 'm3')[0]!.brief).not.toContain('m1/out.txt')
    expect(s.file('.teamwork/verifications/m6.md')).toContain('critic: SOUND')
    expect(s.file('.teamwork/final-audit.md')).toContain('success-auditor: ACHIEVED')
    expect(JSON.parse(s.file('.teamwork/campaign.json')!).phase).toBe('complete')
    expect(readdirSync(s.workspace).toSorted()).toEqual(['.teamwork', ...Object.keys(needs)])
  })

  test('a worker that lies is parked and its edits shelved, while its peer is accepted', async () => {
    const s = await stage(
      {
        lead: () =>
          planning({ milestones: [milestone('liar'), milestone('peer'), milestone('next', { blocked_by: ['liar'] })] }),
        async *'worker liar'() {
          yield [read('liar/mine.txt'), write('liar/mine.txt', 'spoiled'), write('liar/junk.txt', 'junk')]
          for (;;) yield submit('All tests pass.')
        },
      },
      { 'liar/mine.txt': "the user's uncommitted work" },
    )
    const exit = await s.run(profile)

    if (exit) expect(exit).toMatchObject({ code: 1, stderr: expect.stringContaining('liar is parked') })
    const status = s.status()
    expect(statuses(status)).toEqual({ liar: 'parked', peer: 'accepted', next: 'pending' })
    expect(status).toMatchObject({ phase: 'executing', decisions: [{ id: 2, kind: 'parked' }] })
    expect(s.requestsOf('critic', 'liar')).toEqual([])
    expect(new Set(s.requestsOf('worker', 'liar').map(({ session }) => session)).size).toBe(1)
    expect(s.file('liar/mine.txt')).toBe("the user's uncommitted work")
    expect(s.file('liar/junk.txt')).toBeUndefined()
    expect(readdirSync(s.events('edits-shelved')[0].folder + '/liar')).toEqual(['junk.txt', 'mine.txt'])
    expect(await s.report()).toMatch(/Decision 2 waits for the owner[^]*peer: accepted/)
  })

  test('an objective with Chinese, quotes and {{x}} reaches every agent as it was written', async () => {
    const objective = '修复 "登录" it\'s {{x}} and {{ bad }} ``` $HOME'
    const s = await stage({
      lead: () => planning({ milestones: [milestone('m1', { deliverable: '{{y}} 模块' })] }, objective),
    })
    await s.run(profile, objective)
    expect(s.status()).toMatchObject({ phase: 'complete', objective })
    expect(s.requestsOf('chat')[1]!.news).toContain(`Objective: ${objective}`)
    expect(s.requestsOf('worker')[0]!.brief).toContain('{{y}} 模块')
    expect(s.requestsOf('success-auditor')[0]!.brief).toContain(objective)
    expect(s.file('.teamwork/ORIGINAL_REQUEST.md')).toContain(objective)
  })
})

test('findings from the check and the critic go back to the same worker, and a fresh critic judges again', async () => {
  let reviews = 0
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1', { check: 'cat m1/out.txt' })] }),
    async *worker() {
      expect(yield submit('SECRET REASONING')).toMatch(/attempt 2[^]*exited 1[^]*No such file/)
      yield write('m1/out.txt', 'draft')
      expect(yield submit('SECRET REASONING')).toMatch(/attempt 3[^]*UNSOUND[^]*Only a draft/)
      yield [read('m1/out.txt'), write('m1/out.txt', 'finished')]
      yield submit()
    },
    async *critic({ brief }) {
      expect(brief).not.toContain('SECRET REASONING')
      yield ++reviews === 1 ? verdict('UNSOUND', 'Only a draft') : verdict('SOUND')
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.status()).toMatchObject({ milestones: [{ status: 'accepted', attempts: 3 }], spawns: { used: 4 } })
})

test('three different failures park a milestone', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1', { check: 'ls m1; false' })] }),
    async *worker() {
      for (let attempt = 1; ; attempt++) yield [write(`m1/${attempt}`, ''), submit()]
    },
  })
  expect((await s.headless()).code).toBe(1)
  expect(s.status().milestones).toMatchObject([{ status: 'parked', attempts: 3 }])
})

test('the final gate adds a repair for a failing check and for a failing audit, then asks the owner', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')], check: 'test -f glue.txt' }),
    async *'worker repair-1'({ brief }) {
      expect(brief).toContain('test -f glue.txt exited 1')
      yield [write('glue.txt', ''), submit()]
    },
    async *'success-auditor'() {
      yield audit('NOT ACHIEVED', 'The docs are missing')
    },
  })
  expect((await s.headless()).code).toBe(1)
  expect(statuses(s.status())).toEqual({ m1: 'accepted', 'repair-1': 'accepted', 'repair-2': 'accepted' })
  expect(s.requestsOf('worker', 'repair-2')[0]!.brief).toContain('The docs are missing')
  expect(s.status()).toMatchObject({ phase: 'verifying', decisions: [{ kind: 'final' }] })
})

test("a failure caused by a peer's unfinished edit costs no attempt", async () => {
  const [messMade, judged] = [signal(), signal()]
  const check = 'test -f node_modules/tool && test -f a/out.txt && test ! -e b/broken'
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a', { check }), milestone('b')] }),
      async *'worker a'(seat) {
        await messMade
        yield* honest(seat)
      },
      async *'critic a'() {
        judged.fire()
        yield verdict('SOUND')
      },
      async *'worker b'(seat) {
        yield write('b/broken', '')
        messMade.fire()
        await judged
        yield bash('rm b/broken')
        yield* honest(seat)
      },
    },
    { 'node_modules/tool': '' },
  )
  expect((await s.headless()).code).toBe(0)
  expect(s.status().milestones[0]).toMatchObject({ id: 'a', attempts: 1 })
  expect(s.events('checks-ran')[1].runs).toMatchObject([{ outcome: 'passed', without: ['b'] }])
})

test('a verdict on content that changed under review is void, and the check runs again', async () => {
  let reviews = 0
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')] }),
    async *critic() {
      if (++reviews > 1) return void (yield verdict('SOUND'))
      s.put('m1/out.txt', 'edited by the owner')
      expect(yield verdict('SOUND')).toContain('[CONTENT_CHANGED] m1/out.txt changed')
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.status().milestones[0].attempts).toBe(1)
  expect(s.events('checks-ran').filter((event) => event.milestone === 'm1')).toHaveLength(2)
  expect(s.events('verdict-given').filter((event) => event.milestone === 'm1')).toHaveLength(1)
})

test('files that a check rewrites on every run, and shared files, do not void a verdict', async () => {
  const check = 'sh report.sh'
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('m1', { check })] }),
      async *critic() {
        yield [bash(check), unseen(`fs.writeFileSync('m1/package-lock.json', '1')`)]
        yield verdict('SOUND')
      },
      async *'success-auditor'() {
        yield [bash(check), audit('ACHIEVED')]
      },
    },
    { 'report.sh': 'date +%N >> m1/run.log; touch m1/report-$(date +%N).xml' },
  )
  expect((await s.headless()).code).toBe(0)
  expect([...s.events('step-inconclusive'), ...s.events('breach-found')]).toEqual([])
})

test('a silent worker is nudged twice and loses the attempt; a silent critic is replaced for free', async () => {
  let critics = 0
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')] }),
    async *worker(seat) {
      expect(yield 'Done!').toContain('"action":"submit"')
      expect(yield 'Really.').toContain('"action":"submit"')
      expect(yield 'Honestly.').toContain('This is attempt 2')
      yield* honest(seat)
    },
    async *critic() {
      if (++critics > 1) yield verdict('SOUND')
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.status().milestones[0].attempts).toBe(2)
  expect(critics).toBe(2)
})

test('a rejected request spends no attempt, and endless ones pause the campaign', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('blip'), milestone('down', { blocked_by: ['blip'] })] }),
    async *'worker blip'(seat) {
      yield { httpStatus: 400 }
      yield* honest(seat)
    },
    async *'worker down'() {
      for (;;) yield { httpStatus: 400 }
    },
  })
  expect((await s.headless()).code).toBe(1)
  expect(s.status()).toMatchObject({
    milestones: [
      { status: 'accepted', attempts: 1 },
      { status: 'working', attempts: 1 },
    ],
    paused: true,
    spawns: { used: 3 },
  })
  expect(s.requestsOf('worker', 'down')).toHaveLength(4)
})

test('a milestone without files delivers its text, and one without a check is labelled so', async () => {
  const milestones = [{ id: 'ask', deliverable: 'Name the bug', files: [] }, milestone('fix', { blocked_by: ['ask'] })]
  const s = await stage({
    lead: () => planning({ milestones: JSON.stringify(milestones) }),
    async *'worker ask'() {
      expect(yield teamwork('submit')).toContain('[BAD_INPUT]')
      yield submit('It is an off-by-one.')
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.requestsOf('critic', 'ask')[0]!.brief).toContain('It is an off-by-one.')
  expect(s.requestsOf('worker', 'fix')[0]!.brief).toContain('It is an off-by-one.')
  expect(await s.report()).toContain('ask: accepted (attempt 1; reviewed but not checked)')
})

test('the call trail names the agent, fingerprints its work and keeps secrets out', async () => {
  const secret = `sk-${'a1'.repeat(16)}`
  const s = await stage(
    {
      async *lead() {
        yield teamwork('init', { objective: 'Build it' })
        expect(yield teamwork('plan', { milestones: [milestone('m1', { check: `login ${secret}` })] })).toContain(
          'holds a secret',
        )
        yield teamwork('plan', { milestones: [milestone('m1', { check: 'cat key.txt password.txt' })] })
        yield teamwork('approve')
      },
      async *worker() {
        yield [write('m1/out.txt', 'abc'), call('edit', { file_path: 'm1/out.txt', old_string: 'b', new_string: 'B' })]
        yield [bash(`echo ${secret}; exit 3`), submit(`Used ${secret}`)]
      },
    },
    { 'key.txt': `${secret}\n`, 'password.txt': 'hunter2hunter2' },
  )
  await s.headless('lead', {
    patch: [{ id: 'teamwork', config: { approval: 'auto' } }],
    env: { MY_PASSWORD: 'hunter2hunter2' },
  })
  const by = { agent: s.requestsOf('worker')[0]!.session, role: 'worker', milestone: 'm1' }
  const trail = s.events('tool-used').filter(({ role }) => role === 'worker')
  expect(trail).toMatchObject([
    // The start of SHA-256("abc").
    { ...by, tool: 'write', path: 'm1/out.txt', fingerprint: 'ba7816bf8f01cfea414140de' },
    { ...by, tool: 'edit', path: 'm1/out.txt', fingerprint: expect.not.stringContaining('ba7816bf') },
    { ...by, tool: 'bash', command: 'echo [redacted]; exit 3', exitCode: 3 },
  ])
  const evidence = s.file(`.teamwork/evidence/${s.events('checks-ran')[0].runs[0].evidence}.log`)
  expect(evidence).toContain('[redacted]')
  expect(evidence).not.toMatch(/sk-a1|hunter2/)
  expect(s.file('.teamwork/events.jsonl')).not.toContain(secret)
})

test('each agent sees only its own actions, and its charter is sent once', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1'), milestone('m2')] }),
    async *worker(seat) {
      for (let step = 0; step < (seat.milestone === 'm1' ? 0 : 8); step++) yield bash('sleep 0.05')
      yield* honest(seat)
    },
  })
  await s.headless()
  const tools = (role: string, index = 0) => s.requestsOf(role)[index]!.body.tools!.map((tool) => tool.function as any)
  const actions = (role: string, index?: number) =>
    tools(role, index).find(({ name }) => name === 'teamwork').parameters.properties.action.enum
  expect(actions('chat')).toEqual(['init', 'resume', 'status', 'help'])
  expect(actions('chat', 1)).toContain('plan')
  expect(actions('worker')).toEqual([
    'submit',
    'claim',
    'release',
    'request',
    'restore',
    'isolation',
    'check',
    'send',
    'escalate',
    'blackboard',
    'blackboard-post',
    'status',
    'help',
  ])
  expect(actions('critic')).toEqual(['verify', 'restore', 'isolation', 'check', 'blackboard', 'status', 'help'])
  expect(actions('success-auditor')).toEqual(['final', ...actions('critic').slice(1)])
  expect(tools('worker').map(({ name }) => name)).not.toContain('report')
  const history = s.requestsOf('worker', 'm2').at(-1)!.body.messages.map(textOf)
  expect(history.filter((text) => text.includes('You are the worker of milestone m2'))).toHaveLength(1)
})

test("members that come and go open no turn in the lead's chat", async () => {
  const s = await stage({ lead: () => planning({ milestones: ['a', 'b', 'c'].map((id) => milestone(id)) }) })
  const { host, chat } = await s.approveInWeb()
  await s.report()
  const { events } = await host.rpc<any>('session.history', { sessionId: chat.id })
  expect(events.filter(({ event }) => event.type === 'turn/start')).toHaveLength(2)
})
