// The part of the fold that tracks the campaign as a whole: its words, its driver, its pauses and its end.
import type { EventOf } from '../events.ts'
import { isActive, isSettled } from '../milestones/status.ts'
import { dismissMembers, moveGate } from '../milestones/transitions.ts'
import { milestoneOf, type Draft, type Handlers } from '../state.ts'
import { postNotice } from '../team/fold.ts'
import { helpersPost } from '../team/loops.ts'

export const CAMPAIGN_HANDLERS = {
  'objective-restated'(draft, { objective }) {
    draft.objective = objective
  },
  'owner-spoke'(draft, { text }) {
    draft.ownerWords.push(text)
    draft.loops.delete(helpersPost(draft.lead))
  },
  'presets-chosen'(draft, { presets }) {
    draft.presets = { ...draft.presets, ...presets }
  },
  'driver-elected'(draft, { driver, lead }) {
    const sessions = [...[...draft.runningMembers].map(({ id }) => id), ...draft.runningHelpers]
    draft.killedHost = draft.driver && { pid: draft.driver.pid, sessions }
    forgetRunning(draft)
    if (lead !== draft.lead) changeLead(draft, lead)
    draft.driver = driver
    const wasPausedOnPurpose = draft.pause?.by === 'owner' || draft.pause?.by === 'lead'
    if (!wasPausedOnPurpose) liftPause(draft)
  },
  'driver-released'(draft) {
    forgetRunning(draft)
    draft.driver = undefined
  },
  'lines-overruled'(draft) {
    draft.overruled++
  },
  'campaign-paused'(draft, { reason, by, looping, refunds }) {
    if (refunds) for (const gate of [...draft.milestones.values(), draft.final]) gate.repeats = 0
    // Whoever paused it needs no report that it is paused.
    draft.unreported = by !== 'lead' && by !== 'owner'
    draft.pause = { reason, by: draft.pause?.by === 'owner' ? 'owner' : by, ...(looping && { looping }) }
  },
  'campaign-resumed': liftPause,
  'milestone-paused'(draft, { milestone, by }) {
    milestoneOf(draft, milestone).pausedBy = by
  },
  'milestone-resumed'(draft, { milestone }) {
    milestoneOf(draft, milestone).pausedBy = undefined
  },
  'backoff-started'(draft) {
    draft.backoff = { count: draft.backoff.count + 1, waiting: true }
  },
  'backoff-ended'(draft) {
    draft.backoff.waiting = false
  },
  'fallback-started'(draft, event) {
    draft.takeovers.push(event)
    draft.isOnFallback = true
    draft.backoff = { count: 0, waiting: false }
  },
  'campaign-ended'(draft, event) {
    dismissMembers(draft, (member) => member.duty === 'on')
    draft.decisions.clear()
    draft.leases.clear()
    draft.ended = event
    draft.unreported = event.by === 'engine'
  },
  'report-sent'(draft) {
    draft.unreported = false
  },
} satisfies Partial<Handlers>

/** Gives every gate of an ended campaign a state that claims no work is to come. A parked one keeps its shelf. */
export function closeGates(draft: Draft, ending: EventOf<'campaign-ended'>['ending']): void {
  for (const milestone of draft.milestones.values()) {
    if (milestone.status !== 'pending' && !isActive(milestone)) continue
    moveGate(draft, milestone, milestone.attempts === 0 && milestone.status === 'pending' ? 'skipped' : 'stopped')
  }
  const { final } = draft
  if (final.status === 'pending') moveGate(draft, final, 'skipped')
  else if (final.status === 'review' && ending !== 'aborted') moveGate(draft, final, 'accepted')
  else if (!isSettled(final)) moveGate(draft, final, 'stopped')
}

function liftPause(draft: Draft): void {
  draft.pause = undefined
  draft.isOnFallback = false
  draft.backoff = { count: 0, waiting: false }
}

function forgetRunning(draft: Draft): void {
  for (const member of draft.runningMembers) member.duty = 'done'
  draft.runningMembers.clear()
  draft.runningHelpers.clear()
}

function changeLead(draft: Draft, lead: string): void {
  // The host lets only the session that started a member revive it.
  for (const member of draft.members.values()) member.revivable = false
  for (const milestone of draft.milestones.values()) milestone.takenOver = false
  for (const text of draft.notices.get(draft.lead) ?? []) postNotice(draft, lead, text)
  draft.notices.delete(draft.lead)
  for (const letter of draft.mail) if (letter.inbox === draft.lead) letter.inbox = lead
  draft.lead = lead
}
