import { expect, test } from 'vitest'
import { phaseOf, requirePhaseReached } from '../../../../src/engine/campaign/phases.ts'
import { askAdvice } from '../../../../src/engine/team/advisers.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { aborted, after, atFinalAudit, atFinalChecks, complete, drop, working } from '../milestones/givens.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'

const opened = () => new World()
const explored = () =>
  opened().do(({ state, lead }) => askAdvice(state, lead, [{ role: roleOf(state, 'explorer'), task: 'Look' }]))
const proposed = (world = opened()) => world.propose({ milestones: [milestone('a')] })
const approved = (world = opened()) => proposed(world).answer('plan', true)
const asksFor = (phase: Parameters<typeof requirePhaseReached>[1]) => (world: World) =>
  requirePhaseReached(world.state, phase)
const isReached = { returns: undefined }

test.each<[string, string, () => World]>([
  ['has no plan', 'scoping', opened],
  ['has a plan waiting', 'charter', proposed],
  ['has had its plan rejected', 'charter', () => proposed().answer('plan', false)],
  ['takes its baseline', 'approved', approved],
  ['has started only advisers', 'approved', () => approved(explored())],
  ['has started a worker', 'executing', working],
  [
    'has started only a command',
    'executing',
    () => running([milestone('gen', { command: 'make' }), after('a', 'gen')]),
  ],
  [
    'has had its started work replaced by a new plan',
    'executing',
    () =>
      working()
        .park('a')
        .propose({ milestones: [milestone('b', { check: 'test b' })] })
        .answer('plan', true),
  ],
  ['has a second plan waiting', 'executing', () => proposed(working())],
  ['runs its final checks', 'verifying', atFinalChecks],
  ['repairs what the audit found', 'executing', () => atFinalAudit().judge(null, 'NOT ACHIEVED')],
  ['has passed its audit', 'complete', complete],
  ['has had its work dropped', 'partial', () => drop(working(), 'a')],
  ['was cancelled', 'aborted', aborted],
])('a campaign that %s is in %s', (_what, phase, given) => {
  expect(phaseOf(given().state)).toBe(phase)
})

rules('asking for a phase', {
  'finds the current one reached': { given: opened, when: asksFor('scoping'), then: isReached },
  'finds an earlier one reached': { given: working, when: asksFor('charter'), then: isReached },
  'finds executing reached on approval': { given: approved, when: asksFor('executing'), then: isReached },
  'finds complete reached, though the campaign has ended': {
    given: complete,
    when: asksFor('complete'),
    then: isReached,
  },
  'points to the missing plan': {
    given: opened,
    when: asksFor('charter'),
    then: { refuses: '[GATE_CLOSED] The campaign is in scoping, and charter lies behind a gate. Send a plan first' },
  },
  'points to the missing approval': {
    given: proposed,
    when: asksFor('approved'),
    then: { refuses: 'The owner must approve the plan.' },
  },
  'points to the checks and reviews': {
    given: approved,
    when: asksFor('verifying'),
    then: { refuses: /is in approved, and verifying lies behind a gate\. The engine moves on/ },
  },
  'cannot skip the audit': { given: atFinalAudit, when: asksFor('complete'), then: { refuses: '[GATE_CLOSED]' } },
  'is over for an aborted campaign': {
    given: aborted,
    when: asksFor('scoping'),
    then: { refuses: '[CAMPAIGN_ENDED]' },
  },
})
