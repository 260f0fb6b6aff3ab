import { describe, expect, test } from 'vitest'
import { changeBudget } from '../../../../src/engine/budget/change.ts'
import { loosenedTerms } from '../../../../src/engine/plan/terms.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { builtInPlaybook } from '../../../../src/runtime/playbook/load.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'
import { approved, planOf } from './givens.ts'

const a = (more = {}) => ({ milestones: [milestone('a', more)] })
const renamed = (more = {}) => ({ milestones: [milestone('b', { files: ['a/**'], ...more })] })
const budget = (limits: object) => ({ budget: limits })
const permissions = (lists: object) => ({ permissions: lists })
const territory = (name: string, more = {}) => ({ name, boundary: ['a', 'b'], ...more })
const api = (more = {}) => ({ territories: [territory('web'), territory('api', more)] })
const loosenedBy = (terms: object) => (world: World) => loosenedTerms(world.state, planOf(terms, world))

const EVERY_TERM: [string, object][] = [
  ['check', { check: 'test all' }],
  ['check_timeout', { check_timeout: 60 }],
  ['boundary', { boundary: ['src/**'] }],
  ['shared', { shared: ['README.md'] }],
  ['an empty shared', { shared: [] }],
  ['territories', api({ verified_by: 'auditor', parallel: 1, tokens: 500 })],
  ['permissions', permissions({ files: { deny_read: ['key'] }, commands: { allow: ['npm'] }, env: { deny: ['K'] } })],
  ['budget', budget({ spawns: 3, parallel: 1, tokens: 900, warn: 800, reserve: 0.5 })],
  ['pattern', { pattern: 'iterative-coding' }],
  ['a tournament', { pattern: 'tournament' }],
  ['research', { pattern: 'research', ...a({ files: [] }) }],
  ['tier', { tier: 'L3' }],
  ['what overrides a tier', { tier: 'L3', mode: 'quick', vet: false, ...budget({ parallel: 1 }) }],
  ['mode', { mode: 'strict' }],
  ['integrity', { integrity: 'benchmark' }],
  ['verified_by', { verified_by: 'auditor' }],
  ['rounds', { rounds: 1 }],
  ['vet', { vet: true }],
  ['sign_off', { sign_off: true }],
  ['on_failure', { on_failure: 'stop' }],
  ["a milestone's check and acceptance", a({ check: 'test a', acceptance: 'It works' })],
  ["a milestone's author and verifiers", a({ owner_role: 'test-writer', verified_by: 'auditor' })],
  ["a milestone's territory and quota", { ...api(), ...a({ territory: 'api', tokens: 500 }) }],
]

describe.each(EVERY_TERM)('%s', (_term, terms: any) => {
  const unmentioned = a({ files: terms.milestones?.[0].files ?? ['a/**'] })

  test.each([
    ['stays when a revision does not mention it', unmentioned],
    ['stays when a revision restates it', terms],
  ])('%s, which needs no owner', (_rule, revision) => {
    const world = approved(terms)
    const { permissions: kept, ...plan } = world.state.approved!.plan
    const revised = planOf(revision, world)
    expect({ ...revised, permissions: undefined }).toEqual(plan)
    expect({ ...revised.permissions }).toMatchObject({ ...kept })
    expect(loosenedTerms(world.state, revised)).toEqual([])
  })
})

