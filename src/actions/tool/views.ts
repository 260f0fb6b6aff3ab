import { z } from 'zod'
import { seesClaims } from '../../engine/team/actors.ts'
import { briefingText } from '../../engine/views/handoff.ts'
import { lines } from '../../base/text.ts'
import { dashboardText, scheduleText } from '../../engine/views/dashboard.ts'
import { NO_CAMPAIGN_TEXT, statusText } from '../../engine/views/report.ts'
import type { Campaign } from '../../runtime/campaign.ts'
import { action, EVERYONE, exampleFor, ofCampaign, ROOTS, view } from './define.ts'

export function statusOf(campaign: Campaign, withClaims = true): string {
  if (campaign.state || campaign.journal.damage) return statusText(campaign.current(), campaign.health, withClaims)
  return lines(NO_CAMPAIGN_TEXT, campaign.hostContext.obstacle()?.message)
}

export const status = action({
  name: 'status',
  summary: 'Show the phase, waiting decisions, milestones and spending.',
  callers: EVERYONE,
  listedFor: EVERYONE,
  input: z.object({}),
  example: '{"action":"status"}',
  run: (_input, { campaign, member }) => statusOf(campaign, !campaign.state || seesClaims(campaign.state, member)),
})

export const help = action({
  name: 'help',
  summary: 'List all your actions, each with an example.',
  callers: EVERYONE,
  listedFor: EVERYONE,
  input: z.object({}),
  example: '{"action":"help"}',
  run: (_input, call) =>
    lines(...call.actions.map((each) => `${each.name}: ${each.summary}\n  ${exampleFor(each, call)}`)),
})

const VIEWS = [
  ['schedule', 'Show what can run together, and the critical path.', scheduleText],
  ['dashboard', 'Show the campaign as Markdown, with a Mermaid graph.', dashboardText],
  ['briefing', 'Show all that a lead needs to carry on.', briefingText],
  ['handoff', 'The briefing, for another session to take over with.', briefingText],
  ['succession', 'The briefing, for a lead that is running out of room.', briefingText],
] as const

export const campaignViews = VIEWS.map(([name, summary, print]) =>
  view({
    name,
    summary,
    callers: ROOTS,
    input: z.object({}),
    example: JSON.stringify({ action: name }),
    show: ofCampaign((_input, { state, health }) => print(state, health)),
  }),
)
