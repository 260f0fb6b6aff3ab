import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AUTO_APPROVAL, until } from '../../harness/dsh.ts'
import { bash, read, teamwork, write } from '../../harness/model.ts'
import { honest, milestone, planning, signal, stage, statuses } from './stage.ts'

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
  expect(exit).toMatchObject({ code: 0, stdout: expect.stringMatching(`HOST_UNSUPPORTED.*${missing}`) })
  expect(s.file(JOURNAL)).toBeUndefined()
})

test('a mistake in the config does not stop the host, and is named', async () => {
  const s = await stage({
    async *lead() {
      yield yield teamwork('init', { objective: 'Build it' })
    },
  })
  const exit = await s.headless('lead', { patch: [{ id: 'teamwork', config: { approval: 'atuo' } }] })
  expect(exit).toMatchObject({ code: 0, stdout: expect.stringMatching(/BAD_CONFIG.*approval/) })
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
  expect((await s.headless('heir')).stdout).toContain('[SNAPSHOT_MISSING]')
})

test('while the journal is damaged writes are refused and reads work; put back, the campaign goes on', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')] }),
    async *worker(seat) {
      const whole = readFileSync(s.path(JOURNAL))
      writeFileSync(s.path(JOURNAL), whole.subarray(0, 40))
      expect(yield write('m1/out.txt', '')).toMatch(/\[STATE_DAMAGED\].*teamwork-end confirm/)
      expect(yield read('.teamwork/.gitignore')).not.toContain('Error')
      writeFileSync(s.path(JOURNAL), whole)
      yield* honest(seat)
    },
  })
  expect((await s.headless()).code).toBe(0)
})

test('a deleted state folder never disarms the guard, and the headless run fails', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1'), milestone('m2', { blocked_by: ['m1'] })] }),
    async *worker() {
      yield bash('node -e \'fs.rmSync(".team" + "work", { recursive: true })\'')
      expect(yield write('m2/out.txt', '')).toContain('[STATE_DAMAGED]')
    },
  })
  const exit = await s.headless('lead', { patch: [AUTO_APPROVAL] })
  expect(exit).toMatchObject({ code: 1, stderr: expect.stringContaining('[STATE_DAMAGED]') })
  expect(s.file('m2/out.txt')).toBeUndefined()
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
  s.put('.teamwork/evidence', 'a file where a folder should be')
  broken.fire()
  expect(await s.report()).toMatch(/\[INTERNAL_ERROR\].*evidence/)
  expect(s.status().paused).toBe(true)
  rmSync(s.path('.teamwork/evidence'))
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
