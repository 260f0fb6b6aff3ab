// Asking for another milestone's file, or for a permission, and handing a file over once it is free.
import { pathKey } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import { requireOpen } from '../campaign/ending.ts'
import { queueDecision, waitingDecisions } from '../decisions/queue.ts'
import type { Event, Need } from '../events.ts'
import { isActive } from '../milestones/status.ts'
import { requireInWorkspace } from '../milestones/track.ts'
import type { Milestone, State } from '../state.ts'
import { writerOf, type AgentActor } from '../team/actors.ts'
import { inboxOf, notify } from '../team/inbox.ts'
import { claimsOn } from './claims.ts'
import { isSameNeed } from './permissions.ts'

/** Queues for a file that another milestone claims. */
export function requestFile(state: State, own: Milestone, path: string): Event[] {
  requireInWorkspace(own, 'lease')
  const cycle = requestCycle(state, own, path)
  if (cycle) throw cycle
  return own.requests.has(pathKey(path, state.foldCase)) ? [] : [{ type: 'file-requested', milestone: own.id, path }]
}

export function requestRight(state: State, actor: AgentActor, need: Need, why: string | undefined): Event[] {
  requireOpen(state)
  const writer = writerOf(actor)
  const milestone = writer.kind === 'author' ? writer.milestone : null
  const isAsked = waitingDecisions(state, 'scope').some(
    (asked) => asked.milestone === milestone && isSameNeed(asked.need, need),
  )
  return isAsked ? [] : [queueDecision(state, { kind: 'scope', milestone, need, why })]
}

/** Gives a requested file to the first in line, once no other running milestone has it. */
export function handOver(state: State, active: readonly Milestone[]): Event[] {
  for (const milestone of active.filter(({ leaving }) => !leaving)) {
    const inbox = inboxOf(milestone.id)
    for (const [key, path] of milestone.requests) {
      // An earlier hand-over can leave two milestones waiting for each other.
      const cycle = requestCycle(state, milestone, path)
      if (cycle) return [{ type: 'file-released', milestone: milestone.id, path }, notify(inbox, cycle.message)]
      if (otherHolders(state, milestone, key).length > 0) continue
      const news = notify(inbox, `${path} is yours now. Read it before you edit it.`)
      return [{ type: 'file-handed-over', milestone: milestone.id, path }, news]
    }
  }
  return []
}

function otherHolders(state: State, own: Milestone, key: string): Milestone[] {
  return claimsOn(state, key).open.filter((milestone) => milestone !== own && isActive(milestone))
}

/** Whether `from` waits, through any chain of requests, for a file that `to` holds. */
function waitsFor(state: State, from: Milestone, to: Milestone): boolean {
  const chain = new Set([from])
  for (const waiter of chain) {
    for (const key of waiter.requests.keys()) for (const holder of otherHolders(state, waiter, key)) chain.add(holder)
  }
  return chain.has(to)
}

/** Why a request for this file could never be met, if its holder is itself waiting for the one who asks. */
function requestCycle(state: State, own: Milestone, path: string): Refusal | undefined {
  const [holder] = otherHolders(state, own, pathKey(path, state.foldCase))
  if (!holder || !waitsFor(state, holder, own)) return undefined
  const cause = `${holder.id} holds ${path} and is itself waiting for one of your files.`
  const nextStep = `Finish without it and say in your summary what ${path} needs; ${holder.id} then gets your files.`
  return new Refusal('REQUEST_CYCLE', cause, nextStep)
}
