import { expect } from 'vitest'
import { rules } from '../../rules.ts'
import { milestone, running } from '../../world.ts'
import { proposed, shown } from '../givens.ts'

rules('a plan', {
  'is shown in full': {
    given: proposed,
    when: shown,
    then: {
      matches: {
        line: 'Plan revision 1, with 1 milestone.',
        detail: expect.stringContaining('a: Build a'),
        proposal: { milestones: [{ id: 'a' }] },
      },
    },
  },
  'is adopted on a yes': {
    given: proposed,
    when: (world) => world.answer('plan', true),
    then: { statuses: { a: 'pending' }, state: { approved: { revision: 1, automatic: false }, ownerWords: [] } },
  },
  'goes back to the lead on a no, with the reason': {
    given: proposed,
    when: (world) => world.answer('plan', false, { why: 'Too big' }),
    then: { state: { approved: undefined, rejection: { revision: 1, why: 'Too big' }, unreported: true } },
  },
  'is outdated once a milestone that it changes has been accepted': {
    given: () =>
      running(['a', 'b'])
        .propose({ milestones: [milestone('a', { deliverable: 'More' })] })
        .accept('a'),
    when: (world) => world.answer('plan', true),
    then: { refuses: /PLAN_OUTDATED.*a is accepted and cannot change.*\/teamwork-reject 2/, decisions: ['plan'] },
  },
  'or once one that it builds on has been undone': {
    given: () =>
      running(['a', 'b'])
        .accept('a')
        .propose({ milestones: [milestone('c', { blocked_by: ['a'] })] })
        .record([{ type: 'milestone-undone', milestone: 'a' }]),
    when: (world) => world.answer('plan', true),
    then: { refuses: 'c waits for a, which is no longer accepted' },
  },
})
