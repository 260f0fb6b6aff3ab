// Finds what calls that could not be read in advance have done, by comparing files with their last known content.
import { dirname } from 'node:path'
import { clockStepOf, isSettledStamp } from '../../base/file-stamp.ts'
import { pathKey } from '../../base/paths.ts'
import { eachPaced, yieldToHost } from '../../base/yielding.ts'
import type { Suspect, Version } from '../../engine/events.ts'
import type { Observed } from '../../engine/files/blame.ts'
import { reportBreaches } from '../../engine/files/breaches.ts'
import { isShared } from '../../engine/files/claims.ts'
import { covers } from '../../engine/files/path-set.ts'
import { isSettled } from '../../engine/milestones/status.ts'
import { milestonesOf, type State } from '../../engine/state.ts'
import { isSaved } from '../../workspace/content.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import type { Scan, Tree } from '../../workspace/tree.ts'
import { scanTree } from '../measure.ts'
import type { LiveRecords } from '../records.ts'
import { SharedFileQueue } from './shared-file-queue.ts'

interface Activity {
  suspect: Suspect
  started: number
  ended?: number
  /** The call has returned, but its background job may still be running. */
  lingers?: boolean
  background?: boolean
  /** The files that changed while it ran, where it was the only suspect or the file was new. */
  wrote: Set<string>
}

/** As `sed -i`, `perl -i` and atomic writers name them. */
const DRAFT_NAME = /(^|\/)(sed\w{6}|\w{8}|\.[^/]*)$|\.te?mp(\.[\w-]+)?$/

