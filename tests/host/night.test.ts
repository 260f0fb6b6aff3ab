// What must hold while nobody is watching.
import { appendFileSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { crashAndResume } from '../../harness/crash.ts'
import { AUTO_APPROVAL, until } from '../../harness/dsh.ts'
import { bash, teamwork, write } from '../../harness/model.ts'
import { configured, honest, milestone, planning, signal, stage, statuses, submit } from './stage.ts'

const ONE = { milestones: [milestone('a')] }
const heir = async function* () {
  yield teamwork('resume')
}
const started = (s) => s.events('attempt-started').map((event) => event.milestone)

test.each([3, 17, 38])('a campaign killed %i journal lines after its approval resumes whole', async (point) => {
  expect(await crashAndResume(point)).toEqual([])
})

describe('scheduling', () => {
  const failing = {
    async *'worker bad'() {
      for (;;) yield [write('bad/other', 'x'), submit()]
    },
  }

  test('the longest chain goes first, and a command needs no agent', async () => {
    const milestones = [
      milestone('leaf'),
      milestone('root'),
      { id: 'build', deliverable: 'Build', files: [], command: 'test -f root/out.txt', blocked_by: ['root'] },
      {
        id: 'generate',
        deliverable: 'Generate',
        files: ['made.txt'],
        command: 'echo made > made.txt',
        blocked_by: ['build'],
      },
    ]
    const s = await stage({ lead: () => planning({ milestones, budget: { parallel: 1 } }) })
    expect((await s.headless()).code).toBe(0)
    expect(started(s)).toEqual(['root', 'build', 'leaf', 'generate'])
    expect(s.events('member-dispatched').filter((event) => /build|generate/.test(event.milestone))).toMatchObject([
      { role: 'critic', milestone: 'generate' },
    ])
    expect(s.events('breach-found')).toEqual([])
  })

  test('conditions decide what runs after a failure', async () => {
    const after = (when?: string) => milestone(when ?? 'all', { blocked_by: ['bad', 'good'], when })
    const s = await stage({
      lead: () =>
        planning({
          milestones: [milestone('bad'), milestone('good'), after(), after('any-succeeded'), after('all-finished')],
        }),
      ...failing,
    })
    await s.headless()
    expect(statuses(s.status())).toEqual({
      bad: 'parked',
      good: 'accepted',
      all: 'pending',
      'any-succeeded': 'accepted',
      'all-finished': 'accepted',
    })
  })

  test('on_failure: stop holds everything until the owner answers', async () => {
    const s = await stage({
      lead: () =>
        planning({ milestones: [milestone('bad'), milestone('b')], on_failure: 'stop', budget: { parallel: 1 } }),
      ...failing,
      heir,
    })
    await s.headless()
    expect(statuses(s.status())).toEqual({ bad: 'parked', b: 'pending' })
    expect(s.cli('reject', 'bad').status).toBe(0)
    await s.headless('heir')
    expect(statuses(s.status())).toEqual({ bad: 'dropped', b: 'accepted' })
  })
})

describe('pauses', () => {
  test('an empty balance pauses without spending an attempt, and resume carries on', async () => {
    let funded = false
    const s = await stage({
      lead: () => planning(ONE),
      async *worker(seat) {
        if (!funded) yield { httpStatus: 402 }
        yield* honest(seat)
      },
      heir,
    })
    expect(await s.headless()).toMatchObject({ code: 1, stderr: expect.stringContaining('provider refuses requests') })
    expect([s.status().paused, s.requestsOf('worker').length]).toEqual([true, 1])
    funded = true
    expect((await s.headless('heir')).code).toBe(0)
    expect(s.status().milestones[0].attempts).toBe(1)
  })

  test('a rate limit is waited out, and the same session goes on', async () => {
    const s = await stage({
      lead: () => planning(ONE),
      async *worker(seat) {
        while (s.events('backoff-started').length === 0) yield { httpStatus: 429 }
        yield* honest(seat)
      },
    })
    expect((await s.headless()).code).toBe(0)
    expect([s.events('backoff-ended').length, s.events('step-inconclusive'), s.status().spawns.used]).toEqual([
      1,
      [],
      3,
    ])
  })

  test.each(['', 'a'])('the owner pauses %j from the command line, and only they can lift it', async (member) => {
    const [begun, paused] = [signal(), signal()]
    const s = await stage({
      async *lead() {
        yield* planning(ONE)
        expect(yield teamwork('resume', member ? { member } : {})).toContain('only they can lift')
        yield 'Refused.'
      },
      async *worker(seat) {
        begun.fire()
        await paused
        yield teamwork('help')
        yield* honest(seat)
      },
    })
    const { chat } = await s.approveInWeb()
    await begun
    expect(s.cli('budget', 'spawns=99').stderr).toContain('[DRIVEN_ELSEWHERE]')
    expect(s.cli('pause', 'nobody').stderr).toContain('[BAD_INPUT]')
    expect(s.cli('pause', member).status).toBe(0)
    paused.fire()
    await until(() => s.events('member-stopped')[0])
    await chat.say('Carry on')
    await until(() => s.requestsOf('chat').some(({ news }) => news.includes('only they can lift')))
    expect(s.requestsOf('worker')).toHaveLength(1)
    await chat.command(`/teamwork-resume ${member}`)
    expect(await s.report()).toContain('Campaign complete')
    expect([s.status().spawns.used, s.events('step-inconclusive'), s.events('lines-overruled')]).toEqual([3, [], []])
  })

  test('a full disk stops the campaign and names the cause', async () => {
    const s = await stage({
      lead: () => planning(ONE),
      async *worker(seat) {
        s.put('../full', '')
        yield* honest(seat)
      },
      heir,
    })
    const full = s.plugin(`const fs = process.getBuiltinModule('fs'), { writeSync } = fs
      fs.writeSync = (fd, bytes, ...rest) => {
        if (fs.existsSync('../full') && String(bytes).startsWith('\\n{"seq"')) throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' })
        return writeSync(fd, bytes, ...rest)
      }
      process.getBuiltinModule('module').syncBuiltinESMExports()`)
    expect(await s.headless('lead', configured({}, full))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no space left'),
    })
    expect(s.status().milestones[0]).toMatchObject({ status: 'working', recovering: true })
    expect((await s.headless('heir')).code).toBe(0)
  })

  test("the operator's switch refuses new campaigns", async () => {
    const s = await stage({
      async *lead() {
        yield teamwork('init', { objective: 'Build it' })
      },
    })
    expect(await s.headless('lead', configured({ enabled: false }))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('[DISABLED]'),
    })
  })
})

