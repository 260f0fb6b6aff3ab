// The part of the fold that tracks members, helpers and advisers, and what they leave for each other.
import type { EventOf } from '../events.ts'
import { takeSeat } from '../milestones/seats.ts'
import { dismissMembers } from '../milestones/transitions.ts'
import { withdrawPlans } from '../plan/fold.ts'
import {
  gateOf,
  known,
  memberOf,
  milestoneOf,
  type Assignment,
  type Draft,
  type Handlers,
  type MemberDraft,
} from '../state.ts'
import { pitfallKey } from './blackboard.ts'
import { inboxOf } from './inbox.ts'
import { loopsIn } from './loops.ts'
import { FROM_LEAD, FROM_OWNER, letterOf } from './messages.ts'

export const TEAM_HANDLERS = {
  'roles-loaded'(draft, { roles }) {
    for (const role of roles) draft.roles.set(role.name, role)
  },
  'member-dispatched'(draft, event) {
    const member = draft.members.get(event.member) ?? enlist(draft, event)
    member.duty = 'on'
    member.shifts++
    member.nudges = 0
    draft.runningMembers.add(member)
    seat(draft, member)
  },
  'member-waiting'(draft, { member }) {
    memberOf(draft, member).duty = 'done'
  },
  'member-nudged'(draft, { member }) {
    memberOf(draft, member).nudges++
  },
  'member-replaced'(draft, { member: id }) {
    dismissMembers(draft, (member) => member.id === id)
    memberOf(draft, id).revivable = false
  },
  'member-stopped'(draft, { member: id, lost, turnedAway }) {
    const member = memberOf(draft, id)
    draft.runningMembers.delete(member)
    member.duty = 'done'
    if (lost) member.revivable = false
    if (turnedAway && member.kind === 'adviser') known(draft.advice, member.advice, 'advice').tries--
  },
  'loop-stopped'(draft, { post }) {
    draft.loops.set(post, loopsIn(draft, post) + 1)
  },
  'milestone-escalated'(draft, { milestone, member, text }) {
    milestoneOf(draft, milestone).escalation = { reason: text, revision: draft.approved?.revision, isAnswered: false }
    memberOf(draft, member).duty = 'done'
  },
  'helper-started'(draft, { agent, principal }) {
    draft.helpers.set(agent, principal)
    draft.runningHelpers.add(agent)
  },
  'helper-stopped'(draft, { agent }) {
    draft.runningHelpers.delete(agent)
  },
  'advice-asked'(draft, { advice: id, role, task, plan }) {
    if (plan) withdrawPlans(draft)
    draft.advice.set(id, { id, role, task, plan, tries: 0, posts: [] })
  },
  'advice-concluded'(draft, { advice: id, outcome, reason }) {
    const advice = known(draft.advice, id, 'advice')
    advice.outcome = outcome
    advice.reason = reason
    for (const member of draft.runningMembers)
      if (member.kind === 'adviser' && member.advice === id) member.duty = outcome === 'failed' ? 'dismissed' : 'done'
    if (outcome === 'sent-back') draft.sendBacks++
    draft.unreported = true
  },
  'entries-posted'(draft, { entries, by }) {
    const poster = by === undefined ? undefined : draft.members.get(by)
    for (const entry of entries) {
      // Deleting first keeps the map in order of last change.
      draft.blackboard.delete(entry.key)
      draft.blackboard.set(entry.key, entry)
      if (poster?.kind === 'adviser') known(draft.advice, poster.advice, 'advice').posts.push(entry.key)
    }
  },
  'pitfall-recorded'(draft, { pitfall }) {
    draft.pitfalls.set(pitfallKey(pitfall), pitfall)
  },
  'notice-posted'(draft, { to, text, urgent }) {
    if (urgent) draft.alerts.posted++
    postNotice(draft, to, text)
  },
  'message-sent'(draft, event) {
    // One message to all is recorded once for each reader.
    if (event.from === FROM_OWNER && draft.ownerWords.at(-1) !== event.text) draft.ownerWords.push(event.text)
    draft.mail.push({ ...event, receipt: 'queued' })
    postNotice(draft, event.inbox, letterOf(event))
    const { escalation } = draft.milestones.get(event.to) ?? {}
    const mayAnswer = event.from === FROM_OWNER || event.from === FROM_LEAD
    if (escalation && mayAnswer && event.inbox === inboxOf(event.to)) escalation.isAnswered = true
  },
  'notices-delivered'(draft, { inboxes, agent }) {
    for (const inbox of inboxes) draft.notices.delete(inbox)
    if (inboxes.includes(draft.lead)) draft.alerts.delivered = draft.alerts.posted
    const letters = draft.mail.filter(({ inbox, receipt }) => receipt === 'queued' && inboxes.includes(inbox))
    for (const letter of letters) letter.receipt = 'delivered'
    if (letters.length > 0) draft.unread.set(agent, [...(draft.unread.get(agent) ?? []), ...letters])
  },
} satisfies Partial<Handlers>

export function postNotice(draft: Draft, to: string, text: string): void {
  draft.notices.set(to, [...(draft.notices.get(to) ?? []), text])
  if (to === draft.lead) draft.unreported = true
}

/** The model has answered, so it has used a step and read what was delivered to it. */
export function markRead(draft: Draft, agent: string): void {
  for (const letter of draft.unread.get(agent) ?? []) letter.receipt = 'read'
  draft.unread.delete(agent)
  const member = draft.members.get(agent)
  if (member?.duty === 'on') member.steps++
}

function enlist(draft: Draft, event: EventOf<'member-dispatched'>): MemberDraft {
  const { member: id, role } = event
  const member: MemberDraft = {
    ...assignmentOf(draft, event),
    id,
    role,
    duty: 'on',
    shifts: 0,
    nudges: 0,
    steps: 0,
    revivable: true,
  }
  draft.members.set(id, member)
  return member
}

function assignmentOf(draft: Draft, { milestone, advice }: EventOf<'member-dispatched'>): Assignment {
  if (advice !== undefined) return { kind: 'adviser', milestone: null, advice }
  const gate = gateOf(draft, milestone)
  if (gate.kind === 'final' || gate.status === 'review') return { kind: 'verifier', milestone }
  return { kind: 'author', milestone: gate.id }
}

function seat(draft: Draft, member: MemberDraft): void {
  if (member.kind === 'author') milestoneOf(draft, member.milestone).worker = member.id
  else if (member.kind === 'verifier') takeSeat(draft, gateOf(draft, member.milestone), member)
  else {
    const advice = known(draft.advice, member.advice, 'advice')
    advice.member = member.id
    advice.tries++
  }
}
