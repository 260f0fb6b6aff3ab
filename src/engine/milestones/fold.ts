// The part of the fold that takes milestones, and the final gate, through their steps.
import { byproductsAmong } from '../files/changes.ts'
import { patchFromCheckpoint, patchFromShelf } from '../patches/fold.ts'
import { addRepair, catchUpWithPlan, forgetOrigins, startAfresh } from '../plan/fold.ts'
import { noteByproducts } from '../runs/fold.ts'
import {
  gateOf,
  memberOf,
  milestoneOf,
  serves,
  type Draft,
  type Handlers,
  type Milestone,
  type MilestoneDraft,
} from '../state.ts'
import { dependentsOf } from './dependencies.ts'
import { failureOf } from './failure.ts'
import { interruptSeat, settleSeat } from './seats.ts'
import { isAbandoned, isAccepted, isActive } from './status.ts'
import { deliveriesOf, trackOf } from './track.ts'
import {
  abandon,
  dismissMembers,
  dropRequests,
  moveGate,
  releaseLeases,
  reopenFinal,
  withdraw,
  withdrawDecisions,
} from './transitions.ts'

export const MILESTONE_HANDLERS = {
  'attempt-started'(draft, event) {
    const milestone = milestoneOf(draft, event.milestone)
    moveGate(draft, milestone, 'working')
    milestone.attempts++
    milestone.attemptStep = milestone.step
    milestone.looks = []
    noteProgress(draft, milestone)
  },
  'milestone-prepared'(draft, { milestone: id, origins, conflicts }) {
    const milestone = milestoneOf(draft, id)
    milestone.prepared = true
    milestone.origins = new Map([...milestone.origins, ...origins])
    draft.tidied.delete(id)
    milestone.conflicts = conflicts
  },
  'work-submitted'(draft, { milestone: id, summary, measured }) {
    const milestone = milestoneOf(draft, id)
    moveGate(draft, milestone, 'checking')
    milestone.summary = summary
    milestone.measured = measured
    noteProgress(draft, milestone)
  },
  'command-ran'(draft, { milestone, run }) {
    milestoneOf(draft, milestone).commandRun = run
  },

  'review-opened'(draft, { milestone, measured, panel }) {
    const gate = gateOf(draft, milestone)
    moveGate(draft, gate, 'review')
    gate.measured = measured
    gate.seats = panel.map((role) => ({ role }))
  },
  'verdict-given'(draft, { milestone, verdict }) {
    gateOf(draft, milestone).verdicts.push(verdict)
    memberOf(draft, verdict.member).duty = 'done'
  },
  'seat-passed'(draft, { milestone, member }) {
    settleSeat(draft, gateOf(draft, milestone), member)
  },
  'milestone-accepted'(draft, event) {
    const milestone = milestoneOf(draft, event.milestone)
    moveGate(draft, milestone, 'accepted')
    if (trackOf(milestone).delivers) deliver(draft, milestone)
  },
  'attempt-failed'(draft, { milestone, failure }) {
    const gate = gateOf(draft, milestone)
    gate.failures.push(failure)
    if (gate.kind === 'milestone') return void gate.strikes.push(failure)
    gate.unrepaired = failure
    moveGate(draft, gate, 'working')
  },
  'step-inconclusive'(draft, { milestone, reason, recheck, changed = [], member }) {
    const gate = gateOf(draft, milestone)
    if (gate.status === 'review' && !recheck) interruptSeat(draft, gate, member)
    else moveGate(draft, gate, recheck ? 'checking' : gate.status)
    gate.repeats++
    gate.interruption = reason
    // A file that nobody wrote and that voids two tries in a row is some program's output.
    const restless = changed.filter((path) => gate.disturbedBy?.includes(path))
    noteByproducts(draft, byproductsAmong(draft, restless))
    gate.disturbedBy = changed
    if (recheck) gate.measured = recheck
  },
  'parking-started'(draft, { milestone, reason, replan }) {
    const gate = gateOf(draft, milestone)
    if (gate.kind === 'final') return moveGate(draft, gate, 'parked')
    // Only an active milestone is shelved, and a quota can stop one that is yet to start.
    moveGate(draft, gate, gate.status === 'pending' ? 'working' : gate.status)
    gate.leaving = { to: 'parked', reason, replan }
  },
  'edits-shelved'(draft, event) {
    if (!draft.tracksPatches) patchFromShelf(draft, event)
    const milestone = draft.milestones.get(event.milestone)
    if (!milestone || isAbandoned(milestone)) {
      draft.tidied.set(event.milestone, event)
      if (milestone) milestone.shelved = event
      return
    }
    const destination = milestone.leaving?.to
    releaseLeases(draft, milestone)
    moveGate(draft, milestone, 'parked')
    milestone.shelved = event
    milestone.leaving = undefined
    forgetOrigins(milestone)
    if (destination === 'replanned') catchUpWithPlan(draft, milestone)
    if (destination === 'dropped') abandon(draft, milestone, 'dropped')
  },
  'milestone-skipped'(draft, { milestone }) {
    moveGate(draft, milestoneOf(draft, milestone), 'skipped')
  },
  'milestone-failed'(draft, { milestone: id, reason }) {
    const milestone = milestoneOf(draft, id)
    milestone.failures.push(failureOf(reason))
    withdrawDecisions(draft, (decision) => decision.kind === 'parked' && decision.milestone === id)
    if (isActive(milestone)) withdraw(draft, milestone, { to: 'dropped' })
    else abandon(draft, milestone, 'dropped')
  },
  'milestone-reassigned'(draft, { milestone: id, model }) {
    const milestone = milestoneOf(draft, id)
    dismissMembers(draft, (member) => member.id === milestone.worker)
    milestone.worker = undefined
    milestone.takenOver = false
    milestone.escalation = undefined
    milestone.model = model ?? milestone.model
  },
  'milestone-taken-over'(draft, { milestone: id }) {
    const milestone = milestoneOf(draft, id)
    dismissMembers(draft, (member) => serves(member, id))
    dropRequests(draft, milestone)
    milestone.takenOver = true
    milestone.escalation = undefined
  },
  'milestone-handed-back'(draft, { milestone }) {
    milestoneOf(draft, milestone).takenOver = false
  },
  'milestone-undone'(draft, { milestone }) {
    unaccept(draft, milestoneOf(draft, milestone))
  },
  'milestone-reopened'(draft, { milestone: id, failure }) {
    const milestone = milestoneOf(draft, id)
    const { worker } = milestone
    unaccept(draft, milestone)
    milestone.worker = worker
    milestone.failures.push(failure)
  },
  'candidate-eliminated'(draft, event) {
    const candidate = milestoneOf(draft, event.milestone)
    moveGate(draft, candidate, 'dropped')
    candidate.leaving = undefined
  },
  'winner-chosen'(draft, { milestone, winner }) {
    milestoneOf(draft, milestone).winner = winner
  },
  'verification-started'(draft) {
    moveGate(draft, draft.final, 'checking')
    draft.final.repeats = 0
    draft.final.measured = undefined
  },
  'repair-added'(draft, { spec }) {
    addRepair(draft, spec)
    moveGate(draft, draft.final, 'pending')
    draft.final.repairsLeft--
    draft.final.unrepaired = undefined
  },
} satisfies Partial<Handlers>

