// What the moves that touch both the journal and the files need, whether a host or the command line makes them.
import { Refusal } from '../base/refusal.ts'
import type { Event } from '../engine/events.ts'
import type { State } from '../engine/state.ts'
import { presenceOf } from '../store/liveness.ts'
import { hasSnapshot, type Tree } from '../workspace/tree.ts'
import type { HostContext } from './host-context.ts'

export type Rule = (state: State) => Event[]

export interface Workspace {
  tree: Tree
  /** Only a host that is driving follows who changes what. */
  sweeper?: {
    sweep(reach: 'everything'): Promise<void>
    moving<Result>(paths: string[], work: () => Promise<Result>): Promise<Result>
  }
}

export interface Records {
  /** The state, or the refusal that explains why there is none to act on. */
  current(): State
  commit(rule: Rule): Event[]
  /** Throws if another process is running the campaign, or its saved content is not here. */
  workspace(): Workspace
}

/** The records as a host keeps them. The driver's parts know their campaign only by this. */
export interface LiveRecords extends Pick<Records, 'current' | 'commit'> {
  readonly hostContext: HostContext
  /** As last read. */
  readonly state: State | undefined
  readonly haltReason: Refusal | undefined
  /** Commits events that cannot give the scheduler anything to do. */
  note(rule: Rule): Event[]
}

export function requireNoOtherDriver({ driver }: State): void {
  const presence = presenceOf(driver)
  if (!driver || presence === 'gone') return
  const ifStale =
    presence === 'unsure' ? ' If that process is no DSH, the owner can run dsh-teamwork resume confirm.' : ''
  const nextStep = `Do it in that DSH, or close that one and try again.${ifStale} /teamwork-end confirm works from anywhere.`
  throw new Refusal('DRIVEN_ELSEWHERE', `Another DSH (process ${driver.pid}) is running this campaign.`, nextStep)
}

/** This also keeps a journal that came with a cloned repository from passing for the owner's approval. */
export function requireSnapshot(state: State, savedFolder: string | undefined): string {
  if (savedFolder !== undefined && (!state.approved || hasSnapshot(savedFolder))) return savedFolder
  const cause = "This DSH home does not hold the snapshot taken at this campaign's approval."
  const nextStep =
    'Use the DSH_HOME that it began with, or run /teamwork-end confirm or dsh-teamwork end (or move .teamwork/ away) and start anew.'
  throw new Refusal('SNAPSHOT_MISSING', cause, nextStep)
}
