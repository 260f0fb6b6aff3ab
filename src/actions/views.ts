import { z } from 'zod'
import { judges } from '../engine/actors.ts'
import { ROLE_NAMES } from '../engine/roles.ts'
import { lines } from '../engine/text/format.ts'
import { NO_CAMPAIGN_TEXT, statusText } from '../engine/text/status.ts'
import type { Campaign } from '../runtime/campaign.ts'
import { action, type Audience } from './action.ts'

const EVERYONE: Audience[] = ['visitor', 'lead', 'helper', ...ROLE_NAMES]

export function statusOf(campaign: Campaign, withClaims = true): string {
  if (campaign.state || campaign.journal.damage) return statusText(campaign.current(), campaign.health, withClaims)
  return lines(NO_CAMPAIGN_TEXT, campaign.setting.obstacle()?.message)
}

export const status = action({
  name: 'status',
  summary: 'Show the phase, waiting decisions, milestones and spending.',
  callers: EVERYONE,
  input: z.object({}),
  example: '{"action":"status"}',
  run: (_input, { campaign, agent }) =>
    statusOf(campaign, !campaign.state || !judges(campaign.actorOf(agent, campaign.state))),
})

export const help = action({
  name: 'help',
  summary: 'List your actions, each with an example.',
  callers: EVERYONE,
  input: z.object({}),
  example: '{"action":"help"}',
  run: (_input, { actions }) =>
    lines(...actions.map(({ name, summary, example }) => `${name}: ${summary}\n  ${example}`)),
})
