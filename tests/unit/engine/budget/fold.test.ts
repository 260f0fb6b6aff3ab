import type { Event } from '../../../../src/engine/events.ts'
import { rules } from '../rules.ts'
import { running, type World } from '../world.ts'
import { set, withHelper } from './givens.ts'

const working = () => running(['a'])
const used = (agent: string): Event[] => [{ type: 'tokens-used', agent, fresh: 5, cached: 7 }]
const byMember = (world: World) => used(world.member('a').id)
const charged = (tokens: number, verifierTokens: number) => ({
  state: { tokens: { fresh: 5, cached: 7 }, verifierTokens, milestones: { a: { tokens } } },
})
const turnedAway = () => working().record([{ type: 'backoff-started', reason: 'Too many requests' }])

rules('tokens', {
  "of a worker are its milestone's": { given: working, when: byMember, then: charged(5, 0) },
  "of a worker's helper are too": {
    given: working,
    when: (world) => withHelper(world, world.member('a').id).record(used('helper')),
    then: charged(5, 0),
  },
  'of a verifier are counted apart': {
    given: () => working().submit('a').check('a'),
    when: byMember,
    then: charged(0, 5),
  },
  "of the lead are only the campaign's": { given: working, when: () => used('lead'), then: charged(0, 0) },
  'show that the provider answers again': {
    given: () => turnedAway().record([{ type: 'backoff-ended' }]),
    when: byMember,
    then: { state: { backoff: { count: 0 } } },
  },
  'unless dispatch is still waiting': { given: turnedAway, when: byMember, then: { state: { backoff: { count: 1 } } } },
  'show that their spender has read its messages': {
    given: () =>
      working().record([
        { type: 'message-sent', from: 'a', to: 'lead', inbox: 'lead', text: 'Hello' },
        { type: 'notices-delivered', inboxes: ['lead'], agent: 'lead' },
      ]),
    when: () => used('lead'),
    then: { state: { mail: [{ receipt: 'read' }] } },
  },
})

rules('a changed budget', {
  'withdraws the questions about the old one, and no others': {
    given: () =>
      running(['a', 'b'])
        .park('b')
        .record([
          { type: 'decision-queued', decision: { id: 8, kind: 'budget', budget: { spawns: 20, parallel: 4 } } },
          { type: 'decision-queued', decision: { id: 9, kind: 'quota', milestone: 'a', tokens: 9 } },
        ]),
    when: set('spawns=40'),
    then: { decisions: ['parked'], state: { budget: { spawns: 40 } } },
  },
})
