// The ruling on one write: a permit that says what must be recorded first, or a refusal.
import { isWithin, STATE_FOLDER } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Need, Permissions } from '../events.ts'
import { isAccepted, isActive, isSettled } from '../milestones/status.ts'
import { trackOf } from '../milestones/track.ts'
import { milestoneOf, milestonesOf, type Member, type Milestone, type State } from '../state.ts'
import { memberBehind, offDuty, writerOf, type AgentActor, type Writer } from '../team/actors.ts'
import { closingCall, roleOf } from '../team/roles.ts'
import { claimsOn, isGitRecord, isInBoundary, isResearch, isShared, mayAuthor } from './claims.ts'
import { covers } from './path-set.ts'
import { grantFor, isReadDenied, judgeNeed, requestFor } from './permissions.ts'

interface WorkspaceTarget {
  zone: 'workspace'
  path: string
  key: string
  isFolder?: boolean
}

/** Where a write would really land. `path` is workspace-relative in the workspace, and absolute elsewhere. */
export type WriteTarget = WorkspaceTarget | { zone: 'state' | 'scratch' | 'outside'; path: string }

/** What only the disk and the host can tell. */
export interface WriteFacts {
  scratchFolder: string
  /** Where a candidate's copy is, as a scratch path is spelled. */
  copyOf(candidate: string): string
  ceiling?: Permissions
  isIgnored(path: string): boolean
  /** It was there, and ignored, at approval, so no version of it is saved. */
  wasIgnored(path: string): boolean
}

export interface Permit {
  /** The milestone that takes a lease on the file. */
  lease?: string
  /** The milestone that is editing a shared file. */
  share?: string
  /** The owner's grant that the write uses. */
  grant?: number
}

const FREELY: Permit = {}

export function judgeWrite(state: State, actor: AgentActor, target: WriteTarget, facts: WriteFacts): Refusal | Permit {
  if (target.zone === 'state') {
    const cause = `${target.path} holds campaign state, and only the engine writes ${STATE_FOLDER}/.`
    return new Refusal('STATE_PROTECTED', cause, 'Leave that folder out, and use the teamwork tool: {"action":"help"}.')
  }
  const member = memberBehind(actor)
  const barred = member && barOn(state, member, target, facts)
  if (barred) return barred
  if (!state.approved || state.ended) return FREELY
  const writer = writerOf(actor)
  if (target.zone === 'scratch') return judgeScratch(state, writer, target.path, facts)

  const isLimited = actor.kind !== 'bystander' && target.zone === 'workspace'
  const allowance = isLimited ? judgeNeed(state, writer, writing(target), facts.ceiling) : FREELY
  if (allowance instanceof Refusal) return allowance
  const ruling =
    writer.kind === 'author'
      ? judgeAuthor(state, milestoneOf(state, writer.milestone), target, facts)
      : judgeOutsider(state, actor, target, facts)
  return ruling instanceof Refusal || allowance.grant === undefined ? ruling : { ...ruling, ...allowance }
}

const writing = ({ path }: WriteTarget): Need => ({ domain: 'write', subject: path })

/** Why this member may not write there, whoever holds the file. */
function barOn(state: State, member: Member, target: WriteTarget, facts: WriteFacts): Refusal | undefined {
  if (member.duty !== 'on') return offDuty()
  if (member.kind === 'adviser')
    return readOnly(member, target, `Say what should change, and finish with ${closingCall(state, member)}.`)
  if (target.zone === 'scratch') return undefined
  if (member.kind === 'verifier') {
    if (isDisposable(state, target, facts)) return undefined
    const room = `Temporary files go in ${facts.scratchFolder}, and {"action":"isolation"} gives you a copy to change.`
    return readOnly(member, target, `Put what you found in your verdict: ${closingCall(state, member)}. ${room}`)
  }
  const own = milestoneOf(state, member.milestone)
  if (!trackOf(own).delivers) return barOnCandidate(state, member, own, target, facts)
  const role = roleOf(state, member.role)
  if (mayAuthor(role, target.path) || isDisposable(state, target, facts)) return undefined
  const nextStep = `It writes only ${role.writes?.join(', ') ?? 'text'}. Say in your summary what that file needs.`
  return readOnly(member, target, nextStep)
}

function readOnly({ role }: Member, { path }: WriteTarget, nextStep: string): Refusal {
  return new Refusal('READ_ONLY_ROLE', `A ${role} may not change ${path}.`, nextStep)
}

