import { cancelCampaign, endForOwner, finish, requireOpen } from '../../../../src/engine/campaign/ending.ts'
import { aborted, atFinalAudit, complete, drop, working } from '../milestones/givens.ts'
import { rules } from '../rules.ts'
import { running, type World } from '../world.ts'

const cancels = ({ state, lead }: World) => cancelCampaign(state, lead, 'Wrong repository.')
const ended = (ending: string, by: string, reason: string) => ({
  records: [{ type: 'campaign-ended', ending, by, reason }],
})

rules('a campaign', {
  'that passes its final gate is complete': {
    given: atFinalAudit,
    when: ({ state }) => [finish(state)],
    then: ended('complete', 'engine', 'The final audit passed.'),
  },
  'that passes it after work was dropped is partial': {
    given: () =>
      drop(running(['a', 'b']), 'b')
        .accept('a')
        .check(null),
    when: ({ state }) => [finish(state)],
    then: ended('partial', 'engine', 'The owner dropped part of the plan; the rest passed its audit.'),
  },
  'is aborted by the lead': { given: working, when: cancels, then: ended('aborted', 'lead', 'Wrong repository.') },
  'is aborted by the owner': {
    given: working,
    when: ({ state }) => endForOwner(state),
    then: ended('aborted', 'owner', 'The owner ended the campaign.'),
  },
  'is not aborted by a member': {
    given: working,
    when: (world) => cancelCampaign(world.state, world.onDuty('a'), 'Too hard.'),
    then: { refuses: '[NOT_ALLOWED] Only the lead or the owner may end the campaign' },
  },
})

rules('a campaign that has ended', {
  'takes no more orders, and says how to start another': {
    given: aborted,
    when: ({ state }) => requireOpen(state),
    then: { refuses: '[CAMPAIGN_ENDED] This campaign has ended (aborted). Start another with /teamwork <objective>' },
  },
  'cannot be cancelled': { given: complete, when: cancels, then: { refuses: 'This campaign has ended (complete).' } },
  'keeps its ending when the owner archives it': {
    given: complete,
    when: ({ state }) => endForOwner(state),
    then: { records: [] },
  },
})
