// Who may write which file.
import { memberBehind, offDuty, type AgentActor } from '../team/actors.ts'
import type { Event, Permissions, Role } from '../events.ts'
import { isWithin, pathKey, STATE_FOLDER } from './globs.ts'
import { coversPath, grantFor, judgeNeed, requestFor, type Holder } from './permissions.ts'
import { isTestMaterial } from '../proof/test-files.ts'
import { Refusal } from '../../base/refusal.ts'
import { closingCall, findRole, WORKER } from '../team/roles.ts'
import { covers, holdersOf } from './path-set.ts'
import {
  isCandidate,
  isActive,
  isSettled,
  milestoneOf,
  milestonesOf,
  type Member,
  type Milestone,
  type State,
} from '../state.ts'

/** Where a write would really land. `path` is workspace-relative in the workspace, and absolute elsewhere. */
export type WriteTarget =
  | { zone: 'workspace'; path: string; key: string; isFolder?: boolean }
  | { zone: 'state' | 'scratch' | 'outside'; path: string }

export interface WriteFacts {
  scratchFolder: string
  /** Where a candidate's copy is, as a scratch path is spelled. */
  copyOf?(candidate: string): string
  ceiling?: Permissions
  isIgnored(path: string): boolean
  /** It was there, and ignored, at approval, so no version of it is saved. */
  wasIgnored(path: string): boolean
}

/** Leave to write, and what must be recorded first. */
export interface Permit {
  /** The milestone that takes a lease on the file. */
  lease?: string
  /** The milestone that is editing a shared file. */
  share?: string
  /** The owner's grant that the write uses. */
  grant?: number
}

const GIT = /(^|\/)\.git(\/|$)/
const FREELY: Permit = {}

export function isShared(state: State, key: string): boolean {
  return state.approved !== undefined && covers(state.approved.shared, key)
}

/** A milestone in a territory is held to that boundary too. */
export function isInBoundary({ approved }: State, key: string, milestone?: Milestone): boolean {
  const territory = approved?.territories.get(milestone?.spec.territory ?? '')
  return (
    approved !== undefined && covers(approved.boundary, key) && !GIT.test(key) && (!territory || covers(territory, key))
  )
}

/** Whether an author's role lets it write this file at all. */
export function mayAuthor({ rights, writes }: Role, path: string): boolean {
  if (!rights.includes('write')) return false
  return !writes || (writes.includes('tests') && isTestMaterial(path)) || coversPath(writes, path)
}

/** Whether the milestone's role, its territory or the pattern keeps it from this file, with no leave from the owner. */
export function isOffLimits(state: State, milestone: Milestone, path: string): boolean {
  const [key, role] = [pathKey(path, state.foldCase), findRole(state, milestone.spec.owner_role ?? WORKER)]
  if (isShared(state, key)) return false
  if (role && !mayAuthor(role, path)) return true
  const isFenced = state.approved?.plan.pattern === 'research' || milestone.spec.territory !== undefined
  return isFenced && !answersFor(state, milestone, key) && !isInBoundary(state, key, milestone)
}

/** The milestones with a claim on a file. `open` holds those whose claim still binds, running ones first. */
export function claimsOn(state: State, key: string): { all: Milestone[]; open: Milestone[] } {
  const lessee = state.leases.get(key)
  const all = (lessee === undefined ? holdersOf(state.declared, key) : [lessee]).map((id) => milestoneOf(state, id))
  const open = all.filter(
    (milestone) => !isSettled(milestone) && (lessee !== undefined || !milestone.released.has(key)),
  )
  return { all, open: open.toSorted((a, b) => Number(isActive(b)) - Number(isActive(a))) }
}

/** Whether a change to this file counts as this running milestone's. */
export function answersFor(state: State, milestone: Milestone, key: string): boolean {
  if (isCandidate(milestone)) return false
  const lessee = state.leases.get(key)
  return lessee === undefined ? covers(milestone.scope, key) && !milestone.released.has(key) : lessee === milestone.id
}

export function holderOf(actor: AgentActor): Holder {
  const member = memberBehind(actor)
  return !member ? null : member.kind === 'author' ? member.milestone : undefined
}

export function judgeWrite(state: State, actor: AgentActor, target: WriteTarget, facts: WriteFacts): Refusal | Permit {
  if (target.zone === 'state') {
    const cause = `${target.path} holds campaign state, and only the engine writes ${STATE_FOLDER}/.`
    return new Refusal('STATE_PROTECTED', cause, 'Leave that folder out, and use the teamwork tool: {"action":"help"}.')
  }
  const member = memberBehind(actor)
  if (member && member.duty !== 'on') return offDuty()
  const barred = member && barredByRole(state, member, target, facts)
  if (barred) return barred
  if (!state.approved || state.ended) return FREELY
  if (target.zone === 'scratch') return judgeScratch(state, actor, target.path, facts)
  const holder = holderOf(actor)
  const limited = actor.kind !== 'bystander' && target.zone === 'workspace'
  const grant = limited ? judgeNeed(state, holder, { domain: 'write', subject: target.path }, facts.ceiling) : undefined
  if (grant instanceof Refusal) return grant
  const ruling = holder
    ? judgeWorker(state, milestoneOf(state, holder), target, facts)
    : judgeOutsider(state, actor, target, facts)
  return ruling instanceof Refusal || grant === undefined ? ruling : { ...ruling, grant }
}

