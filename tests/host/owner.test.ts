import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, read, teamwork, textOf, write } from '../../harness/model.ts'
import { audit, honest, milestone, planning, signal, stage, statuses, submit } from './stage.ts'

test("the dialog shows all that a yes allows, and the auditor gets the owner's own words", async () => {
  const plan = {
    milestones: [milestone('m1', { acceptance: 'It exists' }), milestone('m2', { check: undefined })],
    check: 'true\nexit 0',
    budget: { spawns: 9, parallel: 2, tokens: 2_000_000 },
  }
  const s = await stage({ lead: () => planning(plan, 'A paraphrase') })
  const host = await s.web()
  const chat = await host.chat()
  expect(await chat.command('/teamwork')).toMatchObject({ kind: 'error', text: expect.stringContaining('[BAD_INPUT]') })
  await chat.command('/teamwork "My very own words"')
  const dialog = await until(() => host.dialogs[0])
  for (const part of ['m1/**', 'It exists', 'test -f m1/out.txt', '"true\\nexit 0"', 'reviewed but not checked']) {
    expect(dialog.detail).toContain(part)
  }
  expect(dialog.detail).toContain('9 spawns, 2 at once, 2,000,000 fresh tokens')
  await dialog.choose('Approve')
  await s.report()
  expect(s.requestsOf('success-auditor')[0]!.brief).toContain('```\nMy very own words\n```')
})

test('a command answers an open dialog, and a yes is bound to one revision', async () => {
  const s = await stage({
    async *lead() {
      expect(yield* planning({ milestones: [milestone('big')] })).toContain('rejected the plan: too big')
      yield teamwork('plan', { milestones: [milestone('first')] })
      yield teamwork('plan', { milestones: [milestone('small')] })
      yield teamwork('approve')
    },
  })
  const host = await s.web()
  const chat = await host.chat()
  await chat.command('/teamwork Build it')
  await until(() => host.dialogs[0])
  await chat.command('/teamwork-reject too big')
  await until(() => host.dialogs[0]?.question.includes('revision 3'))
  for (const stale of ['1', '2', 'please'])
    expect((await chat.command(`/teamwork-approve ${stale}`)).text).toContain('[NO_DECISION]')
  expect((await chat.command('/teamwork-status')).text).toContain('/teamwork-approve 3')
  const before = s.requestsOf('chat').length
  expect((await chat.command('/teamwork-approve 3')).kind).toBe('success')
  await s.report()
  expect(statuses(s.status())).toEqual({ small: 'accepted' })
  expect(s.requestsOf('chat')).toHaveLength(before + 1)
  expect(host.dialogs).toEqual([])
})

test('a retry brings the shelved edits back, and a drop skips dependents and ends partial', async () => {
  const milestones = [milestone('retry'), milestone('drop'), milestone('after', { blocked_by: ['drop'] })]
  const s = await stage({
    lead: () => planning({ milestones, check: 'test -f after/out.txt', budget: { parallel: 1 } }),
    async *'worker retry'(seat) {
      yield [write('retry/half.txt', 'half done'), write('extra.txt', 'leased'), submit()]
      yield submit()
      expect(yield read('retry/half.txt')).toContain('half done')
      yield* honest(seat)
    },
    async *'worker drop'() {
      yield write('drop/junk.txt', '')
      for (;;) yield submit()
    },
    async *'success-auditor'() {
      yield audit('PARTIALLY ACHIEVED')
    },
  })
  const { chat } = await s.approveInWeb()
  await s.report()
  expect([s.file('retry/half.txt'), s.file('extra.txt')]).toEqual([undefined, undefined])
  expect((await chat.command('/teamwork-approve')).text).toContain('Several decisions')
  await chat.command('/teamwork-approve retry')
  await s.report(2)
  await chat.command('/teamwork-reject not needed')
  expect(await s.report(3)).toContain('Campaign partial')
  expect(statuses(s.status())).toEqual({ retry: 'accepted', drop: 'dropped', after: 'skipped' })
  expect(['retry/half.txt', 'extra.txt', 'drop/junk.txt'].map(s.file)).toEqual(['half done', 'leased', undefined])
})

