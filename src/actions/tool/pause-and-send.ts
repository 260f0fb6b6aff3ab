// Actions for a campaign under way: pausing it, leaving messages, and calling for the lead.
import { z } from 'zod'
import { prose } from '../../base/fields.ts'
import { redact } from '../../base/redact.ts'
import { listed } from '../../base/text.ts'
import { pause as pauseWork } from '../../engine/campaign/pausing.ts'
import { escalate as escalateWork } from '../../engine/team/escalation.ts'
import { sendMessage } from '../../engine/team/messages.ts'
import { requireNoOtherDriver } from '../../runtime/records.ts'
import { offers } from '../../runtime/submission.ts'
import { action } from './define.ts'

export const pause = action({
  name: 'pause',
  summary: 'Stop the campaign, or one member, before the next request. No attempt is spent.',
  callers: ['lead'],
  input: z.object({ member: z.string().optional().describe('Named by its milestone') }),
  example: '{"action":"pause"}',
  run({ member }, { campaign, agent }) {
    campaign.commit((state) => {
      requireNoOtherDriver(state)
      return pauseWork(state, campaign.actorOf(agent, state), member)
    })
    return `Paused. Carry on with ${JSON.stringify({ action: 'resume', member })}.`
  },
})

export const send = action({
  name: 'send',
  summary: "Leave a message for a milestone's worker, the lead or all. It grants nothing.",
  callers: ['lead', 'author'],
  input: z.object({ to: z.string().describe('A milestone, "lead" or "all"'), text: prose }),
  example: '{"action":"send","to":"all","text":"parseDate now returns UTC"}',
  run({ to, text }, { campaign, agent }) {
    const sent = campaign.commit((state) => {
      requireNoOtherDriver(state)
      return sendMessage(state, campaign.actorOf(agent, state), to, redact(text))
    })
    return `Queued for ${listed(sent.flatMap((event) => (event.type === 'message-sent' ? event.to : [])))}. The status shows when it is read.`
  },
})

export const escalate = action({
  name: 'escalate',
  aliases: { text: 'reason', summary: 'reason' },
  summary: 'Tell the lead that you cannot go on. It costs no attempt, and ends your turn.',
  callers: ['author'],
  input: z.object({ reason: prose }),
  example: '{"action":"escalate","reason":"what stands in the way"}',
  run({ reason }, call) {
    const { campaign, agent } = call
    campaign.commit((state) => escalateWork(state, campaign.actorOf(agent, state), redact(reason)))
    offers.delete(agent)
    call.endTurn()
    return 'The lead has been told. You are woken with the answer.'
  },
})
