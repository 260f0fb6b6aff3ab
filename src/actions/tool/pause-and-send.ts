// Actions for a campaign under way: pausing, talking, and seeing who is stuck.
import { z } from 'zod'
import { prose } from '../../base/fields.ts'
import { redact } from '../../base/redact.ts'
import { lines, listed } from '../../base/text.ts'
import { pause as pauseWork } from '../../engine/campaign/pausing.ts'
import { sendMessage } from '../../engine/team/messages.ts'
import { warningsOf } from '../../engine/views/progress.ts'
import { NO_CAMPAIGN_TEXT } from '../../engine/views/report.ts'
import { requireNoOtherDriver } from '../../runtime/records.ts'
import type { Finding } from '../../runtime/watchdog.ts'
import { action, type Action } from './define.ts'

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

const CONDITIONS = {
  active: 'is working',
  busy: 'is waiting for a command that still runs',
  silent: 'is silent',
  looping: 'is repeating itself',
}

function healthAction(name: string, summary: string, shows: (finding: Finding) => boolean): Action {
  return action({
    name,
    summary,
    callers: ['visitor', 'lead'],
    input: z.object({}),
    example: JSON.stringify({ action: name }),
    run(_input, { campaign }) {
      if (!campaign.state && !campaign.journal.damage) return NO_CAMPAIGN_TEXT
      const warnings = warningsOf(campaign.current(), campaign.health)
      const describe = ({ member, condition, quietMs }: Finding): string =>
        `The ${member.role} of ${member.milestone ?? 'the campaign'} (${member.id}) ${CONDITIONS[condition]}; last seen ${Math.round(quietMs / 1000)} s ago.`
      return (
        lines(...warnings, ...(campaign.driver?.watchdog.findings() ?? []).filter(shows).map(describe)) ||
        'Nothing is stuck.'
      )
    },
  })
}

export const healthActions = [
  healthAction('watchdog', 'Show what each running member is doing.', () => true),
  healthAction(
    'stale',
    'Show only members that are silent or looping.',
    ({ condition }) => condition === 'silent' || condition === 'looping',
  ),
]
