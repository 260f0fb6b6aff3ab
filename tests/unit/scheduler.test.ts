import { expect, test } from 'vitest'
import { requestFile } from '../../src/engine/files/requests.ts'
import { submitWork } from '../../src/engine/milestones/authors.ts'
import { milestoneOf } from '../../src/engine/state.ts'
import { memberStops } from '../../src/engine/team/members.ts'
import { World } from './engine/world.ts'

const running = (...ids: string[]) =>
  new World().approve({ milestones: ids.map((id) => ({ id, deliverable: 'It', files: [`${id}.ts`] })) })

test('a hand-over that would leave two milestones waiting for each other cancels one request', () => {
  const world = running('a', 'b', 'c')
  const ask = (id: string, file: string) => world.play(requestFile(world.state, milestoneOf(world.state, id), file))
  ask('a', 'b.ts')
  ask('a', 'c.ts')
  ask('c', 'b.ts')
  world.play([{ type: 'file-released', milestone: 'b', path: 'b.ts' }])
  expect(['a', 'c'].flatMap((id) => [...milestoneOf(world.state, id).requests.values()])).toHaveLength(1)
  expect([...world.state.notices.values()].join()).toContain('[REQUEST_CYCLE]')
})

test.each([
  ['down', 7],
  ['busy', undefined],
] as const)('a provider that stays %s pauses the campaign at try %s, and costs no attempt', (fault, pausedAt) => {
  const world = running('a')
  const tries = Array.from({ length: 20 }, (_, index) => index + 1).find(() => {
    const [member] = world.state.runningMembers
    world.play(memberStops(world.state, member!.id, { reason: 'No answer.', lost: false, fault }))
    world.play([{ type: 'backoff-ended' }])
    return world.state.pause !== undefined
  })
  expect([tries, world.state.members.size, milestoneOf(world.state, 'a').attempts]).toEqual([pausedAt, 1, 1])
})

test('a worker from before a takeover cannot report late', () => {
  const world = running('a')
  const [old] = world.state.runningMembers
  world.play([{ type: 'driver-elected', driver: world.state.driver!, lead: 'heir' }])
  expect(() => submitWork(world.state, world.actor(old!.id), 'Done', { hash: '', changes: [] })).toThrow('[OFF_DUTY]')
  expect(world.state.runningMembers.size).toBe(1)
})
