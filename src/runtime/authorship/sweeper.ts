// Keeps the journal's patches equal to the files. A call that names its files is credited with what they hold when it
// ends. Any other change is found by a sweep, before and after each opaque call, and credited by when it was made.
import { existsSync } from 'node:fs'
import { eachPaced, yieldToHost } from '../../base/yielding.ts'
import type { FileChange, Suspect } from '../../engine/events.ts'
import { blameFor, CHECK } from '../../engine/files/blame.ts'
import { holdsPatchBack } from '../../engine/patches/moves.ts'
import type { State } from '../../engine/state.ts'
import { Tree, type Scan } from '../../workspace/tree.ts'
import { SharedFileQueue } from '../guard/shared-file-queue.ts'
import { changesFrom, scanTree } from '../measure.ts'
import { beginPatches } from '../patches/migrate.ts'
import { finishMoves } from '../patches/move.ts'
import { boundSavedContent } from '../patches/saved-size.ts'
import type { LiveRecords } from '../records.ts'
import type { Traffic } from '../runs/traffic.ts'
import { CallLog, isYoungJob, type OpaqueCall } from './call-log.ts'
import { creditFindings } from './credit.ts'
import { Lookout } from './lookout.ts'
import { NamedWrites, type EndWriting } from './named-writes.ts'
import { notesOf } from './notes.ts'
import { changeIn, findingOf, knownVersion, observed, type Finding } from './observe.ts'
import { GitMoves, OwnersGit } from './owners-git.ts'

const GIT_SETTLE_MS = 150
const RECENT_WALK_MS = 300

/**
 * Each takes in what the system says was touched. Where that may miss something, `usual` adds the files where a change
 * would do harm, and `sure` walks the tree. Otherwise `sure` adds those files, as no news comes of a mapped write.
 */
export type Reach = 'touched' | 'usual' | 'sure' | 'everything'

export interface Opaque {
  suspect: Suspect
  /** It returns at once, and leaves a job running. */
  background?: boolean
  onlyTests?: boolean
}

export class Sweeper {
  private readonly campaign: LiveRecords
  private readonly tree: Tree
  private readonly sharedFiles: SharedFileQueue
  private readonly traffic: Traffic
  private readonly log: CallLog
  private readonly lookout: Lookout
  private readonly git: OwnersGit
  private readonly named: NamedWrites
  /** When the last sweep, and the last walk of the whole tree, began. */
  private readonly last = { sweep: 0, walk: 0 }
  private lastWalk: { scan: Scan; at: number; activityCount: number } | undefined
  private readonly writersInSwap = new Map<string, OpaqueCall[]>()
  private isOpen = false
  private isClosed = false
  private queue: Promise<unknown> = Promise.resolve()
  private gitTimer: NodeJS.Timeout | undefined
  private moveCount = 0

  constructor(campaign: LiveRecords, tree: Tree, sharedFiles: SharedFileQueue, traffic: Traffic) {
    const { calls, reflog } = notesOf(tree)
    this.campaign = campaign
    this.tree = tree
    this.sharedFiles = sharedFiles
    this.traffic = traffic
    this.log = new CallLog(calls)
    this.named = new NamedWrites(campaign, tree, this.log)
    this.lookout = new Lookout(tree)
    this.git = new OwnersGit(tree.root, reflog)
  }

  /** Something may have changed that an agent should hear of before it goes on. */
  get hasNews(): boolean {
    return this.lookout.watch.hasNews || this.hasGitNews || this.log.jobs.length > 0
  }

  /** As of the last sweep. */
  get jobs(): OpaqueCall[] {
    return this.log.jobs
  }

  get hasGitNews(): boolean {
    return this.git.history.mayHaveNews
  }

  /** Call it before a call writes these files, and the result when it is over. Writers of `shared` ones take turns. */
  writes(writer: Suspect, paths: string[], shared: string[] = []): EndWriting {
    const { tree, named } = this
    const state = this.campaign.current()
    if (shared.length > 0 || paths.some((path) => named.isHeld(path))) named.settle()
    // What they hold now is first given to whoever wrote it. The ignore rules are slow to ask, and a new file can wait.
    const isNew = (path: string): boolean =>
      knownVersion(tree, state, path) === null && !existsSync(`${tree.root}/${path}`)
    this.lookAt(paths.filter((path) => !isNew(path) && named.isGuarded(path)))
    const leaveLine = shared.length > 0 ? this.sharedFiles.join(writer.agent, shared) : undefined
    return named.begin(writer, [...new Set(paths)], () => {
      leaveLine?.()
      this.keepInView(paths)
    })
  }

