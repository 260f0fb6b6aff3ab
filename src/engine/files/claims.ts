// Whose a file is. These only answer questions; judge-write.ts rules on writes.
import { pathKey } from '../../base/paths.ts'
import type { Role } from '../events.ts'
import { isActive, isSettled } from '../milestones/status.ts'
import { trackOf } from '../milestones/track.ts'
import { isTestMaterial } from '../proof/test-files.ts'
import { milestoneOf, milestonesOf, type Milestone, type State } from '../state.ts'
import { writerOf, type AgentActor } from '../team/actors.ts'
import { findRole, WORKER } from '../team/roles.ts'
import { covers, holdersOf } from './path-set.ts'
import { coversPath } from './permissions.ts'

const GIT = /(^|\/)\.git(\/|$)/

export const isGitRecord = (key: string): boolean => GIT.test(key)

export function isShared(state: State, key: string): boolean {
  return state.approved !== undefined && covers(state.approved.shared, key)
}

/** A milestone in a territory is held to that boundary too. */
export function isInBoundary({ approved }: State, key: string, milestone?: Milestone): boolean {
  if (!approved || isGitRecord(key) || !covers(approved.boundary, key)) return false
  const name = milestone?.spec.territory
  const territory = name === undefined ? undefined : approved.territories.get(name)
  return !territory || covers(territory, key)
}

/** Whether an author's role lets it write this file at all. */
export function mayAuthor({ rights, writes }: Role, path: string): boolean {
  if (!rights.includes('write')) return false
  return !writes || (writes.includes('tests') && isTestMaterial(path)) || coversPath(writes, path)
}

/** Whether the milestone's role, its territory or the pattern keeps it from this file, unless the owner grants it. */
export function isOffLimits(state: State, milestone: Milestone, path: string): boolean {
  const key = pathKey(path, state.foldCase)
  if (isShared(state, key)) return false
  const role = findRole(state, milestone.spec.owner_role ?? WORKER)
  if (role && !mayAuthor(role, path)) return true
  const isFenced = isResearch(state) || milestone.spec.territory !== undefined
  return isFenced && !answersFor(state, milestone, key) && !isInBoundary(state, key, milestone)
}

export const isResearch = ({ approved }: State): boolean => approved?.plan.pattern === 'research'

/** The milestones with a claim on a file. `open` holds those whose claim still binds, running ones first. */
export function claimsOn(state: State, key: string): { all: Milestone[]; open: Milestone[] } {
  const lessee = state.leases.get(key)
  const all = (lessee === undefined ? holdersOf(state.declared, key) : [lessee]).map((id) => milestoneOf(state, id))
  const open = all.filter(
    (milestone) => !isSettled(milestone) && (lessee !== undefined || !milestone.released.has(key)),
  )
  return { all, open: open.toSorted((a, b) => Number(isActive(b)) - Number(isActive(a))) }
}

/** Whether a change to this file in the workspace counts as this running milestone's. */
export function answersFor(state: State, milestone: Milestone, key: string): boolean {
  if (!trackOf(milestone).delivers) return false
  const lessee = state.leases.get(key)
  return lessee === undefined ? covers(milestone.paths, key) && !milestone.released.has(key) : lessee === milestone.id
}

/** Shared by the plan, or a manifest that an unfinished milestone's install has written and nobody holds. */
export function isInCommonUse(state: State, key: string): boolean {
  if (isShared(state, key)) return true
  const isInstalledInto = milestonesOf(state).some((each) => isActive(each) && each.sharedEdits.has(key))
  return isInstalledInto && claimsOn(state, key).open.length === 0
}

/** Whether the actor writes for the milestone that holds this file. Permission to write a free file is not enough. */
export function holdsFile(state: State, actor: AgentActor, path: string): boolean {
  const writer = writerOf(actor)
  const isItsAuthor = ({ id, takenOver }: Milestone): boolean =>
    takenOver
      ? writer.kind === 'lead' && actor.kind !== 'bystander'
      : writer.kind === 'author' && writer.milestone === id
  return claimsOn(state, pathKey(path, state.foldCase)).open.some(isItsAuthor)
}
