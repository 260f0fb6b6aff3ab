import { membersOf, signalsOf } from '../../../../../src/engine/views/live/team.ts'
import { asking, overQuota, weakened } from '../../decisions/givens.ts'
import { rules } from '../../rules.ts'
import { backingOff, cancelled, exploring, paused, stopped, takenOver, team } from '../../team/givens.ts'
import { running, type World } from '../../world.ts'
import { chronicleOf, complete, DRIVEN, UNDRIVEN, used } from '../givens.ts'

/** What each member is shown doing, in the order in which they started. */
const doing = (given: () => World, activities: string, health = DRIVEN) => ({
  given,
  when: ({ state, log }: World) =>
    membersOf(state, health, chronicleOf(log))
      .map(({ activity }) => activity)
      .join(' '),
  then: { returns: activities },
})
const submitted = () => running(['a']).submit('a')
const concluded = (outcome: 'given' | 'failed') => () =>
  exploring().record([{ type: 'advice-concluded', advice: 1, outcome }])

rules('members are shown', {
  'at their work': doing(team, 'working waiting reviewing'),
  'while their check runs': doing(submitted, 'checking'),
  'as done once accepted': doing(() => team().judge('b'), 'working done done'),
  'and after the final audit': doing(complete, 'done done done'),
  'as stopped by an early end': doing(() => cancelled(team()), 'stopped stopped stopped'),
  'or by a takeover': doing(() => takenOver(running(['a']), 'a'), 'stopped'),
  'as blocked when parked': doing(() => running(['a']).park('a'), 'blocked'),
  'or by a request': doing(asking, 'blocked working'),
  'or by weakened tests': doing(weakened, 'blocked working'),
  'or by a quota': doing(overQuota, 'blocked working'),
  'as paused by name': doing(() => paused(team(), 'a'), 'paused waiting reviewing'),
  'also in a check': doing(() => paused(submitted()), 'paused'),
  'as recovering after a crash': doing(team, 'recovering recovering recovering', UNDRIVEN),
  'as paused after a clean exit': doing(
    () => team().record([{ type: 'driver-released' }]),
    'paused paused paused',
    UNDRIVEN,
  ),
  'as waiting between shifts': doing(() => stopped(running(['a']), 'a'), 'waiting'),
  'as recovering in a backoff': doing(() => backingOff(stopped(running(['a']), 'a')), 'recovering'),
  'as done with their advice': doing(concluded('given'), 'done'),
  'unless it failed': doing(concluded('failed'), 'stopped'),
})

const signals = ({ state, log }: World) => {
  const chronicle = chronicleOf(log)
  return signalsOf(state, membersOf(state, DRIVEN, chronicle), chronicle)
}
const refused = (world: World, agent: string) =>
  world.record([used(agent, { outcome: 'refused', refusal: 'LEASE_HELD', path: 'b/x' })])
const requested = () => team().record([{ type: 'file-requested', milestone: 'a', path: 'b/x' }])
const NONE = { returns: [] }

rules('a signal', {
  'needs a cause': { given: team, when: signals, then: NONE },
  'shows a refusal and the holder': {
    given: () => refused(team(), 'teamwork-c-host-1'),
    when: signals,
    then: { matches: [{ kind: 'refusal', milestone: 'a', other: 'b', subject: 'b/x' }] },
  },
  "shows the lead's": { given: () => refused(team(), 'lead'), when: signals, then: { matches: [{ milestone: null }] } },
  'until it does something else': {
    given: () => refused(team(), 'lead').record([used('lead')]),
    when: signals,
    then: NONE,
  },
  'shows a request': {
    given: requested,
    when: signals,
    then: { matches: [{ kind: 'request', role: 'worker', milestone: 'a', other: 'b' }] },
  },
  'and then the hand-over': {
    given: () => requested().judge('b'),
    when: signals,
    then: { matches: [{ kind: 'handover', other: 'b' }] },
  },
  'shows rework': {
    given: () => team().judge('b', 'UNSOUND'),
    when: signals,
    then: { matches: [{ kind: 'rework', milestone: 'b' }] },
  },
  'until it is handed in': { given: () => team().judge('b', 'UNSOUND').submit('b'), when: signals, then: NONE },
  'ends with the campaign': { given: () => cancelled(refused(team(), 'lead')), when: signals, then: NONE },
})