  /** Records the calls that are over, so that whatever is recorded next comes after them. */
  settle(): void {
    this.named.settle()
  }

  /** Runs the engine's own writing of these files, which records for itself what it did. */
  async moving<Result>(paths: string[], work: () => Promise<Result>): Promise<Result> {
    const turn = `move ${++this.moveCount}`
    const leaveLine = this.sharedFiles.join(turn, paths)
    try {
      await this.sharedFiles.awaitTurn(turn)
      return await this.traffic.during(() => {
        const release = this.lookAway(paths)
        return work().finally(release)
      })
    } finally {
      leaveLine()
    }
  }

  /** Accounts for these files as they are now, and takes no notice of them until the result is called. */
  lookAway(paths: string[]): () => void {
    this.lookAt(paths)
    const release = this.named.hold(paths)
    return () => {
      release()
      this.keepInView(paths)
      // Any news of them came while they were being passed by.
      for (const path of paths) this.lookout.watch.keep(path)
    }
  }

  /** Putting a swapped file back gives it a new time, so whoever wrote to it meanwhile is found first. */
  noteWriters(swap: readonly FileChange[]): void {
    for (const { path, after: standIn } of swap) {
      const change = { path, before: standIn, after: this.tree.capture(path) }
      if (change.after === standIn || !this.named.isHeld(path) || this.writersInSwap.has(path)) continue
      // A check writes lockfiles and logs. Anything else that is saved under one is far likelier the owner's.
      const mayBeOutput = !holdsPatchBack(this.campaign.current(), { path, lines: [] })
      const { calls } = findingOf(this.tree, this.log, change, 0, false)
      this.writersInSwap.set(
        path,
        calls.filter(({ suspect }) => mayBeOutput || suspect.role !== CHECK),
      )
    }
  }

  /** Runs opaque work between two sweeps. */
  async around<Result>(
    { suspect, background, onlyTests = false }: Opaque,
    work: () => Promise<Result>,
  ): Promise<Result> {
    await this.sweep()
    const call = this.log.begin(suspect, onlyTests)
    try {
      return await work()
    } finally {
      if (background) call.background = true
      else call.ended = Date.now()
      await this.sweep()
    }
  }

  /** Accounts for a change to one file now, for a ruling that cannot wait for a sweep. */
  lookAt(paths: string[]): void {
    if (paths.some((path) => this.named.isHeld(path))) this.named.settle()
    const findings = paths.flatMap((path) => this.look(path, true) ?? [])
    if (findings.length > 0) creditFindings(this.campaign, this.tree, findings)
  }

  async sweep(reach: Reach = 'usual'): Promise<void> {
    await this.enqueue(reach)
  }

  /** Sweeps the whole tree, and gives what it holds. */
  async walk(): Promise<Scan> {
    return (await this.enqueue('everything')) ?? scanTree(this.tree, this.campaign.current())
  }

  /** The walk that a submission has only just made, if nothing has happened since; otherwise a new one. */
  async recentWalk(): Promise<Scan> {
    const { lastWalk } = this
    const { activityCount, editCount } = await this.sweep('touched').then(() => this.campaign.current())
    const isFresh =
      lastWalk?.activityCount === activityCount + editCount && performance.now() - lastWalk.at < RECENT_WALK_MS
    return isFresh ? lastWalk.scan : this.walk()
  }

  async close(): Promise<void> {
    this.isClosed = true
    clearTimeout(this.gitTimer)
    await this.queue
    this.named.settle()
    this.lookout.watch.close()
    this.git.history.close()
    this.log.close()
    this.tree.content.flush()
  }

  private keepInView(paths: string[]): void {
    for (const path of paths) if (this.campaign.state?.versions.has(path)) this.lookout.always.add(path)
  }

  private look(path: string, wasTouched: boolean): Finding | undefined {
    const { tree, named, lookout, last } = this
    const change = named.isHeld(path) ? undefined : changeIn(tree, this.campaign.current(), path, 'now')
    if (!change || (change.before === null && named.isDraft(path))) return undefined
    const calls = this.writersInSwap.get(path)
    if (calls && this.writersInSwap.delete(path)) return { change, calls, isUntimed: false }
    const isPrompt = wasTouched || lookout.always.has(path) || lookout.watch.isWhole
    return findingOf(tree, this.log, change, wasTouched ? last.sweep : last.walk, isPrompt)
  }

