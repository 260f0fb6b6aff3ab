import { setTimeout } from 'node:timers/promises'
import type { Event } from '../engine/events.ts'
import type { State } from '../engine/state.ts'
import type { Host } from '../host/host.ts'
import type { Agent } from '../host/types.ts'
import type { StateFolder } from '../store/folder.ts'
import type { Tree } from '../workspace/tree.ts'

const INTERRUPTION_DELAY_MS = 500

/** What a piece of outside work runs with. */
export interface TaskContext {
  host: Host
  lead: Agent
  folder: StateFolder
  tree: Tree
  scratchFolder: string
  /** Aborted when the scheduler no longer wants the work. */
  signal: AbortSignal
  state(): State
  record(rule: (state: State) => Event[]): Promise<void>
}

/** A host that is shutting down interrupts everything; without this wait that would use up every repeat. */
export function outwaitShutdown({ signal }: TaskContext): Promise<void> {
  return setTimeout(INTERRUPTION_DELAY_MS, undefined, { signal })
}
