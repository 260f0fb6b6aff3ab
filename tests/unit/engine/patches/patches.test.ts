import { expect, test } from 'vitest'
import { neededVersions } from '../../../../src/engine/patches/needed.ts'
import {
  holdsOthersChanges,
  isUnderJudgement,
  unacceptedPatches,
  unplannedFiles,
} from '../../../../src/engine/patches/patches.ts'
import {
  besideThePlan,
  ownersEditsIn,
  shelfLines,
  unclearFiles,
  workspaceLines,
} from '../../../../src/engine/views/patches.ts'
import { breached, busy, suspect } from '../files/givens.ts'
import { shelved, startParking } from '../milestones/givens.ts'
import { change, milestone, move, running } from '../world.ts'
import { edited, step, tracking } from './givens.ts'

const mixed = () =>
  edited(
    tracking(busy()),
    ['a', 'a/x', 'v0', 'v1'],
    ['a', 'gen.js', null, 'v1'],
    ['b', 'b/x', 'v0', 'v1'],
    ['b', 'b/x', 'v1', 'v0'],
    ['lead', 'lead.js', 'v0', 'v1'],
    ['outside', 'a/owners', 'v0', 'v1'],
    ['outside', 'notes.md', 'v0', 'v1'],
    ['unclear', 'odd.js', 'v0', 'v1'],
  )

test('the unaccepted patches are those that hold anything', () => {
  expect(unacceptedPatches(mixed().state)).toEqual(['a'])
})

test.each([
  ['a', ['lead.js', 'a/owners', 'odd.js']],
  ['b', ['a/x', 'lead.js', 'a/owners', 'odd.js']],
  [null, ['a/x', 'a/owners', 'odd.js']],
])("to %s, these files hold others' changes: %j", (id, expected) => {
  const writer = { kind: id === null ? 'lead' : 'author', milestone: id } as any
  const paths = ['a/x', 'b/x', 'lead.js', 'a/owners', 'odd.js']
  expect(paths.filter((path) => holdsOthersChanges(mixed().state, writer, path))).toEqual(expected)
})

test.each([
  ['a', ['a/x', 'gen.js', 'a/new']],
  [null, ['a/x', 'gen.js']],
  ['removed', []],
])('the gate %s judges %j', (gate, expected) => {
  const paths = ['a/x', 'gen.js', 'a/new', 'b/x', 'notes.md']
  expect(paths.filter((path) => isUnderJudgement(mixed().state, gate, path))).toEqual(expected)
})

test('a file is unplanned unless the milestone lists it or it is shared', () => {
  const world = mixed()
  expect(unplannedFiles(world.state, world.milestone('a'), change(['a/x', 'yarn.lock', 'gen.js']))).toEqual(['gen.js'])
})

test("an author is told of the owner's edits in its own files only", () => {
  const world = mixed()
  expect(['a', 'b'].map((id) => ownersEditsIn(world.state, world.milestone(id)))).toEqual([
    'The owner has edited a/owners since the plan was approved. Keep their lines.',
    false,
  ])
})

const putBack = (id: string | null, stuck: string[] = []) =>
  ({
    type: 'changes-put-back',
    suspect: suspect('critic', id),
    changes: [step('a/x', 'v1', 'v2')],
    folder: '/kept',
    stuck,
  }) as const

test('a verifier is told of all that has changed beside the plan', () => {
  const world = edited(
    tracking(running([milestone('a', { files: ['a/x.js', 'a/y.js', 'a/*.md'] })])),
    ['lead', 'lead.js', 'v0', 'v1'],
    ['outside', 'notes.md', 'v0', 'v1'],
    ['unclear', 'odd.js', 'v0', 'v1'],
  )
  world.record([putBack('a'), putBack('other')]).submit('a', change(['a/x.js', 'gen.js']))
  expect(besideThePlan(world.state, world.milestone('a')).split('\n')).toEqual([
    'Named in the plan, but not changed: a/y.js',
    'Changed, and not named in the plan: gen.js',
    'Changed by the lead, and not in this change: lead.js',
    expect.stringMatching(/^Changed outside the campaign.*: notes\.md$/),
    expect.stringMatching(/^It is unclear who changed odd\.js.*\/saved\/restores\/unclear\.$/),
    'The critic of a changed a/x. That was put back, and a copy is kept in /kept.',
  ])
})

test('with nothing beside the plan, nothing is said', () => {
  const world = running(['a']).submit('a')
  expect([besideThePlan(world.state, world.milestone('a')), workspaceLines(world.state).filter(Boolean)]).toEqual([
    '',
    [],
  ])
})

test('a file that changed during a check is named, unless it is new', () => {
  const world = edited(
    tracking(running(['a'])),
    ['unclear', 'a/data.json', 'v0', 'v1'],
    ['unclear', 'out.xml', null, 'v1'],
  )
  world.record([{ type: 'baseline-ran', runs: [], byproducts: ['a/data.json', 'out.xml'] }])
  expect(unclearFiles(world.state)).toEqual(['a/data.json'])
})

test('the report says what could not be put back', () => {
  const { state } = running(['a']).record([putBack(null, ['a/x'])])
  expect(workspaceLines(state)).toContain(
    'The critic changed a/x. All but a/x was put back, and a copy is kept in /kept.',
  )
})

test('a shelf is named while it holds the edits, and what stayed is always named', () => {
  const conflicts = [{ path: 'y', lines: [[2, 3]] }]
  const event = shelved('a', { shelf: [step('package.json', 'v0', 'v1')], leftInPlace: ['y', 'z'], conflicts })
  const stayed = 'not shelved, left in place: y, z. It conflicts in y (lines 2-3)'
  expect(shelfLines(event, true)).toEqual([
    'shelved in /shelf: package.json',
    expect.stringContaining('still installed'),
    stayed,
  ])
  expect(shelfLines(event, false).filter(Boolean)).toEqual([stayed])
})

test('saved content keeps what a patch, a shelf, a breach, a move or a review may need, and not what files passed through', () => {
  const world = edited(
    tracking(running(['a', 'b', 'c'])),
    ['a', 'x', 'first', 'passing'],
    ['a', 'x', 'passing', 'between 1'],
    ['outside', 'x', 'between 1', 'owner passing'],
    ['outside', 'x', 'owner passing', 'between 2'],
    ['a', 'x', 'between 2', 'last'],
    ['outside', 'x', 'last', 'now'],
  )
  startParking(world, 'b').shelve('b', { shelf: [step('s', null, 'shelved')] })
  breached(world, step('b', 'breached', null)).record([move('return', 'a', { changes: [step('m', null, 'moving')] })])
  world.submit('c', change(['c/x'], 'reviewed'))
  const { always, between } = neededVersions(world.state)
  expect(new Set(always)).toEqual(new Set(['first', 'last', 'now', 'shelved', 'breached', 'moving', 'reviewed', null]))
  expect(between).toEqual([['between 2', 'between 1']])
})
