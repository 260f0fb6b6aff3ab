// Keeps long synchronous work from stalling the host, whose event loop the plugin shares.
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
