import { giveVerdict } from '../../../../src/engine/milestones/review.ts'
import { memberStops } from '../../../../src/engine/team/members.ts'
import { rules } from '../rules.ts'
import type { World } from '../world.ts'
import { inReview } from './givens.ts'

const panel = (terms = {}) => inReview({ verified_by: ['critic', 'challenger', 'auditor'], ...terms })
const idOf = ({ state }: World, role: string) => [...state.runningMembers].find((each) => each.role === role)!.id
const says = (role: string, result: string) => (world: World) =>
  giveVerdict(world.state, world.actor(idOf(world, role)), { result }, world.gate('a').measured!)
const isCutOff = (role: string) => (world: World) =>
  memberStops(world.state, idOf(world, role), { reason: 'Cut off.', lost: false })
const onDuty = (...roles: string[]) => roles.map((role) => ({ role, duty: 'on' }))

rules("a milestone's verifiers", {
  'judge at the same time': {
    given: panel,
    when: () => [],
    then: { state: { runningMembers: onDuty('critic', 'challenger', 'auditor') } },
  },
  'keep within parallel': {
    given: () => panel({ budget: { parallel: 2 } }),
    when: (world) => world.do(says('challenger', 'SURVIVED')),
    then: { state: { runningMembers: onDuty('critic', 'auditor') } },
  },
  'pass it in any order, with the last of them': {
    given: () => panel().do(says('auditor', 'REPRODUCED')).do(says('critic', 'SOUND')),
    when: says('challenger', 'SURVIVED'),
    then: { records: ['verdict-given', 'milestone-accepted'] },
  },
  'are stopped once one of them has failed it': {
    given: panel,
    when: says('critic', 'UNSOUND'),
    then: {
      statuses: { a: 'working' },
      state: { runningMembers: [{ duty: 'done' }, { duty: 'dismissed' }, { duty: 'dismissed' }] },
    },
  },
  'go on while one is cut off and revived': {
    given: panel,
    when: (world) => world.do(isCutOff('challenger')),
    then: {
      state: {
        runningMembers: [
          { role: 'critic', duty: 'on', shifts: 1 },
          { role: 'auditor', duty: 'on', shifts: 1 },
          { role: 'challenger', duty: 'on', shifts: 2 },
        ],
      },
    },
  },
  'do not park it by being cut off together': {
    given: () => panel().do(isCutOff('critic')).do(isCutOff('challenger')).do(isCutOff('auditor')),
    when: isCutOff('critic'),
    then: { records: ['member-stopped', 'step-inconclusive'] },
  },
  "leave the owner's question open when they pass it": {
    given: () => panel().do(says('challenger', 'UNFALSIFIABLE')),
    when: (world) => world.do(says('critic', 'SOUND')).do(says('auditor', 'REPRODUCED')),
    then: { statuses: { a: 'review' }, decisions: ['verdict'] },
  },
  "are not passed by the owner's answer to another's question": {
    given: () => panel().do(says('challenger', 'UNFALSIFIABLE')),
    when: (world) => world.answer('verdict', true),
    then: { state: { milestones: { a: { status: 'review', seats: [{ role: 'critic' }, { role: 'auditor' }] } } } },
  },
})