function barOnCandidate(
  state: State,
  author: Member,
  { id }: Milestone,
  target: WriteTarget,
  facts: WriteFacts,
): Refusal | undefined {
  if (/(^|\/)node_modules\//.test(target.path))
    return readOnly(author, target, `Your copy has its own installed packages, in ${facts.copyOf(id)}.`)
  if (isDisposable(state, target, facts)) return undefined
  const copy = facts.copyOf(id)
  const instead = target.zone === 'workspace' ? `Write ${copy}/${target.path} instead` : `Work in ${copy}`
  const cause = `${id} is a candidate, and works in a copy.`
  return new Refusal('OUTSIDE_BOUNDARY', cause, `${instead}, and run commands there.`)
}

/** Scratch space is anyone's, but for the candidates' copies. */
function judgeScratch(state: State, writer: Writer, path: string, facts: WriteFacts): Refusal | Permit {
  if (!path.includes(state.id)) return FREELY
  const spelled = path.replaceAll('\\', '/')
  const owner = milestonesOf(state).find(
    (each) => !trackOf(each).delivers && !isSettled(each) && isWithin(facts.copyOf(each.id), spelled),
  )
  if (!owner || (writer.kind === 'author' && writer.milestone === owner.id)) return FREELY
  return held(path, owner, 'Only its author writes there. {"action":"isolation"} gives you a copy to change.')
}

/** For the lead, its helpers and other chats, who take no leases. */
function judgeOutsider(state: State, actor: AgentActor, target: WriteTarget, facts: WriteFacts): Refusal | Permit {
  if (target.zone !== 'workspace' || isShared(state, target.key)) return FREELY
  const { open, all } = claimsOn(state, target.key)
  const [holder] = open
  if (actor.kind === 'bystander') return holder ? held(target.path, holder, waitFor(state, holder)) : FREELY
  if (holder) return judgeLeadInHeldFile(state, holder, target.path)
  if (isResearch(state) && !isDisposable(state, target, facts)) {
    const cause = `This campaign is research, so the source is read-only, ${target.path} included.`
    return new Refusal('OUTSIDE_BOUNDARY', cause, 'Tell the owner what should change; another campaign can change it.')
  }
  // Whatever the lead wrote there would pass as reviewed work.
  const accepted = all.find((milestone) => isAccepted(milestone) && !milestone.isRepair)
  if (!accepted) return FREELY
  return held(target.path, accepted, 'It is accepted; to change it, send a new plan with a milestone for the change.')
}

function judgeLeadInHeldFile(state: State, holder: Milestone, path: string): Refusal | Permit {
  const { takenOver, status, prepared, id } = holder
  if (takenOver && status === 'working' && prepared) return FREELY
  const mayTakeOver = !takenOver && (status === 'working' || status === 'pending') && state.driver !== undefined
  if (!mayTakeOver) return held(path, holder, waitFor(state, holder))
  return held(
    path,
    holder,
    `Leave it to its worker, or take the milestone over: {"action":"claim","milestone":"${id}"}`,
  )
}

function waitFor(state: State, holder: Milestone): string {
  if (holder.status === 'parked')
    return 'It is parked: the owner frees the file with /teamwork-reject, or retries it with /teamwork-approve.'
  if (!state.driver)
    return 'No host is running the campaign: the owner can run /teamwork-resume, or /teamwork-end confirm.'
  return 'Wait until it is accepted; {"action":"status"} shows progress.'
}

function judgeAuthor(state: State, own: Milestone, target: WriteTarget, facts: WriteFacts): Refusal | Permit {
  const ifGranted = (where: string, permit: Permit): Refusal | Permit => {
    const grant = grantFor(state, own.id, writing(target))
    if (grant !== undefined) return { ...permit, grant }
    const nextStep = `Temporary files go in ${facts.scratchFolder}. If it must change, ask the owner: ${requestFor(writing(target))}`
    return new Refusal('OUTSIDE_BOUNDARY', `${target.path} is ${where}.`, nextStep)
  }
  if (target.zone !== 'workspace') return ifGranted('outside the workspace', FREELY)
  const { key, path } = target
  if (isGitRecord(key)) return ifGranted("part of the owner's git repository", FREELY)
  if (isShared(state, key)) return { share: own.id }

  const { open } = claimsOn(state, key)
  const rivals = open.filter((milestone) => milestone !== own)
  const isLeased = state.leases.get(key) === own.id
  // Two running milestones can declare one file only through a folder named like a file; the first to write gets it.
  if (open.includes(own) && !isLeased) return rivals.some(isActive) ? { lease: own.id } : FREELY
  if (rivals[0]) return held(path, rivals[0], `Ask for it: ${JSON.stringify({ action: 'request', file: path })}`)
  if (!isLeased && facts.isIgnored(path)) {
    if (!holdsSecrets(state, path, facts)) return FREELY
    return ifGranted("the owner's, may not be read, and could not be restored", FREELY)
  }
  const permit = isLeased && own.origins.has(path) ? FREELY : { lease: own.id }
  const isPlanned = (isLeased || own.released.has(key)) && covers(state.declared, key)
  return isPlanned || isInBoundary(state, key, own) ? permit : ifGranted(fenceAround(state, own, key), permit)
}

function fenceAround(state: State, { spec }: Milestone, key: string): string {
  if (isResearch(state)) return 'read-only, since this campaign is research'
  return isInBoundary(state, key) ? `outside territory ${spec.territory}` : "outside the plan's boundary"
}

function holdsSecrets(state: State, path: string, facts: WriteFacts): boolean {
  return isReadDenied(state, path, facts.ceiling) && facts.wasIgnored(path)
}

/** Build output and the like, which running a project's checks rewrites. */
function isDisposable(state: State, target: WriteTarget, facts: WriteFacts): boolean {
  if (target.zone !== 'workspace' || target.path === '' || isGitRecord(target.key)) return false
  if (claimsOn(state, target.key).all.length > 0) return false
  return facts.isIgnored(target.path) && !holdsSecrets(state, target.path, facts)
}

function held(path: string, holder: Milestone, nextStep: string): Refusal {
  return new Refusal('LEASE_HELD', `${path} belongs to milestone ${holder.id}.`, nextStep)
}
