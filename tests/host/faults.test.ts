import { appendFileSync, rmSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, read, teamwork, write } from '../../harness/model.ts'
import { honest, milestone, planning, signal, stage, statuses, unseen } from './stage.ts'

const JOURNAL = '.teamwork/events.jsonl'

test('a malformed plan is refused with every problem and an example that works, and nothing changes', async () => {
  const s = await stage({
    async *lead() {
      yield teamwork('init', { objective: 'Build it' })
      const refusal = yield teamwork('plan', {
        milestones: [
          milestone('m1', { blocked_by: ['m2', 'ghost'] }),
          milestone('m2', { blocked_by: ['m1'], check: 7 }),
          milestone('m2', { files: ['../out.txt'] }),
        ],
      })
      for (const problem of ['ghost', 'cycle', 'duplicate id', 'outside the workspace', 'expected string']) {
        expect(refusal).toContain(problem)
      }
      expect(s.events('decision-queued')).toEqual([])
      const example = JSON.parse(/\{"action":"plan".*\}/.exec(refusal)![0])
      expect(yield teamwork('plan', example)).toContain('queued as decision 1')
    },
  })
  await s.headless('lead', {})
  expect(s.status().phase).toBe('charter')
})

test.each([
  ['subagent-spawn-in-process', 'provider "spawn"'],
  ['commands command-feedback command-goal command-compact', 'commands'],
  ['bash-sandbox tool-bash permission', 'shell'],
])('a host without %s boots, and the plugin says what is missing', async (rows, missing) => {
  const s = await stage({
    async *lead() {
      yield yield teamwork('init', { objective: 'Build it' })
    },
  })
  const exit = await s.headless('lead', { patch: rows.split(' ').map((id) => ({ id, disabled: true })) })
  expect(exit).toMatchObject({ code: 1, stdout: expect.stringMatching(`HOST_UNSUPPORTED.*${missing}`) })
  expect(s.file(JOURNAL)).toBeUndefined()
})

test('a mistake in the config does not stop the host, and is named', async () => {
  const s = await stage({
    async *lead() {
      yield yield teamwork('init', { objective: 'Build it' })
    },
  })
  const exit = await s.headless('lead', { patch: [{ id: 'teamwork', config: { approval: 'atuo' } }] })
  expect(exit).toMatchObject({ code: 1, stdout: expect.stringMatching(/BAD_CONFIG.*approval/) })
})

test('a journal in an unknown format is refused by name and left untouched', async () => {
  const future = '{"format":99,"anything":true}\n'
  const s = await stage(
    {
      async *lead() {
        expect(yield teamwork('init', { objective: 'Build it' })).toMatch(/\[UNKNOWN_FORMAT\].*format 99/)
        expect(yield write('a.txt', '')).toContain('[UNKNOWN_FORMAT]')
        expect(yield read(JOURNAL)).toContain('anything')
      },
    },
    { [JOURNAL]: future },
  )
  await s.headless()
  expect((await (await (await s.web()).chat()).command('/teamwork-end confirm')).text).toContain('[UNKNOWN_FORMAT]')
  expect(s.cli('status')).toMatchObject({ status: 1, stderr: expect.stringContaining('format 99') })
  expect(s.file(JOURNAL)).toBe(future)
})

test.each(['SIGKILL', 'SIGINT'] as const)(
  'after %s, nothing starts until resume, and no work is lost',
  async (kill) => {
    let resumed = false
    const s = await stage({
      lead: () => planning({ milestones: [milestone('m1'), milestone('m2', { blocked_by: ['m1'] })] }),
      async *'worker m2'(seat) {
        if (!resumed) yield write('m2/half.txt', 'half')
        if (!resumed) await new Promise(() => {})
        expect(seat.brief).toContain('Another worker began this milestone')
        yield* honest(seat)
      },
      async *looker() {
        yield yield teamwork('status')
      },
      async *heir() {
        yield teamwork('resume')
      },
    })
    const first = s.start()
    await until(() => s.requestsOf('worker', 'm2')[1])
    first.child.kill(kill)
    await first.exited
    resumed = true
    // As an editor on Windows would save it, after a write that the kill tore.
    writeFileSync(s.path(JOURNAL), `\uFEFF${s.file(JOURNAL)!.replaceAll('\n', '\r\n')}`)
    appendFileSync(s.path(JOURNAL), '{"seq":99,"prev":"abc","events":[{"ty')

    expect(await s.headless('looker')).toMatchObject({ code: 0, stdout: expect.stringContaining('No host is running') })
    expect(statuses(s.status())).toEqual({ m1: 'accepted', m2: 'working' })
    expect((await s.headless('heir')).code).toBe(0)
    expect(s.status().milestones).toMatchObject([{ attempts: 1 }, { attempts: 1 }])
    expect(s.requestsOf('worker', 'm1')).toHaveLength(2)
    expect(s.file('m2/half.txt')).toBe('half')
  },
)

test('a plan left waiting by a headless run can be approved in the web profile', async () => {
  const s = await stage({
    async *unattended() {
      yield* planning({ milestones: [milestone('m1')] })
    },
    async *lead() {},
  })
  expect(await s.headless('unattended', {})).toMatchObject({ code: 1, stderr: expect.stringContaining('Decision 1') })
  const chat = await (await s.web()).chat()
  expect((await chat.command('/teamwork-approve')).kind).toBe('success')
  expect(await s.report()).toContain('Campaign complete')
})

