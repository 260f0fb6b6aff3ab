// Keeps the work under way equal to what the scheduler lists. It decides nothing itself.
import { existsSync } from 'node:fs'
import { asRefusal, type Refusal } from '../base/refusal.ts'
import { paragraphs } from '../base/text.ts'
import { next, type Task } from '../engine/scheduler.ts'
import type { State } from '../engine/state.ts'
import type { Health } from '../engine/views/progress.ts'
import { reportText } from '../engine/views/report.ts'
import { afterReport } from '../engine/views/system-prompt.ts'
import type { Readings } from '../host/readings.ts'
import { StateFolder } from '../store/folder.ts'
import { followJournal } from '../store/journal/follow.ts'
import { Tree } from '../workspace/tree.ts'
import { bringNotesAlong } from './authorship/notes.ts'
import { Sweeper } from './authorship/sweeper.ts'
import { CopyKeeper } from './copies/keeper.ts'
import { retireCopies } from './copies/retire.ts'
import { ScratchSpace } from './copies/scratch-space.ts'
import { SharedFileQueue } from './guard/shared-file-queue.ts'
import { changedSinceAudit } from './measure.ts'
import { pruneAll } from './patches/saved-size.ts'
import { readSkill } from './playbook/load.ts'
import type { LiveRecords } from './records.ts'
import { FirstTries } from './runs/first-tries.ts'
import { endOrphans } from './runs/orphans.ts'
import { RunQueue } from './runs/queue.ts'
import { Traffic } from './runs/traffic.ts'
import type { TaskContext } from './tasks/context.ts'
import { performTask } from './tasks/perform.ts'
import { Watchdog } from './watchdog.ts'

const LOOK_MS = 250
/** A workspace that is being deleted may lose its journal first, and putting that back would keep the folder there. */
const DELETION_MS = 2_000

/** What a driver needs of the campaign that owns it. */
export interface DrivenCampaign extends LiveRecords {
  readonly root: string
  readonly folder: StateFolder
  readonly journal: { readonly damage: Refusal | undefined }
  readonly health: Health
  refresh(): void
  /** Stops the campaign if its folder is no longer at its path, and says whether it has. */
  leaveIfMoved(): boolean
  announce(): void
  flush(): Promise<void>
  release(fault?: unknown): Promise<void>
}

export class Driver {
  readonly scratch: ScratchSpace
  readonly copies: CopyKeeper
  /** A second copy of the journal and the evidence, where no clean-up of the workspace reaches. */
  readonly spare: StateFolder
  readonly tree: Tree
  readonly sharedFiles = new SharedFileQueue()
  readonly traffic = new Traffic()
  readonly sweeper: Sweeper
  readonly watchdog: Watchdog
  private readonly campaign: DrivenCampaign
  private readonly opened: Pick<State, 'id' | 'lead' | 'foldCase'>
  /** A finished task stays until the scheduler stops listing it, so that it is never started twice. */
  private readonly started = new Map<string, { task: Task; abort: AbortController }>()
  private readonly queue = new RunQueue()
  private readonly firstTries = new FirstTries()
  /** What a killed host left running may hold a port, or go on writing. */
  private readonly orphansEnded: Promise<number> | undefined
  private readonly readings: Readings
  private readonly unfinished = new Set<Promise<void>>()
  private readonly unwatch: Promise<(() => Promise<void>) | void>
  private readonly illegalMovesBefore: number
  private readonly looking: NodeJS.Timeout
  private missingSince: number | undefined
  private isFollowing = false
  private guided = false
  private poked = false
  private stopped = false

  constructor(campaign: DrivenCampaign, { id, lead, foldCase, illegalMoves, killedHost }: State) {
    this.illegalMovesBefore = illegalMoves.length
    this.campaign = campaign
    this.opened = { id, lead, foldCase }
    this.tree = new Tree(campaign.root, campaign.hostContext.host.savedContentFolder(id), foldCase)
    this.spare = new StateFolder(this.tree.savedFolder, 'state')
    this.spare.prepare()
    bringNotesAlong(this.tree)
    this.scratch = new ScratchSpace(campaign.hostContext.host, this.tree)
    this.copies = new CopyKeeper(campaign, this.tree, this.scratch)
    this.sweeper = new Sweeper(campaign, this.tree, this.sharedFiles, this.traffic)
    this.watchdog = new Watchdog(campaign, this.traffic)
    this.orphansEnded = killedHost && endOrphans(campaign.root, killedHost)
    this.readings = campaign.hostContext.host.followReadings(lead)
    this.looking = setInterval(() => this.look(), LOOK_MS).unref()
    this.unwatch = followJournal(campaign.folder, () => this.look()).catch((error: unknown) =>
      campaign.hostContext.host.warn(error),
    )
  }

  /** Nothing is under way, and nothing will be until the owner or the lead acts. */
  get atStandstill(): boolean {
    return this.unfinished.size === 0 && next(this.campaign.current()).standstill
  }

  poke(): void {
    if (this.poked) return
    this.poked = true
    this.campaign.hostContext.host.detached(() =>
      queueMicrotask(() => {
        this.poked = false
        try {
          this.advance()
        } catch (error) {
          this.fail(error)
        }
      }),
    )
  }

  /** Makes the scheduler's moves at once, for a caller that reports on them. */
  advanceNow(): void {
    while (this.campaign.commit((state) => next(state).record).length > 0) continue
  }

