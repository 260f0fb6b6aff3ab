// A milestone is a delivery, made in the workspace, or a tournament's candidate, made in a copy. All that the rules do
// differently for a candidate is behind `Track`.
import { Refusal } from '../../base/refusal.ts'
import { counted, fenced, lines } from '../../base/text.ts'
import type { Event, Failure, MilestoneSpec } from '../events.ts'
import { roundsOf } from '../plan/presets.ts'
import { sameSpec } from '../plan/spec.ts'
import { findMilestone, milestonesOf, type Milestone, type State } from '../state.ts'
import { notify } from '../team/inbox.ts'
import { FAILED, gistOf, lessonOf } from './failure.ts'
import { isAbandoned, isAccepted, isSettled } from './status.ts'
import { candidatesOf, eliminate } from './tournament.ts'

type WorkspaceDeed = 'lease' | 'take-over' | 'undo'

export interface Track {
  /** It holds files in the workspace, and its acceptance is a checkpoint and counts as progress. */
  delivers: boolean
  /** What follows a failed attempt, before that is recorded. `verdict` is the word that failed it. */
  afterFailure(state: State, milestone: Milestone, failure: Failure, verdict: string): Event[]
  /** What follows a verdict that its premise is wrong, so that no other attempt can help. */
  afterFalsifying(state: State, milestone: Milestone, reason: string, verdict: string): Event[]
  /** It cannot go on as it is. */
  park(milestone: Milestone, reason: string): Event[]
  /** The owner wants no more work on it. */
  giveUp(state: State, milestone: Milestone, reason: string): Event[]
  /** Why this cannot be done with it. */
  refusalOf(milestone: Milestone, deed: WorkspaceDeed): Refusal | undefined
  /** Whether it goes on untouched under a new plan with these milestones. */
  outlives(state: State, milestone: Milestone, specs: ReadonlyMap<string, MilestoneSpec>): boolean
}

export const trackOf = ({ spec }: { readonly spec: MilestoneSpec }): Track =>
  spec.candidate_of === undefined ? DELIVERY : CANDIDATE

/** The milestones that count as progress. */
export function deliveriesOf<Each extends Milestone>(state: {
  readonly milestones: ReadonlyMap<string, Each>
}): Each[] {
  return milestonesOf(state).filter((milestone) => trackOf(milestone).delivers)
}

/** What the owner has dropped, and what was skipped for that. */
export const abandonedDeliveries = (state: State): Milestone[] => deliveriesOf(state).filter(isAbandoned)

/** Rivals for one prize name the same files, and still run side by side. */
export const areRivals = (a: MilestoneSpec, b: MilestoneSpec): boolean =>
  a.candidate_of !== undefined && a.candidate_of === b.candidate_of

export function requireInWorkspace(milestone: Milestone, deed: WorkspaceDeed): void {
  const refusal = trackOf(milestone).refusalOf(milestone, deed)
  if (refusal) throw refusal
}

const DELIVERY: Track = {
  delivers: true,
  afterFailure(state, milestone, failure) {
    // A command may not be safe to repeat, and cannot act on findings.
    if (milestone.spec.command !== undefined && !milestone.takenOver) return this.park(milestone, failure.cause)
    const allowed = roundsOf(state.approved?.plan)
    if (milestone.strikes.some(({ signature }) => signature === failure.signature))
      return this.park(milestone, `It failed twice in the same way. ${failure.cause}`)
    if (milestone.strikes.length + 1 >= allowed)
      return this.park(milestone, `It failed ${counted(allowed, 'attempt')}. ${failure.cause}`)
    return retry(state, milestone, failure)
  },
  afterFalsifying: (state, { id, attempts }, reason, verdict) => [
    lessonOf({ round: attempts, candidate: id, verdict, reason }),
    { type: 'parking-started', milestone: id, reason: `${reason} It needs a new plan.`, replan: true },
    notify(state.lead, `${id} needs a new plan. ${reason}`),
  ],
  park: ({ id }, reason) => [{ type: 'parking-started', milestone: id, reason }],
  giveUp(state, milestone, reason) {
    const competing = candidatesOf(state, milestone).filter((candidate) => !isSettled(candidate))
    return [
      { type: 'milestone-failed', milestone: milestone.id, reason },
      ...competing.flatMap((candidate) => eliminate(candidate, FAILED, reason)),
    ]
  },
  refusalOf: () => undefined,
  outlives(_state, milestone, specs) {
    return isAccepted(milestone) || (!isAbandoned(milestone) && sameSpec(specs.get(milestone.id), milestone.spec))
  },
}

function retry(state: State, { id, attempts, takenOver }: Milestone, failure: Failure): Event[] {
  const events: Event[] = []
  if (state.approved?.plan.pattern === 'iterative-coding')
    events.push(lessonOf({ round: attempts, candidate: id, milestone: id, verdict: FAILED, reason: gistOf(failure) }))
  events.push({ type: 'attempt-started', milestone: id })
  // A worker hears its findings when it is revived, which the lead is not.
  const findings = lines(`${id} was not accepted. ${failure.cause}`, failure.detail !== '' && fenced(failure.detail))
  if (takenOver) events.push(notify(state.lead, findings))
  return events
}

/** A candidate that cannot go on is simply out: the owner need not decide on what its rivals may deliver. */
const CANDIDATE: Track = {
  delivers: false,
  afterFailure: (_state, candidate, failure, verdict) => eliminate(candidate, verdict, gistOf(failure)),
  afterFalsifying: (_state, candidate, reason, verdict) => eliminate(candidate, verdict, reason),
  park: (candidate, reason) => eliminate(candidate, FAILED, reason),
  giveUp: (_state, candidate, reason) => eliminate(candidate, FAILED, reason),
  refusalOf({ id, spec }, deed) {
    switch (deed) {
      case 'lease':
        return new Refusal('NOT_ALLOWED', `${id} is a candidate, and leases no file.`, 'Work in your own copy.')
      case 'take-over':
        return new Refusal('NOT_ALLOWED', `${id} is a candidate, and works in a copy.`, 'Let the tournament finish.')
      case 'undo': {
        const nextStep = `Run /teamwork-undo ${spec.candidate_of}.`
        return new Refusal('BAD_INPUT', `${id} is a candidate, and changed only a copy.`, nextStep)
      }
    }
  },
  /** Its victory or defeat stands for as long as the contest is the same one. */
  outlives(state, candidate, specs) {
    const prize = findMilestone(state, candidate.spec.candidate_of)
    if (!prize) return false
    if (isAccepted(prize)) return true
    return sameSpec(specs.get(candidate.id), candidate.spec) && DELIVERY.outlives(state, prize, specs)
  },
}
