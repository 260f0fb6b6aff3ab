import { memberPauses, memberStops, outOfSteps, replaceMember } from '../../../../src/engine/team/members.ts'
import { postEntries } from '../../../../src/engine/team/blackboard.ts'
import { notify } from '../../../../src/engine/team/inbox.ts'
import { asking } from '../decisions/givens.ts'
import { rules } from '../rules.ts'
import type { World } from '../world.ts'
import { actorIn, exploring, memberIn, paused, stopped, team, vetting } from './givens.ts'

const NOTHING = { records: [] }
const endsTurn = (who: string) => (world: World) => memberPauses(world.state, memberIn(world, who))
const nudgedTwice = (world: World, who: string) => world.do(endsTurn(who)).do(endsTurn(who))
const helped = (who: string) => () => {
  const world = team()
  return world.record([{ type: 'helper-started', agent: 'x', principal: world.member(who).id }])
}
const posted = (world: World) =>
  world.do(({ state }) => postEntries(state, actorIn(world, 'adviser'), [{ key: 'k', value: 'v' }]))
const withNews = (id: string) => () => team().record([notify(`milestone ${id}`, 'News')])
/** The adviser has handed in, and its session still runs. */
const finished = () => exploring().record([{ type: 'advice-concluded', advice: 1, outcome: 'given' }])

rules('a member that ends its turn', {
  'is nudged': { given: team, when: endsTurn('a'), then: { records: ['member-nudged'] } },
  twice: { given: () => team().do(endsTurn('a')), when: endsTurn('a'), then: { records: ['member-nudged'] } },
  'and then a worker loses the attempt': {
    given: () => nudgedTwice(team(), 'a'),
    when: endsTurn('a'),
    then: { records: [{ failure: { cause: 'The worker stopped without submitting.' } }, 'attempt-started'] },
  },
  'a verifier is replaced, at no cost to the author': {
    given: () => nudgedTwice(team(), 'b'),
    when: endsTurn('b'),
    then: {
      records: [{ type: 'step-inconclusive', reason: 'The critic stopped without a verdict.' }],
      state: { milestones: { b: { verifier: undefined, strikes: [] } } },
    },
  },
  'and an adviser has failed': {
    given: () => nudgedTwice(exploring(), 'adviser'),
    when: endsTurn('adviser'),
    then: { records: [{ type: 'advice-concluded', outcome: 'failed' }] },
  },
  'has given its advice if it has posted notes': {
    given: () => posted(exploring()),
    when: endsTurn('adviser'),
    then: { records: [{ type: 'advice-concluded', outcome: 'given' }] },
  },
  'unless it owes a verdict on a plan': {
    given: () => posted(vetting()),
    when: endsTurn('adviser'),
    then: { records: ['member-nudged'] },
  },
  'may wait for the owner': { given: asking, when: endsTurn('a'), then: { records: ['member-waiting'] } },
  'is revived for its news': { given: withNews('a'), when: endsTurn('a'), then: { records: ['member-waiting'] } },
  "but a verifier not for the author's": {
    given: withNews('b'),
    when: endsTurn('b'),
    then: { records: ['member-nudged'] },
  },
  'may wait for its helper': { given: helped('a'), when: endsTurn('a'), then: NOTHING },
  "but not for another's": { given: helped('b'), when: endsTurn('a'), then: { records: ['member-nudged'] } },
  'is left alone when it is paused': { given: () => paused(team(), 'a'), when: endsTurn('a'), then: NOTHING },
  'or the engine has paused everything': {
    given: () => team().record([{ type: 'campaign-paused', by: 'engine', reason: 'Disk full' }]),
    when: endsTurn('a'),
    then: NOTHING,
  },
  'or it has finished': { given: finished, when: endsTurn('adviser'), then: NOTHING },
})

const usesUpSteps = (who: string) => (world: World) => outOfSteps(world.state, memberIn(world, who))

rules('out of steps', {
  'an author loses the attempt': {
    given: team,
    when: usesUpSteps('a'),
    then: { records: ['attempt-failed', 'attempt-started'] },
  },
  'a verifier is replaced': {
    given: team,
    when: usesUpSteps('b'),
    then: { records: ['member-replaced', { reason: 'The critic used its 100 steps without finishing.' }] },
  },
  'one that has finished loses nothing': { given: finished, when: usesUpSteps('adviser'), then: NOTHING },
})

const stops =
  (who: string, more = {}) =>
  (world: World) =>
    memberStops(world.state, memberIn(world, who).id, { reason: 'Interrupted', lost: false, ...more })
const revived = () => stopped(team(), 'a').play()
const [STOPPED, REPEATED] = [
  { records: ['member-stopped'] },
  { records: ['member-stopped', { type: 'step-inconclusive', reason: 'Interrupted' }] },
]

rules('a session that goes quiet', {
  'repeats its step': { given: revived, when: stops('a'), then: REPEATED },
  'also if it could not be started': { given: team, when: stops('a', { lost: true }), then: REPEATED },
  'simply gets a successor if it could not be revived': {
    given: revived,
    when: stops('a', { lost: true }),
    then: STOPPED,
  },
  'costs nothing in a pause': { given: () => paused(team()), when: stops('a'), then: STOPPED },
  'or through the provider': {
    given: team,
    when: stops('a', { fault: 'busy' }),
    then: { records: ['member-stopped', 'backoff-started'] },
  },
  'or after its duty': { given: finished, when: stops('adviser', { fault: 'busy' }), then: STOPPED },
  "is left to the scheduler if it is an adviser's": { given: exploring, when: stops('adviser'), then: STOPPED },
  'is recorded once': { given: () => stopped(exploring(), 'adviser'), when: stops('adviser'), then: NOTHING },
})

const replaces = (who: string) => (world: World) => replaceMember(world.state, memberIn(world, who).id, 'It hung.')

rules('replacing a member', {
  'spends no attempt': {
    given: team,
    when: (world) => world.do(replaces('a')).milestone('a'),
    then: { matches: { attempts: 1, interruption: 'It hung.', worker: 'teamwork-c-host-4' } },
  },
  'is needless once it has finished': { given: finished, when: replaces('adviser'), then: NOTHING },
})
