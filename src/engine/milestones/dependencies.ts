// What a milestone waits for, and what waits for it.
import { grouped } from '../../base/group-by.ts'
import type { MilestoneSpec } from '../events.ts'
import { milestoneOf, milestonesOf, type Milestone, type State } from '../state.ts'
import { isAbandoned, isAccepted, isSettled } from './status.ts'

export type Readiness = 'ready' | 'waiting' | 'never'

/** Every milestone that waits for this one, directly or through others, nearest first. */
export function dependentsOf<Each extends Milestone>(
  state: { readonly milestones: ReadonlyMap<string, Each> },
  id: string,
): Each[] {
  const edges = milestonesOf(state).flatMap((dependent) => dependent.spec.blocked_by.map((on) => ({ on, dependent })))
  const waitingFor = grouped(edges, ({ on }) => on)
  const found = new Set([milestoneOf(state, id)])
  for (const upstream of found) for (const { dependent } of waitingFor.get(upstream.id) ?? []) found.add(dependent)
  return [...found].slice(1)
}

/** Whether a milestone's dependencies let it start, may yet, or never will. */
export function readinessOf(state: State, { id, spec }: Milestone): Readiness {
  const dependencies = spec.blocked_by.flatMap((name) => state.milestones.get(name) ?? [])
  const candidates = dependencies.filter((each) => each.spec.candidate_of === id)
  const derivations = dependencies.filter((each) => each.spec.derives === id)
  const others = dependencies.filter((each) => !candidates.includes(each) && !derivations.includes(each))
  // Its own candidates need only be over, while its derivation must be there.
  const all = [
    CONDITIONS[spec.when ?? 'all-succeeded'](others),
    CONDITIONS['all-succeeded'](derivations),
    candidates.every(isSettled) ? 'ready' : 'waiting',
  ]
  if (all.includes('never')) return 'never'
  return all.includes('waiting') ? 'waiting' : 'ready'
}

const CONDITIONS: Record<NonNullable<MilestoneSpec['when']>, (dependencies: Milestone[]) => Readiness> = {
  'all-succeeded'(dependencies) {
    if (dependencies.every(isAccepted)) return 'ready'
    return dependencies.some(isAbandoned) ? 'never' : 'waiting'
  },
  'any-succeeded'(dependencies) {
    if (dependencies.length === 0 || dependencies.some(isAccepted)) return 'ready'
    return dependencies.every(isAbandoned) ? 'never' : 'waiting'
  },
  'all-finished'(dependencies) {
    // A parked one has finished, for now.
    return dependencies.every((each) => isSettled(each) || each.status === 'parked') ? 'ready' : 'waiting'
  },
}

/** It has not started, and never can. */
export function isStranded(state: State, milestone: Milestone): boolean {
  return milestone.status === 'pending' && readinessOf(state, milestone) === 'never'
}
