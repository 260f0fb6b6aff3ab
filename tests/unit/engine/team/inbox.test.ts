import { authorsInbox, inboxOf, notify, waitingNotices } from '../../../../src/engine/team/inbox.ts'
import { rules } from '../rules.ts'
import type { World } from '../world.ts'
import { actorIn, takenOver, team } from './givens.ts'

rules("an author's notices", {
  'go to its milestone, or to the lead if that is the author': {
    given: () => takenOver(team(), 'a'),
    when: ({ state }) => ['b', 'removed', 'a', null].map((id) => authorsInbox(state, id)),
    then: { returns: ['milestone b', 'milestone removed', 'lead', 'lead'] },
  },
})

function posted() {
  const world = team()
  return world.record(
    ['a', 'b'].flatMap((id) => [notify(inboxOf(id), `On ${id}`), notify(world.member(id).id, 'For you')]),
  )
}
const reads = (who: string) => (world: World) => waitingNotices(world.state, actorIn(world, who))

rules('notices wait', {
  "for a worker, with its milestone's": {
    given: posted,
    when: reads('a'),
    then: { matches: { texts: ['For you', 'On a'] } },
  },
  'for a verifier, without': { given: posted, when: reads('b'), then: { matches: { texts: ['For you'] } } },
  'for nobody else': { given: posted, when: reads('lead'), then: { returns: { inboxes: [], texts: [] } } },
  "not for a worker's helper": {
    given: posted,
    when: (world) => waitingNotices(world.state, world.actor('x', world.member('a').id)),
    then: { matches: { texts: [] } },
  },
  'for the next worker, once this one is off duty': {
    given: posted,
    when: (world) => {
      const worker = world.onDuty('a')
      return waitingNotices(world.submit('a').state, worker)
    },
    then: { matches: { texts: ['For you'] } },
  },
})
