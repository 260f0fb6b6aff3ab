// The campaign's calls that write or run something. A check can tell whether any overlapped it, or keep them all out.
import { setTimeout } from 'node:timers/promises'
import { unlessAborted } from '../../base/yielding.ts'

/** How long all calls are held at first for the running ones to end. */
const FIRST_PATIENCE_MS = 2_000
const POLL_MS = 5

/** Calls that were held for one check get this long to begin, before the next holds them again. */
const LET_THROUGH_MS = 30

export class StillBusy extends Error {
  /** Resolves when it is worth trying again. */
  readonly over: Promise<unknown>

  constructor(calls: Promise<void>[]) {
    super('A command is still running.')
    this.over = Promise.all(calls)
  }
}

export class Traffic {
  /** Each resolves when its call is over. A program that makes calls of its own is listed with its agent. */
  private readonly running = new Map<Promise<void>, string | undefined>()
  private readonly held: string[] = []
  private slow: Promise<void>[] = []
  private patienceMs = FIRST_PATIENCE_MS
  private entered = 0
  private reopened: Promise<void> | undefined
  private letThrough: Promise<void> | undefined

  get isClosed(): boolean {
    return this.reopened !== undefined
  }

  /** A program whose own call is being held does nothing meanwhile. */
  private get isQuiet(): boolean {
    return [...this.running.values()].every((agent) => agent !== undefined && this.holds(agent))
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

  /** Call the result when the call is over. Only one that `makesCalls` may wait for anything that can be held. */
  async enter(agent: string, signal?: AbortSignal, makesCalls = false): Promise<() => void> {
    while (this.reopened) await this.untilOpen(agent, signal)
    const { promise: over, resolve } = Promise.withResolvers<void>()
    this.running.set(over, makesCalls ? agent : undefined)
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

  /**
   * Holds new calls, and does the work once the running ones are over. One long command must not stall everybody, so it
   * throws `StillBusy` after a while, and waits longer each time so that later ones cannot starve the work.
   */
  async alone<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    if (this.letThrough) await this.letThrough
    if (this.slow.some((call) => this.running.has(call))) throw new StillBusy(this.slow)
    const { promise: reopened, resolve } = Promise.withResolvers<void>()
    this.reopened = reopened
    try {
      const until = performance.now() + this.patienceMs
      while (!this.isQuiet && performance.now() < until) await setTimeout(POLL_MS, undefined, { signal })
      this.patienceMs = this.isQuiet ? FIRST_PATIENCE_MS : 2 * this.patienceMs
      if (this.isQuiet) return await work()
      this.slow = [...this.running.keys()]
      throw new StillBusy(this.slow)
    } finally {
      if (this.held.length > 0) this.letThrough = setTimeout(LET_THROUGH_MS)
      this.reopened = undefined
      resolve()
    }
  }
}