  async stop(): Promise<void> {
    this.stopped = true
    clearInterval(this.looking)
    this.watchdog.stop()
    this.readings.stop()
    const { state } = this.campaign
    const ended = state?.id === this.opened.id && state.ended ? state : undefined
    const { host } = this.campaign.hostContext
    const members = [...this.started.values()].flatMap(({ task }) => (task.kind === 'run-member' ? task.member : []))
    for (const { abort } of this.started.values()) abort.abort()
    await Promise.allSettled([host.members.stop(this.opened.lead, members), this.unwatch.then((close) => close?.())])
    this.scratch.abort()
    await Promise.allSettled(this.unfinished)
    await this.scratch.close()
    await this.sweeper.close().catch((error: unknown) => host.warn(error))
    if (ended) await this.clearUp(ended).catch((error: unknown) => host.warn(error))
  }

  private look(): void {
    const { campaign } = this
    if (this.stopped || campaign.leaveIfMoved()) return
    const now = performance.now()
    this.missingSince = existsSync(campaign.folder.journalPath) ? undefined : (this.missingSince ?? now)
    if (this.missingSince === undefined || now - this.missingSince > DELETION_MS) campaign.refresh()
  }

  private async clearUp(ended: State): Promise<void> {
    await retireCopies(this.tree, ended)
    // An undo may have reopened it meanwhile.
    if (ended.ended) pruneAll(this.tree, ended)
  }

  private advance(): void {
    const { campaign } = this
    if (this.stopped || campaign.journal.damage) return
    const { state, hostContext } = campaign
    const ours = state?.id === this.opened.id && state.driver?.id === hostContext.identity.id
    if (!ours || !hostContext.host.agent(this.opened.lead)) return void campaign.release()

    const illegalMove = state.illegalMoves[this.illegalMovesBefore]
    if (illegalMove !== undefined) throw new Error(`a rule moved ${illegalMove}`)

    if (state.approved && !this.isFollowing) this.follow()

    const { record, tasks, standstill } = next(state)
    // Decided again inside the commit, in case the journal has moved.
    if (record.length > 0) return void campaign.commit((latest) => next(latest).record)
    const wanted = new Map(tasks.map((task) => [JSON.stringify(task), task]))
    for (const [key, { abort }] of this.started) {
      if (wanted.has(key)) continue
      abort.abort()
      this.started.delete(key)
    }
    for (const [key, task] of wanted) if (!this.started.has(key)) this.start(key, task)
    if (state.ended && standstill && this.unfinished.size === 0) void campaign.release()
  }

  /** The first sweep catches up with all that happened while no host was looking. */
  private follow(): void {
    this.isFollowing = true
    const work = this.sweeper
      .sweep()
      .catch((error: unknown) => this.fail(error))
      .finally(() => {
        this.unfinished.delete(work)
        this.campaign.announce()
      })
    this.unfinished.add(work)
  }

  private start(key: string, task: Task): void {
    const abort = new AbortController()
    this.started.set(key, { task, abort })
    const work = this.perform(task, abort.signal)
      .catch((error: unknown) => {
        if (!abort.signal.aborted) this.fail(error)
      })
      .finally(() => {
        this.unfinished.delete(work)
        // Unlike other tasks, one report looks like the next.
        if (task.kind === 'report') this.started.delete(key)
        this.campaign.announce()
      })
    this.unfinished.add(work)
  }

  private async perform(task: Task, signal: AbortSignal): Promise<void> {
    const { campaign } = this
    const { host, ceiling } = campaign.hostContext
    const lead = host.agent(this.opened.lead)
    if (!lead) return
    await this.orphansEnded
    this.tree.place.require()
    const context: TaskContext = {
      host,
      lead,
      folders: [campaign.folder, this.spare],
      ceiling,
      tree: this.tree,
      sweeper: this.sweeper,
      records: campaign,
      queue: this.queue,
      firstTries: this.firstTries,
      traffic: this.traffic,
      readings: this.readings,
      scratch: this.scratch,
      copies: this.copies,
      signal,
      state: () => campaign.state ?? campaign.current(),
      record(rule) {
        signal.throwIfAborted()
        campaign.commit(rule)
      },
    }
    return task.kind === 'report' ? this.report(context) : performTask(context, task)
  }

  private async report({ host, lead, record }: TaskContext): Promise<void> {
    const { campaign } = this
    await this.sweeper.sweep('touched')
    await campaign.flush()
    const sinceAudit = await changedSinceAudit(campaign.root, campaign.current(), this.tree)
    record(() => [{ type: 'report-sent' }])
    const latest = campaign.current()
    // A lead that is only told of the end has no use for it.
    const guide = latest.approved && !latest.ended && !this.guided && readSkill('teamwork-execute').content
    this.guided ||= Boolean(guide)
    host.tell(lead, paragraphs(reportText(latest, campaign.health, sinceAudit), guide, afterReport(latest)))
  }

  /** Pauses the campaign and tells the lead, who would otherwise wait for a report that never comes. */
  fail(error: unknown): void {
    const { campaign } = this
    // In a folder that has gone, anything may have been the first to fail.
    if (this.stopped || campaign.leaveIfMoved()) return
    campaign.hostContext.host.warn(error)
    void campaign.release(error)
    this.reportHalt(campaign.journal.damage ?? campaign.haltReason ?? asRefusal(error))
  }

  reportHalt(problem: Refusal): void {
    const { host } = this.campaign.hostContext
    const lead = host.agent(this.opened.lead)
    if (lead) host.tell(lead, `Teamwork report. Tell the owner: ${problem.message}`)
  }
}
