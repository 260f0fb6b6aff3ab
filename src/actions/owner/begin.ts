// /teamwork: hands the owner's objective to the session that will lead the campaign.
import { prose } from '../../base/fields.ts'
import { Refusal } from '../../base/refusal.ts'
import { fenced, lines, paragraphs } from '../../base/text.ts'
import { TIERS } from '../../engine/plan/presets.ts'
import { estimateOf, looksTrivial, recommendTier, suggestPattern } from '../../engine/plan/suggest-preset.ts'
import type { Agent } from '../../host/types.ts'
import { Campaign } from '../../runtime/campaign.ts'
import { requireVacant } from '../../runtime/lifecycle.ts'
import { OPENING, ownerRequests } from '../../runtime/owner-messages.ts'
import { readSkill } from '../../runtime/playbook/load.ts'

const QUOTED = /^(?:"([^"]*)"|'([^']*)'|“([^“”]*)”)$/

export function begin(campaign: Campaign, agent: Agent, input: string): string {
  const objective = prose.safeParse(QUOTED.exec(input)?.slice(1).join('') ?? input).data
  if (objective === undefined) {
    const nextStep = 'For example: /teamwork Add two-factor login. Put longer text in a file and name it.'
    throw new Refusal('BAD_INPUT', `The objective must be 1 to ${prose.maxLength} characters long.`, nextStep)
  }
  requireVacant(campaign)
  ownerRequests.set(agent, objective)
  const [{ tier, reason }, { pattern }] = [recommendTier(objective), suggestPattern(objective)]
  const estimate = `It looks like a job for ${estimateOf(tier)} (tier ${tier}, ${TIERS[tier].name}, since ${reason}; pattern ${pattern}).`
  const trivial =
    looksTrivial(objective) &&
    'It also looks trivial: a campaign costs many times more than asking for it in the chat, so that is the better way.'
  const hint = lines(
    `A guess from its words alone, which the owner has seen too. ${estimate} Put a tier in the plan only if they want its extra review.`,
    trivial,
  )
  campaign.hostContext.host.prompt(agent, paragraphs(OPENING, fenced(objective), hint, readSkill('teamwork').content))
  return lines(
    'The lead will ask what it needs and draft a plan. Nothing is built until you approve it.',
    estimate,
    trivial,
  )
}