function noteProgress(draft: Draft, milestone: MilestoneDraft): void {
  if (milestone.worker !== undefined) memberOf(draft, milestone.worker).steps = 0
  milestone.repeats = 0
  milestone.interruption = undefined
}

/** Its change becomes part of the accepted tree, and its files are free again. */
function deliver(draft: Draft, milestone: MilestoneDraft): void {
  addCheckpoint(draft, milestone)
  for (const run of milestone.runs) {
    draft.acceptedRuns.set(run.command, run)
    if (draft.waived.has(run.command)) draft.waivedRuns.set(run.command, run)
  }
  if (!draft.tracksPatches) patchFromCheckpoint(draft, milestone)
  releaseLeases(draft, milestone)
  draft.unreported = true
}

function addCheckpoint(draft: Draft, { measured }: Milestone): void {
  for (const { path, after } of measured?.changes ?? []) draft.checkpoints.set(path, after)
}

/** Takes a milestone's acceptance back, with that of everything built on it. The dependents' files stay where they are. */
function unaccept(draft: Draft, undone: MilestoneDraft): void {
  if (draft.ended?.ending !== 'aborted') draft.ended = undefined
  reopen(draft, undone)
  for (const dependent of dependentsOf(draft, undone.id)) {
    if (isActive(dependent)) withdraw(draft, dependent, { to: 'replanned' })
    else if (isAccepted(dependent) && trackOf(dependent).delivers) reopen(draft, dependent)
  }
  draft.checkpoints = new Map()
  // A milestone's step stops changing when it is accepted.
  const inOrder = deliveriesOf(draft)
    .filter(isAccepted)
    .toSorted((a, b) => a.step - b.step)
  for (const milestone of inOrder) addCheckpoint(draft, milestone)
  reopenFinal(draft)
}

function reopen(draft: Draft, milestone: MilestoneDraft): void {
  startAfresh(draft, milestone)
  milestone.shelved = undefined
  // What it passed, it passed beside work that is no longer there.
  milestone.measured = undefined
  milestone.runs = []
  milestone.discriminates = undefined
  forgetOrigins(milestone)
}
