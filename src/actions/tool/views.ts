// Actions that only show: the status, help, the campaign's overviews, and who is stuck.
import { z } from 'zod'
import { lines } from '../../base/text.ts'
import type { State } from '../../engine/state.ts'
import { seesClaims } from '../../engine/team/actors.ts'
import { dashboardText, scheduleText } from '../../engine/views/dashboard.ts'
import { briefingText } from '../../engine/views/handoff.ts'
import { warningsOf } from '../../engine/views/progress.ts'
import { NO_CAMPAIGN_TEXT, statusText } from '../../engine/views/report.ts'
import type { Campaign } from '../../runtime/campaign.ts'
import type { Finding } from '../../runtime/watchdog.ts'
import { action, EVERYONE, exampleFor, ofCampaign, ROOTS, view, type Action, type Scene } from './define.ts'

export function statusOf(campaign: Campaign, withClaims = true): string {
  if (campaign.state || campaign.journal.damage) return statusText(campaign.current(), campaign.health, withClaims)
  return lines(NO_CAMPAIGN_TEXT, campaign.hostContext.obstacle()?.message)
}

export const status = action({
  name: 'status',
  isReadOnly: true,
  summary: 'Show the phase, waiting decisions, milestones and spending.',
  callers: EVERYONE,
  listedFor: EVERYONE,
  input: z.object({}),
  example: '{"action":"status"}',
  run: (_input, { campaign, member }) => statusOf(campaign, !campaign.state || seesClaims(campaign.state, member)),
})

export const help = action({
  name: 'help',
  isReadOnly: true,
  summary: 'List all your actions, each with an example.',
  callers: EVERYONE,
  listedFor: EVERYONE,
  input: z.object({}),
  example: '{"action":"help"}',
  run: (_input, call) =>
    lines(...call.actions.map((each) => `${each.name}: ${each.summary}\n  ${exampleFor(each, call)}`)),
})

const OVERVIEWS = [
  ['dashboard', 'Show the campaign as Markdown, with a Mermaid graph.', dashboardText],
  ['briefing', 'Show all that a lead needs to carry on.', briefingText],
  ['handoff', 'The briefing, for another session to take over with.', briefingText],
  ['succession', 'The briefing, for a lead that is running out of room.', briefingText],
] as const

function campaignView(name: string, summary: string, print: (scene: Scene & { state: State }) => string): Action {
  return view({
    name,
    summary,
    callers: ROOTS,
    input: z.object({}),
    example: JSON.stringify({ action: name }),
    show: ofCampaign((_input, scene) => print(scene)),
  })
}

export const campaignViews = [
  campaignView('schedule', 'Show what can run together, and the critical path.', ({ state }) => scheduleText(state)),
  ...OVERVIEWS.map(([name, summary, print]) =>
    campaignView(name, summary, ({ state, health }) => print(state, health())),
  ),
]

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
    isReadOnly: true,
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
