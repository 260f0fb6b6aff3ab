// The engine's checks take turns, in the order in which they came, so that none fails another over a port or a build.

import { unlessAborted } from '../../base/yielding.ts'

export class RunQueue {
  private last = Promise.resolve()

  /** Work that is aborted while it waits gives up its place at once. */
  async inTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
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