test('a journal that this DSH home never approved cannot be resumed', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1', { check: 'false' })] }),
    async *heir() {
      yield yield teamwork('resume')
    },
  })
  await s.headless()
  rmSync(join(s.home, 'teamwork'), { recursive: true })
  expect(await s.headless('heir')).toMatchObject({ code: 1, stderr: expect.stringContaining('[SNAPSHOT_MISSING]') })
})

test.each([
  ['deleted', `fs.rmSync('.teamwork', { recursive: true })`],
  ['cut short', `fs.truncateSync('.teamwork/events.jsonl', 40)`],
])('state that a script has %s is put back whole, and the campaign pauses without disarming', async (_how, code) => {
  const s = await stage({
    async *lead() {
      expect(yield* planning({ milestones: [milestone('m1'), milestone('m2', { blocked_by: ['m1'] })] })).toContain(
        'Paused',
      )
      expect(s.status()).toMatchObject({ paused: true, milestones: [{ status: 'accepted' }, { status: 'working' }] })
      expect(s.file(`.teamwork/evidence/${s.events('checks-ran')[0].runs[0].evidence}.log`)).toBe('')
      yield teamwork('resume')
    },
    async *'worker m2'(seat) {
      yield unseen(code)
      expect(yield write('m1/out.txt', '')).toContain('[PAUSED]')
      expect(yield read('m1/out.txt')).not.toContain('Error')
      yield 'I will wait.'
      yield* honest(seat)
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.status().milestones).toMatchObject([{ attempts: 1 }, { attempts: 1 }])
})

test('a journal found damaged refuses writes, allows reading, and can be archived', async () => {
  const s = await stage(
    {
      async *lead() {
        for (const change of [write('a.txt', ''), bash('touch a.txt')])
          expect(yield change).toMatch(/\[STATE_DAMAGED\].*dsh-teamwork doctor.*teamwork-end confirm/)
        expect(yield bash('cat .teamwork/events.jsonl')).toContain('garbage')
      },
    },
    { [JOURNAL]: 'garbage' },
  )
  await s.headless()
  expect((await (await (await s.web()).chat()).command('/teamwork-end confirm')).kind).toBe('success')
  expect(s.status().phase).toBeNull()
})

test('an unattended run that finds an unfinished campaign in its way does not exit 0', async () => {
  const s = await stage({ lead: () => planning({ milestones: [milestone('m1', { check: 'false' })] }) })
  await s.headless()
  expect(await s.headless()).toMatchObject({ code: 1, stderr: expect.stringContaining('[CAMPAIGN_EXISTS]') })
})

test('an internal error pauses the campaign and names the cause; resume carries on', async () => {
  const broken = signal()
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')] }),
    async *worker(seat) {
      await broken
      yield* honest(seat)
    },
  })
  const { chat } = await s.approveInWeb()
  await until(() => s.requestsOf('worker')[0])
  rmSync(s.path('.teamwork/evidence'), { recursive: true })
  symlinkSync('evidence', s.path('.teamwork/evidence'))
  broken.fire()
  expect(await s.report()).toMatch(/\[PAUSED\].*evidence/)
  expect(s.status().paused).toBe(true)
  unlinkSync(s.path('.teamwork/evidence'))
  await chat.command('/teamwork-resume')
  expect(await s.report(2)).toContain('Campaign complete')
})

test('the owner can end a campaign that another host is running', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')] }),
    async *worker() {
      yield bash('sleep 60')
    },
  })
  const first = s.start()
  await until(() => s.requestsOf('worker')[0])
  const chat = await (await s.web()).chat()
  expect((await chat.command('/teamwork-resume')).text).toContain('[DRIVEN_ELSEWHERE]')
  expect((await chat.command('/teamwork-end confirm')).kind).toBe('success')
  expect((await first.exited).code).toBe(1)
})

test("doctor restores a real campaign's journal, and reports each profile's services and sandbox without a model", async () => {
  const s = await stage({ lead: () => planning({ milestones: [milestone('m1')] }) })
  await s.headless()
  const [status, requests] = [s.status(), s.model.requests.length]
  s.put(JOURNAL, s.file(JOURNAL)!.replace('work-submitted', 'work-forgotten'))
  const rows = ['commands', 'command-feedback', 'command-goal', 'command-compact'].map((id) => ({ id, disabled: true }))
  writeFileSync(join(s.home, 'profiles/headless/cordis.patch.yml'), JSON.stringify(rows))
  vi.stubEnv('DSH_HOME', s.home)
  vi.stubEnv('DEEPSEEK_BASE_URL', s.model.url)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { status: code, stdout } = s.cli('doctor', '--json')
  const sandbox = { mode: 'workspace-write', works: true }
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({
    code: 1,
    journal: { status: 'repaired', restored: 1, lost: 0 },
    host: {
      version: process.env.DSH_BIN ? expect.any(String) : '0.1.0-rc.8',
      profiles: [
        { name: 'headless', installed: true, missingServices: expect.stringContaining('commands'), sandbox },
        { name: 'web', installed: true, missingServices: null, sandbox },
      ],
    },
  })
  expect([s.status(), s.model.requests.length]).toEqual([status, requests])
})
