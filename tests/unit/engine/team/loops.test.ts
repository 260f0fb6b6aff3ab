import { expect, test } from 'vitest'
import { pause } from '../../../../src/engine/campaign/pausing.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { askAdvice } from '../../../../src/engine/team/advisers.ts'
import { leadGoesOn, loopingHelpers, stopLoop } from '../../../../src/engine/team/loops.ts'
import { memberStops } from '../../../../src/engine/team/members.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'

const loops = (id: string | null) => (world: World) => stopLoop(world.state, world.onDuty(id))
const leadLoops = ({ state, lead }: World) => stopLoop(state, lead)
const REPLACED = ['loop-stopped', 'member-replaced', 'step-inconclusive']
const inReview = () => running(['a']).submit('a').check('a')
const inAudit = () => running(['a']).accept('a').check(null)
const adviserLoops = (world: World) => stopLoop(world.state, world.actor([...world.state.runningMembers][0]!.id))
const exploring = () =>
  new World().do(({ state, lead }) => askAdvice(state, lead, [{ role: roleOf(state, 'explorer'), task: 'Look' }]))

rules('a member that loops', {
  'gets a successor, at no attempt': {
    given: () => running(['a']),
    when: loops('a'),
    then: { records: REPLACED, state: { milestones: { a: { attempts: 1 } } } },
  },
  'parks its milestone if it is the successor': {
    given: () => running(['a']).do(loops('a')),
    when: loops('a'),
    then: { records: ['loop-stopped', 'member-replaced', 'parking-started'] },
  },
  'gets a successor again once the owner has granted a retry': {
    given: () => running(['a']).do(loops('a')).do(loops('a')).shelve('a').answer('parked', true),
    when: loops('a'),
    then: { records: REPLACED },
  },
  "is not held to its author's loop as a verifier": {
    given: () => running(['a']).do(loops('a')).submit('a').check('a'),
    when: loops('a'),
    then: { records: REPLACED },
  },
  'leaves the owner to decide if two verifiers do': {
    given: () => inReview().do(loops('a')).do(loops('a')),
    when: (world) => world.shelve('a').milestone('a').strikes,
    then: { returns: [], decisions: ['parked'] },
  },
  'or two final auditors': {
    given: () => inAudit().do(loops(null)),
    when: loops(null),
    then: { records: ['loop-stopped', 'member-replaced', 'parking-started', 'decision-queued'], decisions: ['final'] },
  },
  'fails its advice if it is the second adviser': {
    given: () => exploring().do(adviserLoops),
    when: adviserLoops,
    then: { records: ['loop-stopped', 'member-replaced', { type: 'advice-concluded', outcome: 'failed' }] },
  },
})

rules('a lead that loops', {
  'pauses the campaign, even before a plan, and is not woken by a report': {
    given: () => new World(),
    when: leadLoops,
    then: { records: ['campaign-paused'], state: { unreported: false } },
  },
  'goes on when the owner writes': {
    given: () => running(['a']).do(leadLoops),
    when: ({ state }) => leadGoesOn(state),
    then: { records: ['campaign-resumed'] },
  },
  "which does not lift the owner's own pause": {
    given: () =>
      running(['a'])
        .do(leadLoops)
        .do(({ state }) => pause(state, OWNER)),
    when: ({ state }) => leadGoesOn(state),
    then: { records: [] },
  },
})

test('after two helpers have looped, their principal gets no more until the owner writes', () => {
  const world = running(['a'])
  const refusals = ['one', 'two'].map((id) => {
    world.play(stopLoop(world.state, world.actor(id, 'lead')))
    return loopingHelpers(world.state, 'lead')?.code
  })
  expect([...refusals, loopingHelpers(world.state, world.member('a').id)]).toEqual([
    undefined,
    'NOT_ALLOWED',
    undefined,
  ])
  expect(world.state.notices.get('lead')?.[0]).toContain('was stopped')
  expect(loopingHelpers(world.play([{ type: 'owner-spoke', text: 'Again' }]).state, 'lead')).toBeUndefined()
})

test("a member's steps are counted over its shifts, and anew for each attempt", () => {
  const world = running([{ id: 'a', deliverable: 'A', files: ['a/**'], check: 'test' }])
  const { id } = world.member('a')
  world.spend(id, 1).spend(id, 1)
  world.play(memberStops(world.state, id, { reason: 'Busy.', lost: false, fault: 'busy' }))
  world.play([{ type: 'backoff-ended' }]).spend(id, 1)
  expect(world.member('a')).toMatchObject({ id, shifts: 2, steps: 3 })
  expect(world.submit('a').failCheck('a').member('a')).toMatchObject({ id, shifts: 3, steps: 0 })
})

test('an adviser loses no try to a busy provider', () => {
  const world = exploring()
  const [id] = world.state.members.keys()
  for (let tries = 0; tries < 6; tries++)
    world
      .play(memberStops(world.state, id!, { reason: 'Busy.', lost: false, fault: 'busy' }))
      .play([{ type: 'backoff-ended' }])
  expect([world.state.advice.get(1)?.outcome, world.state.runningMembers.size]).toEqual([undefined, 1])
})