function barredByRole(state: State, member: Member, target: WriteTarget, facts: WriteFacts): Refusal | undefined {
  const { role, kind, milestone } = member
  const refusal = (nextStep: string): Refusal =>
    new Refusal('READ_ONLY_ROLE', `A ${role} may not change ${target.path}.`, nextStep)
  if (kind === 'adviser') return refusal(`Say what should change, and finish with ${closingCall(state, member)}.`)
  if (target.zone === 'scratch') return undefined
  const rules = findRole(state, role)
  const competes = state.milestones.get(milestone ?? '')?.spec.candidate_of !== undefined
  const mayWrite = kind === 'author' && !competes && (!rules || mayAuthor(rules, target.path))
  if (competes && kind === 'author' && /(^|\/)node_modules\//.test(target.path))
    return refusal('Every copy links to the same installed packages, so leave them as they are.')
  if (mayWrite || isDisposable(state, target, facts)) return undefined
  if (kind === 'verifier')
    return refusal(
      `Put what you found in your verdict: ${closingCall(state, member)}. Temporary files go in ${facts.scratchFolder}, and {"action":"isolation"} gives you a copy to change.`,
    )
  if (!competes)
    return refusal(`It writes only ${rules?.writes?.join(', ') ?? 'text'}. Say in your summary what that file needs.`)
  const copy = facts.copyOf?.(milestone ?? '')
  const instead = target.zone === 'workspace' ? `Write ${copy}/${target.path} instead` : `Work in ${copy}`
  return new Refusal(
    'OUTSIDE_BOUNDARY',
    `${milestone} is a candidate, and works in a copy.`,
    `${instead}, and run commands there.`,
  )
}

/** Scratch space is anyone's, but for the candidates' copies. */
function judgeScratch(state: State, actor: AgentActor, path: string, { copyOf }: WriteFacts): Refusal | Permit {
  if (!copyOf || !path.includes(state.id)) return FREELY
  const owner = milestonesOf(state).find(
    (each) => isCandidate(each) && !isSettled(each) && isWithin(copyOf(each.id), path.replaceAll('\\', '/')),
  )
  if (!owner || holderOf(actor) === owner.id) return FREELY
  return held(path, owner, 'Only its author writes there. {"action":"isolation"} gives you a copy to change.')
}

function judgeOutsider(state: State, actor: AgentActor, target: WriteTarget, facts: WriteFacts): Refusal | Permit {
  if (target.zone !== 'workspace' || isShared(state, target.key)) return FREELY
  const { open, all } = claimsOn(state, target.key)
  const [holder] = open
  if (holder && actor.kind === 'bystander') return held(target.path, holder, waitFor(state, holder))
  if (holder) {
    if (holder.takenOver && holder.status === 'working' && holder.prepared) return FREELY
    const mayTake = !holder.takenOver && (holder.status === 'working' || holder.status === 'pending') && state.driver
    const takeOver = `Leave it to its worker, or take the milestone over: {"action":"claim","milestone":"${holder.id}"}`
    return held(target.path, holder, mayTake ? takeOver : waitFor(state, holder))
  }
  if (
    actor.kind !== 'bystander' &&
    state.approved?.plan.pattern === 'research' &&
    !isDisposable(state, target, facts)
  ) {
    const cause = `This campaign is research, so the source is read-only, ${target.path} included.`
    return new Refusal('OUTSIDE_BOUNDARY', cause, 'Tell the owner what should change; another campaign can change it.')
  }
  // Whatever the lead wrote there would pass as reviewed work.
  const accepted = all.find(({ status, isRepair }) => status === 'accepted' && !isRepair)
  if (actor.kind === 'bystander' || !accepted) return FREELY
  return held(target.path, accepted, 'It is accepted; to change it, send a new plan with a milestone for the change.')
}

function waitFor(state: State, holder: Milestone): string {
  if (holder.status === 'parked')
    return 'It is parked: the owner frees the file with /teamwork-reject, or retries it with /teamwork-approve.'
  if (!state.driver)
    return 'No host is running the campaign: the owner can run /teamwork-resume, or /teamwork-end confirm.'
  return 'Wait until it is accepted; {"action":"status"} shows progress.'
}

function judgeWorker(state: State, own: Milestone, target: WriteTarget, facts: WriteFacts): Refusal | Permit {
  const need = { domain: 'write', subject: target.path } as const
  const beyond = (where: string, permit: Permit): Refusal | Permit => {
    const grant = grantFor(state, own.id, need)
    if (grant !== undefined) return { ...permit, grant }
    const nextStep = `Temporary files go in ${facts.scratchFolder}. If it must change, ask the owner: ${requestFor(need)}`
    return new Refusal('OUTSIDE_BOUNDARY', `${target.path} is ${where}.`, nextStep)
  }
  if (target.zone !== 'workspace') return beyond('outside the workspace', FREELY)
  const { key, path } = target
  if (GIT.test(key)) return beyond("part of the owner's git repository", FREELY)
  if (isShared(state, key)) return { share: own.id }

  const { open } = claimsOn(state, key)
  const rivals = open.filter((milestone) => milestone !== own)
  const leased = state.leases.get(key) === own.id
  // Two running milestones can declare one file only through a folder named like a file; the first to write gets it.
  if (open.includes(own) && !leased) return rivals.some(isActive) ? { lease: own.id } : FREELY
  if (rivals[0]) return held(path, rivals[0], `Ask for it: ${JSON.stringify({ action: 'request', file: path })}`)
  if (!leased && facts.isIgnored(path))
    return holdsSecrets(state, path, facts)
      ? beyond("the owner's, may not be read, and could not be restored", FREELY)
      : FREELY
  const permit = leased && own.origins.has(path) ? FREELY : { lease: own.id }
  const planned = (leased || own.released.has(key)) && covers(state.declared, key)
  if (planned || isInBoundary(state, key, own)) return permit
  if (state.approved?.plan.pattern === 'research') return beyond('read-only, since this campaign is research', permit)
  return beyond(
    isInBoundary(state, key) ? `outside territory ${own.spec.territory}` : "outside the plan's boundary",
    permit,
  )
}

function holdsSecrets(state: State, path: string, facts: WriteFacts): boolean {
  return (
    judgeNeed(state, undefined, { domain: 'read', subject: path }, facts.ceiling) !== undefined &&
    facts.wasIgnored(path)
  )
}

/** Build output and the like, which running a project's checks rewrites. */
function isDisposable(state: State, target: WriteTarget, facts: WriteFacts): boolean {
  if (
    target.zone !== 'workspace' ||
    target.path === '' ||
    GIT.test(target.key) ||
    claimsOn(state, target.key).all.length > 0
  )
    return false
  return facts.isIgnored(target.path) && !holdsSecrets(state, target.path, facts)
}

export function held(path: string, holder: Milestone, nextStep: string): Refusal {
  return new Refusal('LEASE_HELD', `${path} belongs to milestone ${holder.id}.`, nextStep)
}

/** The leases beyond the plan that a milestone's shelved edits need again, where those files are still free. */
export function leasesToRenew(state: State, milestone: Milestone): Event[] {
  return (state.ended ? [] : (milestone.shelved?.shelf ?? [])).flatMap(({ path, before }): Event[] => {
    const key = pathKey(path, state.foldCase)
    const taken = { milestone: milestone.id, path, origin: before }
    if (isShared(state, key)) return [{ type: 'shared-file-edited', ...taken }]
    const { open } = claimsOn(state, key)
    return open.includes(milestone) || open.some(isActive) ? [] : [{ type: 'file-leased', ...taken }]
  })
}

/** Whether `from` waits, through any chain of requests, for a file that `to` holds. */
function waitsFor(state: State, from: Milestone, to: Milestone, seen = new Set<Milestone>()): boolean {
  if (from === to) return true
  if (seen.has(from)) return false
  seen.add(from)
  const holders = [...from.requests.keys()].flatMap((key) => claimsOn(state, key).open.filter(isActive))
  return holders.some((holder) => waitsFor(state, holder, to, seen))
}

/** Why a request for this file could never be met, if its holder is itself waiting for the one who asks. */
export function requestCycle(state: State, own: Milestone, path: string): Refusal | undefined {
  const holder = claimsOn(state, pathKey(path, state.foldCase)).open.find(
    (milestone) => milestone !== own && isActive(milestone),
  )
  if (!holder || !waitsFor(state, holder, own)) return undefined
  const cause = `${holder.id} holds ${path} and is itself waiting for one of your files.`
  const nextStep = `Finish without it and say in your summary what ${path} needs; ${holder.id} then gets your files.`
  return new Refusal('REQUEST_CYCLE', cause, nextStep)
}

/** Shared by the plan, or a manifest that an unfinished milestone's install has written and nobody holds. */
export function isInCommonUse(state: State, key: string): boolean {
  if (isShared(state, key)) return true
  return (
    milestonesOf(state).some((each) => isActive(each) && each.sharedEdits.has(key)) &&
    claimsOn(state, key).open.length === 0
  )
}
