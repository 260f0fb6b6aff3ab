import { setTimeout } from 'node:timers/promises'
import { isRecord } from '../engine/input.ts'
import type { ProviderFault } from '../engine/pausing.ts'
import { messageOf } from '../engine/refusal.ts'
import { blocks, SOURCE } from './messages.ts'
import { need, SUBAGENT_PROVIDER } from './services.ts'
import type { Agent, Context } from './types.ts'

export interface Shift {
  lead: Agent
  id: string
  label: string
  text: string
  /** Carry on in the member's earlier session. */
  revive: boolean
  /** In place of the lead's model, from the same provider. */
  model?: string
  signal: AbortSignal
}

/** Why a session went quiet, for when it did so before its work was done. */
export interface ShiftEnding {
  reason: string
  lost: boolean
  fault?: ProviderFault
}

const FAULTS: [RegExp, ProviderFault][] = [
  [/^RATE_LIMIT$/, 'busy'],
  [/^(SERVER|TRANSPORT|TIMEOUT|STREAM_CLOSED)$/, 'down'],
  [/^(QUOTA|HTTP_402|AUTH|\w+_CREDENTIAL)$/, 'blocked'],
]

function faultOf(error: unknown): ProviderFault | undefined {
  const code = isRecord(error) && isRecord(error.failure) ? String(error.failure.code) : ''
  return FAULTS.find(([codes]) => codes.test(code))?.[1]
}

const QUEUE_POLL_MS = 250

/** A host with a cap of its own refuses the child that is one too many, so we queue for it. */
async function whenAdmitted(signal: AbortSignal, start: () => Promise<unknown>): Promise<unknown> {
  for (;;) {
    try {
      return await start()
    } catch (error) {
      if (!isRecord(error) || error.code !== 'ACTIVATION_LIMIT_REACHED') throw error
      await setTimeout(QUEUE_POLL_MS, undefined, { signal })
    }
  }
}

/** Runs members as the lead's continuable children, the only kind that the host can revive. */
export class Members {
  private readonly ctx: Context
  private readonly running = new Map<
    string,
    { error?: string; fault?: ProviderFault; end(ending: ShiftEnding): void }
  >()

  constructor(ctx: Context) {
    this.ctx = ctx
    ctx.on('agent/error', ({ agent, error }) => {
      const shift = this.running.get(agent.id)
      if (shift) Object.assign(shift, { error: messageOf(error), fault: faultOf(error) })
    })
    // The stop reason proves nothing: an interrupted request is reported as "completed".
    ctx.on('subagent/end', ({ id }) => {
      const shift = this.running.get(id)
      const reason = shift?.error === undefined ? 'Its session was interrupted.' : `Its session failed: ${shift.error}`
      shift?.end({ reason, lost: false, fault: shift.fault })
    })
  }

  /** Resolves when the member's session has settled. */
  async run({ lead, id, label, text, revive, model, signal }: Shift): Promise<ShiftEnding> {
    const ended = new Promise<ShiftEnding>((end) => this.running.set(id, { end }))
    // While the plugin unloads, the host's events no longer reach it.
    const giveUp = (): void => this.running.get(id)?.end({ reason: 'It was stopped.', lost: false })
    signal.addEventListener('abort', giveUp, { once: true })
    try {
      const subagents = need(this.ctx, 'subagents')
      if (revive)
        await whenAdmitted(signal, () => subagents.followup(lead, id, blocks(text), { source: SOURCE, signal }))
      else {
        // Children ignore the web model picker, so the lead's latest route is passed on.
        const route = lead.session.requestHeader()?.config
        const agentOptions = route
          ? { provider: route.provider, model: model ?? route.model }
          : model
            ? { model }
            : undefined
        const request = { parent: lead, prompt: blocks(text), agentOptions }
        await whenAdmitted(signal, () =>
          subagents.startContinuable({ provider: SUBAGENT_PROVIDER, label, childId: id, signal, request }),
        )
      }
      return await ended
    } catch (error) {
      return { reason: `Its session could not be started: ${messageOf(error)}`, lost: true }
    } finally {
      signal.removeEventListener('abort', giveUp)
      this.running.delete(id)
    }
  }

  /** Stops members with their helpers, and waits until they are gone. */
  async stop(leadId: string, ids: string[]): Promise<void> {
    const lead = this.ctx.get('agents')?.get(leadId)
    if (lead && ids.length > 0) await this.ctx.get('subagents')?.drainContinuableChildren(lead, ids)
  }
}
