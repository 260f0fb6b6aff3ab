// Makes candidates' copies and keeps them whole. A file that goes during a candidate's own call is its deletion; one
// that goes at any other time, or together with the marker beside the copy, was cleared away and is put back.
import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { pathKey } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import { lines, listed } from '../../base/text.ts'
import { eachPaced } from '../../base/yielding.ts'
import type { Event, FileChange } from '../../engine/events.ts'
import { isShared, mayAuthor } from '../../engine/files/claims.ts'
import { covers } from '../../engine/files/path-set.ts'
import { isReadDenied } from '../../engine/files/permissions.ts'
import { isSettled } from '../../engine/milestones/status.ts'
import { trackOf } from '../../engine/milestones/track.ts'
import { milestoneOf, type Milestone, type State } from '../../engine/state.ts'
import { memberBehind, type AgentActor } from '../../engine/team/actors.ts'
import { notifyAuthor } from '../../engine/team/inbox.ts'
import { roleOf, WORKER } from '../../engine/team/roles.ts'
import { CopyWriter } from '../../workspace/copy/writer.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import { removeFolder } from '../../workspace/scratch-places.ts'
import { makeCopy } from '../../workspace/scratch.ts'
import type { Scan, Tree } from '../../workspace/tree.ts'
import type { LiveRecords } from '../records.ts'
import { candidatesWithCopies, expectedIn, readCopy, recordOf, saveRecord, treeAt, type CopyRecord } from './record.ts'
import { removeCopy, retireCopy } from './retire.ts'
import type { ScratchSpace } from './scratch-space.ts'

const MARKER = '.whole'
/** Older than any file in the copy, so that a cleaner that goes by age takes the marker first. */
const LONG_AGO = new Date('1980-01-02')

/** Whether a candidate's change to this file is part of its work. */
export function counts(state: State, candidate: Milestone, path: string): boolean {
  const key = pathKey(path, state.foldCase)
  const role = roleOf(state, candidate.spec.owner_role ?? WORKER)
  return (covers(candidate.paths, key) && mayAuthor(role, path)) || isShared(state, key)
}

export class CopyKeeper {
  private readonly campaign: LiveRecords
  private readonly tree: Tree
  private readonly scratch: ScratchSpace
  private readonly queues = new Map<string, Promise<unknown>>()
  private readonly runningCalls = new Map<string, number>()

  constructor(campaign: LiveRecords, tree: Tree, scratch: ScratchSpace) {
    this.campaign = campaign
    this.tree = tree
    this.scratch = scratch
  }

  pathOf(candidate: string): string {
    return join(this.scratch.holderFor(candidate), basename(this.tree.root))
  }

  /** Makes a new copy that holds this scan. */
  create(id: string, { files, ignored }: Scan): Promise<void> {
    return this.inTurn(id, async () => {
      if (candidatesWithCopies(this.tree).includes(id)) await retireCopy(this.tree, this.campaign.current(), id)
      await removeFolder(this.scratch.holderFor(id))
      const base = [...files].filter(([path]) => basename(path) !== '.git')
      const blank = { leftOut: [], standIns: [], deleted: [] }
      await this.fill(id, { root: this.tree.root, folder: this.pathOf(id), base, ignored, ...blank })
    })
  }

  /** Puts back what has been cleared away, and leaves the candidate a notice of it. */
  async mend(id: string): Promise<void> {
    const news = await this.inTurn(id, () => this.review(id, false))
    if (news) this.campaign.commit((state): Event[] => [notifyAuthor(state, id, news)])
  }

  /** The candidate that this agent works for, if any. */
  candidateOf(actor: AgentActor): string | undefined {
    const member = memberBehind(actor)
    const own = member?.kind === 'author' ? milestoneOf(this.campaign.current(), member.milestone) : undefined
    return own?.prepared && !trackOf(own).delivers ? own.id : undefined
  }

  /** Runs a candidate's call. The host refuses a file tool a file that is new to it, so none is put back before one. */
  async around<Result>(id: string, isFileTool: boolean, call: () => Result): Promise<Awaited<Result>> {
    const count = (step: number): unknown => this.runningCalls.set(id, (this.runningCalls.get(id) ?? 0) + step)
    const mend = (): Promise<void> =>
      this.mend(id).catch((error: unknown) => this.campaign.hostContext.host.warn(error))
    if (isFileTool) return await Promise.resolve(call()).finally(mend)
    // If this fails, the call must not run: what is missing now would pass for its doing.
    await this.mend(id)
    count(1)
    try {
      return await call()
    } finally {
      await mend()
      count(-1)
    }
  }

  /** A candidate has one attempt, so it must not spend that on a copy that has just lost its edits. */
  async requireWhole(actor: AgentActor): Promise<void> {
    const id = this.candidateOf(actor)
    const news = id && (await this.inTurn(id, () => this.review(id, true)))
    if (news) throw new Refusal('CONTENT_CHANGED', news, 'Then submit again.')
  }

  /** A later plan, or a restart with another config, may deny more. */
  private get denials(): string {
    const layers = [this.campaign.current().approved?.plan.permissions, this.campaign.hostContext.ceiling]
    return JSON.stringify(layers.flatMap((layer) => layer?.files?.deny_read ?? []))
  }

