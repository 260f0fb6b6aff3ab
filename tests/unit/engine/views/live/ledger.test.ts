import { expect, test } from 'vitest'
import { entriesOf } from '../../../../../src/engine/views/live/ledger.ts'
import { change, checkRun } from '../../world.ts'

const entries = (type: string, fields = {}) =>
  entriesOf({ type, ...fields } as any, (text) => text.replace('secret', '***'))
const [passed, failed] = [checkRun('test', 'passed'), checkRun('lint', 'failed')]
const { changes } = change(['x', 'y'])

test.each(
  'tokens-used notice-posted notices-delivered report-sent milestone-prepared member-stopped helper-stopped seat-passed grant-used roles-loaded presets-chosen'.split(
    ' ',
  ),
)('%s is bookkeeping, and has no line', (type) => {
  expect(entries(type)).toEqual([])
})

test.each<[string, object, ...object[]]>([
  [
    'milestone-accepted',
    { milestone: 'a' },
    { what: 'milestone-accepted', basis: 'observed', topic: 'work', tone: 'good', milestone: 'a' },
  ],
  ['campaign-paused', { reason: 'Why' }, { topic: 'decisions', tone: 'warn', text: 'Why' }],
  ['objective-restated', { objective: 'New' }, { text: 'New' }],
  ['file-leased', { path: 'x' }, { topic: 'files', subject: 'x' }],
  ['review-opened', { milestone: null }, { topic: 'proof', milestone: undefined }],
  [
    'tool-used',
    { outcome: 'ok', path: 'x', role: 'worker' },
    { what: 'wrote', topic: 'tools', subject: 'x', role: 'worker' },
  ],
  ['tool-used', { outcome: 'ok', command: 'ls' }, { what: 'ran', subject: 'ls' }],
  ['tool-used', { outcome: 'failed', tool: 'read' }, { what: 'tool-failed', subject: 'read' }],
  [
    'tool-used',
    { outcome: 'refused', refusal: 'LEASE_HELD' },
    { what: 'refused', topic: 'refusals', tone: 'bad', code: 'LEASE_HELD' },
  ],
  [
    'work-submitted',
    { summary: 'Done', measured: { changes } },
    { basis: 'claim', topic: 'work', text: 'Done' },
    { what: 'change-measured', basis: 'measured', topic: 'proof', subject: 'x, y', text: undefined },
  ],
  [
    'checks-ran',
    { runs: [passed, failed] },
    { what: 'check-passed', basis: 'measured', topic: 'proof', tone: 'good', code: undefined },
    { what: 'check-failed', tone: 'bad', subject: 'lint', code: 'exit 1' },
  ],
  ['baseline-ran', { runs: [failed] }, { what: 'baseline-failed', tone: undefined }],
  ['command-ran', { run: passed }, { what: 'command-passed' }],
  [
    'verdict-given',
    { verdict: { result: 'SOUND', reason: 'Fine' } },
    { basis: 'claim', topic: 'proof', code: 'SOUND', text: 'Fine' },
  ],
  ['attempt-failed', { failure: { cause: 'Red' } }, { tone: 'warn', text: 'Red' }],
  [
    'breach-found',
    { changes, holder: 'a' },
    { what: 'breach-found', basis: 'measured', topic: 'refusals', tone: 'bad', milestone: 'a' },
  ],
  ['breach-found', { changes, ambiguous: true }, { what: 'change-unattributed', topic: 'files', tone: undefined }],
  ['files-restored', { changes }, { subject: 'x, y' }],
  ['granted-write', { change: changes[0] }, { subject: 'x' }],
  [
    'message-sent',
    { from: 'a', to: 'b', text: 'Hi' },
    { basis: 'claim', topic: 'messages', subject: 'a → b', text: 'Hi' },
  ],
  ['owner-spoke', { text: 'Hi' }, { basis: 'observed' }],
  ['advice-asked', { task: 'Look' }, { text: 'Look' }],
  ['advice-concluded', { outcome: 'given' }, { what: 'advice-given' }],
  [
    'entries-posted',
    { entries: [{ key: 'k', value: 'v', milestone: 'a' }] },
    { basis: 'claim', topic: 'messages', subject: 'k', milestone: 'a' },
  ],
  ['pitfall-recorded', { pitfall: { candidate: 'regex', verdict: 'FAILED' } }, { subject: 'regex', code: 'FAILED' }],
  ['winner-chosen', { winner: 'a.1' }, { subject: 'a.1' }],
  ['decision-queued', { decision: { id: 2, milestone: 'a' } }, { tone: 'warn', code: '#2', milestone: 'a' }],
  ['decision-answered', { decision: 2, approved: true }, { what: 'approved', code: '#2' }],
  ['decision-answered', { approved: false, why: 'No' }, { what: 'rejected', text: 'No' }],
  ['decision-answered', { approved: true, via: 'auto' }, { what: 'auto-approved' }],
  ['campaign-ended', { ending: 'complete' }, { what: 'ended-complete', tone: 'good' }],
  ['campaign-ended', { ending: 'partial' }, { tone: 'warn' }],
])('%s with %j', (type, fields, ...expected) => {
  expect(entries(type, fields)).toMatchObject(expected)
})

test('a long text is masked before it is cut', () => {
  const start = 'x'.repeat(395)
  expect(entries('owner-spoke', { text: `${start}secret and more` })[0]?.text).toBe(`${start}*** …`)
})
