// The campaign in one workspace: its journal, and its driver while this host runs it. The host's commits go
// through here, so that the driver and the views hear of them.
import { EventEmitter, once } from 'node:events'
import { STATE_FOLDER } from '../base/paths.ts'
import { departure, goneFrom, type Place } from '../base/place.ts'
import { messageOf, noCampaign, Refusal } from '../base/refusal.ts'
import { isRecord } from '../base/validation.ts'
import type { Event } from '../engine/events.ts'
import { isUnderWay } from '../engine/patches/moves.ts'
import type { State } from '../engine/state.ts'
import { actorOf, type AgentActor } from '../engine/team/actors.ts'
import { waitingNotices } from '../engine/team/inbox.ts'
import { howToResume, RESUME, type Health } from '../engine/views/progress.ts'
import type { Agent } from '../host/types.ts'
import { StateFolder } from '../store/folder.ts'
import { Journal } from '../store/journal/journal.ts'
import { runsElsewhere } from '../store/liveness.ts'
import { makePrivate } from '../store/private.ts'
import { pruneSaved } from '../store/prune.ts'
import { SavedFolder } from '../store/saved-content.ts'
import { updateViews } from '../store/views.ts'
import { IgnoreRules } from '../workspace/ignore.ts'
import type { ScopeOptions } from '../workspace/scope.ts'
import { Settled } from '../workspace/settled.ts'
import { Tree } from '../workspace/tree.ts'
import { Driver, type DrivenCampaign } from './driver.ts'
import type { HostContext } from './host-context.ts'
import { mendLoss } from './mend.ts'
import { finishMoves } from './patches/move.ts'
import { requireNoOtherDriver, requireSnapshot, type Records, type Rule, type Workspace } from './records.ts'

/** The call trail grows with every call and barely shows in the views, so it can wait longer. */
const FLUSH_DELAY_MS = { usual: 200, trail: 1_000 }

const RETRY_MS = 500

const isTrail = ({ type }: Event): boolean => type === 'tool-used' || type === 'tokens-used' || type === 'files-changed'

function releaseFor(fault: string | undefined): Event[] {
  const paused: Event[] = fault === undefined ? [] : [{ type: 'campaign-paused', by: 'engine', reason: fault }]
  return [...paused, { type: 'driver-released' }]
}

export class Campaign implements Records, DrivenCampaign {
  readonly root: string
  readonly hostContext: HostContext
  readonly folder: StateFolder
  readonly journal: Journal
  driver: Driver | undefined
  /** When a tool hook last looked for the journal. */
  lookedAt = 0
  /** Set once this host has driven it or a chat has tried to move it, with the refusal if that was turned away. */
  involvement: { refusal?: Refusal; wantsNew?: boolean } | undefined
  /** Set for good once its folder has left its path. It then reads and records nothing, and only refuses. */
  departure: Refusal | undefined
  /** The folder that is being driven. */
  private place: Place | undefined
  private retry: NodeJS.Timeout | undefined
  /** Kept here too, since a full disk cannot record it. */
  private fault: string | undefined
  private rules: IgnoreRules | undefined
  private readonly changes = new EventEmitter().setMaxListeners(0)
  private nextFlush: { timer: NodeJS.Timeout; delay: number } | undefined
  private flushing = Promise.resolve()
  private pruning: Promise<unknown> | undefined
  private moving: Promise<void> | undefined
  private mending: Promise<boolean> | undefined
  private releasing: Promise<void>

  /** `vacated` is when the last driver at this path has stopped. */
  constructor(root: string, hostContext: HostContext, vacated = Promise.resolve()) {
    this.releasing = vacated
    this.root = root
    this.hostContext = hostContext
    this.folder = new StateFolder(root)
    this.journal = new Journal(this.folder.journalPath, hostContext.identity.id, () => this.place !== undefined)
  }

  get state(): State | undefined {
    return this.journal.state
  }

  get health(): Health {
    const driven = !this.state?.ended && (this.driver !== undefined || runsElsewhere(this.state?.driver))
    return { driven, skippedLines: this.journal.skippedLines }
  }

  /** What decides which files are guarded. While the campaign runs, it is what the scans go by. */
  get scope(): ScopeOptions {
    const { approved, declared, foldCase } = this.current()
    if (approved && this.driver) return this.driver.tree.scopeOf(declared)
    this.rules ??= new IgnoreRules(this.root, foldCase)
    return { root: this.root, foldCase, rules: this.rules, declared, settled: new Settled() }
  }

