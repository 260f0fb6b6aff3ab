// Calls that name their files. Each is credited with what those hold when it is over, and sweeps pass them by until then.
import { dirname } from 'node:path'
import type { Event, Suspect } from '../../engine/events.ts'
import { creditOf, UNCLEAR } from '../../engine/patches/authorship.ts'
import { swappedPaths } from '../../engine/patches/moves.ts'
import { Tree } from '../../workspace/tree.ts'
import type { LiveRecords } from '../records.ts'
import { CallLog, type Writing } from './call-log.ts'
import { changeIn, knownVersion } from './observe.ts'

/** As `sed -i`, `perl -i` and atomic writers name them. */
const DRAFT_NAME = /(^|\/)(sed\w{6}|\w{8}|\.[^/]*)$|\.te?mp(\.[\w-]+)?$/

/** Ends a call. `trail` is recorded in one line with its changes. */
export type EndWriting = (trail: Event[]) => void

export class NamedWrites {
  /** Those that have not been credited yet. */
  readonly open = new Set<Writing>()
  private readonly campaign: LiveRecords
  private readonly tree: Tree
  private readonly log: CallLog
  /** Files that a call or a move is writing now, with the number of those. */
  private readonly held = new Map<string, number>()
  /** For each call that is over, what remains to be done. */
  private readonly due: (() => void)[] = []

  constructor(campaign: LiveRecords, tree: Tree, log: CallLog) {
    this.campaign = campaign
    this.tree = tree
    this.log = log
  }

  isHeld(path: string): boolean {
    return this.held.has(path)
  }

  /** A temporary file beside one that a call is replacing. If it stays, a later look finds it. */
  isDraft(path: string): boolean {
    return DRAFT_NAME.test(path) && [...this.held.keys()].some((written) => dirname(written) === dirname(path))
  }

  isGuarded(path: string): boolean {
    const { versions, declared } = this.campaign.current()
    return versions.has(path) || this.tree.guards(path, declared)
  }

  /** Until the result is called. */
  hold(paths: string[]): () => void {
    for (const path of paths) this.held.set(path, (this.held.get(path) ?? 0) + 1)
    return () => {
      for (const path of paths) {
        const writers = (this.held.get(path) ?? 1) - 1
        if (writers > 0) this.held.set(path, writers)
        else this.held.delete(path)
      }
    }
  }

  /** Its files are read a moment after it ends, while the host waits for its disk. */
  begin(writer: Suspect, paths: string[], onCredited: () => void): EndWriting {
    const state = this.campaign.current()
    const writing: Writing = { writer, files: paths.map((path) => [path, knownVersion(this.tree, state, path)]) }
    this.log.noteWriting(writing)
    this.open.add(writing)
    const release = this.hold(paths)
    const finish = (trail: Event[]): void => {
      this.open.delete(writing)
      release()
      try {
        this.credit(writing, trail)
      } catch (error) {
        this.campaign.hostContext.host.warn(error)
      }
      onCredited()
    }
    return (trail) => {
      if (this.due.push(() => finish(trail)) === 1) setImmediate(() => this.settle())
    }
  }

  /** Credits the calls that are over, now. */
  settle(): void {
    for (const finish of this.due.splice(0)) finish()
  }

  /** Credits those that were cut off with the last host. */
  recover(): void {
    for (const [path, { suspect, before }] of this.log.interrupted) {
      const isUncredited = knownVersion(this.tree, this.campaign.current(), path) === before
      if (isUncredited) this.credit({ writer: suspect, files: [[path, before]] }, [])
    }
  }

  private credit({ writer, files }: Writing, trail: Event[]): void {
    const { campaign, tree, log } = this
    const { state } = campaign
    if (!state || state.ended) return
    // A call that was turned away while a file was swapped has not written what that holds.
    const swapped = state.swaps.size > 0 ? swappedPaths(state) : undefined
    const isItsOwn = (path: string): boolean => !swapped?.has(path) && this.isGuarded(path)
    const changes = files.flatMap(([path]) => (isItsOwn(path) && changeIn(tree, state, path, 'later')) || [])
    // Every file looks deleted in a folder that has gone, and the next driver must still find the call noted.
    if (changes.length < files.length) tree.place.require()
    const changed = new Set(changes.map(({ path }) => path))
    if (changed.size < files.length)
      log.noteWriting({ writer: null, files: files.filter(([path]) => !changed.has(path)) })
    for (const job of log.jobs) for (const path of changed) job.wrote.delete(path)
    const credits = changes.map((change): Event => {
      const credit = creditOf(state, writer, change.path)
      return { type: 'files-changed', by: credit.kind === 'reader' ? UNCLEAR : credit, changes: [change] }
    })
    campaign.note(() => [...trail, ...credits])
  }
}
