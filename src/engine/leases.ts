import { memberBehind, offDuty, type AgentActor } from './actors.ts'
import type { Event } from './events.ts'
import { isShared } from './gate-rules.ts'
import { isWithin, pathKey, STATE_FOLDER } from './patterns.ts'
import { Refusal } from './refusal.ts'
import { ROLES } from './roles.ts'
import { covers, holdersOf } from './scope.ts'
import { isActive, isSettled, milestoneOf, type Member, type Milestone, type State } from './state.ts'
import { listed } from './text/format.ts'

/** Where a write would really land. `path` is workspace-relative in the workspace, and absolute elsewhere. */
export type WriteTarget =
  { zone: 'workspace'; path: string; key: string } | { zone: 'state' | 'scratch' | 'outside'; path: string }

export interface WriteFacts {
  scratchFolder: string
  isIgnored(path: string): boolean
}

/** A refusal, the milestone that must lease the file first, or undefined to let the write pass as it is. */
export type WriteRuling = Refusal | Milestone | undefined

export function judgeWrite(state: State, actor: AgentActor, target: WriteTarget, facts: WriteFacts): WriteRuling {
  if (target.zone === 'state') {
    const cause = `${target.path} is campaign state, and only the engine writes ${STATE_FOLDER}/.`
    return new Refusal('STATE_PROTECTED', cause, 'Use the teamwork tool: {"action":"help"}.')
  }
  const member = memberBehind(actor)
  if (member) return judgeMemberWrite(state, member, target, facts)
  if (target.zone !== 'workspace' || !state.approved || state.ended || isShared(state, target.key)) return undefined

  const { open, all } = claimsOn(state, target.key)
  if (open[0]) {
    const wait = 'Wait until it is accepted; {"action":"status"} shows progress.'
    return held(target.path, open[0], actor.kind === 'lead' ? `${wait} To change the work, send a new plan.` : wait)
  }
  // Whatever the lead wrote there would pass as reviewed work.
  const accepted = all.find(({ status, isRepair }) => status === 'accepted' && !isRepair)
  if (actor.kind === 'bystander' || !accepted) return undefined
  return held(target.path, accepted, 'It is accepted; to change it, send a new plan with a milestone for the change.')
}

function judgeMemberWrite(state: State, member: Member, target: WriteTarget, facts: WriteFacts): WriteRuling {
  if (member.duty !== 'on') return offDuty()
  if (target.zone === 'scratch') return undefined
  const scratchHint = `Temporary files go in ${facts.scratchFolder}.`
  if (member.role !== 'worker' || member.milestone === null) {
    const nextStep = `Put what you found in your verdict: ${ROLES[member.role].closingCall}. ${scratchHint}`
    return new Refusal('READ_ONLY_ROLE', `A ${member.role} may not change ${target.path}.`, nextStep)
  }
  const own = milestoneOf(state, member.milestone)
  const stay = `Work in your own files (${listed(own.spec.files) || 'none'}), and name what else must change when you submit.`
  const outside = (where: string): Refusal =>
    new Refusal('OUTSIDE_BOUNDARY', `${target.path} is ${where}.`, `${stay} ${scratchHint}`)
  if (target.zone !== 'workspace') return outside('outside the workspace')

  const { key, path } = target
  if (isWithin('.git', key)) return outside("part of the owner's git repository")
  if (state.leases.get(key) === own.id || isShared(state, key)) return undefined
  const { open } = claimsOn(state, key)
  const rivals = open.filter((milestone) => milestone !== own)
  // Two running milestones can declare one file only through a folder named like a file; the first to write gets it.
  if (open.includes(own)) return rivals.some(isActive) ? own : undefined
  if (rivals[0]) return held(path, rivals[0], stay)
  if (facts.isIgnored(path)) return undefined
  return state.approved && covers(state.approved.boundary, key) ? own : outside("outside the plan's boundary")
}

/** The milestones with a claim on a file. `open` holds those whose claim still binds, running ones first. */
function claimsOn(state: State, key: string): { all: Milestone[]; open: Milestone[] } {
  const lessee = state.leases.get(key)
  const all = (lessee === undefined ? holdersOf(state.declared, key) : [lessee]).map((id) => milestoneOf(state, id))
  const open = all.filter((milestone) => !isSettled(milestone))
  return { all, open: open.toSorted((a, b) => Number(isActive(b)) - Number(isActive(a))) }
}

function held(path: string, holder: Milestone, nextStep: string): Refusal {
  return new Refusal('LEASE_HELD', `${path} belongs to milestone ${holder.id}.`, nextStep)
}

/** The leases beyond the plan that a milestone's shelved edits need again, where those files are still free. */
export function leasesToRenew(state: State, milestone: Milestone): Event[] {
  return (milestone.shelved?.shelf ?? []).flatMap(({ path, before }) => {
    const key = pathKey(path, state.foldCase)
    const free = claimsOn(state, key).open.length === 0 && state.approved && covers(state.approved.boundary, key)
    return free && !state.ended ? { type: 'file-leased', milestone: milestone.id, path, origin: before } : []
  })
}

/** Whether a change to this file counts as this running milestone's. */
export function answersFor(state: State, milestone: Milestone, key: string): boolean {
  const lessee = state.leases.get(key)
  return lessee === undefined ? covers(milestone.scope, key) : lessee === milestone.id
}
