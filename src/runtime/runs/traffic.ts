// The campaign's calls that write or run something. A check can tell whether any overlapped it, or keep them all out.
import { setTimeout } from 'node:timers/promises'
import { unlessAborted } from '../../base/yielding.ts'

/** How long all calls are held at first for the running ones to end. */
const FIRST_PATIENCE_MS = 2_000

/** Calls that were held for one check get this long to begin, before the next holds them again. */
const LET_THROUGH_MS = 30

export class Traffic {
  /** Each resolves when its call is over. */
  private readonly running = new Set<Promise<void>>()
  private readonly held: string[] = []
  private entered = 0
  private reopened: Promise<void> | undefined
  private letThrough: Promise<void> | undefined

  get isClosed(): boolean {
    return this.reopened !== undefined
  }

  holds(agent: string): boolean {
    return this.held.includes(agent)
  }

  async untilOpen(agent: string, signal?: AbortSignal): Promise<void> {
    this.held.push(agent)
    try {
      while (this.reopened) await unlessAborted(this.reopened, signal)
    } finally {
      this.held.splice(this.held.indexOf(agent), 1)
    }
  }

  /** Call the result when the call is over. Until then, the call must wait for nothing that can be held. */
  async enter(agent: string, signal?: AbortSignal): Promise<() => void> {
    while (this.reopened) await this.untilOpen(agent, signal)
    const { promise: over, resolve } = Promise.withResolvers<void>()
    this.running.add(over)
    this.entered++
    return () => {
      this.running.delete(over)
      resolve()
    }
  }

  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    const leave = await this.enter('')
    return work().finally(leave)
  }

  /** The result says whether any call has run since. */
  watch(): () => boolean {
    const [wasBusy, entered] = [this.running.size > 0, this.entered]
    return () => wasBusy || this.entered > entered
  }

  /** Holds new calls, and does the work once the running ones are over. Only one caller may be here at a time. */
  async alone<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    if (this.letThrough) await this.letThrough
    for (let patience = FIRST_PATIENCE_MS; ; patience *= 2) {
      const { promise: reopened, resolve } = Promise.withResolvers<void>()
      const drained = Promise.all(this.running)
      this.reopened = reopened
      try {
        await unlessAborted(Promise.race([drained, setTimeout(patience, undefined, { ref: false })]), signal)
        if (this.running.size === 0) return await work()
      } finally {
        if (this.held.length > 0) this.letThrough = setTimeout(LET_THROUGH_MS)
        this.reopened = undefined
        resolve()
      }
      // One long command must not stall everybody, and the growing patience keeps later ones from starving the work.
      await unlessAborted(drained, signal)
    }
  }
}
