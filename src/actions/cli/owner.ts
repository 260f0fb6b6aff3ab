// The owner's verbs in a terminal, for campaigns that run headless.
import { noCampaign, Refusal } from '../../base/refusal.ts'
import { endForOwner } from '../../engine/campaign/ending.ts'
import type { Event } from '../../engine/events.ts'
import type { VerbName } from '../../engine/owner-verbs.ts'
import { isUnderWay } from '../../engine/patches/moves.ts'
import type { State } from '../../engine/state.ts'
import { clearLeftovers } from '../../runtime/copies/retire.ts'
import { finishMoves } from '../../runtime/patches/move.ts'
import { requireNoOtherDriver, requireSnapshot, type Rule, type Workspace } from '../../runtime/records.ts'
import { StateFolder } from '../../store/folder.ts'
import { lossOf } from '../../store/journal/detect-loss.ts'
import { Journal } from '../../store/journal/journal.ts'
import { presenceOf, runsElsewhere } from '../../store/liveness.ts'
import { SavedFolder } from '../../store/saved-content.ts'
import { Tree } from '../../workspace/tree.ts'
import type { Desk } from '../owner/desk.ts'
import { VERBS } from '../owner/verbs.ts'
import { rebuildViews } from './views.ts'

export const inAgentShell = (): boolean =>
  process.env.DSH_SHELL !== undefined || process.env.DSH_SESSION_ID !== undefined

export async function actAsOwner(folder: StateFolder, verb: VerbName, input: string): Promise<string> {
  if (inAgentShell()) {
    const nextStep = 'Say what you need; the owner runs it in their own terminal.'
    throw new Refusal('OWNER_CHANNEL', `"${verb}" is the owner's, and this is an agent's shell.`, nextStep)
  }
  const desk = new TerminalDesk(folder)
  // Ending a campaign is the way out of any loss.
  if (verb !== 'end') desk.requireWhole()
  const isDismissal = verb === 'resume' && input === 'confirm' && desk.dismissUnsureDriver()
  await desk.finishMoves()
  const message = await VERBS[verb](desk, isDismissal ? '' : input)
  await desk.save()
  return message
}

const isPause = ({ type }: Event): boolean => type === 'campaign-paused' || type === 'milestone-paused'

class TerminalDesk implements Desk {
  readonly ceiling = undefined
  readonly howToStart = 'To carry on, run DSH here and ask it to resume the Teamwork campaign.'
  private readonly folder: StateFolder
  private readonly journal: Journal
  private isUnsaved = false

  constructor(folder: StateFolder) {
    this.folder = folder
    this.journal = Journal.read(folder.journalPath)
  }

  get damage(): Refusal | undefined {
    return this.journal.damage?.code === 'STATE_DAMAGED' ? this.journal.damage : undefined
  }

  get isDriven(): boolean {
    return runsElsewhere(this.journal.state?.driver)
  }

  /** A new line after a cut would take the place of the lines that doctor can still bring back. */
  requireWhole(): void {
    const { journal, folder } = this
    const mayBeCut = !journal.damage && journal.skippedLines.length === 0 && !this.isDriven
    const loss = mayBeCut && lossOf(journal, folder, SavedFolder.of(folder))
    if (loss) throw loss
  }

  /** On the owner's word that the process with the driver's id is another. A driver that is there after all voids the line. */
  dismissUnsureDriver(): boolean {
    if (presenceOf(this.current().driver) !== 'unsure') return false
    this.journal.commit(() => [{ type: 'driver-released' }])
    this.isUnsaved = true
    return true
  }

  /** Files that a kill left half moved. */
  async finishMoves(): Promise<void> {
    const { state, damage } = this.journal
    if (!state || !isUnderWay(state) || damage || this.isDriven || !SavedFolder.of(this.folder)) return
    await finishMoves(this, this.workspace())
    await this.save()
  }

  current(): State {
    const { damage, state } = this.journal
    if (damage || !state) throw damage ?? noCampaign()
    return state
  }

  commit(rule: Rule): Event[] {
    this.current()
    // A running host keeps the spare copy itself.
    const saved = this.isDriven ? undefined : SavedFolder.of(this.folder)
    if (saved?.isFor(this.folder)) this.journal.extendSpare(saved.spare.journalPath)
    const events = this.journal.commit((state) => {
      const decided = rule(state)
      // A running host would void anything else, since an agent could have written it.
      if (!decided.every(isPause)) requireNoOtherDriver(state)
      return decided
    })
    this.isUnsaved ||= events.length > 0
    return events
  }

  workspace(): Workspace {
    const state = this.current()
    requireNoOtherDriver(state)
    const saved = requireSnapshot(state, SavedFolder.of(this.folder)?.path)
    return { tree: new Tree(this.folder.workspace, saved, state.foldCase) }
  }

  spell(verb: VerbName, ...words: string[]): string {
    // To a shell, "#" begins a comment.
    const typed = words.map((word) => (word.startsWith('#') ? `"${word}"` : word))
    return ['dsh-teamwork', verb, ...typed].filter(Boolean).join(' ')
  }

  /** No agent's shell gets this far. */
  async confirm(): Promise<void> {}

  /** Only a host can. */
  async start(): Promise<void> {}

  async archive(): Promise<string> {
    if (!this.damage) {
      requireNoOtherDriver(this.current())
      this.commit(endForOwner)
      await this.save()
    }
    await clearLeftovers(this.folder, this.journal.state)
    this.journal.close()
    return this.folder.locked(() => this.folder.archive())
  }

  async save(): Promise<void> {
    if (!this.isUnsaved) return
    this.isUnsaved = false
    await this.journal.syncToDisk()
    await rebuildViews(this.folder, this.journal)
  }
}
