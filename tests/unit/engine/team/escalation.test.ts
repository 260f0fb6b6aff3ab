import { expect, test } from 'vitest'
import { reassign, takeOverMilestone } from '../../../../src/engine/milestones/reassign.ts'
import { next } from '../../../../src/engine/scheduler.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { escalate } from '../../../../src/engine/team/escalation.ts'
import { leadReminder } from '../../../../src/engine/team/lead.ts'
import { memberPauses } from '../../../../src/engine/team/members.ts'
import { sendMessage } from '../../../../src/engine/team/messages.ts'
import { statusText } from '../../../../src/engine/views/report.ts'
import { waitingOf } from '../../../../src/engine/views/waiting.ts'
import { milestone, running, type World } from '../world.ts'

const PLAN = [milestone('a'), milestone('b'), milestone('c', { blocked_by: ['a'] })]
const stuck = (parallel = 4) =>
  running(PLAN, { budget: { parallel } }).do((world) => escalate(world.state, world.onDuty('a'), 'Which key?'))
const waiting = (world: World) => waitingOf(world.state, world.milestone('a'))

test('an escalation wakes the lead, and holds back only what depends on it', () => {
  const world = stuck(1)
  expect(next(world.state).tasks).toContainEqual({ kind: 'alert', count: 1 })
  expect([...world.state.runningMembers].map((member) => member.milestone)).toEqual(['b'])
  expect(world.statuses).toMatchObject({ a: 'working', b: 'working', c: 'pending' })
  expect(waiting(world)).toContain('escalation')
  expect(leadReminder(world.state)).toContain('"action":"send","to":"a"')
  expect(statusText(world.state, { driven: true, skippedLines: [] })).toMatch(/teamwork-say a.*Which key\?/)
})

test.each<[string, (world: World) => World]>([
  ["the lead's message", (world) => world.do(({ state, lead }) => sendMessage(state, lead, 'a', 'This'))],
  ["the owner's message to all", (world) => world.do(({ state }) => sendMessage(state, OWNER, 'all', 'This'))],
  ['a new plan', (world) => world.propose({ milestones: [...PLAN, milestone('d')] }).answer('plan', true)],
])('%s lets the same worker go on, in the same attempt', (_, answer) => {
  const world = stuck()
  const { worker } = world.milestone('a')
  answer(world)
  expect([world.member('a').id, world.milestone('a').attempts, waiting(world)]).toEqual([worker, 1, null])
})

test.each<[string, (world: World) => World]>([
  ['reassigning', (world) => world.do(({ state }) => reassign(state, OWNER, 'a'))],
  ['taking over', (world) => world.do(({ state, lead }) => takeOverMilestone(state, lead, 'a'))],
])('%s ends the wait', (_, move) => {
  expect(waiting(move(stuck()))).toBeNull()
})

test("another worker's message is read, and is no answer", () => {
  const world = stuck().do((each) => sendMessage(each.state, each.onDuty('b'), 'a', 'Hello'))
  expect(waiting(world)).toContain('escalation')
  expect(memberPauses(world.state, world.member('a'))).toMatchObject([{ type: 'member-waiting' }])
})

test('a verifier cannot escalate', () => {
  const world = running(['a']).submit('a').check('a')
  expect(() => escalate(world.state, world.onDuty('a'), 'Hm')).toThrow('NOT_ALLOWED')
})
