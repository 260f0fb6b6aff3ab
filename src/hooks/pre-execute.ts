import { asRefusal } from '../base/refusal.ts'
import { suspectOf } from '../engine/files/blame.ts'
import { deedOf, type Deed } from '../host/tool-calls.ts'
import type { Agent, ToolCall } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { Intents } from '../runtime/guard/call-effects.ts'
import { rule } from '../runtime/guard/judge-call.ts'
import { begin, type Watched } from '../runtime/guard/record-call.ts'
import { toolRefusal, toolsHiddenFrom } from '../runtime/guard/tool-rights.ts'

/** A ruling also rests on the disk, so it is reused only where no prompt can have come between the two hooks. */
const RULING_MS = 2

export type WatchedCalls = WeakMap<ToolCall, Watched>

/**
 * `tools/pre-execute` refuses early, so that the user is never asked to permit a call that cannot run. `tools.guard`
 * has the last word: another plugin can skip a listener, and the campaign may have moved during a prompt.
 * `tools/execute` wraps the calls that could not be read in advance in a sweep.
 */
export function installPreExecute(campaigns: Campaigns, watched: WatchedCalls): void {
  const { host } = campaigns.setting
  const intents = new Intents(host)

  host.hideTools((agent) => toolsHiddenFrom(campaigns.at(agent.session)?.state, agent))

  const judge = (call: ToolCall, agent: Agent, deed: Deed, own: Campaign | undefined): Watched | undefined => {
    const concerned = campaigns.concerning(own)
    const [first] = concerned
    if (!first) return undefined
    let judged: Watched = { campaign: first, agent, deed }
    const [earlier, head, now] = [watched.get(call), first.journal.headId, performance.now()]
    const stands = earlier?.basis?.head === head && now - earlier.basis.at < RULING_MS && first.driver !== undefined
    if (stands && concerned.length === 1 && !first.journal.damage) return earlier
    try {
      const refusal = toolRefusal(own, agent, call, deed)
      if (refusal) throw refusal
      const intent = earlier?.intent ?? intents.of(agent, deed)
      const all = concerned.map((campaign): Watched => ({
        campaign,
        agent,
        deed,
        intent,
        ruling: rule(campaign, agent, intent),
        basis: { head, at: now },
      }))
      judged = all.find(({ ruling }) => ruling?.refusal) ?? all[0] ?? judged
    } catch (error) {
      // A command that cannot be read is a matter only for the campaign in the agent's own folder.
      if (first === own) judged.ruling = { writes: [], grants: [], refusal: asRefusal(error) }
    }
    watched.set(call, judged)
    return judged
  }

  host.on('tools/pre-execute', (call, next) => {
    const { agent } = call
    const deed = deedOf(call)
    const refusal = agent && deed && judge(call, agent, deed, campaigns.forCall(agent))?.ruling?.refusal
    return refusal ? { kind: 'deny', reason: refusal.message } : next()
  })

  host.use('tools', (tools) =>
    tools.guard((call) => {
      const { agent } = call
      const deed = deedOf(call)
      if (!agent || !deed) return undefined
      const judged = judge(call, agent, deed, campaigns.forCall(agent))
      if (judged?.ruling?.refusal) return judged.ruling.refusal.message
      try {
        if (judged?.ruling) begin(judged, judged.ruling)
      } catch (error) {
        return asRefusal(error).message
      }
      if (deed.kind === 'shell' || deed.kind === 'code') {
        intents.ran(agent, deed, judged?.intent)
        host.codeStarted(call)
      }
      return undefined
    }),
  )

  campaigns.whileDriving(() =>
    host.on('tools/execute', (call, next) => {
      const { campaign, agent, deed, intent } = watched.get(call) ?? {}
      const lingers = deed?.kind === 'shell' && deed.background
      const unread = intent?.opaque === true || (lingers && intent !== undefined && intent.writes.length > 0)
      if (!agent || !campaign?.driver || !campaign.state?.approved || campaign !== campaigns.at(agent.session))
        return next()
      if (!unread)
        return intent?.writes.length ? campaign.driver.sweeper.awaitTurn(agent.id).then(() => next()) : next()
      return campaign.driver.sweeper.around(suspectOf(campaign.actorOf(agent), call.name), lingers, next)
    }),
  )
}
