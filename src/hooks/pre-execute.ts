import { asRefusal } from '../engine/refusal.ts'
import { deedOf, type Deed } from '../host/tool-calls.ts'
import type { Agent, ToolCall } from '../host/types.ts'
import type { Watched } from '../runtime/audit.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { rule, type Ruling } from '../runtime/guard.ts'

export type WatchedCalls = WeakMap<ToolCall, Watched>

/**
 * `tools/pre-execute` refuses early, so that the user is never asked to permit a call that cannot run. `tools.guard`
 * has the last word: another plugin can skip a listener, and the campaign may have moved during a prompt.
 */
export function installPreExecute(campaigns: Campaigns, watched: WatchedCalls): void {
  const { host } = campaigns.setting

  const judge = (call: ToolCall, agent: Agent, deed: Deed, own: Campaign | undefined): Ruling | undefined => {
    let judged: Watched | undefined
    if (own && (own.state || own.journal.damage)) {
      judged = { campaign: own, agent, deed, ruling: rule(own, agent, deed, watched.get(call)?.ruling.target) }
    }
    for (const campaign of judged?.ruling.refusal || deed.kind === 'spawn' ? [] : campaigns.drivenBesides(own)) {
      const ruling = rule(campaign, agent, deed)
      if (ruling.refusal) judged = { campaign, agent, deed, ruling }
    }
    if (judged) watched.set(call, judged)
    return judged?.ruling
  }

  host.on('tools/pre-execute', (call, next) => {
    const { agent } = call
    const deed = deedOf(call)
    const refusal = agent && deed && judge(call, agent, deed, campaigns.of(agent))?.refusal
    return refusal ? { kind: 'deny', reason: refusal.message } : next()
  })

  host.use('tools', (tools) =>
    tools.guard((call) => {
      const { agent } = call
      const deed = deedOf(call)
      if (!agent || !deed) return undefined
      const own = campaigns.at(agent.session)
      // An empty folder has been looked at in this very step.
      if (own?.state) own.refresh()
      const ruling = judge(call, agent, deed, own)
      if (ruling?.refusal) return ruling.refusal.message
      try {
        ruling?.takeLease?.()
      } catch (error) {
        return asRefusal(error).message
      }
      if (deed.kind === 'run') host.codeStarted(call)
      return undefined
    }),
  )
}
