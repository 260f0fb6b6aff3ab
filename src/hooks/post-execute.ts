// After a tool call: notes what it left behind, and records it whatever its outcome.
import { suspectOf } from '../engine/files/blame.ts'
import { answersIn } from '../host/answers.ts'
import { blocks } from '../host/messages.ts'
import { wasPromoted } from '../host/tool-calls.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { recordCall, fingerprintOf, type TrackedCall } from '../runtime/guard/record-call.ts'
import { keepOwnerWords } from '../runtime/owner-messages.ts'
import type { TrackedCalls } from './pre-execute.ts'

/**
 * `tools/post-execute` fingerprints what a call left behind, and tells a suspect of a breach in its own result.
 * `tools/result` records the call, being the only hook that sees every outcome.
 */
export function installPostExecute(campaigns: Campaigns, tracked: TrackedCalls): void {
  const { host } = campaigns.hostContext

  campaigns.whileDriving(() =>
    host.on('tools/post-execute', (call, result, next) => {
      const entry = tracked.get(call)
      let notices = ''
      try {
        if (entry) entry.fingerprint = fingerprintOf(entry, call, result)
        // The model never sees the result of a call made from inside a program.
        if (entry?.effects?.opaque && call.parent === undefined) notices = entry.campaign.takeNotices(entry.agent)
      } catch (error) {
        // The call has happened; failing it now would only mislead the agent.
        host.warn(error)
      }
      if (notices === '') return next()
      return next().then((decision) => {
        if (decision.kind === 'block')
          return { ...decision, feedback: [...(decision.feedback ?? []), ...blocks(`\n${notices}`)] }
        const { value: _replaced, ...kept } = decision
        return { ...kept, content: [...(decision.content ?? result.content), ...blocks(`\n${notices}`)] }
      })
    }),
  )

  host.on('tools/result', (call, result) => {
    host.codeEnded(call)
    const { agent } = call
    const entry = tracked.get(call)
    // It holds the whole campaign, and another plugin may keep the call.
    tracked.delete(call)
    if (entry && wasPromoted(result)) keepInView(entry, call.name)
    if (entry) return recordCall(entry, call, result)
    if (agent) keepOwnerWords(campaigns, agent, answersIn(call, result))
    const campaign = result.isError && agent ? campaigns.at(agent.session) : undefined
    if (campaign && agent) recordCall({ campaign, agent }, call, result)
  })
}

/** A command that the host moved to the background on its timeout goes on writing, as a job would. */
function keepInView({ campaign, agent }: TrackedCall, tool: string): void {
  if (!campaign.state?.approved) return
  const suspect = suspectOf(campaign.actorOf(agent, campaign.state), tool)
  campaign.driver?.sweeper
    .around({ suspect, background: true }, () => Promise.resolve())
    .catch((error) => campaign.hostContext.host.warn(error))
}
