import { reportText, statusText, UNAUDITED, type SinceAudit } from '../../../../src/engine/views/report.ts'
import { parked, parkedEmpty, replan, weakened } from '../decisions/givens.ts'
import { breached, overwritten } from '../files/givens.ts'
import { rules } from '../rules.ts'
import { exploring, proposed } from '../team/givens.ts'
import { change, checkRun, milestone, running, World } from '../world.ts'
import { complete, DRIVEN, halfway, says, UNDRIVEN, used } from './givens.ts'

const status = ({ state }: World) => statusText(state, DRIVEN)
const report =
  (sinceAudit: SinceAudit) =>
  ({ state }: World) =>
    reportText(state, DRIVEN, sinceAudit)
const baselined = () =>
  halfway().record([
    {
      type: 'baseline-ran',
      runs: [
        checkRun('lint', 'passed'),
        checkRun('e2e', 'interrupted'),
        { ...checkRun('bench', 'failed'), timedOut: true },
      ],
      byproducts: [],
    },
  ])

rules('the status', {
  'says no more than there is': {
    given: () => new World(),
    when: status,
    then: {
      returns:
        'Campaign scoping.\n\nObjective: Build it\n\nSpent: 0 of 16 spawns, 0 fresh tokens (and 0 cached). Refused: 0 calls.',
    },
  },
  'gives a decision with its detail and its answers': says(weakened, status, [
    'Decision 2 waits for the owner: a passes',
    '\n    A test is skipped',
    '/teamwork-approve 2 or /teamwork-reject 2 [why]',
  ]),
  'gives a rejection': says(() => proposed().answer('plan', false, { why: 'Too big' }), status, [
    'rejected plan revision 1: Too big',
  ]),
  'shows work as recovering after a crash': says(halfway, ({ state }) => statusText(state, UNDRIVEN), [
    'Warning: No host',
    'web: working (attempt 1; recovering',
    'api: accepted (attempt 1)',
  ]),
  'keeps claims from a verifier': says(
    halfway,
    ({ state }) => statusText(state, DRIVEN, false),
    ['\n  check: test api'],
    ['its author says'],
  ),
  'lists advisers': says(exploring, status, ['Adviser explorer-1: at work.']),
  'sorts the baseline': says(baselined, status, [
    'already red before any work: test api\n',
    'proves little: lint\n',
    'did not finish: e2e, bench\n',
  ]),
  'names the changed tests': says(() => running(['a']).accept('a', change(['a/x.js', 'a/x.test.js'])), status, [
    'Tests changed: a/x.test.js\n',
  ]),
  'names what the owner allowed': says(() => weakened().answer('tests', true), status, [
    'The owner allowed: A test is skipped: a/x.test.js',
  ]),
  'and not what was refused': says(() => weakened().answer('tests', false), status, [], ['The owner allowed']),
  'names what was waived': says(() => parkedEmpty().answer('parked', true, { waive: true }), status, [
    'The owner waived: a: No file',
  ]),
  'and what left the plan': says(() => replan(milestone('b'))(parked()), status, [
    'Taken out of the plan unfinished: a',
  ]),
  "names breaches and the lead's writes": says(
    () =>
      breached(breached(halfway(), overwritten('x')), overwritten('y'), { ambiguous: true }).record([
        used('lead', { path: 'z' }),
      ]),
    status,
    ["not restored: x. No agent's command", 'Written by the lead: z'],
  ),
})

rules('the report', {
  'labels every statement': says(
    complete,
    report(UNAUDITED),
    [
      'Teamwork report. [derived] Campaign complete',
      '[observed] The final audit passed.',
      '[derived] Final run and audit\n  [claim] success-auditor: ACHIEVED',
      '[measured] Tests changed: none',
      'Labels:',
    ],
    ['the tree'],
  ),
  'says that the tree is as audited': says(complete, report({ kind: 'compared', changed: [] }), [
    '  [measured] The tree is as the audit saw it.',
  ]),
  'or what has changed': says(complete, report({ kind: 'compared', changed: ['x'] }), ['changed since the audit: x']),
  'or that it cannot tell': says(complete, report({ kind: 'unknown' }), ['  [derived] Whether the tree has changed']),
})
