// A new plan changes what it mentions and nothing else, and under `approval: auto` it loosens nothing.
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { teamwork, write } from '../../harness/model.ts'
import { audit, honest, milestone, planning, stage, statuses, submit, verdict } from './stage.ts'

const TERMS = { check: 'test -f b/out.txt', boundary: ['a/**', 'b/**'], shared: ['NOTES.md'], budget: { spawns: 9 } }

/** The first plan's one milestone is falsified, which wakes the lead for a second. */
const replanning = (revision: object, heard: string[] = []) =>
  stage({
    async *lead() {
      yield* planning({ ...TERMS, milestones: [milestone('a', { verified_by: 'challenger' })] })
      yield teamwork('plan', { milestones: [milestone('b')], ...revision })
      heard.push(yield teamwork('approve'))
    },
    async *challenger() {
      yield verdict('FALSIFIED', 'It cannot work')
    },
    async *'worker b'(seat) {
      heard.push(yield write('elsewhere.txt', 'x'))
      yield* honest(seat)
    },
  })

test('a revision keeps the final check, the boundary, the shared files and the limits, and takes a new objective', async () => {
  const heard: string[] = []
  const s = await replanning({ objective: 'Build b instead' }, heard)
  expect((await s.headless()).code).toBe(0)
  expect(JSON.parse(s.file('.teamwork/plan.json')!)).toMatchObject({ revision: 2, ...TERMS })
  expect(s.status()).toMatchObject({ objective: 'Build b instead', spawns: { limit: 9 } })
  expect(heard.join()).toContain('[OUTSIDE_BOUNDARY]')
})

test('a revision that loosens a term waits for the owner, and both are told which', async () => {
  const heard: string[] = []
  const s = await replanning({ check: 'true', boundary: ['**'], budget: { spawns: 30 } }, heard)
  expect((await s.headless()).code).toBe(1)
  expect(heard[0]).toContain('Automatic approval does not cover it, since it loosens check, boundary, budget.')
  const { revision, spawns, decisions } = s.status()
  expect([revision, spawns.limit]).toEqual([1, 9])
  expect(decisions.at(-1).detail).toContain('Looser than the approved plan in: check, boundary, budget')
})

test('a revision may put a parked milestone after the accepted one that waited for it', async () => {
  let hasReplanned = false
  const s = await stage({
    async *lead() {
      yield* planning({ milestones: [milestone('b'), milestone('a', { blocked_by: ['b'], when: 'all-finished' })] })
      yield teamwork('plan', { milestones: [milestone('b', { blocked_by: ['a'] })] })
      hasReplanned = true
      yield teamwork('approve')
    },
    async *'worker b'(seat) {
      yield* hasReplanned ? honest(seat) : [submit(), submit()]
    },
  })
  const { host, chat } = await s.approveInWeb()
  await (await until(() => host.dialogs[0])).choose('Approve')
  await s.report(2)
  const live = await (await fetch(`${host.url}/api/teamwork/live?session=${chat.id}`)).json()
  expect(live).toMatchObject({ phase: 'complete', plan: { criticalPath: ['a', 'b'], final: { status: 'accepted' } } })
  expect(s.cli('dag').stdout).toContain('b (accepted) after a')
})

test('a command that writes no file is shown as checked and unreviewed in every view', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [{ id: 'warm', deliverable: 'Warm up', files: [], command: 'true' }] }),
    resume: async function* () {
      yield teamwork('resume')
    },
  })
  await s.headless('lead', {})
  const { detail } = s.status().decisions[0]
  expect(detail).toContain('by: the command; nobody reviews it')
  s.cli('approve')
  expect((await s.headless('resume')).code).toBe(0)
  expect(s.status().milestones).toMatchObject([{ status: 'accepted', checked: true }])
  const views = [detail, s.cli('report').stdout, s.cli('dashboard').stdout, s.requestsOf('success-auditor')[0]!.brief]
  expect(views.join()).not.toMatch(/critic|not checked/)
})

test.each([
  ['approve', 'repair-1'],
  ['reject', undefined],
])('work that the owner dropped is not rebuilt unasked: on %s the repair is %s', async (verb, repair) => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('core')] }),
    async *'worker core'() {
      yield* [submit(), submit()]
    },
    async *'success-auditor'() {
      yield audit('NOT ACHIEVED', 'There is no core')
    },
    'worker repair-1': async function* () {
      await new Promise(() => undefined)
    },
  })
  const { chat } = await s.approveInWeb()
  await s.report()
  await chat.command('/teamwork-reject I will write it myself')
  expect(await s.report(2)).toContain('may build what you dropped (core)')
  expect(statuses(s.status())).toEqual({ a: 'accepted', core: 'dropped' })
  await chat.command(`/teamwork-${verb}`)
  await until(() => s.events('repair-added').length + s.events('campaign-ended').length > 0)
  expect([s.status().milestones[2]?.id, s.status().phase]).toEqual([repair, repair ? 'executing' : 'partial'])
})
