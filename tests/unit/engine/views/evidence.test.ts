import { expect, test } from 'vitest'
import { milestoneStatements, runLine } from '../../../../src/engine/views/evidence.ts'
import { takenOver, tournament } from '../files/givens.ts'
import { rules } from '../rules.ts'
import { paused, team } from '../team/givens.ts'
import { change, checkRun, type World } from '../world.ts'
import { halfway, says } from './givens.ts'

const UNREAD = 'no known test runner reported, so only the exit code was read'

test.each([
  [{}, 'exited 1 in 1.5 s'],
  [{ exitCode: 127 }, 'exited 127 (command not found) in 1.5 s'],
  [{ exitCode: null }, 'was killed in 1.5 s'],
  [{ timedOut: true }, 'timed out in 1.5 s'],
  [{ isolated: true }, "exited 1 without other milestones' edits in 1.5 s"],
  [{ reused: true }, 'exited 1 in 1.5 s, earlier, on the same content'],
])('a run with %j %s', (more, text) => {
  expect(runLine({ ...checkRun('test', 'failed'), durationMs: 1500, ...more })).toBe(
    `test ${text} (.teamwork/evidence/e.log); ${UNREAD}`,
  )
})

test.each([
  [{ passed: 2, failed: 1 }, {}, 'exited 1 in 0.0 s (.teamwork/evidence/e.log); pytest: 2 passed, 1 failed'],
  [{}, {}, 'pytest: no tests'],
  [{ failed: 1 }, { exitCode: 0 }, 'exited 0 but reported failing tests'],
  [{ failed: 1 }, { excused: true, failing: ['old'] }, '1 failed; excused as known: old'],
])('a run whose runner reported %j, with %j, says so', (counts, more, text) => {
  const tests = { runners: ['pytest'], passed: 0, failed: 0, skipped: 0, list: 'l', ...counts }
  expect(runLine({ ...checkRun('test', 'failed'), tests, ...more })).toContain(text)
})

const statements = (id: string) => (world: World) =>
  milestoneStatements(world.state, world.milestone(id)).map(
    ({ label, text, nested }) => `${nested ? '  ' : ''}${label} ${text}`,
  )
const shelved = () =>
  team()
    .record([{ type: 'parking-started', milestone: 'b', reason: 'Stuck' }])
    .shelve('b', { shelf: change(['b/out']).changes, leftInPlace: ['yarn.lock'] })

rules('the evidence for a milestone', {
  'tells what was measured from what was said': {
    given: halfway,
    when: statements('api'),
    then: {
      returns: [
        'derived api: accepted (attempt 1). Build api',
        '  measured changed: api/out',
        `  measured check: test api exited 0 in 0.0 s (.teamwork/evidence/e.log); ${UNREAD}`,
        '  claim critic: SOUND',
        '  claim its author says: Done',
      ],
    },
  },
  'says when it has no check': {
    given: halfway,
    when: statements('docs'),
    then: { returns: ['derived docs: pending (reviewed but not checked). Build docs'] },
  },
  'keeps a failure, and drops a verdict on other content': says(
    () =>
      team()
        .judge('b', 'UNSOUND')
        .submit('b', change(['b/out'], 'v2')),
    statements('b'),
    ['attempt 2', 'observed failed: The critic judged it UNSOUND.'],
    ['claim critic'],
  ),
  'shows shelved edits as no change': says(
    shelved,
    statements('b'),
    ['shelved in /shelf: b/out', 'left in place: yarn.lock'],
    ['changed:'],
  ),
  'shows a pause and a takeover': says(() => paused(takenOver(team(), 'a'), 'a'), statements('a'), [
    'paused by the owner',
    'taken over by the lead',
  ]),
  'shows why it is held up': says(
    () =>
      team().record([
        { type: 'step-inconclusive', milestone: 'a', reason: 'It hung.' },
        { type: 'file-requested', milestone: 'a', path: 'b/x' },
      ]),
    statements('a'),
    ['repeating a step: It hung.', 'waiting for: b/x'],
  ),
  "names a candidate's prize": says(tournament, statements('a.1'), ['attempt 1; a candidate for a']),
})
