import { expect, test } from 'vitest'
import { pendingPlan } from '../../../../src/engine/decisions/queue.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { planText, roleLine } from '../../../../src/engine/views/plan-text.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'
import { says } from './givens.ts'

const text = ({ state }: World) => planText(state, pendingPlan(state)!)
const proposing =
  (spec = {}, terms = {}) =>
  () =>
    new World().propose({ milestones: [milestone('a', spec)], ...terms })

rules('a plan shows', {
  'what a milestone is, and who stands behind it': says(proposing(), text, [
    'Plan revision 1: Build it\n\na: Build a\n  files: a/**\n  by: worker; judged by: critic\n  check: none, so it will be reviewed but not checked\n\n',
  ]),
  'the default terms': says(
    proposing(),
    text,
    [
      "Final check: the milestones' checks",
      'Review: standard. Every',
      'Budget: 16 spawns',
      'about 3 agents',
      'unclaimed files in: **',
      'Permissions:',
    ],
    ['Rounds', 'Everything stops'],
  ),
  'every chosen term': says(
    proposing(
      { acceptance: 'It works', check: 'test a' },
      { check: 'test', sign_off: true, tier: 'L2', rounds: 2, on_failure: 'stop', boundary: [], shared: [] },
    ),
    text,
    [
      'acceptance: It works',
      'check: test a',
      'Final check: test',
      'then your sign-off',
      'Tier: L2',
      'at most 2',
      'Everything stops',
      'in: nowhere',
      'Shared files: none',
    ],
  ),
  'that nobody reviews a command without files': says(proposing({ command: 'make', files: [] }), text, [
    'files: none\n  by: the command; nobody reviews it',
    'in place of a worker: make',
    'its command must exit 0',
  ]),
  'that an answer is text': says(proposing({ files: [] }), text, ['none (the answer is text)']),
  'a tournament': says(proposing({ routes: ['Fast', 'Safe'] }, { pattern: 'tournament' }), text, [
    'a candidate for a, in a copy: Fast',
    'by: the winning candidate',
    'after: a.1, a.2\n',
    'Pattern: tournament.',
  ]),
  'a territory': says(
    proposing(
      { territory: 'core' },
      { territories: [{ name: 'core', boundary: ['a'], verified_by: 'auditor', parallel: 2 }] },
    ),
    text,
    ['territory: core', 'Territory core: a; verified by auditor; 2 at once'],
  ),
  'what it loosens and removes': says(
    () => running(['a', 'b'], { check: 'test' }).propose({ milestones: [milestone('a')], check: 'true' }),
    text,
    ['Looser than the approved plan in: ', 'Removed from the approved plan: b'],
  ),
})

test.each([
  [{}, 'says SOUND (pass), UNSOUND (rework); at most 100 steps.'],
  [{ verdicts: [], writes: ['docs'], model: 'm' }, 'writes only docs; at most 100 steps; on the model m.'],
])('a role with %j', (more, rest) => {
  expect(roleLine({ ...roleOf(new World().state, 'critic'), ...more })).toBe(
    `critic (verifier): may read, run, web, spawn; ${rest}`,
  )
})
