import {
  memberBehind,
  OWNER,
  requireKind,
  requireOnDuty,
  seesClaims,
  writerOf,
} from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { running, type World } from '../world.ts'
import { exploring, memberIn, team } from './givens.ts'

/** `a` and `b` in a lineage stand for their members. */
const is = (lineage: string[], kind: string, role: string | undefined, writer: string) => ({
  given: () => {
    const world = team()
    return world.record([{ type: 'helper-started', agent: 'known', principal: world.member('a').id }])
  },
  when: (world: World) => {
    const [id, ...ancestors] = lineage.map((each) => (world.state.milestones.has(each) ? world.member(each).id : each))
    const actor = world.actor(id!, ...ancestors)
    return [actor.kind, memberBehind(actor)?.role, writerOf(actor).kind]
  },
  then: { returns: [kind, role, writer] },
})

rules('the caller', {
  'is the lead': is(['lead'], 'lead', undefined, 'lead'),
  'is a member that writes': is(['a', 'lead'], 'member', 'worker', 'author'),
  'is a member that reads': is(['b', 'lead'], 'member', 'critic', 'reader'),
  'helps its nearest member, with its rights': is(['x', 'y', 'b', 'lead'], 'helper', 'critic', 'reader'),
  'helps the lead': is(['x', 'lead'], 'helper', undefined, 'lead'),
  'stays a helper when its lineage is lost': is(['known'], 'helper', 'worker', 'author'),
  'is otherwise a bystander': is(['x', 'chat'], 'bystander', undefined, 'lead'),
})

rules('a deed', {
  'is refused with who may do it': {
    given: team,
    when: (world) => requireKind(world.onDuty('a'), ['lead', 'owner'], 'pause'),
    then: { refuses: '[NOT_ALLOWED] Only the lead or the owner may pause; you are a member. See what you may do' },
  },
  'of a member is allowed while it is on duty': {
    given: team,
    when: (world) => requireOnDuty(world.state, world.onDuty('b'), 'verifier'),
    then: { matches: { role: 'critic' } },
  },
  'is not for the owner': {
    given: team,
    when: ({ state }) => requireOnDuty(state, OWNER, 'author'),
    then: { refuses: 'Only the member may submit or judge work' },
  },
  'is not for a helper': {
    given: team,
    when: (world) => requireOnDuty(world.state, world.actor('x', world.member('a').id), 'author'),
    then: { refuses: 'you are a helper' },
  },
  "of another kind of member is refused with the caller's own": {
    given: team,
    when: (world) => requireOnDuty(world.state, world.onDuty('a'), 'verifier'),
    then: { refuses: `[NOT_ALLOWED] That is not a worker's action. Yours is {"action":"submit"` },
  },
  'comes too late after its part is over': {
    given: team,
    when: (world) => {
      const worker = world.onDuty('a')
      return requireOnDuty(world.submit('a').state, worker, 'author')
    },
    then: { refuses: '[OFF_DUTY] Your part in this campaign is over for now. End your turn' },
  },
})

const sees = (who: string) => (world: World) => seesClaims(world.state, memberIn(world, who))
const deriving = () => running(['a'], { pattern: 'self-verification' })

rules('claims are seen', {
  'by the lead': { given: team, when: sees('lead'), then: { returns: true } },
  'by an adviser': { given: exploring, when: sees('adviser'), then: { returns: true } },
  'by a worker': { given: deriving, when: sees('a.derive'), then: { returns: true } },
  'not by one that is held to a derivation': {
    given: () => deriving().accept('a.derive'),
    when: sees('a'),
    then: { returns: false },
  },
  'not by a verifier': { given: team, when: sees('b'), then: { returns: false } },
})