  private enqueue(reach: Reach): Promise<Scan | undefined> {
    const result = this.queue.then(() => {
      const { state } = this.campaign
      return state?.approved && !state.ended && !this.isClosed ? this.run(state, reach) : undefined
    })
    this.queue = result.catch(() => undefined)
    return result
  }

  private async run(state: State, reach: Reach): Promise<Scan | undefined> {
    this.tree.place.require()
    const wasOpen = this.isOpen
    if (!wasOpen) await this.open(state)
    // The system's news arrives between two turns of the event loop.
    await yieldToHost().then(yieldToHost)
    const began = Date.now()
    this.named.settle()
    this.endFinishedJobs()
    const over = this.log.all.filter(({ ended }) => ended !== undefined)
    const moves = await this.git.look()
    const { hearsAll, isFlooded } = this.lookout.watch
    const hasLostTrack = !wasOpen || isFlooded || moves !== undefined
    const mustWalk = hasLostTrack || reach === 'everything' || (reach === 'sure' && !hearsAll)
    const mayHaveMissed = !hearsAll && (reach === 'usual' || this.log.recent.length > 0)
    const isThorough = !mustWalk && (mayHaveMissed || reach === 'sure')
    const touched = new Set(await this.lookout.touched(state))
    if (isThorough) await this.lookout.relist(state)
    const scan = mustWalk ? await scanTree(this.tree, state) : undefined
    const paths = new Set([
      ...touched,
      ...(isThorough ? this.lookout.always : []),
      ...(scan ? this.differing(scan) : []),
    ])
    const findings: Finding[] = []
    await eachPaced(paths, (path) => findings.push(...[this.look(path, touched.has(path)) ?? []].flat()))
    this.credit(
      findings.filter((finding) => mustWalk || reach === 'sure' || !this.canWait(finding)),
      moves,
    )

    this.log.markSwept(over.filter(({ swept }) => !swept))
    this.last.sweep = began
    if (scan) this.noteWalk(scan, began, over)
    await boundSavedContent(this.campaign, this.tree)
    return scan
  }

  /** Catches up with all that happened while no host was looking. */
  private async open(state: State): Promise<void> {
    const { campaign, tree } = this
    await finishMoves(campaign, { tree })
    await beginPatches(campaign, tree)
    this.named.recover()
    await Promise.all([this.lookout.open(state), this.git.history.open(() => this.sweepSoon())])
    this.isOpen = true
  }

  private sweepSoon(): void {
    clearTimeout(this.gitTimer)
    const { host } = this.campaign.hostContext
    this.gitTimer = setTimeout(() => this.sweep('touched').catch((error) => host.warn(error)), GIT_SETTLE_MS).unref()
  }

  private endFinishedJobs(): void {
    const { host } = this.campaign.hostContext
    for (const job of this.log.jobs) {
      if (host.hasRunningJob(job.suspect.agent)) continue
      const { at, wasStopped } = host.endOfJobs(job.suspect.agent, job.started)
      job.ended = at
      job.cutOff = wasStopped
    }
  }

  private differing(scan: Scan): string[] {
    return changesFrom(this.tree, this.campaign.current().versions, scan).map(({ path }) => path)
  }

  /** A job that ends soon is as good as a call, so its harmless changes wait to see whether it does. */
  private canWait(finding: Finding): boolean {
    const state = this.campaign.current()
    if (finding.calls.length === 0 || !finding.calls.every(isYoungJob)) return false
    if (blameFor(state, observed(this.tree, state, finding))?.ambiguous === false) return false
    this.lookout.watch.keep(finding.change.path)
    return true
  }

  private credit(findings: Finding[], moves: GitMoves | undefined): void {
    const { campaign } = this
    if (campaign.current().ended) return
    creditFindings(campaign, this.tree, findings, (finding) => this.git.made(finding, moves))
    for (const { change } of findings) this.lookout.always.add(change.path)
    const reason = this.git.reasonToPause(campaign.current(), moves, findings)
    if (reason !== undefined)
      campaign.commit(({ pause }) => (pause ? [] : [{ type: 'campaign-paused', by: 'engine', reason }]))
  }

  private noteWalk(scan: Scan, began: number, over: OpaqueCall[]): void {
    const { activityCount, editCount } = this.campaign.current()
    this.last.walk = began
    this.lastWalk = { scan, at: performance.now(), activityCount: activityCount + editCount }
    this.log.forget(over, this.named.open)
  }
}
