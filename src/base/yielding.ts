// Keeps long synchronous work from stalling the host, whose event loop the plugin shares.
import { addAbortListener } from 'node:events'
import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 5

/** Gives the host a turn before a step that cannot be sliced. */
export const yieldToHost = (): Promise<void> => setImmediate()

/** Synchronous file calls are several times faster than async ones; this runs them without stalling the host. */
export async function eachPaced<Item>(items: Iterable<Item>, work: (item: Item) => void): Promise<void> {
  let deadline = performance.now() + SLICE_MS
  for (const item of items) {
    work(item)
    if (performance.now() < deadline) continue
    await setImmediate()
    deadline = performance.now() + SLICE_MS
  }
}

/** Stops waiting, with the signal's reason, once that is aborted. */
export async function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  signal?.throwIfAborted()
  const { promise: aborted, reject } = Promise.withResolvers<never>()
  const listener = signal && addAbortListener(signal, () => reject(signal.reason))
  return Promise.race([work, aborted]).finally(() => listener?.[Symbol.dispose]())
}
