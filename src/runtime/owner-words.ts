// What the owner said to a session before it opened a campaign.
import type { Agent } from '../host/types.ts'

/** How the message begins that /teamwork sends in the owner's name. */
export const OPENING = 'Run a Teamwork campaign for this objective:'

/** What the owner typed after /teamwork, kept until that session calls `init`. */
export const ownerRequests = new WeakMap<Agent, string>()

/** The last thing that they typed in the chat. */
export const latestWords = new WeakMap<Agent, string>()
