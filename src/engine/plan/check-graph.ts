// Whether a plan's ids and dependencies hold together, and fit the work that is already accepted.
import { didYouMean } from '../../base/did-you-mean.ts'
import { plainName } from '../../base/words.ts'
import type { MilestoneSpec } from '../events.ts'
import { isAccepted } from '../milestones/status.ts'
import { trackOf } from '../milestones/track.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'
import { cyclesOf } from './graph.ts'
import { sameSpec } from './spec.ts'

const REPAIR_ID = /^repair-\d+$/i

export function graphProblems(specs: readonly MilestoneSpec[], state: State): string[] {
  const accepted = milestonesOf(state).filter(isAccepted)
  const ids = idsAfter(specs, state)
  const spellings = new Map(accepted.map(({ id }) => [plainName(id), id]))
  const taken = new Set<string>()
  const problems = specs.flatMap(({ id, blocked_by }, index) => {
    const name = plainName(id)
    const isDuplicate = id !== '' && (taken.has(name) || (spellings.get(name) ?? id) !== id)
    const isReserved = REPAIR_ID.test(id) && !spellings.has(name)
    taken.add(name)
    const unknown = blocked_by.filter((dependency) => !ids.has(dependency) || dependency === '')
    return [
      ...(isDuplicate ? [`id: duplicate id "${id}"`] : []),
      ...(isReserved ? [`id: "${id}" is reserved for the engine's own repairs`] : []),
      ...unknown.map((other) => `blocked_by: unknown dependency ${JSON.stringify(other)}${didYouMean(other, ids)}`),
    ].map((problem) => `milestones[${index}].${problem}`)
  })
  return [...problems, ...cyclesOf(specs).map((cycle) => `blocked_by: dependency cycle ${cycle.join(' → ')}`)]
}

/** No plan can change or remove it. */
const isFixed = (state: State, milestone: Milestone): boolean =>
  trackOf(milestone).outlives(state, milestone, new Map())

/** The milestones that can be waited for once such a plan is adopted. */
function idsAfter(specs: readonly MilestoneSpec[], state: State): Set<string> {
  const kept = milestonesOf(state).filter((milestone) => isAccepted(milestone) && isFixed(state, milestone))
  return new Set([...specs, ...kept].map(({ id }) => id))
}

/** Accepted work stays as it was accepted, so a plan that rewrites it would be misread. */
export function conflictsWithProgress(specs: readonly MilestoneSpec[], state: State): string[] {
  return specs.flatMap((spec) => {
    const existing = state.milestones.get(spec.id)
    if (!existing || !trackOf({ spec }).delivers || sameSpec(existing.spec, spec)) return []
    const nextStep = 'leave it out and give the new work a new id'
    if (isAccepted(existing)) return `${spec.id} is accepted and cannot change; ${nextStep}`
    if (!isFixed(state, existing)) return []
    return `${spec.id} competed for ${existing.spec.candidate_of}, which is accepted; ${nextStep}`
  })
}

/** A plan may leave accepted work out and still build on it, which fails once that has been undone. */
export function lostDependencies(specs: readonly MilestoneSpec[], state: State): string[] {
  const ids = idsAfter(specs, state)
  return specs.flatMap(({ id, blocked_by }) =>
    blocked_by.filter((name) => !ids.has(name)).map((name) => `${id} waits for ${name}, which is no longer accepted`),
  )
}