  /** Why the campaign's own agents may not go on, when it is paused or this host is not running it. */
  get haltReason(): Refusal | undefined {
    const { state } = this
    if (!state || state.ended) return undefined
    if (this.departure) return this.departure
    const paused = state.pause?.reason ?? this.fault
    if (paused !== undefined) return new Refusal('PAUSED', `The campaign is paused: ${paused}`, howToResume(state))
    return state.approved && !this.driver
      ? new Refusal('NOT_RUNNING', 'This host is not running the campaign.', RESUME)
      : undefined
  }

  refresh(): void {
    // A move shows in the journal's stat too, so a write pays for no second one.
    if (this.departure || !this.journal.isStale || this.leaveIfMoved()) return
    this.journal.refresh()
    if (this.journal.damage && this.driver) this.recover(this.driver)
    this.announce()
    if (this.state && isUnderWay(this.state))
      this.catchUp().catch((error: unknown) => this.hostContext.host.warn(error))
  }

  /**
   * Before an order, sees to what happened while no host drove: lines that the journal has lost, and files that a kill
   * left half moved. A journal that is gone altogether may have been deleted to start anew, so it needs `mayBeGone`.
   */
  async catchUp({ mayBeGone = false } = {}): Promise<void> {
    if (this.driver || this.departure) return
    await this.releasing
    if (this.driver || (!mayBeGone && !this.journal.progress)) return
    this.mending ??= mendLoss(this.journal, this.folder).finally(() => (this.mending = undefined))
    if (await this.mending) this.announce()
    const { state } = this
    if (state && isUnderWay(state) && !this.journal.damage && !this.driver && !runsElsewhere(state.driver))
      this.moving ??= this.finishMoves().finally(() => (this.moving = undefined))
    await this.moving
  }

  private async finishMoves(): Promise<void> {
    try {
      await finishMoves(this, this.workspace())
    } catch (error) {
      // Ending the campaign must still work, and a driver tries again.
      this.hostContext.host.warn(error)
    }
  }

  leaveIfMoved(): boolean {
    const { driver, state } = this
    if (!driver || this.place?.isIntact !== false) return this.departure !== undefined
    this.departure = departure(this.root)
    this.signOff(state?.ended ? undefined : goneFrom(this.root))
    void this.release()
    driver.reportHalt(this.departure)
    return true
  }

  /** Records the release where the journal's path cannot be used. The spare has it too, which is what doctor asks. */
  private signOff(fault: string | undefined): void {
    try {
      this.journal.signOff(releaseFor(fault))
    } catch (error) {
      this.hostContext.host.warn(error)
    }
  }

  /** Puts the spare in the records' place, and pauses: whatever destroyed them may have done more. */
  private recover(driver: Driver): void {
    try {
      this.folder.prepare()
      this.journal.restore()
      this.folder.restoreEvidence(driver.spare)
      const reason = `${STATE_FOLDER}/ was damaged or deleted while it ran, and has been put back whole. Check what else was lost.`
      this.journal.commit(() => [{ type: 'campaign-paused', by: 'engine', reason }])
      this.flushSoon()
    } catch (error) {
      driver.fail(error)
    }
  }

  /** The notices that wait for an agent, which now count as delivered. */
  takeNotices(agent: Agent): string {
    const { state } = this
    if (!this.driver || !state || state.notices.size === 0) return ''
    const { inboxes, texts } = waitingNotices(state, this.actorOf(agent, state))
    if (inboxes.length > 0) this.note(() => [{ type: 'notices-delivered', inboxes, agent: agent.id }])
    return [...new Set(texts)].join('\n')
  }

  workspace(): Workspace {
    if (this.driver) return this.driver
    if (this.departure) throw this.departure
    const state = this.current()
    requireNoOtherDriver(state)
    const saved = requireSnapshot(state, this.hostContext.host.savedContentFolder(state.id))
    return { tree: new Tree(this.root, saved, state.foldCase) }
  }

  current(): State {
    const { damage, state } = this.journal
    if (damage) throw damage
    if (state) return state
    throw noCampaign()
  }

  actorOf(agent: Agent, state = this.current()): AgentActor {
    return actorOf(state, this.hostContext.host.lineageOf(agent))
  }

  commit(rule: Rule): Event[] {
    const events = this.note(rule)
    if (events.length > 0) this.announce()
    return events
  }

