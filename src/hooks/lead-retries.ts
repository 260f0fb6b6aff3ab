// The host gives up on a request after some seconds. For the lead that would end a headless run, and its workers with it.
import { setTimeout } from 'node:timers/promises'
import { backOffMs, leadTriesAgain } from '../engine/campaign/pausing.ts'
import { faultOf } from '../host/faults.ts'
import type { Campaigns } from '../runtime/campaigns.ts'

export function installLeadRetries(campaigns: Campaigns): void {
  const { host } = campaigns.hostContext
  /** By the turn's signal. */
  const retries = new WeakMap<AbortSignal, number>()

  campaigns.whileDriving(() =>
    host.on(
      'agent/request-error',
      async ({ agent, failure, signal }, next) => {
        const action = await next()
        const [campaign, fault] = [campaigns.at(agent.session), faultOf(failure)]
        if (action || !fault || !campaign?.driver || campaign.state?.lead !== agent.id) return action
        const count = retries.get(signal) ?? 0
        if (!leadTriesAgain(campaign.state, fault, count)) return undefined
        retries.set(signal, count + 1)
        // The host looks at the signal itself once this returns.
        await setTimeout(backOffMs(count + 1), undefined, { signal, ref: host.isHeadless }).catch(() => undefined)
        return { kind: 'retry' }
      },
      // After the host's own retries and the fallback model.
      { prepend: true },
    ),
  )
}
