// The engine's checks take turns, in the order in which they came, so that none fails another over a port or a build.
import { unlessAborted } from '../../base/yielding.ts'
import { StillBusy } from './traffic.ts'

export class RunQueue {
  private last = Promise.resolve()

  /** Work that has to wait for a long command lets the others by, and then begins again. */
  async inTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await this.once(signal, work)
      } catch (error) {
        if (!(error instanceof StillBusy)) throw error
        await unlessAborted(error.over, signal)
      }
    }
  }

  /** Work that is aborted while it waits gives up its place at once. */
  private async once<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const ahead = this.last
    const { promise: over, resolve } = Promise.withResolvers<void>()
    this.last = ahead.then(() => over)
    try {
      await unlessAborted(ahead, signal)
      return await work()
    } finally {
      resolve()
    }
  }
}
