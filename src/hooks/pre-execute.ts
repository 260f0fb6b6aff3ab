import { asRefusal } from '../engine/refusal.ts'
import { deedOf } from '../host/tool-calls.ts'
import type { ToolCall } from '../host/types.ts'
import type { Watched } from '../runtime/audit.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { rule } from '../runtime/guard.ts'

export type WatchedCalls = WeakMap<ToolCall, Watched>

/**
 * `tools/pre-execute` refuses early, so that the user is never asked to permit a call that cannot run. `tools.guard`
 * has the last word: another plugin can skip a listener, and the campaign may have moved during a prompt.
 */
export function installPreExecute(campaigns: Campaigns, watched: WatchedCalls): void {
  const { host } = campaigns.setting

  const judge = (call: ToolCall): Watched | undefined => {
    const { agent } = call
    const deed = deedOf(call)
    if (!agent || !deed) return undefined
    const own = campaigns.of(agent)
    let judged: Watched | undefined
    if (own && (own.state || own.journal.damage))
      judged = { campaign: own, agent, deed, ruling: rule(own, agent, deed) }
    for (const campaign of judged?.ruling.refusal ? [] : campaigns.drivenBesides(own)) {
      const ruling = deed.kind === 'spawn' ? {} : rule(campaign, agent, deed)
      if (ruling.refusal) judged = { campaign, agent, deed, ruling }
    }
    if (judged) watched.set(call, judged)
    return judged
  }

  host.on('tools/pre-execute', (call, next) => {
    const refusal = judge(call)?.ruling.refusal
    return refusal ? { kind: 'deny', reason: refusal.message } : next()
  })

  host.use('tools', (tools) =>
    tools.guard((call) => {
      const ruling = judge(call)?.ruling
      if (ruling?.refusal) return ruling.refusal.message
      try {
        ruling?.takeLease?.()
      } catch (error) {
        return asRefusal(error).message
      }
      if (deedOf(call)?.kind === 'run') host.codeStarted(call)
      return undefined
    }),
  )
}