  /** Commits events that cannot give the scheduler anything to do, and so keeps it off the path of a write. */
  note(rule: Rule): Event[] {
    try {
      const events = this.journal.commit(rule, () => this.refreshInPlace())
      if (events.length > 0) this.flushSoon(events.every(isTrail) ? FLUSH_DELAY_MS.trail : FLUSH_DELAY_MS.usual)
      if (this.driver && this.journal.spareFault !== undefined) throw this.journal.spareFault
      return events
    } catch (error) {
      // Work that cannot be recorded must not go on.
      if (isRecord(error) && error.syscall !== undefined) this.driver?.fail(error)
      throw error
    }
  }

  private refreshInPlace(): void {
    this.refresh()
    if (this.departure) throw this.departure
  }

  /** Resolves at the next change of state or driver. */
  async changed(signal: AbortSignal): Promise<void> {
    await once(this.changes, 'change', { signal })
  }

  announce(): void {
    this.driver?.poke()
    this.changes.emit('change')
  }

  /** Begins carrying out the campaign, once the journal names this host as its driver. */
  drive(): void {
    this.fault = undefined
    this.involvement = {}
    clearTimeout(this.retry)
    this.retry = undefined
    try {
      this.driver = new Driver(this, this.current())
      const { tree, spare } = this.driver
      this.place = this.folder.place = tree.place
      tree.place.hold()
      this.journal.keepSpare(spare.journalPath)
      new SavedFolder(tree.savedFolder).markDrivenIn(this.folder)
      const closed = [makePrivate(this.folder.path), makePrivate(tree.savedFolder, 1), makePrivate(spare.path)]
      this.pruning = Promise.all([pruneSaved(), ...closed]).catch((error: unknown) => this.hostContext.host.warn(error))
    } catch (error) {
      void this.stepDown(error)
      throw error
    }
    this.hostContext.driversChanged()
    this.flushSoon()
    this.announce()
  }

  /** Stops driving: checks are cut off, members are stopped, and their edits stay where they are. */
  release(fault?: unknown): Promise<void> {
    if (this.driver && !this.departure) this.leaveIfMoved()
    return this.driver ? this.stepDown(fault) : this.releasing
  }

  private stepDown(fault: unknown): Promise<void> {
    const { driver, place } = this
    this.driver = undefined
    this.fault = fault === undefined ? undefined : `Teamwork failed (${messageOf(fault)}). Fix that first.`
    this.hostContext.driversChanged()
    const stopped = driver?.stop()
    this.recordRelease()
    this.place = undefined
    this.releasing = Promise.all([stopped, this.flush(), this.pruning]).then(() => {
      this.rules = undefined
      this.journal.close()
      place?.letGo()
      if (!this.departure) this.folder.place = undefined
      this.announce()
    })
    return this.releasing
  }

  /** Until this is on record, other processes take this host for the driver. So it is tried again while a disk is full. */
  private recordRelease(): void {
    const { fault, hostContext } = this
    const isOurs = (state: State | undefined): boolean => state?.driver?.id === hostContext.identity.id
    if (this.departure || !isOurs(this.state)) return
    if (this.journal.damage && this.place) {
      this.signOff(fault)
      this.place = undefined
      return this.journal.verify()
    }
    try {
      this.note((state) => (isOurs(state) ? releaseFor(fault) : []))
      this.fault = undefined
    } catch (error) {
      if (!this.retry) hostContext.host.warn(error)
      this.retry = setTimeout(() => this.recordRelease(), RETRY_MS).unref()
    }
  }

  /** Brings the journal onto the disk, and the fold cache and views up to date. Nothing waits on those, so a failure only warns. */
  flush(): Promise<void> {
    clearTimeout(this.nextFlush?.timer)
    this.nextFlush = undefined
    this.flushing = this.flushing
      .then(async () => {
        await this.journal.syncToDisk()
        this.refresh()
        if (this.departure) return
        this.journal.saveFoldCache()
        if (this.state && !this.journal.damage) await this.folder.locked(() => this.updateViews())
      })
      .catch((error: unknown) => this.hostContext.host.warn(error))
    return this.flushing
  }

  private updateViews(): void {
    this.refresh()
    if (!this.state || this.journal.damage || this.departure) return
    this.folder.prepare()
    updateViews(this.folder, this.state, this.health)
  }

  private flushSoon(delay = FLUSH_DELAY_MS.usual): void {
    if (this.nextFlush && this.nextFlush.delay <= delay) return
    clearTimeout(this.nextFlush?.timer)
    this.nextFlush = { delay, timer: setTimeout(() => void this.flush(), delay).unref() }
  }
}
