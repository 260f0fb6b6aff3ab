import { audit, fingerprintOf } from '../runtime/audit.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import type { WatchedCalls } from './pre-execute.ts'

/**
 * `tools/post-execute` fingerprints what a call left behind, before other plugins can rewrite its result.
 * `tools/result` records it, being the only hook that sees every outcome.
 */
export function installPostExecute(campaigns: Campaigns, watched: WatchedCalls): void {
  const { host } = campaigns.setting

  host.on('tools/post-execute', (call, result, next) => {
    const entry = watched.get(call)
    try {
      if (entry) entry.fingerprint = fingerprintOf(entry, result)
    } catch (error) {
      // The call has happened; failing it now would only mislead the agent.
      host.warn(error)
    }
    return next()
  })

  host.on('tools/result', (call, result) => {
    host.codeEnded(call)
    const { agent } = call
    const entry = watched.get(call)
    if (entry) return audit(entry, call, result)
    const campaign = result.isError && agent ? campaigns.at(agent.session) : undefined
    if (campaign && agent) audit({ campaign, agent, deed: undefined, ruling: {} }, call, result)
  })
}
