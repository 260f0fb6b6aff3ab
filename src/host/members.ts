import { setTimeout } from 'node:timers/promises'
import { messageOf } from '../base/refusal.ts'
import { isRecord } from '../base/validation.ts'
import type { ProviderFault } from '../engine/campaign/pausing.ts'
import { faultOf } from './faults.ts'
import { need } from './services.ts'
import { reviveChild, startChild, stopChildren, type Child } from './subagents.ts'
import type { Activation, Context } from './types.ts'

export interface Shift extends Child {
  /** Carry on in the member's earlier session. */
  revive: boolean
}

/** Why a session went quiet, for when it did so before its work was done. */
export interface ShiftEnding {
  reason: string
  lost: boolean
  fault?: ProviderFault
}

const QUEUE_POLL_MS = 250

/** A host with a cap of its own refuses the child that is one too many, so we queue for it. */
async function whenAdmitted<Result>(signal: AbortSignal, start: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await start()
    } catch (error) {
      if (!isRecord(error) || error.code !== 'ACTIVATION_LIMIT_REACHED') throw error
      await setTimeout(QUEUE_POLL_MS, undefined, { signal })
    }
  }
}

interface Running {
  error?: string
  fault?: ProviderFault
  end(ending: ShiftEnding): void
}

/** The stop reason proves nothing: an interrupted request is reported as "completed". */
function settle({ error, fault, end }: Running): void {
  end({
    reason: error === undefined ? 'Its session was interrupted.' : `Its session failed: ${error}`,
    lost: false,
    fault,
  })
}

/** Runs members as the lead's continuable children, the only kind that the host can revive. */
export class Members {
  private readonly ctx: Context
  private readonly running = new Map<string, Running>()
  private readonly activations = new Map<string, Activation>()

  constructor(ctx: Context) {
    this.ctx = ctx
    ctx.on('agent/error', ({ agent, error }) => {
      const shift = this.running.get(agent.id)
      if (shift) Object.assign(shift, { error: messageOf(error), fault: faultOf(isRecord(error) && error.failure) })
    })
    ctx.on('subagent/end', ({ id }) => {
      const shift = this.running.get(id)
      if (shift) settle(shift)
    })
  }

  /** Resolves when the member's session has settled. */
  async run(shift: Shift): Promise<ShiftEnding> {
    const { id, revive, signal } = shift
    const { promise: ended, resolve: end } = Promise.withResolvers<ShiftEnding>()
    const running: Running = { end }
    this.running.set(id, running)
    // While the plugin unloads, the host's events no longer reach it.
    const giveUp = (): void => end({ reason: 'It was stopped.', lost: false })
    signal.addEventListener('abort', giveUp, { once: true })
    try {
      const subagents = need(this.ctx, 'subagents')
      const activation = await whenAdmitted(signal, () => (revive ? reviveChild : startChild)(subagents, shift))
      if (activation) void this.hold(id, activation, running)
      return await ended
    } catch (error) {
      return { reason: `Its session could not be started: ${messageOf(error)}`, lost: true }
    } finally {
      signal.removeEventListener('abort', giveUp)
      this.running.delete(id)
    }
  }

  /** A result that rejects, with nobody listening, would end the host's process. */
  private async hold(id: string, activation: Activation, running: Running): Promise<void> {
    this.activations.set(id, activation)
    await activation.result.catch((error: unknown) => (running.error ??= messageOf(error)))
    this.activations.delete(id)
    settle(running)
  }

  /** Stops members with their helpers, and waits until they are gone. */
  async stop(leadId: string, ids: string[]): Promise<void> {
    const [agents, subagents] = [this.ctx.get('agents'), this.ctx.get('subagents')]
    const lead = agents?.get(leadId)
    if (!agents || !subagents || !lead || ids.length === 0) return
    await stopChildren(subagents, lead, new Map(ids.map((id) => [id, this.activations.get(id)])), agents.list())
  }
}
