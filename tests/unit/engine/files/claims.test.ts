import { expect, test } from 'vitest'
import * as claims from '../../../../src/engine/files/claims.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'
import {
  busy,
  editedShared,
  inTerritory,
  leased,
  released,
  research,
  takenOver,
  testWriting,
  tournament,
} from './givens.ts'

const { answersFor, claimsOn, holdsFile, isGitRecord, isInBoundary } = claims
const { isInCommonUse, isOffLimits, isShared, mayAuthor } = claims

test.each([
  ['.git', true],
  ['vendor/x/.git/HEAD', true],
  ['.gitignore', false],
  ['mirror.git/HEAD', false],
])('%s is part of a repository: %s', (key, expected) => {
  expect(isGitRecord(key)).toBe(expected)
})

test.each([
  ['worker', {}, 'src/x.js', true],
  ['critic', {}, 'src/x.js', false],
  ['test-writer', {}, 'src/x.js', false],
  ['test-writer', {}, 'src/x.test.js', true],
  ['test-writer', {}, 'vitest.config.ts', true],
  ['worker', { writes: ['docs'] }, 'src/x.test.js', false],
])('a %s with %j may write %s: %s', (role, more, path, expected) => {
  expect(mayAuthor({ ...roleOf(new World().state, role), ...more }, path)).toBe(expected)
})

const claimed = (given: () => World, key: string, all: string[], open: string[], answering: string[]) => ({
  given,
  when: ({ state }: World) => ({
    all: claimsOn(state, key).all.map(({ id }) => id),
    open: claimsOn(state, key).open.map(({ id }) => id),
    answering: [...state.milestones.values()].filter((each) => answersFor(state, each, key)).map(({ id }) => id),
  }),
  then: { returns: { all, open, answering } },
})
const overlapping = () => running([milestone('later', { files: ['a'], blocked_by: ['a'] }), 'a'])

// Who has a claim, whose claim binds, and whose work a change would be.
rules('a file', {
  'belongs to the milestone that declares it': claimed(busy, 'a/x', ['a'], ['a'], ['a']),
  'is free if none does': claimed(busy, 'free/x', [], [], []),
  'stays reserved while that is parked': claimed(() => busy().park('a'), 'a/x', ['a'], ['a'], ['a']),
  'is free once that is accepted': claimed(busy, 'done/x', ['done'], [], ['done']),
  'or has released it': claimed(() => released(busy(), 'a', 'a/x'), 'a/x', ['a'], [], []),
  'belongs to its lessee alone': claimed(() => leased(busy(), 'b', 'a/x'), 'a/x', ['b'], ['b'], ['b']),
  'even if that had released it': claimed(
    () => leased(released(busy(), 'a', 'a/x'), 'a', 'a/x'),
    'a/x',
    ['a'],
    ['a'],
    ['a'],
  ),
  "is the running milestone's first": claimed(overlapping, 'a/x', ['later', 'a'], ['a', 'later'], ['later', 'a']),
  "is the prize's and no candidate's": claimed(tournament, 'a/x', ['a'], ['a'], ['a']),
})

const offLimits = (given: () => World, paths: Record<string, boolean>) => ({
  given,
  when: (world: World) => Object.keys(paths).map((path) => isOffLimits(world.state, world.milestone('a'), path)),
  then: { returns: Object.values(paths) },
})

rules('off limits', {
  'is nothing for a plain worker': offLimits(busy, { 'beyond/x': false }),
  'is what a role may not write': offLimits(testWriting, { 'a/x.js': true, 'a/x.test.js': false, 'yarn.lock': false }),
  'is what lies outside a territory': offLimits(inTerritory, { 'free/x': true, 'core/x': false, 'core/.git/x': true }),
  'is the source in research': offLimits(research, { 'src/x': true, 'REPORT.md': false }),
})

const inCommonUse = ({ state }: World) => isInCommonUse(state, 'package.json')
const installed = () => editedShared(busy(), 'a', 'package.json')
const holders = (world: World) =>
  [
    world.onDuty('b'),
    world.actor('helper', world.member('b').id),
    world.lead,
    world.actor('chat'),
    world.onDuty('judged'),
  ].map((actor) => holdsFile(world.state, actor, 'b/x'))

rules('sharing and holding', {
  'nothing is shared or within the boundary before approval': {
    given: () => new World(),
    when: ({ state }) => [isShared(state, 'yarn.lock'), isInBoundary(state, 'x'), claims.isResearch(state)],
    then: { returns: [false, false, false] },
  },
  'a manifest is not in common use': { given: busy, when: inCommonUse, then: { returns: false } },
  'until an install has written it': { given: installed, when: inCommonUse, then: { returns: true } },
  'and only while nobody holds it': {
    given: () => leased(installed(), 'b', 'package.json'),
    when: inCommonUse,
    then: { returns: false },
  },

  'a worker and its helper hold its files': {
    given: busy,
    when: holders,
    then: { returns: [true, true, false, false, false] },
  },
  'the lead alone holds what it has taken over': {
    given: () => takenOver(busy(), 'b'),
    when: (world) =>
      [world.lead, world.actor('chat'), world.onDuty('a')].map((actor) => holdsFile(world.state, actor, 'b/x')),
    then: { returns: [true, false, false] },
  },
  "a worker holds neither another's file nor a free one": {
    given: busy,
    when: (world) => ['b/x', 'free/x'].map((path) => holdsFile(world.state, world.onDuty('a'), path)),
    then: { returns: [false, false] },
  },
})
