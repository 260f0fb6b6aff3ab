import { expect } from 'vitest'
import { answerDecision } from '../../../../../src/engine/decisions/answer.ts'
import { inconclusive } from '../../../../../src/engine/milestones/attempts.ts'
import { OWNER } from '../../../../../src/engine/team/actors.ts'
import { rules } from '../../rules.ts'
import { running, type World } from '../../world.ts'
import { audited, failedWithoutCore, shown, signingOff } from '../givens.ts'

rules('the sign-off', {
  'shows what the auditor said': {
    given: signingOff,
    when: shown,
    then: {
      matches: { line: expect.stringMatching(/^The final audit passed/), claim: 'All there', hasEvidence: true },
    },
  },
  'completes the campaign on a yes': {
    given: signingOff,
    when: (world) => world.answer('sign-off', true),
    then: { state: { ended: { ending: 'complete' } } },
  },
  'repeats the final run if the tree has changed since the audit': {
    given: signingOff,
    when: ({ state }) => answerDecision(state, OWNER, { decision: 2, approved: true, via: 'dialog' }, true),
    then: { statuses: { final: 'checking' }, state: { ended: undefined } },
  },
  "adds a repair on a no, with the owner's reason": {
    given: signingOff,
    when: (world) => world.answer('sign-off', false, { why: 'Rename it' }).state,
    then: {
      matches: {
        final: { failures: [{ cause: 'The owner did not sign it off.', ordered: true }] },
        milestones: { 'repair-1': { spec: { acceptance: 'Rename it' } } },
      },
    },
  },
})

const cutOff = (world: World) => world.do(({ state }) => inconclusive(state, state.final, 'It was cut off.'))
const stalled = () => cutOff(cutOff(cutOff(cutOff(running(['a']).accept('a')))))
const failRepair = (world: World, id: string) => world.accept(id).check(null).judge(null, 'NOT ACHIEVED', `Not ${id}`)
const repairedOnce = () => audited({ check: 'test' }).judge(null, 'NOT ACHIEVED', 'No docs')
const outOfRepairs = () => failRepair(failRepair(repairedOnce(), 'repair-1'), 'repair-2')

rules('a final gate that is not passed', {
  "is shown with the auditor's latest reason": {
    given: outOfRepairs,
    when: shown,
    then: {
      matches: {
        line: expect.stringMatching(/not passed. The repairs are used up.*Approve to try again, reject to end/),
        effect: { en: 'A yes tries again; a no ends the campaign.', zh: '批准则重试；拒绝则结束任务。' },
        claim: 'Not repair-2',
        hasEvidence: true,
      },
    },
  },
  'but not with one given on other content': {
    given: () => failRepair(repairedOnce(), 'repair-1').accept('repair-2').failCheck(null),
    when: shown,
    then: { matches: { label: 'final gate', claim: undefined } },
  },
  'nor before any audit': { given: stalled, when: shown, then: { matches: { claim: undefined } } },
  'warns that a repair may build what was dropped': {
    given: failedWithoutCore,
    when: shown,
    then: { matches: { line: expect.stringContaining('may build what you dropped (core)') } },
  },
  'gets one more repair on a yes': {
    given: outOfRepairs,
    when: (world) => world.answer('final', true),
    then: { statuses: { 'repair-3': 'working' }, state: { final: { repairsLeft: 0 } } },
  },
  'keeps the repairs that it had': {
    given: failedWithoutCore,
    when: (world) => world.answer('final', true),
    then: { statuses: { 'repair-1': 'working' }, state: { final: { repairsLeft: 1 } } },
  },
  'is repeated on a yes if it found nothing': {
    given: stalled,
    when: (world) => world.answer('final', true),
    then: { statuses: { final: 'checking', 'repair-1': undefined } },
  },
  'aborts the campaign on a no': {
    given: stalled,
    when: (world) => world.answer('final', false),
    then: {
      statuses: { final: 'stopped' },
      state: { ended: { ending: 'aborted', reason: expect.stringContaining('declined another try') } },
    },
  },
  'ends it as partial where the owner dropped work': {
    given: failedWithoutCore,
    when: (world) => world.answer('final', false),
    then: { state: { ended: { ending: 'partial', reason: expect.stringContaining('final gate was not passed') } } },
  },
})
