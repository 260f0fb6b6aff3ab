import { describe, expect, test } from 'vitest'
import { blameFor, CHECK, suspectOf, suspectsText, type Observed } from '../../../../src/engine/files/blame.ts'
import type { World } from '../world.ts'
import { busy, call, editedShared, inTerritory, observed, suspect, takenOver, testWriting } from './givens.ts'

function outcomeOf({ state }: World, change: Observed) {
  const blame = blameFor(state, change)
  if (!blame) return 'nothing'
  return blame.ambiguous ? 'kept' : 'alarm'
}

const [a, b, critic] = [call('worker', 'a'), call('worker', 'b'), call('critic', 'judged')]
const [lead, chat, writer] = [call('lead'), call('bystander'), call('test-writer', 'a')]
const [NEW, PRECIOUS, AUTHORED] = [{ before: null }, { precious: true }, { authored: true }]

describe('with one kind of suspect', () => {
  test.each([
    ['a worker changes its own file', 'a/x', [a], {}, 'nothing'],
    ["a worker changes another's", 'b/x', [a], {}, 'alarm'],
    ["a worker adds a file among another's", 'b/x', [a], NEW, 'alarm'],
    ['a worker changes a free file', 'free/x', [a], {}, 'nothing'],
    ["a worker changes the owner's uncommitted work", 'free/x', [a], PRECIOUS, 'alarm'],
    ['a worker changes a file outside the boundary', 'beyond/x', [a], {}, 'alarm'],
    ['a worker adds one there', 'beyond/x.js', [a], NEW, 'nothing'],
    ['a verifier changes the work', 'judged/x', [critic], {}, 'alarm'],
    ['a verifier leaves a new file in it', 'judged/x.js', [critic], NEW, 'nothing'],
    ['the final auditor leaves a free one', 'free/x.js', [call('success-auditor')], NEW, 'nothing'],
    ['a role that is not known changes a file', 'a/x', [call('gone', 'a')], {}, 'alarm'],
    ["a check changes its milestone's file", 'a/x', [call(CHECK, 'a')], {}, 'nothing'],
    ["a check changes another's", 'b/x', [call(CHECK, 'a')], {}, 'alarm'],
    ['the final run changes any', 'b/x', [call(CHECK)], {}, 'nothing'],
    ['the lead changes a free file', 'beyond/x', [lead], PRECIOUS, 'nothing'],
    ["the lead changes a worker's", 'a/x', [lead], {}, 'alarm'],
    ['the lead changes accepted work', 'done/out', [lead], {}, 'alarm'],
    ['another chat changes accepted work', 'done/out', [chat], {}, 'nothing'],
    ["another chat changes a worker's file", 'a/x', [chat], {}, 'alarm'],
    ['a person changes a file in use', 'a/x', [], {}, 'nothing'],
    ['a person changes one that is only reserved', 'later/x', [], {}, 'nothing'],
    ['a person changes a free one', 'free/x', [], PRECIOUS, 'nothing'],
    ['a command changes a lockfile', 'yarn.lock', [critic], {}, 'nothing'],
    ["a command changes the owner's edit in one", 'yarn.lock', [a], PRECIOUS, 'kept'],
    ['a person changes that', 'yarn.lock', [], PRECIOUS, 'nothing'],
  ])('%s', (_rule, path, calls, more, outcome) => {
    expect(outcomeOf(busy(), observed(path, calls, more))).toBe(outcome)
  })

  test.each([
    ['the lead changes what it has taken over', () => takenOver(busy(), 'a'), 'a/x', lead, {}, 'nothing'],
    ['a manifest is in common use', () => editedShared(busy(), 'a', 'package.json'), 'package.json', b, {}, 'nothing'],
    ['a test-writer changes its source', testWriting, 'a/x.js', writer, {}, 'alarm'],
    ['a test-writer plants source', testWriting, 'lib/x.js', writer, NEW, 'alarm'],
    ["a test-writer's run leaves a log", testWriting, 'lib/x.log', writer, NEW, 'nothing'],
    ['a worker changes a file outside its territory', inTerritory, 'free/x', a, {}, 'alarm'],
  ])('%s', (_rule, given, path, only, more, outcome) => {
    expect(outcomeOf(given(), observed(path, [only], more))).toBe(outcome)
  })
})

describe('with its holder and another at work, a file is reported only if the other is likelier', () => {
  const [job, over] = [
    { ...a, background: true },
    { ...b, over: true },
  ]

  test.each([
    ['the other began later', [a, b], AUTHORED, 'alarm'],
    ['and replaced uncommitted work', [a, b], PRECIOUS, 'alarm'],
    ["but replaced only a program's output", [a, b], {}, 'kept'],
    ['but changed only the layout', [a, b], { ...AUTHORED, isReformatted: () => true }, 'kept'],
    ['but is only a check', [a, call(CHECK, 'b')], AUTHORED, 'kept'],
    ['one of two others began later', [critic, a, b], AUTHORED, 'alarm'],
    ['the other began sooner', [b, a], AUTHORED, 'kept'],
    ["than one of the holder's calls", [a, b, { ...a }], AUTHORED, 'kept'],
    ['the other ended sooner', [over, a], AUTHORED, 'alarm'],
    ['both have ended', [over, { ...a, over: true }], AUTHORED, 'kept'],
    ['the holder runs only a job', [b, job], {}, 'alarm'],
    ['and the file is new', [b, job], NEW, 'kept'],
    ['a job has written it before', [b, job, { ...job, again: true }], {}, 'kept'],
  ])('%s', (_rule, calls, more, outcome) => {
    expect(outcomeOf(busy(), observed('a/x', calls, more))).toBe(outcome)
  })

  test.each([
    [AUTHORED, 'kept'],
    [PRECIOUS, 'alarm'],
  ])('a free file with %j is %s', (more, outcome) => {
    expect(outcomeOf(busy(), observed('free/x', [chat, critic], more))).toBe(outcome)
  })

  test('all are suspects, and only the other is an intruder', () => {
    const blame = { holder: 'a', suspects: [a.suspect, b.suspect] }
    expect(blameFor(busy().state, observed('a/x', [a, b], AUTHORED))).toEqual({
      ...blame,
      intruders: [b.suspect],
      mayBeOwners: false,
      ambiguous: false,
    })
    expect(blameFor(busy().state, observed('a/x', [a, b]))).toEqual({ ...blame, intruders: [], ambiguous: true })
  })
})

test.each([
  ['a', 'worker', 'a'],
  ['lead', 'lead', null],
  ['chat', 'bystander', null],
])('an agent started by %s is suspected as the %s', (parent, role, milestone) => {
  const world = busy()
  const actor = world.actor('child', milestone ? world.member(milestone).id : parent)
  expect(suspectOf(actor, 'bash')).toEqual({ agent: 'child', role, milestone, tool: 'bash' })
})

test.each([
  [[], "No agent's command was running, so it may have been a person."],
  [[a.suspect, a.suspect], 'The only suspect is bash by the worker of a.'],
  [[suspect(CHECK)], 'The only suspect is the check of the final run.'],
  [[lead.suspect, suspect(CHECK, 'b')], 'There are several suspects: bash by the lead; the check of b.'],
])('%j are named as: %s', (suspects, text) => {
  expect(suspectsText(suspects)).toBe(text)
})
