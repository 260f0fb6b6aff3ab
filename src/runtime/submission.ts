// Handing work in. An author first hears of any file that its scripts changed beyond the plan, and can then act on it.
import { pathKey } from '../base/paths.ts'
import { isWaiting } from '../engine/decisions/queue.ts'
import type { Measurement } from '../engine/events.ts'
import { isByproduct } from '../engine/files/changes.ts'
import { authoredBy, submitWork } from '../engine/milestones/authors.ts'
import { unplannedFiles } from '../engine/patches/patches.ts'
import { milestoneOf, type Milestone, type State } from '../engine/state.ts'
import type { AgentActor } from '../engine/team/actors.ts'
import { hasHelper } from '../engine/team/members.ts'
import type { Agent } from '../host/types.ts'
import { Campaign } from './campaign.ts'
import { measurementOf } from './measure.ts'

const heard = new WeakMap<Milestone, Set<string>>()

/** The summaries of authors who have submitted and are still reading the answer. */
export const offers = new WeakMap<Agent, string>()

/** The unplanned files that it did not write by name, and has not been told of yet. They count as told now. */
export function takeSurprises(state: State, own: Milestone, measured: Measurement): string[] {
  const told = heard.get(own) ?? new Set()
  heard.set(own, told)
  const surprises = unplannedFiles(state, own, measured).filter((path) => {
    const key = pathKey(path, state.foldCase)
    const isKnown = own.leases.has(key) || own.sharedEdits.has(key) || state.breaches.get(key)?.ambiguous === false
    return !isKnown && !told.has(path) && !isByproduct(state, path)
  })
  for (const path of surprises) told.add(path)
  return surprises
}

/** What a member that has been shown a failure beside others submitted, unless it is waiting for something now. */
function summaryUnderLook(state: State, actor: AgentActor): string | undefined {
  if (actor.kind !== 'member' || actor.member.kind !== 'author' || actor.member.duty !== 'on') return undefined
  const own = milestoneOf(state, actor.member.milestone)
  return own.looks.length > 0 && !isWaiting(state, own) && !hasHelper(state, actor.member) ? own.summary : undefined
}

/** An author that ends its turn after that answer, or after such a look, has let its submission stand. */
export async function confirmOffer(campaign: Campaign, agent: Agent): Promise<void> {
  const summary = offers.get(agent) ?? summaryUnderLook(campaign.current(), campaign.actorOf(agent))
  offers.delete(agent)
  const { driver } = campaign
  if (summary === undefined || !driver) return
  await driver.sweeper.walk()
  campaign.commit((state) => {
    const actor = campaign.actorOf(agent, state)
    if (actor.kind !== 'member' || actor.member.duty !== 'on' || campaign.haltReason) return []
    return submitWork(state, actor, summary, measurementOf(driver.tree, state, authoredBy(state, actor), summary))
  })
}
