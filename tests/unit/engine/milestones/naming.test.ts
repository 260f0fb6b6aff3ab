import { expect, test } from 'vitest'
import { milestoneCalled, milestoneOfMember, namedMilestone } from '../../../../src/engine/milestones/naming.ts'
import { rules } from '../rules.ts'
import { running, World } from '../world.ts'
import { atFinalChecks, SECOND } from './givens.ts'

const team = () => running(['api', 'Login2', 'docs']).accept('docs')
const named = (name: string) => (world: World) => namedMilestone(world.state, name)
const member = (name: string) => (world: World) => milestoneOfMember(world.state, name)

test.each([
  ['api', 'api'],
  ['API', 'api'],
  ['login2', 'Login2'],
  ['ｌｏｇｉｎ２', 'Login2'],
  ['login', undefined],
  ['', undefined],
])('%j names the milestone %s', (written, id) => {
  expect(milestoneCalled(team().state, written)?.id).toBe(id)
})

rules('a named milestone', {
  'may be a finished one': { given: team, when: named('DOCS'), then: { matches: { id: 'docs' } } },
  'is never guessed at': {
    given: team,
    when: named('logn2'),
    then: {
      refuses:
        '[BAD_INPUT] There is no milestone "logn2" (did you mean "Login2"?). The milestones are api, Login2, docs.',
    },
  },
  'needs a plan': {
    given: () => new World(),
    when: named('api'),
    then: { refuses: 'There is no milestone "api". No plan is approved yet.' },
  },
})

rules('a member', {
  'is named by its milestone': { given: team, when: member('API'), then: { matches: { id: 'api' } } },
  'is named by its own id': { given: team, when: member(SECOND), then: { matches: { id: 'Login2' } } },
  'is never guessed at': {
    given: team,
    when: member('apy'),
    then: {
      refuses: '[BAD_INPUT] There is no member "apy" (did you mean "api"?). Name one by its milestone: api, Login2.',
    },
  },
  'that serves the whole campaign is said to have no milestone': {
    given: () => atFinalChecks().check(null),
    when: (world) => member(world.member(null).id)(world),
    then: { refuses: 'That success-auditor has no milestone. It stops only when the whole campaign is paused' },
  },
  'of a finished milestone is gone': {
    given: atFinalChecks,
    when: member('a'),
    then: { refuses: '[BAD_INPUT] a is accepted, so nobody works on it. No milestone is open.' },
  },
})
