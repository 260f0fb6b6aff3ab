import type { Event } from '../../../../src/engine/events.ts'
import { rules } from '../rules.ts'
import { World } from '../world.ts'
import { breached, busy, editedShared, leased, overwritten, released } from './givens.ts'

const ofA = (fields: object, more = {}) => ({ state: { milestones: { a: fields }, ...more } })
const requested = () => busy().record([{ type: 'file-requested', milestone: 'a', path: 'b/x' }])

rules('a lease', {
  'keeps what the file held': {
    given: busy,
    when: (world) => leased(world, 'a', 'free/x'),
    then: ofA({ leases: ['free/x'], origins: { 'free/x': null } }, { leases: { 'free/x': 'a' } }),
  },
  'makes an unexplained change its own work': {
    given: () => breached(busy(), overwritten('free/x')),
    when: (world) => leased(world, 'a', 'free/x'),
    then: { state: { breaches: {} } },
  },
  'that is handed over meets the request, and is measured anew': {
    given: () => editedShared(requested(), 'a', 'b/x'),
    when: () => [{ type: 'file-handed-over', milestone: 'a', path: 'b/x' }],
    then: ofA({ leases: ['b/x'], requests: {}, origins: {} }),
  },
})

rules('releasing', {
  'ends a lease': {
    given: () => leased(busy(), 'a', 'free/x'),
    when: (world) => released(world, 'a', 'free/x'),
    then: ofA({ leases: [], released: [] }, { leases: {} }),
  },
  'gives up a declared file': {
    given: busy,
    when: (world) => released(world, 'a', 'a/x'),
    then: ofA({ released: ['a/x'] }),
  },
  "withdraws a request, and leaves another's lease alone": {
    given: () => leased(requested(), 'b', 'b/x'),
    when: (world) => released(world, 'a', 'b/x'),
    then: ofA({ requests: {} }, { leases: { 'b/x': 'b' } }),
  },
})

const edited = () => editedShared(busy(), 'a', 'yarn.lock', 'first')

rules('a shared file', {
  "is its only editor's, from the first origin": {
    given: edited,
    when: (world) => editedShared(world, 'a', 'yarn.lock', 'second'),
    then: {
      state: {
        milestones: {
          a: { sharedEdits: { 'yarn.lock': true }, origins: { 'yarn.lock': 'first' } },
          b: { sharedEdits: {} },
        },
      },
    },
  },
  "is nobody's alone once two have edited it in turn": {
    given: () => editedShared(edited(), 'b', 'yarn.lock'),
    when: (world) => editedShared(world, 'a', 'yarn.lock'),
    then: {
      state: { milestones: { a: { sharedEdits: { 'yarn.lock': false } }, b: { sharedEdits: { 'yarn.lock': false } } } },
    },
  },
})

const granted = (once: boolean) => () =>
  busy()
    .record([
      {
        type: 'decision-queued',
        decision: { id: 2, kind: 'scope', milestone: 'a', need: { domain: 'read', subject: '.env' } },
      },
    ])
    .answer('scope', true, { once })
const USED: Event = { type: 'grant-used', decision: 2, agent: 'x' }

rules('a grant', {
  'outlasts its use': {
    given: granted(false),
    when: () => [USED],
    then: { state: { grants: { 2: { once: false } } } },
  },
  'for one call is spent, also by a call with two needs': {
    given: granted(true),
    when: () => [USED, USED],
    then: { state: { grants: {} } },
  },
})

const struck =
  (more = {}) =>
  () =>
    breached(busy(), overwritten('x', 'good', 'bad'), more)
const strike = (before: string, after: string) => (world: World) => breached(world, overwritten('x', before, after))
const goodIs = (before: string) => ({ state: { breaches: { x: { before, after: 'worse' } } } })

rules('the good version of a damaged file', {
  'outlasts a second blow': { given: struck(), when: strike('bad', 'worse'), then: goodIs('good') },
  'is what was written in between': { given: struck(), when: strike('mended', 'worse'), then: goodIs('mended') },
  'or what a permitted writer likely left': {
    given: struck({ ambiguous: true }),
    when: strike('bad', 'worse'),
    then: goodIs('bad'),
  },
  'ends the breach by coming back': { given: struck(), when: strike('bad', 'good'), then: { state: { breaches: {} } } },
  'or by being restored': {
    given: struck(),
    when: () => [{ type: 'files-restored', agent: 'lead', changes: [overwritten('x')] }],
    then: { state: { breaches: {} } },
  },
})

/** A call by the lead, or by the member on duty for a milestone. The plan's approval was the first activity. */
const calls =
  (who: string, more = {}) =>
  (world: World) => [
    { type: 'tool-used', agent: who === 'lead' ? who : world.member(who).id, tool: 'write', outcome: 'ok', ...more },
  ]

rules('a call', {
  'of a worker is activity, and its file counts as written': {
    given: busy,
    when: calls('a', { path: 'free/x' }),
    then: { state: { activityCount: 2, written: ['free/x'], leadWrites: [], refusals: 0 } },
  },
  'of a verifier is not': { given: busy, when: calls('judged'), then: { state: { activityCount: 1 } } },
  'that is refused is only counted': {
    given: busy,
    when: calls('a', { outcome: 'refused', path: 'b/x' }),
    then: { state: { refusals: 1, activityCount: 1, written: [] } },
  },
  'that fails wrote nothing': {
    given: busy,
    when: calls('lead', { outcome: 'failed', path: 'x' }),
    then: { state: { activityCount: 2, written: [], leadWrites: [] } },
  },
  'of the lead is logged': { given: busy, when: calls('lead', { path: 'x' }), then: { state: { leadWrites: ['x'] } } },
  'for the files that no milestone answers for': {
    given: () => leased(busy(), 'a', 'free/x'),
    when: calls('lead', { writes: ['a/x', 'free/x', 'free/y'] }),
    then: { state: { leadWrites: ['free/y'], written: [] } },
  },
  'if it names any': { given: busy, when: calls('lead'), then: { state: { leadWrites: [] } } },
  'and not before approval': {
    given: () => new World(),
    when: calls('lead', { path: 'x' }),
    then: { state: { leadWrites: [] } },
  },
})
