// What the owner says to a session, kept beside the request that it refines.
import { clipped } from '../base/text.ts'
import type { Agent } from '../host/types.ts'
import { redact } from '../base/redact.ts'
import type { Campaigns } from './campaigns.ts'

const MAX = { sayings: 500, characters: 20_000 }

/** How the message begins that /teamwork sends in the owner's name. */
export const OPENING = 'Run a Teamwork campaign for this objective:'

/** What the owner typed after /teamwork, kept until that session calls `init`. */
export const ownerRequests = new WeakMap<Agent, string>()

/** The last thing that they typed in the chat. */
export const latestWords = new WeakMap<Agent, string>()

/** Words to a lead go in the journal. Any other chat may yet open a campaign with its latest. */
export function keepOwnerWords(campaigns: Campaigns, agent: Agent, parts: string[]): void {
  const said = clipped(parts.join('\n').trim(), MAX.characters)
  if (said === '' || said.startsWith(OPENING) || !campaigns.hostContext.host.isRoot(agent)) return
  const campaign = campaigns.at(agent.session)
  const state = campaign?.state
  if (!campaign?.driver || state?.lead !== agent.id || state.ended || campaign.journal.damage)
    latestWords.set(agent, said)
  else if (state.ownerWords.length < MAX.sayings) campaign.note(() => [{ type: 'owner-spoke', text: redact(said) }])
}