test('/teamwork-end previews, then stops the members, keeps their edits and archives', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')] }),
    async *worker() {
      yield write('m1/half.txt', 'half')
      yield bash('touch m1/started; sleep 60')
    },
    async *again() {
      expect(yield write('m1/mine.txt', '')).not.toContain('Error')
      yield teamwork('init', { objective: 'Next' })
    },
  })
  const { host, chat } = await s.approveInWeb()
  await until(() => s.file('m1/started') === '')
  expect((await chat.command('/teamwork Another')).text).toContain('[CAMPAIGN_EXISTS]')
  expect((await chat.command('/teamwork-end')).text).toContain('1 running milestone')
  expect(s.status().phase).toBe('executing')
  expect((await chat.command('/teamwork-end confirm')).text).toContain('.teamwork/history/')

  expect(s.status().phase).toBeNull()
  expect(readdirSync(s.path('.teamwork')).toSorted()).toEqual(['.gitignore', 'history'])
  const [archived] = readdirSync(s.path('.teamwork/history'))
  expect(JSON.parse(s.file(`.teamwork/history/${archived}/campaign.json`)!).phase).toBe('aborted')
  expect(s.file('m1/half.txt')).toBe('half')
  await (await host.chat()).say('again')
  await until(() => s.status().objective === 'Next')
  expect(s.requestsOf('worker')).toHaveLength(2)
})

test('a lead that is spoken to gets a progress note only on change, and its writes are shown to the audit', async () => {
  const go = signal()
  const s = await stage({
    async *lead() {
      expect(yield* planning({ milestones: [milestone('m1')] })).toContain('working: m1')
      expect(yield write('m1/out.txt', 'mine')).toContain('[LEASE_HELD]')
      expect(yield write('NOTES.md', 'mine')).not.toContain('Teamwork progress')
      go.fire()
    },
    async *worker(seat) {
      await go
      yield* honest(seat)
    },
  })
  const { chat } = await s.approveInWeb()
  await until(() => s.requestsOf('worker')[0])
  await chat.say('How is it going?')
  await s.report()
  expect(s.requestsOf('success-auditor')[0]!.brief).toContain('Written by the lead, and reviewed by nobody: NOTES.md')
  const history = s.requestsOf('chat').at(-1)!.body.messages.map(textOf)
  expect(history.filter((text) => text.includes('working: m1'))).toHaveLength(1)
})

test('a new plan takes hold only when approved, and keeps accepted work', async () => {
  const s = await stage({
    async *lead() {
      yield* planning({ milestones: [milestone('done'), milestone('stuck')] })
      const changed = milestone('done', { check: 'true' })
      expect(yield teamwork('plan', { milestones: [changed] })).toContain('done is accepted and cannot change')
      yield teamwork('plan', { milestones: [milestone('other', { blocked_by: ['done'] })] })
      expect(yield write('stuck/x', '')).toContain('[LEASE_HELD]')
      yield teamwork('approve')
    },
    async *'worker stuck'() {
      yield [write('stuck/half.txt', ''), bash('sleep 60')]
    },
  })
  const { host, chat } = await s.approveInWeb()
  await until(() => s.events('milestone-accepted')[0] && s.file('stuck/half.txt') === '')
  await chat.say('Change of plan')
  const dialog = await until(() => host.dialogs[0])
  expect(dialog.detail).toContain('Removed from the approved plan: stuck')
  await dialog.choose('Approve')
  await s.report()
  expect(s.status().phase).toBe('complete')
  expect(statuses(s.status())).toEqual({ done: 'accepted', other: 'accepted' })
  expect(s.file('stuck/half.txt')).toBeUndefined()
})

test('a lead that stops without a plan is sent back once, and cancel ends the campaign', async () => {
  const s = await stage({
    async *lazy() {
      yield teamwork('init', { objective: 'Build it' })
      expect(yield 'Finished.').toContain('no plan waiting')
      yield 'Still finished.'
    },
    async *quitter() {
      expect(yield teamwork('init', { objective: 'Other' })).toMatch(/\[CAMPAIGN_EXISTS\].*"action":"resume"/)
      yield teamwork('resume')
      yield teamwork('cancel', { reason: 'Not needed' })
    },
  })
  expect(await s.headless('lazy')).toMatchObject({ code: 1, stdout: 'Still finished.\n' })
  expect(await s.headless('quitter')).toMatchObject({ code: 1, stderr: expect.stringContaining('Not needed') })
  expect(s.status().phase).toBe('aborted')
})

test("members use the model that the lead's session has picked", async () => {
  const s = await stage({ lead: () => planning({ milestones: [milestone('m1')] }) })
  const host = await s.web()
  const chat = await host.chat()
  await host.rpc('session.selectModel', { sessionId: chat.id, provider: 'deepseek-official', model: 'deepseek-v4-pro' })
  await chat.command('/teamwork Build it')
  await (await until(() => host.dialogs[0])).choose('Approve')
  await s.report()
  expect(new Set(s.model.requests.map(({ body }) => body.model))).toEqual(new Set(['deepseek-v4-pro']))
})
