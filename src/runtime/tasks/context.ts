// All that a task may use. Once its signal is aborted, it can record nothing.
import { setTimeout } from 'node:timers/promises'
import type { Event, Permissions } from '../../engine/events.ts'
import type { State } from '../../engine/state.ts'
import type { Host } from '../../host/host.ts'
import type { Readings } from '../../host/readings.ts'
import type { Agent } from '../../host/types.ts'
import type { StateFolder } from '../../store/folder.ts'
import type { Tree } from '../../workspace/tree.ts'
import type { Sweeper } from '../authorship/sweeper.ts'
import type { CopyKeeper } from '../copies/keeper.ts'
import type { ScratchSpace } from '../copies/scratch-space.ts'
import type { Records } from '../records.ts'
import type { FirstTries } from '../runs/first-tries.ts'
import type { RunQueue } from '../runs/queue.ts'
import type { Traffic } from '../runs/traffic.ts'

const INTERRUPTION_DELAY_MS = 500

export interface TaskContext {
  host: Host
  lead: Agent
  /** The state folder and its spare copy. */
  folders: StateFolder[]
  ceiling: Permissions | undefined
  tree: Tree
  sweeper: Sweeper
  /** For a move of files, which must be recorded to its end even if the task is aborted. */
  records: Pick<Records, 'current' | 'commit'>
  queue: RunQueue
  firstTries: FirstTries
  traffic: Traffic
  readings: Readings
  scratch: ScratchSpace
  copies: CopyKeeper
  /** Aborted when the scheduler no longer wants the work. */
  signal: AbortSignal
  state(): State
  record(rule: (state: State) => Event[]): void
}

/** A host that is shutting down interrupts everything; without this wait that would use up every repeat. */
export function outwaitShutdown({ signal }: TaskContext): Promise<void> {
  return setTimeout(INTERRUPTION_DELAY_MS, undefined, { signal })
}
