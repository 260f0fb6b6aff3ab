import { expect, test } from 'vitest'
import type { GateId, Measurement } from '../../../../src/engine/events.ts'
import { giveVerdict, openReview, verdictWord, type Judgement } from '../../../../src/engine/milestones/review.ts'
import { rules } from '../rules.ts'
import { change, running, type World } from '../world.ts'
import { atFinalAudit, atFinalChecks, checking, drop, inReview, SECOND, working } from './givens.ts'

const work = change(['a/out'])
const opens =
  (id: GateId, measured = work) =>
  (world: World) =>
    openReview(world.state, world.gate(id), measured)
const says = (id: GateId, judgement: string | Judgement, now?: Measurement) => (world: World) =>
  giveVerdict(
    world.state,
    world.onDuty(id),
    typeof judgement === 'string' ? { result: judgement, reason: 'I looked' } : judgement,
    now ?? world.gate(id).measured!,
  )
const challenged = () => inReview({ verified_by: ['challenger'] })
const auditWithDropped = () =>
  drop(running(['a', 'b']), 'b')
    .accept('a')
    .check(null)

rules('opening a review', {
  'lines up the verifiers for the size of the change': {
    given: checking,
    when: opens('a', change([...'12345678'].map((name) => `a/${name}`))),
    then: { state: { milestones: { a: { status: 'review', seats: [{ role: 'critic' }, { role: 'challenger' }] } } } },
  },
  'of the whole calls the success-auditor': {
    given: atFinalChecks,
    when: opens(null),
    then: { records: [{ type: 'review-opened', milestone: null, panel: ['success-auditor'], measured: work }] },
  },
  "of a quick campaign of one milestone takes its critic's last verdict as the audit": {
    given: () =>
      inReview({ mode: 'quick' })
        .judge('a', 'UNSOUND')
        .submit('a')
        .check('a')
        .judge('a', 'UNSOUND', 'Again')
        .accept('a'),
    when: opens(null),
    then: { state: { final: { verdicts: [{ role: 'critic', result: 'SOUND' }] }, ended: { ending: 'complete' } } },
  },
  'of such a campaign calls an auditor if anything has changed since': {
    given: () => atFinalChecks({ mode: 'quick' }),
    when: opens(null, change(['a/out', 'README.md'])),
    then: { records: ['review-opened'] },
  },
})

rules('a verdict on a milestone', {
  'that passes is kept with its content, and accepts the work': {
    given: inReview,
    when: says('a', 'SOUND'),
    then: {
      statuses: { a: 'accepted' },
      state: {
        milestones: {
          a: { verdicts: [{ member: SECOND, role: 'critic', result: 'SOUND', reason: 'I looked', hash: work.hash }] },
        },
      },
    },
  },
  'that passes goes on to the next verifier, if there is one': {
    given: () => inReview({ verified_by: ['critic', 'auditor'] }),
    when: says('a', 'SOUND'),
    then: { state: { milestones: { a: { status: 'review', seats: [{ role: 'auditor' }] } } } },
  },
  'that fails costs an attempt, and carries the findings': {
    given: inReview,
    when: says('a', 'UNSOUND'),
    then: {
      records: [
        'verdict-given',
        { failure: { cause: 'The critic judged it UNSOUND.', detail: 'I looked' } },
        'attempt-started',
      ],
    },
  },
  'that fails for the same reason again parks it': {
    given: () => inReview().judge('a', 'UNSOUND', 'I looked').submit('a').check('a'),
    when: says('a', 'UNSOUND'),
    then: { records: ['verdict-given', 'attempt-failed', 'parking-started'] },
  },
  'that fails for another reason does not': {
    given: () => inReview().judge('a', 'UNSOUND', 'Too slow').submit('a').check('a'),
    when: says('a', 'UNSOUND'),
    then: { records: ['verdict-given', 'attempt-failed', 'attempt-started'] },
  },
  'that falsifies the premise parks it for a new plan': {
    given: challenged,
    when: says('a', 'FALSIFIED'),
    then: { state: { milestones: { a: { failures: [], leaving: { to: 'parked', replan: true } } } } },
  },
  'that cannot be reached goes to the owner': {
    given: challenged,
    when: says('a', 'UNFALSIFIABLE'),
    then: {
      decisions: [{ kind: 'verdict', milestone: 'a', reason: 'The challenger judged it UNFALSIFIABLE. I looked' }],
      state: { runningMembers: [{ duty: 'done' }] },
    },
  },
  'is void if the content has changed, which is checked again': {
    given: inReview,
    when: says('a', 'SOUND', change(['a/out'], 'v2')),
    then: {
      records: [{ type: 'step-inconclusive', reason: 'a/out changed during the review.' }],
      statuses: { a: 'checking' },
    },
  },
  'stands if only a shared file has changed': {
    given: () => inReview({ shared: ['notes.md'] }),
    when: says('a', 'SOUND', change(['a/out', 'notes.md'])),
    then: { records: [{ verdict: { hash: work.hash } }, 'milestone-accepted'] },
  },
  "is not its author's to give": {
    given: working,
    when: says('a', 'SOUND', work),
    then: { refuses: "[NOT_ALLOWED] That is not a worker's action." },
  },
})

rules('the final audit', {
  'completes the campaign': {
    given: atFinalAudit,
    when: says(null, 'ACHIEVED'),
    then: { state: { ended: { ending: 'complete' } } },
  },
  'leaves the last word to an owner who asked for it': {
    given: () => atFinalAudit({ sign_off: true }),
    when: says(null, 'ACHIEVED'),
    then: { decisions: ['sign-off'], state: { ended: undefined } },
  },
  'fails what is partly achieved': {
    given: atFinalAudit,
    when: says(null, { result: 'PARTIALLY ACHIEVED' }),
    then: { records: ['verdict-given', { type: 'attempt-failed', failure: { detail: '' } }] },
  },
  'passes what is partly achieved, once work is dropped': {
    given: auditWithDropped,
    when: says(null, 'PARTIALLY ACHIEVED'),
    then: { state: { ended: { ending: 'partial' } } },
  },
  'still fails what is not achieved': {
    given: auditWithDropped,
    when: says(null, 'NOT ACHIEVED'),
    then: { records: ['verdict-given', 'attempt-failed'] },
  },
})

test.each([
  [' achieved ', 'ACHIEVED'],
  ['not_achieved', 'NOT ACHIEVED'],
  ['Partially-Achieved', 'PARTIALLY ACHIEVED'],
])('the result %j is read as %s', (result, word) => {
  const world = atFinalAudit()
  expect(verdictWord(world.state, world.member(null), { result })).toBe(word)
})

rules('a verifier', {
  'may name its own role and milestone': {
    given: inReview,
    when: says('a', { result: 'SOUND', role: 'Critic', milestone: 'a' }),
    then: { statuses: { a: 'accepted' } },
  },
  'cannot speak for another role': {
    given: inReview,
    when: says('a', { result: 'SOUND', role: 'auditor' }),
    then: { refuses: '[NOT_ALLOWED] You are the critic of a and can give no other verdict. Send {"action":"verify"' },
  },
  'cannot speak of another milestone': {
    given: atFinalAudit,
    when: says(null, { result: 'ACHIEVED', milestone: 'a' }),
    then: { refuses: 'You are the success-auditor of the whole campaign' },
  },
  'has only the words of its role': {
    given: inReview,
    when: says('a', 'SOUNDS'),
    then: { refuses: `[BAD_INPUT] The critic's result is one of SOUND, UNSOUND (did you mean "SOUND"?). Send ` },
  },
})
