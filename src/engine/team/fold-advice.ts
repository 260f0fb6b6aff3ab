// The part of the fold that tracks roles, presets, advice, notes, tournaments and the owner's words.
import { pitfallKey } from './blackboard.ts'
import type { EventOf } from '../events.ts'
import { abandon, dismissMembers, moveTo } from '../milestones/transitions.ts'
import { isActive, known, milestoneOf, pendingPlan, type State } from '../state.ts'

/** A newer plan takes the place of the one that waits for the owner, and of one that is being vetted. */
export function withdrawPlans(state: State): void {
  const waiting = pendingPlan(state)
  if (waiting) state.decisions.delete(waiting.id)
  for (const advice of state.advice.values()) {
    if (!advice.plan || advice.outcome) continue
    Object.assign(advice, { outcome: 'failed', reason: 'A newer plan replaced the one that it was reading.' })
    dismissMembers(state, (member) => member.advice === advice.id)
  }
}

export const PLAYBOOK_HANDLERS = {
  'roles-loaded'(state: State, { roles }: EventOf<'roles-loaded'>): void {
    for (const role of roles) state.roles.set(role.name, role)
  },
  'presets-chosen'(state: State, { presets }: EventOf<'presets-chosen'>): void {
    state.presets = { ...state.presets, ...presets }
  },
  'owner-spoke'(state: State, { text }: EventOf<'owner-spoke'>): void {
    state.ownerWords.push(text)
  },
  'advice-asked'(state: State, { advice: id, role, task, plan }: EventOf<'advice-asked'>): void {
    if (plan) withdrawPlans(state)
    state.advice.set(id, { id, role, task, plan, tries: 0, posts: [] })
  },
  'advice-concluded'(state: State, { advice: id, outcome, reason }: EventOf<'advice-concluded'>): void {
    Object.assign(known(state.advice, id, 'advice'), { outcome, reason })
    for (const member of state.runningMembers)
      if (member.advice === id) member.duty = outcome === 'failed' ? 'dismissed' : 'done'
    if (outcome === 'sent-back') state.sendBacks++
    state.unreported = true
  },
  'entries-posted'(state: State, { entries, by = '' }: EventOf<'entries-posted'>): void {
    for (const entry of entries) {
      // Deleting first keeps the map in order of last change.
      state.blackboard.delete(entry.key)
      state.blackboard.set(entry.key, entry)
      state.advice.get(state.members.get(by)?.advice ?? 0)?.posts.push(entry.key)
    }
  },
  'pitfall-recorded'(state: State, { pitfall }: EventOf<'pitfall-recorded'>): void {
    state.pitfalls.set(pitfallKey(pitfall), pitfall)
  },
  'candidate-eliminated'(state: State, { milestone }: EventOf<'candidate-eliminated'>): void {
    moveTo(state, milestoneOf(state, milestone), 'dropped')
    milestoneOf(state, milestone).leaving = undefined
  },
  'winner-chosen'(state: State, { milestone, winner }: EventOf<'winner-chosen'>): void {
    milestoneOf(state, milestone).winner = winner
  },
  'milestone-reassigned'(state: State, { milestone: id, model }: EventOf<'milestone-reassigned'>): void {
    const milestone = milestoneOf(state, id)
    dismissMembers(state, (member) => member.id === milestone.worker)
    Object.assign(milestone, { worker: undefined, takenOver: false, model: model ?? milestone.model })
  },
  'milestone-failed'(state: State, { milestone: id, reason }: EventOf<'milestone-failed'>): void {
    const milestone = milestoneOf(state, id)
    milestone.failures.push({ cause: reason, detail: '', signature: reason })
    for (const each of state.decisions.values())
      if (each.kind === 'parked' && each.milestone === id) state.decisions.delete(each.id)
    if (!isActive(milestone)) return abandon(state, milestone, 'dropped')
    dismissMembers(state, (member) => member.milestone === id)
    moveTo(state, milestone, milestone.status)
    milestone.leaving = { to: 'dropped' }
  },
}