describe.each<[string, object, object]>([
  ['check_timeout', { check_timeout: 60 }, { check_timeout: 61 }],
  ['boundary', { boundary: ['src/api/**'] }, { boundary: ['src/**'] }],
  ['boundary', { boundary: ['src/**'] }, { boundary: ['src/**', 'docs/**'] }],
  ['shared', { shared: [] }, { shared: ['README.md'] }],
  ['territories', api(), { territories: [territory('web')] }],
  ['territories', api(), api({ boundary: ['a', 'b', 'c'] })],
  ['territories', api({ verified_by: ['critic', 'auditor'] }), api({ verified_by: 'critic' })],
  ['territories', api({ verified_by: 'auditor' }), api()],
  ['territories', api({ parallel: 1 }), api({ parallel: 2 })],
  ['territories', api({ parallel: 1 }), api()],
  ['permissions', permissions({ files: { deny_read: ['k'] } }), permissions({ files: { deny_read: [] } })],
  ['permissions', permissions({ files: { deny_write: ['k'] } }), permissions({ files: { deny_write: [] } })],
  ['permissions', permissions({ commands: { deny: ['rm', 'mv'] } }), permissions({ commands: { deny: ['rm'] } })],
  ['permissions', permissions({ network: { allow: [] } }), permissions({ network: { allow: ['example.com'] } })],
  ['permissions', permissions({ env: { deny: ['KEY'] } }), permissions({ env: { deny: [] } })],
  ['budget', budget({ spawns: 9 }), budget({ spawns: 10 })],
  ['budget', budget({ parallel: 1 }), budget({ parallel: 2 })],
  ['budget', budget({ tokens: 900 }), budget({ tokens: 901 })],
  ['budget', budget({ warn: 900 }), budget({ warn: 901 })],
  ['budget', budget({ reserve: 0.2 }), budget({ reserve: 0.1 })],
  ['budget', a({ tokens: 900 }), a({ tokens: 901 })],
  ['budget', api({ tokens: 900 }), api({ tokens: 901 })],
  ['mode', { mode: 'strict' }, { mode: 'standard' }],
  ['mode', { mode: 'standard' }, { mode: 'quick' }],
  ['integrity', { integrity: 'demo' }, { integrity: 'development' }],
  ['verified_by', { verified_by: ['critic', 'auditor'] }, { verified_by: 'auditor' }],
  ['rounds', { rounds: 2 }, { rounds: 3 }],
  ['vet', { vet: true }, { vet: false }],
  ['sign_off', { sign_off: true }, { sign_off: false }],
  ['on_failure', { on_failure: 'stop' }, { on_failure: 'continue' }],
  ['milestones', a({ verified_by: ['critic', 'auditor'] }), a({ verified_by: 'critic' })],
])('%s from %j to %j', (term, tight, loose) => {
  test('is loosened', () => expect(loosenedBy(loose)(approved(tight))).toEqual([term]))
  test('is not, the other way round', () => expect(loosenedBy(tight)(approved(loose))).toEqual([]))
})

test.each<[object, object, string[]]>([
  [{ check: 'test all' }, { check: 'true' }, ['check']],
  [{}, { check: 'test all' }, []],
  [{}, { objective: 'Something else' }, []],
  [{}, { boundary: ['src/**'], shared: ['api/yarn.lock'] }, []],
  [{}, api(), []],
  [{}, api({ verified_by: 'auditor' }), []],
  [{}, permissions({ commands: { allow: ['npm'] } }), []],
  [permissions({ commands: { allow: ['npm'] } }), permissions({ commands: { allow: ['make'] } }), ['permissions']],
  [{}, budget({ tokens: 900, warn: 800 }), []],
  [{}, budget({ spawns: 16 }), []],
  [{}, budget({ spawns: 17 }), ['budget']],
  [{}, { milestones: [...'abcdef'].map((id) => milestone(id)) }, []],
  [{}, a({ tokens: 900 }), []],
  [{}, { verified_by: 'auditor' }, ['verified_by']],
  [{}, { verified_by: ['critic', 'auditor'] }, []],
  [{}, { rounds: 4 }, ['rounds']],
  [{}, { on_failure: 'continue', vet: false }, []],
  [{}, { pattern: 'tournament', ...budget({ spawns: 16 }) }, []],
  [{ pattern: 'distributed-coding' }, { pattern: 'document-review', ...a({ acceptance: 'Clear' }) }, []],
  [{ pattern: 'self-verification' }, { pattern: 'math-proof' }, ['pattern']],
  [{}, { tier: 'L2' }, []],
  [{}, { tier: 'L1' }, ['mode']],
  [{ tier: 'L1' }, { tier: 'L2', ...budget({ parallel: 1 }) }, []],
  [{ tier: 'L2' }, { tier: 'L1' }, ['tier', 'mode']],
  [{ tier: 'L3' }, { tier: 'L2' }, ['tier', 'mode', 'vet']],
  [{ integrity: 'demo' }, { integrity: 'benchmark' }, []],
  [{ integrity: 'benchmark' }, { integrity: 'demo' }, ['permissions', 'integrity']],
  [a({ check: 'test a' }), a({ check: 'true' }), ['milestones']],
  [a({ owner_role: 'test-writer' }), a({ owner_role: 'worker' }), ['milestones']],
  [{ ...api(), ...a({ territory: 'api' }) }, a({ territory: 'web' }), ['milestones']],
  [api(), a({ check: 'test a', owner_role: 'test-writer', territory: 'api' }), []],
  [{}, { milestones: [milestone('a', { command: 'true', files: [] }), milestone('b')] }, ['milestones']],
  [{}, a({ deliverable: 'More', files: ['a', 'b'] }), []],
  [a({ acceptance: 'In English' }), a({ acceptance: 'In French' }), []],
  [a({ command: 'make test' }), a({ command: 'true' }), ['milestones']],
  [a({ command: 'make test' }), a(), ['milestones']],
  [a({ command: 'make', check: 'test a' }), a({ command: 'make all' }), []],
  [{}, a({ verified_by: 'critic' }), ['milestones']],
  [{}, { verified_by: 'critic' }, ['verified_by']],
  [{ mode: 'quick' }, { verified_by: 'critic' }, []],
  [{ mode: 'strict' }, a({ verified_by: 'critic' }), []],
  [a({ check: 'test a' }), renamed(), ['milestones']],
  [a({ check: 'test a' }), renamed({ files: ['a/main.js'], check: 'true' }), ['milestones']],
  [a({ check: 'test a', files: [] }), renamed({ files: [], deliverable: 'Build a' }), ['milestones']],
  [a({ verified_by: ['critic', 'auditor'] }), renamed(), ['milestones']],
  [a({ check: 'test a' }), renamed({ check: 'test a' }), []],
  [a({ check: 'test a' }), renamed({ files: ['b/**'] }), []],
  [
    a({ check: 'test a' }),
    { milestones: [...renamed().milestones, milestone('c', { files: ['a/c'], check: 'test a' })] },
    [],
  ],
])('after %j, the revision %j loosens %j', (before, revision, terms) => {
  expect(loosenedBy(revision)(approved(before))).toEqual(terms)
})

