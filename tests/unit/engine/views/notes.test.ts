import { expect, test } from 'vitest'
import type { Entry } from '../../../../src/engine/events.ts'
import { chooseWinner } from '../../../../src/engine/milestones/tournament.ts'
import {
  blackboardText,
  findingsText,
  hasFindings,
  notesFor,
  pitfallLine,
  tournamentText,
} from '../../../../src/engine/views/notes.ts'
import { tournament } from '../files/givens.ts'
import { rules } from '../rules.ts'
import { change, milestone, running, type World } from '../world.ts'
import { halfway, says } from './givens.ts'

const entry = (key: string, more = {}): Entry => ({
  key,
  value: 'v',
  category: 'note',
  milestone: null,
  author: 'x',
  neutral: true,
  ...more,
})
const many = (count: number, more = {}) => Array.from({ length: count }, (_, index) => entry(`k${index}`, more))

test.each([
  ['one entry in full', many(1), /^k0 \(note, by x\):\n```\nv\n```$/],
  ['several on a line each', many(2), /^k0 \(note, by x\): v\nk1 \(note, by x\): v$/],
  ['the last 50', many(51), /^k1 .*Showing 50 of 51/s],
  ['that long ones are cut', many(2, { value: 'v'.repeat(601) }), /…\nShowing 2 of 2, cut short/],
])('the blackboard shows %s', (_what, entries, text) => {
  expect(blackboardText(entries)).toMatch(text)
})

test('a pitfall shows what is worth keeping', () => {
  const pitfall = {
    round: 2,
    candidate: 'regex',
    verdict: 'FAILED',
    reason: 'Slow.',
    highlights: 'Tests',
    author: 'x',
    neutral: true,
  }
  expect(pitfallLine(pitfall)).toBe('Round 2, regex: FAILED. Slow. Worth keeping: Tests')
})

const posted =
  (...entries: Entry[]) =>
  () =>
    halfway().record([{ type: 'entries-posted', entries }])
const notes = (world: World) => notesFor(world.state, 'author', world.milestone('web'))

rules("a member's first message", {
  'has no notes if there are none': { given: halfway, when: notes, then: { returns: false } },
  "has its own first, then those on its files, findings and the newest; no drafts and none of another's": {
    given: posted(
      entry('own', { milestone: 'web' }),
      entry('files', { value: 'web/x' }),
      entry('finding', { category: 'finding' }),
      ...many(2),
      entry('draft', { category: 'draft' }),
      entry('other', { milestone: 'api' }),
    ),
    when: (world) => String(notes(world)).match(/^\w+(?= \()/gm),
    then: { returns: ['own', 'files', 'finding', 'k1', 'k0'] },
  },
  'has up to 1,200 bytes, shared among several': {
    given: posted(...many(20, { value: '长'.repeat(900) })),
    when: (world) => {
      const block = String(notes(world)).split('```')[1]!.trim()
      return [Buffer.byteLength(block) <= 1200, block.split('…').length > 3]
    },
    then: { returns: [true, true] },
  },
})

const contest = (world: World) => tournamentText(world.state, world.milestone('a'), (id) => `/kept/${id}`)
const won = () =>
  tournament()
    .accept('a.1')
    .accept('a.2')
    .do((world) => chooseWinner(world.state, world.milestone('a')))

rules('a tournament shows', {
  'who is still in it': says(
    () => tournament().accept('a.1'),
    contest,
    ['Tournament for a:\na.1 survived (', 'a.2 working. Its approach: Another'],
    ['/kept'],
  ),
  'who won, and why the others lost': says(won, contest, [
    'a.1 won (',
    'a.2 lost.',
    'Why: OUTRANKED.',
    'Its author says: Done',
    'kept in /kept/a.2',
  ]),
})

const study = (world: World, id: string, text: string) =>
  world.submit(id, change([]), text).check(id).judge(id).judge(id)
const studies = () =>
  running(
    ['x', 'y', 'z'].map((id) => milestone(id, { files: [] })),
    { pattern: 'research' },
  )
const findings = ({ state }: World) => [hasFindings(state), findingsText(state)]

rules('findings', {
  'come only from research': { given: halfway, when: findings, then: { returns: [false, undefined] } },
  'that has been accepted': { given: studies, when: findings, then: { returns: [false, undefined] } },
  'are merged, with the places that several cite': says(
    () => study(study(studies(), 'x', 'See src/a.js:1 and src/b.js:2'), 'y', 'See src/a.js:1'),
    findings,
    [
      'true,# Findings',
      'Not included: z (working)',
      '## y\n\n0 citations verified.',
      '## Cited by several\n\n```\nsrc/a.js:1: x, y\n```',
    ],
  ),
})
