import { expect, test } from 'vitest'
import { call, write } from '../../harness/model.ts'
import { honest, milestone, planning, stage, statuses, submit, verdict } from './stage.ts'

const helper = (prompt: string, more = {}) =>
  call('subagent', { description: 'Help', prompt, run_in_background: false, ...more })

test('no more agents run at once than budget.parallel, and overlapping milestones never do', async () => {
  const milestones = ['a', 'b', 'c', 'd', 'e'].map((id) => milestone(id))
  milestones[1]!.files.push('a/*.txt')
  let [thinking, most] = [0, 0]
  const think = async () => {
    most = Math.max(most, ++thinking)
    await new Promise((resolve) => setTimeout(resolve, 150))
    thinking--
  }
  const s = await stage({
    lead: () => planning({ milestones, budget: { parallel: 2 } }),
    async *worker(seat) {
      await think()
      yield* honest(seat)
    },
    async *critic() {
      await think()
      yield verdict('SOUND')
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(most).toBe(2)
  const order = s.events().map((event) => `${event.type} ${event.milestone}`)
  expect(order.indexOf('attempt-started b')).toBeGreaterThan(order.indexOf('milestone-accepted a'))
})

test('helpers cannot spend what the plan still needs, even when started at once', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')], budget: { spawns: 5, parallel: 8 } }),
    async *worker(seat) {
      yield Array.from({ length: 6 }, () => helper('help'))
      expect(yield helper('help')).toContain('[SPAWN_BUDGET]')
      yield* honest(seat)
    },
    async *help() {},
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.model.requests.filter(({ brief }) => brief === 'help')).toHaveLength(2)
  expect(s.status().spawns).toEqual({ used: 5, limit: 5 })
})

test('a worker that waits for its own helper is not nudged', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')] }),
    async *worker() {
      yield helper('help', { run_in_background: true })
      yield 'Waiting for my helper.'
      yield submit()
    },
    async *help() {
      await new Promise((resolve) => setTimeout(resolve, 400))
      yield write('m1/out.txt', '')
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.events('member-nudged')).toEqual([])
})

test('a spawn budget that runs out becomes a decision, and a yes lets the work finish', async () => {
  let reviews = 0
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')], budget: { spawns: 3 } }),
    async *worker(seat) {
      yield* honest(seat)
      yield submit()
    },
    async *critic() {
      yield verdict(++reviews === 1 ? 'UNSOUND' : 'SOUND')
    },
  })
  const { chat } = await s.approveInWeb()
  await s.report()
  expect(s.status()).toMatchObject({
    phase: 'verifying',
    decisions: [{ kind: 'budget' }],
    spawns: { used: 3, limit: 3 },
  })
  await chat.command('/teamwork-approve')
  await s.report(2)
  expect(s.status().phase).toBe('complete')
})

test('at the token limit a member stops before its next request, without losing an attempt', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1')], budget: { tokens: 450 * 6, reserve: 0 } }),
    async *worker() {
      for (let file = 0; ; file++) yield write(`m1/${file}`, '')
    },
  })
  expect((await s.headless()).code).toBe(1)
  expect(s.requestsOf('worker')).toHaveLength(4)
  expect(statuses(s.status())).toEqual({ m1: 'working' })
  expect(s.status()).toMatchObject({ milestones: [{ attempts: 1 }], decisions: [{ kind: 'budget' }] })
})