test.each<[string, object, object, object]>([
  ['a restated objective is not repeated', { objective: 'New' }, {}, { objective: undefined }],
  ['a new objective is taken', {}, { objective: 'New' }, { objective: 'New' }],
  ['a new tier brings its mode and pace', { tier: 'L1' }, { tier: 'L3' }, { mode: 'strict', budget: { parallel: 4 } }],
  [
    'the same tier brings nothing again',
    { tier: 'L3', mode: 'quick', ...budget({ parallel: 1 }) },
    { tier: 'L3' },
    { mode: 'quick', budget: { parallel: 1 } },
  ],
  [
    'a new pattern brings its verifiers, rounds and pace',
    { pattern: 'self-verification' },
    { pattern: 'iterative-coding' },
    { verified_by: ['critic', 'auditor'], rounds: 8, budget: { parallel: 1 } },
  ],
  ['a new pattern brings its integrity', {}, { pattern: 'math-proof' }, { integrity: 'benchmark' }],
  ['a named integrity outlasts a pattern', { integrity: 'demo' }, { pattern: 'math-proof' }, { integrity: 'demo' }],
  [
    "a pattern's integrity goes with it",
    { pattern: 'math-proof' },
    { pattern: 'distributed-coding' },
    { integrity: undefined },
  ],
  [
    'a named mode and pace outlast a tier',
    { mode: 'strict', ...budget({ parallel: 3 }) },
    { tier: 'L2' },
    { mode: 'strict', budget: { parallel: 3 } },
  ],
  [
    'a named pace outlasts a pattern',
    budget({ parallel: 3 }),
    { pattern: 'iterative-coding' },
    budget({ parallel: 3 }),
  ],
  ["a pattern's pace outlasts a tier", { pattern: 'iterative-coding' }, { tier: 'L3' }, budget({ parallel: 1 })],
  [
    'the same pattern brings nothing again',
    { pattern: 'math-proof', integrity: 'demo' },
    { pattern: 'math-proof' },
    { integrity: 'demo' },
  ],
  [
    'what came with a pattern goes with it',
    { pattern: 'iterative-coding' },
    { pattern: 'distributed-coding' },
    { verified_by: undefined, rounds: undefined },
  ],
  [
    'what the lead chose outlasts a pattern',
    { pattern: 'iterative-coding', verified_by: 'challenger', rounds: 2 },
    { pattern: 'distributed-coding' },
    { verified_by: ['challenger'], rounds: 2 },
  ],
  [
    'the fence of research goes with it',
    { pattern: 'research', ...a({ files: [] }) },
    { pattern: 'distributed-coding' },
    { boundary: ['**'], shared: expect.arrayContaining(['**/yarn.lock']) },
  ],
  [
    'the bans of an integrity level go with it',
    { integrity: 'benchmark', ...permissions({ commands: { deny: ['rm'] } }) },
    { integrity: 'development' },
    permissions({ commands: { deny: ['rm'] } }),
  ],
  [
    'a list of permissions replaces only that list',
    permissions({ files: { deny_read: ['r'], deny_write: ['w'] }, commands: { allow: ['npm'], deny: ['rm'] } }),
    permissions({ files: { deny_write: ['x'] }, commands: { deny: ['mv'] } }),
    permissions({ files: { deny_read: ['r'], deny_write: ['x'] }, commands: { allow: ['npm'], deny: ['mv'] } }),
  ],
  [
    'permissions of another kind are added',
    permissions({ network: { deny: ['example.com'] } }),
    permissions({ env: { deny: ['KEY'] } }),
    permissions({ network: { deny: ['example.com'] }, env: { deny: ['KEY'] } }),
  ],
  ['a limit replaces only that limit', budget({ tokens: 9 }), budget({ warn: 8 }), budget({ tokens: 9, warn: 8 })],
  ['spawns that are named stop growing', {}, budget({ spawns: 9 }), budget({ spawns: 9, grows: undefined })],
  [
    'a milestone leaves a territory that is gone',
    { ...api(), ...a({ territory: 'api' }) },
    { territories: [territory('web')] },
    a({ territory: undefined }),
  ],
  [
    "a rival that goes on alone loses the tournament's verifiers",
    { pattern: 'tournament', milestones: [milestone('a'), milestone('b', { files: ['a/**'] })] },
    {},
    a({ verified_by: undefined }),
  ],
])('in a revision, %s', (_rule, before, revision, revised) => {
  expect(planOf(revision, approved(before))).toMatchObject(revised)
})

