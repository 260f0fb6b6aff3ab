// The owner's orders, typed in the chat and in a terminal. None is guessed at, and each reply says what is true.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { teamwork } from '../../harness/model.ts'
import { honest, milestone, planning, signal, stage, statuses, submit } from './stage.ts'

async function* failsTwice() {
  yield* [submit(), submit()]
  await new Promise(() => undefined)
}

async function* resume() {
  yield teamwork('resume')
}

test('a number that is both a decision and a milestone answers nothing, and shows both', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('3'), milestone('2', { blocked_by: ['3'], when: 'all-finished' })] }),
    worker: failsTwice,
  })
  const { chat } = await s.approveInWeb()
  await s.report()
  const { kind, text } = await chat.command('/teamwork-reject 3')
  expect([kind, statuses(s.status())]).toEqual(['error', { 2: 'parked', 3: 'parked' }])
  expect(text).toContain('#2 (3 parked), #3 (2 parked)')
  expect(s.cli('status').stdout).toContain('/teamwork-reject #3')
  await chat.command('/teamwork-reject ＃３，不要')
  expect(statuses(s.status())).toEqual({ 2: 'dropped', 3: 'parked' })
  expect(s.events('decision-answered').at(-1)).toMatchObject({ decision: 3, why: '不要' })
})

test('a mistyped id does not end a campaign, and limits are read as people type them', async () => {
  const s = await stage({ lead: () => planning({ milestones: [milestone('api')], budget: { tokens: 1_000 } }) })
  const { chat } = await s.approveInWeb()
  await s.report()
  for (const typed of ['API too slow', 'apo too slow', '7, no', '7，不要', '７', '8000 is enough'])
    expect((await chat.command(`/teamwork-reject ${typed}`)).text, typed).toMatch(/^\[NO_DECISION].* 2 \(budget\)/)
  expect((await chat.command('/teamwork-budget warn=2.000')).text).toContain('could mean 2 or 2000')
  expect(s.status().decisions).toMatchObject([{ kind: 'budget' }])
  expect((await chat.command('/teamwork-budget tokens=200万，warn=２m, parallel=2 API=300k')).text).toContain(
    '2 at once, 2,000,000 fresh tokens, a warning at 2,000,000 tokens, 300,000 tokens for api',
  )
  expect(await s.report(2)).toContain('Campaign complete')
})

test('"do not waive" waives nothing', async () => {
  const s = await stage({ lead: () => planning({ milestones: [milestone('a')] }), worker: failsTwice })
  await s.headless()
  expect(s.status().decisions[0].text).toContain('Approve with "waive"')
  expect(s.cli('approve', '2', 'try again but do not waive').stdout).toContain('The failure must still be mended.')
  expect(s.events('decision-answered').at(-1)).toEqual({
    type: 'decision-answered',
    decision: 2,
    approved: true,
    via: 'command',
    why: 'try again but do not waive',
  })
})

test('pauses: a reassigned milestone starts, and every reply says what is still paused', async () => {
  const [started, goOn] = [signal(), signal()]
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] }),
    async *'worker a'(seat) {
      if (seat.brief.includes('Another worker')) return yield* honest(seat)
      started.fire()
      await goOn
      yield teamwork('status')
    },
  })
  const { chat } = await s.approveInWeb()
  const reply = async (line: string) => (await chat.command(`/teamwork-${line}`)).text
  await started
  for (const line of ['pause A', 'pause b', 'pause']) await reply(line)
  goOn.fire()
  expect(await reply('resume b')).toMatch(
    /Campaign paused.*Nothing starts until you run \/teamwork-resume\. a is paused/,
  )
  await reply('resume')
  expect(await reply('resume')).toMatch(/^The campaign as a whole is not paused.*run \/teamwork-resume a\.$/)
  expect(await reply('reassign A')).not.toContain('paused')
  expect(await s.report()).toContain('Campaign complete')
})

test('an aborted campaign shows nothing as still at work', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] }),
    async *worker() {
      await new Promise(() => undefined)
    },
  })
  const { host, chat } = await s.approveInWeb()
  await until(() => s.requestsOf('worker').length > 0)
  await chat.command('/teamwork-end confirm')
  const live = async (query = '') => (await fetch(`${host.url}/api/teamwork/live?session=${chat.id}${query}`)).json()
  const archived = await live(`&campaign=${(await live()).history[0].name}`)
  expect([statuses(archived), archived.plan.final.status]).toEqual([{ a: 'stopped', b: 'skipped' }, 'skipped'])
})

test('without the saved content, a sign-off is refused in a terminal as it is in the chat', async () => {
  const s = await stage({ lead: () => planning({ milestones: [milestone('a')], sign_off: true }) })
  await s.headless()
  rmSync(join(s.home, 'teamwork'), { recursive: true })
  const chat = await (await s.web()).chat()
  const { text } = await chat.command('/teamwork-approve')
  expect(text).toContain('[SNAPSHOT_MISSING]')
  expect(s.cli('approve')).toMatchObject({ status: 1, stderr: `${text}\n` })
  expect(s.status().decisions).toMatchObject([{ kind: 'sign-off' }])
})

test('a terminal can undo a milestone and leave its next worker a message', async () => {
  const s = await stage({ lead: () => planning({ milestones: [milestone('a')] }), resume })
  await s.headless()
  expect(s.cli('undo', 'A').stdout).toContain('Nothing has changed yet. dsh-teamwork undo a confirm would do this:')
  expect(s.file('a/out.txt')).toBe('a\n')
  expect(s.cli('undo', 'A', 'confirm').stdout).toContain('dsh-teamwork approve a has it reworked')
  expect([s.file('a/out.txt'), statuses(s.status())]).toEqual([undefined, { a: 'parked' }])
  expect(s.cli('say', 'a', '.env stays as it is').status).toBe(0)
  s.cli('approve', 'a')
  expect((await s.headless('resume')).code).toBe(0)
  expect(s.requestsOf('worker').map(({ news }) => news)).toContainEqual(expect.stringContaining('.env stays as it is'))
  expect(s.file('a/out.txt')).toBe('a\n')
})
