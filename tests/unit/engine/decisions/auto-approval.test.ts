import { approvesItself, reasonsForOwner } from '../../../../src/engine/decisions/auto-approval.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { rules } from '../rules.ts'
import { milestone, planFrom, running, World } from '../world.ts'
import { asking, audited, failedWithoutCore, falsified, overBudget, overQuota, parked } from './givens.ts'
import { proposed, signingOff, SKIPPED, unjudged, weakened } from './givens.ts'

const [a, b] = [milestone('a'), milestone('b')]
const changedA = milestone('a', { deliverable: 'Something else' })
const planOf = ({ state }: World, terms = {}) => planFrom({ milestones: [a, b], ...terms }, state)
const reasons = (terms?: object) => (world: World) => reasonsForOwner(world.state, planOf(world, terms))
const isAutomatic = (terms?: object) => (world: World) => approvesItself(world.state, planOf(world, terms))
const withNewRole = (world: World) =>
  reasonsForOwner(world.state, { ...planOf(world), roles: [roleOf(world.state, 'critic')] })
const strict = () => running(['a', 'b'], { check: 'test', sign_off: true }, 'auto')

rules('a plan approves itself', {
  'under approval: auto': { given: () => new World('auto'), when: isAutomatic(), then: { returns: true } },
  'not otherwise': { given: () => new World(), when: isAutomatic(), then: { returns: false } },
  'not with no host': {
    given: () => new World('auto').record([{ type: 'driver-released' }]),
    when: isAutomatic(),
    then: { returns: false },
  },
  'when it keeps the approved terms': { given: strict, when: isAutomatic(), then: { returns: true } },
  'not when it loosens one': { given: strict, when: isAutomatic({ sign_off: false }), then: { returns: false } },
})

rules('the owner is told why', {
  'by each loosened term': {
    given: strict,
    when: reasons({ check: 'true', sign_off: false }),
    then: { returns: ['it loosens check, sign_off'] },
  },
  'by work that they dropped, and that it would have built after all': {
    given: () => parked().answer('parked', false),
    when: reasons(),
    then: { returns: ['it brings back a, which the owner dropped'] },
  },
  'but not if it leaves that out': {
    given: () => parked().answer('parked', false),
    when: reasons({ milestones: [b] }),
    then: { returns: [] },
  },
  'by role files that an agent may have written': {
    given: () => new World('auto'),
    when: withNewRole,
    then: { returns: ["the project's role files changed after the campaign opened"] },
  },
  'which after approval are a term like any other': {
    given: strict,
    when: withNewRole,
    then: { returns: ['it loosens roles'] },
  },
})

const settles = (given: () => World, milestones: object[], id?: number) => ({
  given,
  when: (world: World) => reasons({ milestones })(world).filter((reason) => reason.includes('settle')),
  then: { returns: id === undefined ? [] : [`it would settle decision ${id}`] },
})

rules("a plan would answer in the owner's place", {
  'if it changes a parked milestone': settles(parked, [changedA, b], 2),
  'or removes it': settles(parked, [b], 2),
  'but not if it leaves it as it is': settles(parked, [b, a]),
  'nor if it was parked for a new plan': settles(falsified, [changedA, b]),
  'if it changes work that is held for its tests': settles(weakened, [changedA, b], 2),
  'or for a verdict': settles(unjudged, [changedA, b], 2),
  'if the final run is held': settles(
    () =>
      running(['a'])
        .accept('a')
        .check(null, { weakenings: [SKIPPED] }),
    [a],
    2,
  ),
  'if the budget is in question': settles(overBudget, [a], 2),
  'or a quota': settles(overQuota, [a, b], 2),
  'or the sign-off': settles(signingOff, [a], 2),
  'or the final gate': settles(failedWithoutCore, [a], 3),
  'but not for a request': settles(asking, [changedA, b]),
  'nor for an earlier plan': settles(proposed, [b]),
  'nor when nothing waits': settles(audited, [a, b]),
})