test.each([
  ['keeps no command that it leaves out', 'command', 'a'],
  ["takes no other milestone's check", 'check', 'b'],
] as const)('a milestone of a revision %s', (_rule, field, id) => {
  const [revised] = planOf({ milestones: [milestone(id)] }, approved(a({ [field]: 'make' }))).milestones
  expect(revised![field]).toBeUndefined()
})

const setByOwner = (settings: string) => () => approved().do(({ state }) => changeBudget(state, OWNER, settings))
const checked = () => running([milestone('a', { check: 'test a' }), 'b'])
const falsified = (id: string) => () =>
  checked()
    .do(() => [{ type: 'parking-started', milestone: id, reason: 'Its premise is wrong.', replan: true }])
    .shelve(id)
const withRole = (world: World) => {
  const role = { ...builtInPlaybook().roles.get('critic')!, project: { file: 'critic.md' } }
  return loosenedTerms(world.state, { ...planOf({}, world), roles: [role] })
}

rules('what a revision is held against', {
  'a first plan loosens nothing': {
    given: () => new World(),
    when: loosenedBy({ mode: 'quick' }),
    then: { returns: [] },
  },
  'the limits that the owner has set since are kept': {
    given: setByOwner('spawns=9 tokens=2m a=300k'),
    when: (world) => planOf({}, world).budget,
    then: { returns: { spawns: 9, parallel: 4, tokens: 2e6, quotas: [{ milestone: 'a', tokens: 3e5 }] } },
  },
  'even under a new tier': {
    given: setByOwner('parallel=1'),
    when: (world) => planOf({ tier: 'L3' }, world).budget.parallel,
    then: { returns: 1 },
  },
  'a mode that init named outlasts a new tier': {
    given: () => new World().record([{ type: 'presets-chosen', presets: { mode: 'standard' } }]).approve(a()),
    when: (world) => planOf({ tier: 'L1' }, world).mode,
    then: { returns: 'standard' },
  },
  'accepted work binds no later milestone in its files': {
    given: () => checked().accept('a'),
    when: loosenedBy({ milestones: [milestone('c', { files: ['a/**'] })] }),
    then: { returns: [] },
  },
  'going back to the figure of the approved plan loosens them': {
    given: setByOwner('parallel=1'),
    when: loosenedBy(budget({ parallel: 4 })),
    then: { returns: ['budget'] },
  },
  'a milestone whose premise was falsified may be held to something else': {
    given: falsified('a'),
    when: loosenedBy(a({ check: 'test another' })),
    then: { returns: [] },
  },
  'its neighbour may not': {
    given: falsified('b'),
    when: loosenedBy(a({ check: 'true' })),
    then: { returns: ['milestones'] },
  },
  'nor may one that is merely parked': {
    given: () => checked().park('a'),
    when: loosenedBy(a({ check: 'true' })),
    then: { returns: ['milestones'] },
  },
  "any change to the project's role files needs the owner": {
    given: approved,
    when: withRole,
    then: { returns: ['roles'] },
  },
})