describe('the watchdog', () => {
  const watched = configured({ watchdog_minutes: 0.015 })

  test.each(['silent', 'looping'])('replaces a %s worker with a briefed successor', async (kind) => {
    let workers = 0
    const s = await stage({
      lead: () => planning(ONE),
      async *worker(seat) {
        if (workers++ === 0) for (;;) yield kind === 'silent' ? await new Promise<string>(() => {}) : bash('ls')
        expect(seat.brief).toMatch(/Another worker began.*\n.*even after a nudge/)
        yield* honest(seat)
      },
    })
    expect((await s.headless('lead', watched)).code).toBe(0)
    expect([workers, s.status().milestones[0].attempts]).toEqual([2, 1])
    expect(s.requestsOf('worker').some(({ news }) => news.includes('You repeated the same calls'))).toBe(
      kind === 'looping',
    )
  })

  test('leaves a long test alone', async () => {
    const s = await stage({
      lead: () => planning(ONE),
      async *worker(seat) {
        expect(yield bash('sleep 3')).not.toContain('sign of life')
        yield* honest(seat)
      },
    })
    expect((await s.headless('lead', watched)).code).toBe(0)
    expect(s.events('member-replaced')).toEqual([])
  })
})

test('messages wait for their reader, and get receipts', async () => {
  const [begun, said] = [signal(), signal()]
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] }),
    async *'worker a'(seat) {
      begun.fire()
      await said
      expect(yield teamwork('send', { to: 'all', text: 'Dates are UTC' })).toMatch(
        /Queued for b\.[^]*message from the owner. It approves nothing[^]*Use tabs/,
      )
      yield* honest(seat)
    },
  })
  const { chat } = await s.approveInWeb()
  await begun
  expect((await chat.command('/teamwork-say nobody Hello')).text).toContain('[BAD_INPUT]')
  await chat.command('/teamwork-say a Use tabs')
  expect(s.status().messages).toEqual([{ from: 'the owner', to: 'a', receipt: 'queued' }])
  said.fire()
  await s.report()
  expect(s.status().messages.map(({ receipt }) => receipt)).toEqual(['read', 'read'])
  expect(s.requestsOf('worker', 'b')[0]!.news).toContain('Dates are UTC')
})

