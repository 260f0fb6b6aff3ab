import { expect, test } from 'vitest'
import type { MilestoneSpec, Pattern } from '../../../../src/engine/events.ts'
import { expandPattern, isDocument, shapeProblems } from '../../../../src/engine/plan/expand-pattern.ts'
import { after, CONTEST, spec } from './givens.ts'

const TEXT = spec('text', { files: [] })
const COMMAND = spec('gen', { command: 'make' })
const rival = (id: string, more = {}) => spec(id, { files: ['x', 'y'], ...more })
const expand = (specs: MilestoneSpec[], pattern?: Pattern) => expandPattern(specs, pattern, (id) => id !== 'later')
const prizeOf = (first: object, second: object) => expand([rival('a', first), rival('b', second)], 'tournament')[2]

test.each(['REPORT.md', 'a.MDX', 'a.markdown', 'notes.txt', 'a.rst', 'a.adoc', 'requirements/a.txt', 'robots.txt.md'])(
  '%s is a document',
  (path) => expect(isDocument(path)).toBe(true),
)

test.each(['a.js', 'a.md.js', 'docs/**', 'requirements-dev.txt', 'CMakeLists.txt', 'web/robots.txt'])(
  '%s is not',
  (path) => expect(isDocument(path)).toBe(false),
)

test.each<[Pattern | undefined, MilestoneSpec, string[]]>([
  [undefined, CONTEST, []],
  ['research', TEXT, []],
  ['research', spec('a', { files: ['REPORT.md'] }), []],
  ['research', spec('a', { files: ['REPORT.md', 'a.js'] }), ['files: research keeps the source read-only, so "a.js"']],
  ['document-review', spec('a', { acceptance: 'It is clear' }), []],
  ['document-review', spec('a'), ['acceptance: document-review needs it']],
  [undefined, { ...CONTEST, files: [] }, ['routes: candidates compete at writing files']],
  [undefined, { ...CONTEST, command: 'make' }, ['routes: candidates compete at writing files']],
])('under %s, %j has the problems %j', (pattern, milestone, problems) => {
  const expected = problems.map((problem) => expect.stringContaining(`milestones[0].${problem}`))
  expect(shapeProblems([milestone], pattern)).toEqual(expected)
})

test.each<[string, Pattern | undefined, MilestoneSpec[], string]>([
  ['most patterns add nothing', 'math-proof', [rival('a'), rival('b')], 'a b'],
  ['routes make a contest under any pattern', undefined, [CONTEST], 'a.1 a.2 a'],
  ['a tournament with routes holds no other contest', 'tournament', [CONTEST, spec('b')], 'a.1 a.2 a b'],
  ['one without gives each milestone three candidates', 'tournament', [spec('a')], 'a.1 a.2 a.3 a'],
  ['but no text, command or later addition', 'tournament', [TEXT, COMMAND, spec('later')], 'text gen later'],
  ['a prize follows its last rival', 'tournament', [rival('a'), rival('b'), rival('c')], 'a b c winner'],
  ['texts are no rivals', 'tournament', [TEXT, { ...TEXT, id: 'more' }], 'text more'],
  [
    'the same files make rivals',
    'tournament',
    [rival('a'), rival('b', { files: ['y', 'x'] }), spec('c')],
    'a b winner c',
  ],
  [
    'only after the same others',
    'tournament',
    [rival('a', { blocked_by: ['p', 'q'] }), rival('b', { blocked_by: ['q', 'p'] }), rival('c')],
    'a b winner c',
  ],
  [
    'each rivalry has its own prize',
    'tournament',
    [rival('a'), rival('b'), rival('c', { files: ['z'] }), rival('d', { files: ['z'] })],
    'a b winner c d winner-2',
  ],
  ['self-verification derives all but a command', 'self-verification', [spec('a'), COMMAND], 'a.derive a gen'],
])('%s', (_rule, pattern, specs, ids) => {
  expect(expand(specs, pattern).map(({ id }) => id)).toEqual(ids.split(' '))
})

test('a candidate takes one route, is challenged by experiment, and comes before its prize', () => {
  const candidate = {
    candidate_of: 'a',
    routes: undefined,
    verified_by: ['empirical-challenger'],
    blocked_by: ['base'],
  }
  expect(expand([{ ...CONTEST, blocked_by: ['base'] }])).toMatchObject([
    { ...candidate, route: 'A trie' },
    { ...candidate, route: 'A table' },
    { blocked_by: ['base', 'a.1', 'a.2'] },
  ])
})

test('the default routes all say something different', () => {
  const routes = expand([spec('a')], 'tournament').map(({ route }) => route)
  expect(new Set(routes.filter(Boolean)).size).toBe(3)
})

test('what waited for a rival waits for the prize', () => {
  const specs = [rival('a'), rival('b', { route: 'A trie', verified_by: ['auditor'] }), after('docs', 'a', 'b', 'c')]
  expect(expand(specs, 'tournament')).toMatchObject([
    { candidate_of: 'winner', verified_by: ['empirical-challenger'] },
    { candidate_of: 'winner', verified_by: ['auditor'], route: 'A trie' },
    {
      deliverable: 'The best of these: Build a | Build b',
      blocked_by: ['a', 'b'],
      verified_by: undefined,
      route: undefined,
    },
    { blocked_by: ['winner', 'c'] },
  ])
})

test.each(['check', 'acceptance'] as const)("a prize has its rivals' %s only if they agree on it", (field) => {
  expect(prizeOf({ [field]: 'x' }, { [field]: 'x' })![field]).toBe('x')
  expect(prizeOf({ [field]: 'x' }, { [field]: 'y' })![field]).toBeUndefined()
})

test("a derivation is text that comes first, in its milestone's place", () => {
  const place = { blocked_by: ['base'], when: 'all-finished', territory: 'api' }
  const task = {
    deliverable: expect.stringMatching(/Do not build it.\nBuild a$/),
    acceptance: expect.stringContaining('results'),
  }
  expect(expand([spec('a', { ...place, check: 'test a' })], 'self-verification')).toEqual([
    { id: 'a.derive', derives: 'a', files: [], ...place, ...task },
    spec('a', { ...place, check: 'test a', blocked_by: ['base', 'a.derive'] }),
  ])
})
