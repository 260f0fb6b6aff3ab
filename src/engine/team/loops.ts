// What follows when an agent goes on looping after a nudge. A post gets one successor, and no more.
import { Refusal } from '../../base/refusal.ts'
import type { Event } from '../events.ts'
import { parkGate } from '../milestones/attempts.ts'
import { patchOf } from '../patches/patches.ts'
import { findMilestone, gateOf, known, type Member, type State } from '../state.ts'
import { writerOf, type AgentActor } from './actors.ts'
import { adviceFails } from './advisers.ts'
import { notify } from './inbox.ts'
import { replaceMember } from './members.ts'
import { closingCall } from './roles.ts'

const LOOPS_PER_POST = 2
const LOOPED = 'repeated the same calls'

export const LEAD_STOPPED = `The lead ${LOOPED}, even after a nudge, and was stopped. Write to it in its chat, or resume the campaign.`

/** A chat with no part in a campaign is judged by its refused calls of our tool alone. */
export const VISITOR_NUDGE = `You ${LOOPED}, and they were refused each time. If that goes on, you are stopped. Take the refusal's next step, or end your turn.`
export const VISITOR_STOPPED = `This chat ${LOOPED} after they were refused, and was stopped. The refusal says what to do next.`

/** What an agent shares with those that take its place: an attempt's seat, a piece of advice, or whom it helps. */
export function postOf(state: State, actor: AgentActor): string {
  if (actor.kind === 'helper') return helpersPost(actor.member?.id ?? state.lead)
  if (actor.kind !== 'member') return actor.id
  const { member } = actor
  if (member.kind === 'adviser') return `advice ${member.advice}`
  const attempt = findMilestone(state, member.milestone)?.attemptStep ?? state.final.round
  return `${member.role} ${member.milestone} ${attempt}`
}

/** The new content that the agent's own patch has gained since the state had this many edits. */
export function writesSince(state: State, actor: AgentActor, editCount: number): string[] {
  const writer = writerOf(actor)
  if (writer.kind === 'reader' || editCount === state.editCount) return []
  const patch = writer.kind === 'author' ? patchOf(state, writer.milestone) : state.patches.lead
  return [...patch.values()]
    .flat()
    .filter(({ order }) => order > editCount)
    .map(({ path, after }) => `${path}\n${after}`)
}

export const helpersPost = (principal: string): string => `helpers of ${principal}`

export const loopsIn = (state: State, post: string): number => state.loops.get(post) ?? 0

export function loopNudge(state: State, actor: AgentActor): string {
  const wayOut = actor.kind === 'member' ? `finish with ${closingCall(state, actor.member)}` : 'end your turn'
  const isAuthor = actor.kind === 'member' && actor.member.kind === 'author'
  const stuck = isAuthor ? ' If you cannot go on, say so: {"action":"escalate","reason":"what stands in the way"}' : ''
  return `You ${LOOPED}, and they bring nothing new. If that goes on, you are stopped. Try something else, or ${wayOut}${stuck}`
}

export function stopLoop(state: State, actor: AgentActor): Event[] {
  if (state.ended || actor.kind === 'bystander') return []
  if (actor.kind === 'lead')
    return state.pause ? [] : [{ type: 'campaign-paused', by: 'lead', reason: LEAD_STOPPED, looping: true }]
  const post = postOf(state, actor)
  const milestone = actor.member?.milestone ?? null
  const stopped: Event = { type: 'loop-stopped', agent: actor.id, post, milestone }
  if (actor.kind === 'helper')
    return [stopped, notify(actor.member?.id ?? state.lead, `A helper of yours ${LOOPED}, and was stopped.`)]
  const { member } = actor
  if (member.duty !== 'on') return []
  const cause = `The ${member.role} ${LOOPED}, even after a nudge`
  if (loopsIn(state, post) + 1 < LOOPS_PER_POST)
    return [stopped, ...replaceMember(state, member.id, `${cause}, and was replaced.`)]
  const replaced: Event = { type: 'member-replaced', member: member.id }
  return [stopped, replaced, ...vacate(state, member, `${cause}, and was the second to do so.`)]
}

function vacate(state: State, member: Member, reason: string): Event[] {
  if (member.kind === 'adviser') return adviceFails(state, known(state.advice, member.advice, 'advice'), reason)
  return parkGate(state, gateOf(state, member.milestone), reason)
}

/** The owner has written to a lead that was stopped. */
export const leadGoesOn = (state: State): Event[] => (state.pause?.looping ? [{ type: 'campaign-resumed' }] : [])

/** Why this lead or member may start no more helpers. */
export function loopingHelpers(state: State, principal: string): Refusal | undefined {
  if (loopsIn(state, helpersPost(principal)) < LOOPS_PER_POST) return undefined
  const cause = `${LOOPS_PER_POST} of your helpers ${LOOPED}, and were stopped.`
  return new Refusal('NOT_ALLOWED', cause, 'Do this part yourself, without a subagent.')
}