test('plan in one run, decide on the command line, resume in the next', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] }), milestone('c')] }),
    heir,
    async *sneak() {
      expect(
        yield bash(`${process.execPath} ${s.home}/profiles/headless/node_modules/dsh-teamwork/lib/cli.js approve`),
      ).toContain('[OWNER_CHANNEL]')
      expect(yield teamwork('handoff')).toMatch(/Build it[^]*Decision 1[^]*"resume"/)
    },
  })
  expect((await s.headless('lead', {})).code).toBe(1)
  await s.headless('sneak', {})
  expect(s.cli('dag').stdout).toBe('a (proposed)\nb (proposed) after a\nc (proposed)\nCritical path: a → b\n')
  expect([s.cli('approve', '7').status, s.cli('logs', '--since', 'soon').status, s.cli('approve').status]).toEqual([
    1, 2, 0,
  ])
  expect(s.cli('budget', 'parallel=1', '--spawns', '30').stdout).toContain('30 spawns, 1 at once')
  const { seq } = JSON.parse(s.cli('logs', '--json').stdout.trim().split('\n').at(-1)!)
  expect((await s.headless('heir', {})).code).toBe(0)
  expect(s.cli('logs', '--follow', '--since', String(seq)).stdout).toMatch(/^\d+ \S+ driver-elected[^]*campaign-ended/)

  rmSync(s.path('.teamwork/campaign.json'))
  expect([s.cli('replay').status, JSON.parse(s.file('.teamwork/campaign.json')!).phase]).toEqual([0, 'complete'])
  appendFileSync(s.path('.teamwork/events.jsonl'), '{"torn\n')
  expect(s.cli('replay')).toMatchObject({ status: 1, stderr: expect.stringContaining('torn or hand-written') })
})

test('an archived campaign reopens with what it left unfinished', async () => {
  let broke = true
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] }),
    async *'worker b'(seat) {
      if (broke) yield { httpStatus: 402 }
      yield* honest(seat)
    },
    async *again() {
      yield teamwork('reopen')
      yield teamwork('approve')
    },
  })
  await s.headless()
  expect(s.cli('end').stdout).toContain('archived')
  broke = false
  expect((await s.headless('again', { patch: [AUTO_APPROVAL] })).code).toBe(0)
  expect(statuses(s.status())).toEqual({ b: 'accepted' })
})

test('of two hosts that resume at once, one drives', async () => {
  const [both, refused] = [signal(), signal()]
  let [heirs, workers] = [0, 0]
  const s = await stage({
    lead: () => planning(ONE),
    async *worker(seat) {
      if (workers++ === 0) yield { httpStatus: 402 }
      await refused
      yield* honest(seat)
    },
    async *heir() {
      if (++heirs === 2) both.fire()
      await both
      if ((yield teamwork('resume')).includes('[DRIVEN_ELSEWHERE]')) refused.fire()
    },
  })
  await s.headless()
  await Promise.all([s.headless('heir'), s.headless('heir')])
  // The loser's line may be in the file too, and only the log leaves it out.
  expect([s.status().phase, s.cli('logs').stdout.match(/ driver-elected /g)!.length, workers]).toEqual([
    'complete',
    2,
    2,
  ])
})

test('a lead is briefed again after compaction', async () => {
  const s = await stage({
    lead: () => planning(ONE),
    worker: async function* () {
      await new Promise(() => {})
      yield 'Never.'
    },
  })
  const { chat } = await s.approveInWeb('Build the thing')
  await until(() => s.requestsOf('worker')[0])
  expect((await chat.command('/compact')).kind).toBe('success')
  await chat.say('Where are we?')
  const { body } = await until(() => s.requestsOf('chat').find(({ news }) => news.includes('Where are we?')))
  expect(JSON.stringify(body.messages)).toMatch(/Teamwork briefing.*Build the thing.*a: working/)
})

test('after a kill, the same lead resumes in its own chat', async () => {
  const killed = signal()
  const s = await stage({
    lead: () => planning(ONE),
    async *worker(seat) {
      yield write('a/half.txt', 'half')
      await killed
      yield 'Cut off.'
      yield* honest(seat)
    },
  })
  const { host, chat } = await s.approveInWeb()
  await until(() => s.requestsOf('worker')[1])
  host.running.child.kill('SIGKILL')
  await host.running.exited
  killed.fire()
  expect(s.status().milestones[0]).toMatchObject({ status: 'working', recovering: true })
  expect((await (await s.web()).attach(chat.id).command('/teamwork-resume')).kind).toBe('success')
  expect(await s.report()).toContain('Campaign complete')
  expect([s.file('a/half.txt'), s.status().milestones[0].attempts, s.status().spawns.used]).toEqual(['half', 1, 3])
})
