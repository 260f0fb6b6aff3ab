import { expect, test } from 'vitest'
import { Refusal } from '../../../../src/base/refusal.ts'
import { builtInPlaybook } from '../../../../src/runtime/playbook/load.ts'
import { rules } from '../rules.ts'
import { milestone, planFrom, running, World } from '../world.ts'
import { after, approved, CONTEST, planOf, spec } from './givens.ts'

const a = (more: object) => ({ milestones: [milestone('a', more)] })
const many = (count: number, more = {}) => Array.from({ length: count }, (_, index) => spec(`m${index}`, more))
const names = (count: number) => Array.from({ length: count }, (_, index) => `f${index}`)
const TOO_LARGE = new Refusal(
  'BAD_PLAN',
  'A plan holds at most 500 milestones and 20000 file patterns.',
  'Merge milestones, and name folders instead of single files.',
)
const RESEARCH = { pattern: 'research', ...a({ files: [] }) }
const idsOf = (terms: object) => (world: World) =>
  planOf(terms, world)
    .milestones.map(({ id }) => id)
    .join(' ')

test('a plan needs only ids, deliverables and files', () => {
  expect(planOf()).toEqual({
    milestones: [{ id: 'a', deliverable: 'Build a', files: ['a/**'], blocked_by: [] }],
    mode: 'standard',
    boundary: ['**'],
    shared: expect.arrayContaining(['**/package-lock.json', '**/Cargo.lock']),
    budget: { spawns: 16, grows: true, parallel: 4, tokens: 8_000_000, tokensGrow: true },
    sign_off: false,
    check_timeout: 3600,
    roles: [],
    mistakes: [],
  })
})

test.each<[string, object, object]>([
  ['paths are spelled from the workspace, once', a({ files: ['./x', '/ws/x', '{x,y}'] }), a({ files: ['x', 'y'] })],
  [
    'a dependency counts once',
    { milestones: [spec('a'), after('b', 'a', 'a')] },
    { milestones: [{}, after('b', 'a')] },
  ],
  ['a template brings its presets', { template: 'bug-fix' }, { mode: 'quick' }],
  ['research has nowhere else to write', { ...RESEARCH, boundary: [] }, { boundary: [], shared: [] }],
  [
    "milestones' and territories' tokens become quotas",
    { ...a({ tokens: 5 }), territories: [{ name: 'api', boundary: ['./x'], tokens: 7 }], budget: { warn: 9 } },
    {
      territories: [{ name: 'api', boundary: ['x'] }],
      budget: {
        warn: 9,
        quotas: [
          { milestone: 'a', tokens: 5 },
          { milestone: 'api', tokens: 7 },
        ],
      },
    },
  ],
])('%s', (_rule, input, plan) => expect(planOf(input)).toMatchObject(plan))

test.each([
  [a({ files: ['../x'] }), 'milestones[0].files: "../x" is outside'],
  [{ boundary: ['/etc'] }, 'boundary: "/etc" is outside'],
  [{ shared: ['/etc'] }, 'shared: "/etc" is outside'],
  [{ territories: [{ name: 'api', boundary: ['/etc'] }] }, 'territories[0].boundary: "/etc" is outside'],
  [{ permissions: { network: { deny: ['a/b'] } } }, 'permissions.network cannot be enforced'],
  [{ template: 'bugfix' }, 'template: there is no template "bugfix" (did you mean "bug-fix"?)'],
  [{ ...RESEARCH, boundary: ['src'] }, 'boundary, shared: research keeps the source read-only'],
  [{ ...RESEARCH, shared: ['src'] }, 'boundary, shared: research keeps the source read-only'],
  [{ pattern: 'research' }, 'milestones[0].files: research keeps the source read-only'],
  [{ pattern: 'tournament', ...a({ files: [] }) }, 'a tournament needs a milestone that writes files'],
  [{ milestones: [CONTEST, spec('a.1')] }, 'duplicate id "a.1"'],
  [{ milestones: [CONTEST, after('b', 'x')] }, 'milestones[1].blocked_by: unknown dependency "x"'],
  [{ milestones: [CONTEST, spec('b', { owner_role: 'x' })] }, 'milestones[1].owner_role'],
])('%j is refused', (input, problem) => expect(() => planOf(input)).toThrow(problem))

test('one refusal lists every problem, and shows a corrected plan', () => {
  const input = { milestones: [spec('a', { check: 7, files: ['../x'], blocked_by: ['a'] })] }
  expect(() => planOf(input)).toThrow(
    /^\[BAD_PLAN\] The plan was not saved:\n- .*check.*\n- .*outside.*\n- .*cycle a → a\n Send the whole plan again.*"Build a","files":\["src\/m1/,
  )
})

test.each([
  ['501 milestones', { milestones: many(501) }],
  ['more than 500 with their candidates', { milestones: many(126), pattern: 'tournament' }],
  ['20,001 patterns in all', { boundary: names(10_000), shared: names(10_000) }],
  ['that many once braces are opened', { boundary: names(1_000).map((name) => `${name}/{${names(20)}}`) }],
])('a plan of %s is too large', (_size, input) => {
  expect(() => planOf(input)).toThrow(TOO_LARGE)
})

test('500 milestones are not', () => expect(planOf({ milestones: many(500) }).milestones).toHaveLength(500))

test("a plan carries the project's files that did not load, for the owner to see", () => {
  const mistakes = [{ kind: 'role' as const, name: 'x', text: 'x.md:1: It has no front matter.' }]
  const plan = planFrom(a({}), new World().state, { ...builtInPlaybook(), mistakes })
  expect(plan.mistakes).toEqual(['x.md:1: It has no front matter.'])
})

const TOURNAMENT = { pattern: 'tournament' }

rules('reading a plan in a campaign', {
  'what init named outweighs a template or a tier': {
    given: () => new World().record([{ type: 'presets-chosen', presets: { mode: 'strict' } }]),
    when: (world) => planOf({ template: 'bug-fix', tier: 'L2' }, world),
    then: { matches: { mode: 'strict' } },
  },
  'accepted work cannot be rewritten': {
    given: () => running(['a', 'b']).accept('a'),
    when: idsOf(a({ check: 'test a' })),
    then: { refuses: 'a is accepted and cannot change' },
  },
  'a tournament keeps only the contests that it had': {
    given: () => approved(TOURNAMENT),
    when: idsOf({ milestones: [spec('a'), spec('docs')] }),
    then: { returns: 'a.1 a.2 a.3 a docs' },
  },
  'it may go on with none': {
    given: () => approved(TOURNAMENT),
    when: idsOf({ milestones: [spec('b')] }),
    then: { returns: 'b' },
  },
  'a revision may begin one': { given: approved, when: idsOf(TOURNAMENT), then: { returns: 'a.1 a.2 a.3 a' } },
})
