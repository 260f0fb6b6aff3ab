import { expect, test } from 'vitest'
import { conflictsText, endMove, holdsPatchBack, leftoverInstall } from '../../../../src/engine/patches/moves.ts'
import { next } from '../../../../src/engine/scheduler.ts'
import { chain, startParking } from '../milestones/givens.ts'
import { rules } from '../rules.ts'
import { move, running, type World } from '../world.ts'
import { edited, step, tracking } from './givens.ts'

const PATHS = ['x', 'y', 'z']
const written = () => edited(tracking(running(['a'])), ...PATHS.map((path) => ['a', path, 'v0', 'v1'] as any))
const out = (...paths: string[]) => paths.map((path) => step(path, 'v1', 'v0'))
const shelving = (more: object) => startParking(written(), 'a').record([move('shelve', 'a', more)])
const ends =
  (stuck: string[] = []) =>
  (world: World) =>
    endMove(world.state, 'a', stuck)
const shelvedWhole = () => shelving({ changes: out(...PATHS) }).do(ends())

rules('the end of a move', {
  'takes the patch out, shelves it and asks the owner': {
    given: () => shelving({ changes: out(...PATHS) }),
    when: ends(),
    then: {
      records: [
        'move-ended',
        { shelf: PATHS.map((path) => step(path, 'v0', 'v1')), folder: '/shelf', leftInPlace: [] },
        'decision-queued',
      ],
      statuses: { a: 'parked' },
      state: { moves: {}, patches: { milestones: { a: {} } }, versions: { x: 'v0' } },
    },
  },
  'leaves in the patch what conflicted or could not be written': {
    given: () => shelving({ changes: out('x', 'y'), conflicts: [{ path: 'z', lines: [[1, 1]] }] }),
    when: ends(['y']),
    then: {
      records: ['move-ended', { shelf: [{ path: 'x' }], leftInPlace: ['z', 'y'] }, 'decision-queued'],
      state: {
        patches: { milestones: { a: { x: undefined, y: [{ after: 'v1' }], z: [{ after: 'v1' }] } } },
        versions: { x: 'v0', y: 'v1' },
      },
    },
  },
  'leaves the whole patch where a conflict held it back': {
    given: () => shelving({ conflicts: [{ path: 'z', lines: [[1, 1]] }] }),
    when: ends(),
    then: {
      records: ['move-ended', { shelf: [], leftInPlace: PATHS }, 'decision-queued'],
      state: { patches: { milestones: { a: { x: [{ after: 'v1' }] } } } },
    },
  },
  'keeps the shelf of a retry that never began': {
    given: () =>
      startParking(shelvedWhole().answer('parked', true), 'a').record([move('shelve', 'a', { folder: '/empty' })]),
    when: ends(),
    then: { state: { milestones: { a: { shelved: { folder: '/shelf', shelf: PATHS.map((path) => ({ path })) } } } } },
  },
  'makes what comes in the patch of its milestone': {
    given: () =>
      tracking(running(['a'])).record([
        move('return', 'a', { changes: [step('x', 'v0', 'v1'), step('y', 'v0', 'v1')] }),
      ]),
    when: ends(['y']),
    then: {
      records: ['move-ended', { type: 'milestone-prepared', conflicts: ['y'] }],
      state: { patches: { milestones: { a: { x: [step('x', 'v0', 'v1')], y: undefined } } } },
    },
  },
  'is nothing if another process has ended it': { given: written, when: ends(), then: { records: [] } },
})

/** `a` is undone and dropped, and `b`, which was built on it, is skipped with its patch in the workspace. */
const orphaned = () =>
  edited(tracking(chain()).accept('a'), ['b', 'b/out', null, 'v1']).accept('b').undo('a').answer('parked', false)

rules('the patch of work that is given up', {
  'is shelved before the campaign closes': {
    given: orphaned,
    when: ({ state }) => next(state),
    then: {
      matches: { tasks: [{ kind: 'shelve', milestone: 'b' }] },
      statuses: { b: 'skipped', final: 'pending' },
      state: { ended: undefined },
    },
  },
  'is tried once, even if a file stays': {
    given: () =>
      orphaned()
        .record([move('shelve', 'b', { conflicts: [{ path: 'b/out', lines: [] }] })])
        .do(({ state }) => endMove(state, 'b', [])),
    when: ({ state }) => next(state).tasks.some(({ kind }) => kind === 'shelve'),
    then: {
      returns: false,
      statuses: { b: 'skipped' },
      state: { milestones: { b: { shelved: { leftInPlace: ['b/out'] } } } },
    },
  },
})

test.each([
  ['src/a.js', true],
  ['a/notes.md', true],
  ['package-lock.json', false],
  ['crates/Cargo.lock', false],
  ['dev.db', false],
])('a conflict in %s holds the patch back: %s', (path, expected) => {
  expect(holdsPatchBack(written().state, { path, lines: [] })).toBe(expected)
})

test.each([
  [[], 'a.js'],
  [[[3, 3]], 'a.js (line 3)'],
  [[[3, 4]], 'a.js (lines 3-4)'],
  [
    [
      [3, 3],
      [9, 9],
    ],
    'a.js (lines 3, 9)',
  ],
] as const)('a conflict at %j reads %s', (lines, text) => {
  expect(conflictsText([{ path: 'a.js', lines }])).toBe(text)
})

test.each([
  ['package.json', true],
  ['web/pnpm-lock.yaml', true],
  ['requirements-dev.txt', true],
  ['uv.lock', true],
  ['my-package.json', false],
  ['package.json.bak', false],
])('shelving %s leaves an install behind: %s', (path, isLeft) => {
  const text = leftoverInstall({ shelf: [step(path, 'v0', 'v1')] })
  expect(text?.startsWith(`${path} went back, but any package`) ?? false).toBe(isLeft)
})
