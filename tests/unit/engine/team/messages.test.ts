import { OWNER } from '../../../../src/engine/team/actors.ts'
import { sendMessage } from '../../../../src/engine/team/messages.ts'
import { notify } from '../../../../src/engine/team/inbox.ts'
import { rules } from '../rules.ts'
import { running, type World } from '../world.ts'
import { actorIn, cancelled, exploring, takenOver, team } from './givens.ts'

const sends = (who: string, to: string) => (world: World) =>
  sendMessage(world.state, who === 'owner' ? OWNER : actorIn(world, who), to, 'Use UTC')
const sendsToMember = (who: string, reader: string) => (world: World) => sends(who, actorIn(world, reader).id)(world)
const withUnread = (count: number) => () =>
  team().record(Array.from({ length: count }, () => notify('milestone a', 'Hi')))
const three = () => running(['a', 'b', 'done']).accept('done')

rules('a message', {
  'goes to a milestone in any letter case, and says that it grants nothing': {
    given: team,
    when: sends('owner', 'A'),
    then: {
      records: [{ from: 'the owner', to: 'a', inbox: 'milestone a' }],
      state: {
        notices: {
          'milestone a': ['A message from the owner. It approves nothing and lifts no limit.\n```\nUse UTC\n```'],
        },
      },
    },
  },
  'to a worker goes to its milestone': {
    given: team,
    when: sendsToMember('lead', 'a'),
    then: { records: [{ from: 'the lead', inbox: 'milestone a' }] },
  },
  'goes to the lead': {
    given: team,
    when: sends('a', 'Lead'),
    then: { records: [{ from: 'the worker of a', to: 'lead', inbox: 'lead' }] },
  },
  'also from an adviser': {
    given: exploring,
    when: sends('adviser', 'lead'),
    then: { records: [{ from: 'the explorer of the campaign' }] },
  },
  'and for a milestone that the lead has taken over': {
    given: () => takenOver(team(), 'a'),
    when: sends('owner', 'a'),
    then: { records: [{ inbox: 'lead' }] },
  },
  'goes to all open milestones': {
    given: three,
    when: sends('owner', 'ALL'),
    then: { records: [{ to: 'a' }, { to: 'b' }] },
  },
  "but for the sender's own": { given: three, when: sends('a', 'all'), then: { records: [{ to: 'b' }] } },
  'needs a reader': {
    given: () => running(['a']),
    when: sends('a', 'all'),
    then: { refuses: '[BAD_INPUT] Nobody else has an open milestone. Nothing' },
  },
  'goes to a milestone named "all" alone': {
    given: () => running(['a', 'all']),
    when: sends('lead', 'all'),
    then: { records: [{ to: 'all' }] },
  },
  'is refused for an unknown name': {
    given: team,
    when: sends('lead', 'z'),
    then: { refuses: 'There is no member "z"' },
  },
  'reaches a verifier from the owner': {
    given: team,
    when: sendsToMember('owner', 'b'),
    then: { records: [{ inbox: 'teamwork-c-host-3' }] },
  },
  'and from nobody else': {
    given: team,
    when: sendsToMember('lead', 'b'),
    then: { refuses: 'Only the owner may write to a verifier' },
  },
  'reaches an adviser': {
    given: exploring,
    when: sendsToMember('lead', 'adviser'),
    then: { records: ['message-sent'] },
  },
  'but none that has finished': {
    given: () => exploring().record([{ type: 'advice-concluded', advice: 1, outcome: 'given' }]),
    when: sendsToMember('lead', 'adviser'),
    then: { refuses: '[BAD_INPUT] That explorer has finished. Write to a milestone' },
  },
  'may be the fiftieth that waits': {
    given: withUnread(49),
    when: sends('lead', 'a'),
    then: { records: ['message-sent'] },
  },
  'but no more': {
    given: withUnread(50),
    when: sends('lead', 'all'),
    then: { refuses: '[BAD_INPUT] a has 50 unread messages. Wait' },
  },
  'is not for another chat to send': {
    given: team,
    when: (world) => sendMessage(world.state, world.actor('chat'), 'a', 'Hi'),
    then: { refuses: 'may send messages; you are a bystander' },
  },
  'comes too late after the end': {
    given: () => cancelled(team()),
    when: sends('owner', 'lead'),
    then: { refuses: 'CAMPAIGN_ENDED' },
  },
})