  private inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.queues.get(id) ?? Promise.resolve()).then(work, work)
    this.queues.set(id, turn)
    return turn
  }

  /** Returns what the candidate must be told, if anything. */
  private async review(id: string, isSubmitting: boolean): Promise<string | undefined> {
    const state = this.campaign.current()
    const candidate = state.milestones.get(id)
    // A call may outlast its candidate, whose copy is then retired.
    if (state.ended || !candidate?.prepared || isSettled(candidate)) return undefined
    const record = recordOf(this.tree, candidate)
    if (record.folder !== this.pathOf(id)) return this.move(candidate, record)
    const missing: string[] = []
    await eachPaced(
      expectedIn(record, candidate).keys(),
      (path) => lstatIfPresent(join(record.folder, path)) ?? missing.push(path),
    )
    const isMarked = existsSync(record.folder) && existsSync(join(dirname(record.folder), MARKER))
    const isWatched = isMarked && (this.runningCalls.get(id) ?? 0) > 0
    const earlier = new Set(record.deleted)
    const seen = missing.filter((path) => isWatched || earlier.has(path))
    // If files that are not its own went too, then whatever ran was not choosing what to delete.
    const deleted = isSubmitting && seen.some((path) => !counts(state, candidate, path)) ? [] : seen
    if (isMarked && deleted.length === missing.length) {
      if (record.denials !== this.denials) await this.fill(id, { ...record, deleted })
      else if (deleted.join() !== record.deleted.join()) saveRecord(this.tree, id, { ...record, deleted })
      return undefined
    }
    await this.fill(id, { ...record, deleted })
    const gone = new Set(deleted)
    return clearedText(missing.filter((path) => !gone.has(path)))
  }

  /** For a copy that lies elsewhere: the workspace, the temporary folder, the sandbox or the release is another. */
  private async move(candidate: Milestone, record: CopyRecord): Promise<string> {
    const folder = this.pathOf(candidate.id)
    const { changes } = await readCopy(this.tree, this.campaign.current(), record, candidate)
    if (existsSync(record.folder)) await removeFolder(dirname(folder))
    this.putChanges(folder, changes)
    await this.fill(candidate.id, { ...record, root: this.tree.root, folder, standIns: [] }, changes)
    if (record.root === this.tree.root || !existsSync(record.root)) await removeCopy(record.folder)
    return `Your copy of the project is now ${folder}, with those of your edits that were found. Check them, and work there.`
  }

  private putChanges(folder: string, changes: readonly FileChange[]): void {
    this.scratch.open()
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const writer = new CopyWriter(this.tree.root, folder)
    for (const { path, after } of changes)
      if (after !== null && writer.isVacant(path)) this.tree.content.put(join(folder, path), after)
  }

  /** Adds what the copy lacks, and saves its record. */
  private async fill(id: string, record: CopyRecord, edits?: readonly FileChange[]): Promise<void> {
    const { tree, campaign } = this
    const state = campaign.current()
    const candidate = milestoneOf(state, id)
    const deleted = new Set(record.deleted)
    const own = edits ?? (candidate.prepared ? (candidate.measured?.changes ?? []) : [])
    const written = own.filter(({ path, after }) => after !== null && !deleted.has(path))
    this.putChanges(record.folder, written)
    // Marked first: if a cleaner strikes meanwhile, the next look finds out.
    const marker = join(dirname(record.folder), MARKER)
    writeFileSync(marker, '')
    utimesSync(marker, LONG_AGO, LONG_AGO)
    const untouched = new Set([...deleted, ...written.map(({ path }) => path)])
    const files = new Map(record.base.filter(([path]) => !untouched.has(path)))
    const made = await makeCopy(tree, { files, ignored: record.ignored }, dirname(record.folder), {
      isDenied: (path) => isReadDenied(state, path, campaign.hostContext.ceiling),
    })
    const leftOut = new Map(record.leftOut)
    const inCopy = treeAt(tree, state, record.folder)
    for (const [path, why] of made.leftOut) {
      const isEdited = (): boolean => files.has(path) && inCopy.capture(path) !== files.get(path)
      const isNewlyDenied = why === 'denied' && !leftOut.has(path) && !untouched.has(path)
      if (isNewlyDenied && inCopy.isDirect(path) && !isEdited()) rmSync(join(record.folder, path), { force: true })
    }
    const base = new Map(record.base.filter(([path]) => !made.leftOut.has(path)))
    for (const path of made.live) base.set(path, inCopy.capture(path) ?? files.get(path) ?? '')
    const relinked = [...made.relinked].filter((path) => !made.leftOut.has(path))
    const standIns = [
      ...new Map([...relinked.map((path) => [path, inCopy.capture(path)] as const), ...record.standIns]),
    ]
    const lacking = [...new Map([...leftOut, ...made.leftOut])]
    saveRecord(tree, id, { ...record, base: [...base], standIns, leftOut: lacking, denials: this.denials })
  }
}

function clearedText(restored: string[]): string {
  return lines(
    'Files were cleared from your copy of the project, as by a cleaner of temporary files. It has been made whole again, and the edits that survived are kept.',
    restored.length > 0 && `Put back as they were at first, or when you last submitted: ${listed(restored, 30)}`,
    'Check your edits and new files, and make again any that are lost. Delete again any file of your own that you meant to delete.',
  )
}
