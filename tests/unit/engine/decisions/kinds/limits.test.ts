import { expect } from 'vitest'
import { rules } from '../../rules.ts'
import { milestone, running } from '../../world.ts'
import { ask, asking, exhaust, overBudget, overQuota, PUSH, shown } from '../givens.ts'

const leadAsking = () => ask(running(['a']), 'lead')
const told = (text: string) => [`The owner has answered. Running git push ${text}`]

rules('a request', {
  'shows who asks, for what and why': {
    given: asking,
    when: shown,
    then: {
      matches: {
        line: 'a asks for leave. Running git push, because: To release it Approve to allow it for the milestone, or add "once" for one call.',
        title: { en: 'a asks for permission', zh: 'a 申请权限' },
        need: PUSH,
        claim: 'To release it',
      },
    },
  },
  'of the lead is for the whole campaign': {
    given: leadAsking,
    when: shown,
    then: {
      matches: {
        label: 'request of the lead',
        line: expect.stringContaining(
          'The lead asks for leave. Running git push. Approve to allow it for the campaign',
        ),
        title: { en: 'The lead asks for permission', zh: '负责人 申请权限' },
      },
    },
  },
  'is granted on a yes, and the asker is told': {
    given: asking,
    when: (world) => world.answer('scope', true),
    then: {
      state: {
        grants: { 2: { milestone: 'a', need: PUSH, once: false } },
        notices: { 'milestone a': told('is granted.') },
      },
    },
  },
  'can be granted for one call': {
    given: leadAsking,
    when: (world) => world.answer('scope', true, { once: true }),
    then: {
      state: { grants: { 2: { milestone: null, once: true } }, notices: { lead: told('is granted for one call.') } },
    },
  },
  "is refused on a no, in the owner's words": {
    given: asking,
    when: (world) => world.answer('scope', false, { why: 'Not\nyet' }),
    then: { state: { grants: {}, notices: { 'milestone a': told('is refused; do without it. They wrote: Not yet') } } },
  },
})

rules('a spent budget', {
  'shows the limits before and after': {
    given: overBudget,
    when: shown,
    then: {
      matches: {
        line: expect.stringMatching(/1,000 fresh tokens.*raise it to.*1,500 fresh tokens, reject to end the campaign/),
        limits: { tokens: 1500 },
      },
    },
  },
  'is raised on a yes, at no cost of an attempt': {
    given: overBudget,
    when: (world) => world.answer('budget', true),
    then: { decisions: [], state: { budget: { tokens: 1500 }, milestones: { a: { attempts: 1 } } } },
  },
  'aborts the campaign on a no': {
    given: overBudget,
    when: (world) => world.answer('budget', false),
    then: {
      state: { budget: { tokens: 1000 }, ended: { ending: 'aborted', reason: 'The owner declined a larger budget.' } },
    },
  },
})

/** `a` and `b` have used up their territory's quota, and `c` its own. */
function overSharedQuota() {
  const milestones = [...['a', 'b'].map((id) => milestone(id, { territory: 'core' })), milestone('c', { tokens: 10 })]
  const world = running(milestones, { territories: [{ name: 'core', boundary: ['a', 'b'], tokens: 100 }] })
  return exhaust(exhaust(exhaust(world, 'a', 100), 'b', 0), 'c', 10)
}

rules('a spent quota', {
  'shows the new figure': {
    given: overQuota,
    when: shown,
    then: {
      matches: {
        line: 'a has used its token quota. Approve to raise it to 150 fresh tokens, reject to park it.',
        title: { en: 'a has used its tokens', zh: 'a 的 Token 配额已用完' },
        limits: { tokens: 150 },
      },
    },
  },
  "names the territory if it is the territory's": {
    given: overSharedQuota,
    when: shown,
    then: { matches: { line: expect.stringMatching(/^Territory core, where a works, has/), territory: 'core' } },
  },
  'is raised on a yes': {
    given: overQuota,
    when: (world) => world.answer('quota', true),
    then: { decisions: [], state: { budget: { quotas: [{ milestone: 'a', tokens: 150 }] } } },
  },
  'is raised once for all of a territory': {
    given: overSharedQuota,
    when: (world) => world.answer('quota', true),
    then: { decisions: [{ id: 4, milestone: 'c' }] },
  },
  "is raised for one milestone without answering for another's": {
    given: () => exhaust(exhaust(running(['a', 'b'].map((id) => milestone(id, { tokens: 10 }))), 'a', 10), 'b', 10),
    when: (world) => world.answer('quota', true),
    then: { decisions: [{ id: 3, milestone: 'b' }] },
  },
  'parks the milestone on a no': {
    given: overQuota,
    when: (world) => world.answer('quota', false).shelve('a'),
    then: {
      decisions: [{ kind: 'parked', reason: 'It has used its token quota.' }],
      state: { budget: { quotas: [{ tokens: 100 }] } },
    },
  },
})