/** What formatters add, drop and swap. */
const LAYOUT = /[\s"'`,;()]+/g

export class Sweeper {
  private readonly campaign: LiveRecords
  private readonly tree: Tree
  private readonly sharedFiles: SharedFileQueue
  private known: Map<string, Version> | undefined
  /** Files that are checked around every opaque call. The rest wait for a walk of the whole tree. */
  private readonly guarded = new Set<string>()
  /** The folders that guarded files can appear in, with their time of last change. */
  private folders = new Map<string, number>()
  private listedFor: State['declared'] | undefined
  /** Files that a permitted call is writing now, with the number of such calls. */
  private readonly inFlight = new Map<string, number>()
  /** Files that a permitted call has written since they were last looked at. */
  private readonly explained = new Set<string>()
  /** Files that a permitted call has named. */
  private readonly authored = new Set<string>()
  /** Who may have changed each shared file: milestones, and null for anyone else. */
  private readonly sharers = new Map<string, Set<string | null>>()
  /** Since the last walk of the whole tree. */
  private activities: Activity[] = []
  /** Since the last sweep. */
  private readonly recent = new Set<Activity>()
  private queue = Promise.resolve()

  constructor(campaign: LiveRecords, tree: Tree, sharedFiles: SharedFileQueue) {
    this.campaign = campaign
    this.tree = tree
    this.sharedFiles = sharedFiles
  }

  get hasBackgroundWork(): boolean {
    return [...this.recent].some(({ lingers }) => lingers)
  }

  /** Without this, as after a restart, the first sweep takes the tree as it finds it. */
  startFrom(scan: Scan): void {
    this.known = new Map(scan.files)
  }

  /** What a file held when its content was last accounted for. */
  lastExplained(path: string): Version {
    const breach = this.campaign.state?.breaches.get(pathKey(path, this.campaign.state.foldCase))
    return breach && !breach.ambiguous ? breach.before : this.tree.capture(path)
  }

  /** Marks files as being written with permission. Call the result when that is over. */
  excuse(paths: string[]): () => void {
    // With nothing opaque running, a later look will do, and a governed write pays for no copy.
    if (this.recent.size > 0) this.report(paths.flatMap((path) => this.look(path) ?? []))
    for (const path of paths) this.inFlight.set(path, (this.inFlight.get(path) ?? 0) + 1)
    return () => {
      for (const path of paths) {
        const writers = (this.inFlight.get(path) ?? 1) - 1
        if (writers > 0) this.inFlight.set(path, writers)
        else this.inFlight.delete(path)
        this.guarded.add(path)
        this.explained.add(path)
        this.authored.add(path)
        for (const { wrote } of this.recent) wrote.delete(path)
        if (this.recent.size > 0 || this.sharers.has(path)) this.look(path)
      }
    }
  }

  async excusing<Result>(paths: string[], work: () => Promise<Result>): Promise<Result> {
    const done = this.excuse(paths)
    return work().finally(done)
  }

  /** Whether anyone but this milestone is known to have changed a shared file. */
  isSharedBeyond(path: string, milestone: string | null): boolean {
    this.report([this.look(path) ?? []].flat())
    return [...(this.sharers.get(path) ?? [])].some((sharer) => sharer !== milestone)
  }

  /** Counts these among those who may have changed a shared file. */
  noteSharers(path: string, sharers: (string | null)[]): void {
    this.sharers.set(path, new Set([...(this.sharers.get(path) ?? []), ...sharers]))
  }

  /** Runs opaque work between two sweeps. */
  async around<Result>(suspect: Suspect, lingers: boolean, work: () => Promise<Result>): Promise<Result> {
    if (!lingers) await this.sharedFiles.awaitTurn(suspect.agent)
    await this.sweep()
    const activity: Activity = { suspect, started: Date.now(), wrote: new Set() }
    this.activities.push(activity)
    this.recent.add(activity)
    try {
      return await work()
    } finally {
      if (lingers) {
        activity.lingers = true
        activity.background = true
      } else {
        activity.ended = Date.now()
      }
      await this.sweep()
    }
  }

  /** Checks the guarded files or, with `everything`, the whole tree. */
  sweep(everything = false): Promise<void> {
    const run = async (): Promise<void> => {
      const { state, hostContext } = this.campaign
      if (!state?.approved || state.ended) return
      for (const activity of this.recent) {
        if (!activity.lingers || hostContext.host.hasRunningJob(activity.suspect.agent)) continue
        activity.lingers = false
        activity.ended = Date.now()
      }
      const over = [...this.recent].filter(({ ended }) => ended !== undefined)
      this.known ??= new Map((await scanTree(this.tree, state)).files)
      await this.relist(state)
      const found: Observed[] = []
      await eachPaced(this.guarded, (path) => found.push(...[this.look(path) ?? []].flat()))
      if (everything) found.push(...(await this.walk(state)))
      for (const activity of over) this.recent.delete(activity)
      this.report(found)
    }
    const result = this.queue.then(run)
    this.queue = result.catch(() => undefined)
    return result
  }

  private report(found: Observed[]): void {
    if (found.length > 0) this.campaign.commit((state) => reportBreaches(state, found))
  }

  /** Takes note of a file's content, and returns the change if no permitted write accounts for it. */
  private look(path: string, candidates: Iterable<Activity> = this.recent): Observed | undefined {
    if (!this.known || this.inFlight.has(path)) return undefined
    const before = this.known.get(path) ?? null
    const after = this.tree.capture(path)
    const excused = this.explained.delete(path)
    if (before === after || (before === null && this.isDraft(path))) return undefined
    this.known.set(path, after)
    if (excused) return undefined
    const state = this.campaign.current()
    const activities = [...candidates]
    const key = pathKey(path, state.foldCase)
    const running = activities.map(({ suspect, background = false, ended, wrote }) => ({
      suspect,
      background,
      over: ended !== undefined,
      again: wrote.has(path),
    }))
    if (activities.length === 1 || before === null) for (const { wrote } of activities) wrote.add(path)
    if (this.sharers.has(path) || isShared(state, key))
      this.noteSharers(path, running.length === 0 ? [null] : running.map(({ suspect }) => suspect.milestone))
    return {
      path,
      before,
      after,
      running,
      precious: this.tree.snapshot.dirty.has(path) || state.checkpoints.has(path),
      authored: this.authored.has(path) || state.written.has(key),
      isReformatted: () => this.differInLayout(before, after),
    }
  }

  /** A temporary file beside one that a permitted call is replacing. If it stays, a later look finds it. */
  private isDraft(path: string): boolean {
    return DRAFT_NAME.test(path) && [...this.inFlight.keys()].some((written) => dirname(written) === dirname(path))
  }

  private differInLayout(before: Version, after: Version): boolean {
    if (before === null || after === null || !isSaved(before) || !isSaved(after)) return false
    const bare = (version: string): string => this.tree.content.read(version).toString('latin1').replace(LAYOUT, '')
    return bare(before) === bare(after)
  }

  /** Unguarded files may have changed at any time since the last walk, so their own clock picks the suspects. */
  private async walk(state: State): Promise<Observed[]> {
    const { activities } = this
    this.activities = [...this.recent]
    const { files } = await scanTree(this.tree, state)
    const known = this.known ?? files
    await yieldToHost()
    const paths = [...files.keys(), ...[...known.keys()].filter((path) => !files.has(path))]
    return paths.flatMap((path) => {
      if ((files.get(path) ?? null) === (known.get(path) ?? null)) return []
      const stats = lstatIfPresent(`${this.tree.root}/${path}`)
      const during = ({ started, ended = Infinity }: Activity): boolean =>
        !stats || (stats.ctimeMs >= started - clockStepOf(stats) && stats.ctimeMs <= ended + 1)
      return this.look(path, new Set([...activities, ...this.activities].filter(during))) ?? []
    })
  }

  /** Lists the files of unfinished milestones again if a folder that could hold them has changed. */
  private async relist(state: State): Promise<void> {
    const timeOf = (folder: string): number => {
      const stats = lstatIfPresent(`${this.tree.root}/${folder}`)
      return stats && !isSettledStamp(stats, Date.now()) ? NaN : (stats?.ctimeMs ?? 0)
    }
    if (this.listedFor === state.declared && [...this.folders].every(([folder, time]) => timeOf(folder) === time))
      return
    const open = milestonesOf(state).filter((milestone) => !isSettled(milestone))
    const began = Date.now()
    const listing = await this.tree.list(
      state.declared.keys(),
      open.flatMap(({ paths }) => [...paths.keys()]),
    )
    // A folder that changed while it was being listed is listed again next time.
    this.folders = new Map(listing.folders.map((folder) => [folder, timeOf(folder) < began ? timeOf(folder) : NaN]))
    const declared = listing.files.filter((path) => covers(state.declared, pathKey(path, state.foldCase)))
    const leased = open.flatMap(({ origins }) => [...origins.keys()])
    const first =
      this.listedFor === undefined
        ? [...this.tree.snapshot.dirty, ...state.checkpoints.keys(), ...this.knownIn(state)]
        : []
    for (const paths of [declared, leased, first]) for (const path of paths) this.guarded.add(path)
    this.listedFor = state.declared
  }

  /** Declared files that may already be gone, which no listing would show. */
  private knownIn(state: State): string[] {
    return [...(this.known?.keys() ?? [])].filter((path) => covers(state.declared, pathKey(path, state.foldCase)))
  }
}
