import { memberBehind } from '../engine/actors.ts'
import { tokensExhausted } from '../engine/budget.ts'
import type { Member, State } from '../engine/state.ts'
import { progressNote } from '../engine/text/charter.ts'
import { message } from '../host/messages.ts'
import type { Agent } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'

// Enough to read a refusal and say goodbye, too few to loop on it.
const GRACE_STEPS = 3

/** `agent/pre-step`: tells a lead that is awake what has changed, and stops members that have nothing left to do. */
export function installPreStep(campaigns: Campaigns): void {
  const lastNote = new WeakMap<Agent, string>()
  const graceUsed = new WeakMap<Agent, number>()

  const mayStep = (campaign: Campaign, state: State, agent: Agent, member: Member, step: number): boolean => {
    // A rejected step loses its messages, so the first, which carries the brief, always goes ahead.
    if (member.duty === 'dismissed' || (step > 1 && tokensExhausted(state))) return false
    if (member.duty === 'on' && campaign.driver && !campaign.journal.damage) return true
    graceUsed.set(agent, (graceUsed.get(agent) ?? 0) + 1)
    return (graceUsed.get(agent) ?? 0) <= GRACE_STEPS
  }

  campaigns.setting.host.on('agent/pre-step', async ({ agent, step }, next) => {
    const campaign = campaigns.at(agent.session)
    const state = campaign?.state
    if (!campaign || !state) return next()
    const actor = campaign.actorOf(agent, state)
    const member = memberBehind(actor)
    if (member) return mayStep(campaign, state, agent, member, step) ? next() : { kind: 'reject' }

    const decision = await next()
    if (actor.kind !== 'lead' || decision.kind === 'reject' || !state.approved || state.ended) return decision
    const note = campaign.standing?.message ?? progressNote(state)
    if (lastNote.get(agent) === note) return decision
    lastNote.set(agent, note)
    return { ...decision, messages: [...decision.messages, message(note)] }
  })
}
