// The owner's verbs on the command line, for campaigns that run headless.
import { OWNER } from '../../engine/team/actors.ts'
import { changeBudget } from '../../engine/budget/change.ts'
import { answerDecision, cancelCampaign } from '../../engine/decisions/answer.ts'
import type { Event } from '../../engine/events.ts'
import { pause, unpause } from '../../engine/team/pausing.ts'
import { noCampaign, Refusal } from '../../base/refusal.ts'
import type { State } from '../../engine/state.ts'
import { budgetText } from '../../engine/views/report.ts'
import { requireNoOtherDriver, takeSnapshot } from '../../runtime/lifecycle.ts'
import { changedSinceAudit } from '../../runtime/measure.ts'
import type { StateFolder } from '../../store/folder.ts'
import { Journal } from '../../store/journal/journal.ts'
import { runsElsewhere } from '../../store/liveness.ts'
import { lossOf } from '../../store/journal/detect-loss.ts'
import { SavedFolder } from '../../store/saved-content.ts'
import { Tree } from '../../workspace/tree.ts'
import { answeredText, readAnswer } from '../owner/read-answer.ts'
import { rebuildViews } from './views.ts'
import { readFailing, readReassignment } from '../owner/verbs.ts'

const CARRY_ON = 'To carry on, run DSH here and ask it to resume the Teamwork campaign.'

export const inAgentShell = (): boolean =>
  process.env.DSH_SHELL !== undefined || process.env.DSH_SESSION_ID !== undefined

export async function actAsOwner(folder: StateFolder, verb: string, input: string): Promise<string> {
  if (inAgentShell()) {
    throw new Refusal(
      'OWNER_CHANNEL',
      `"${verb}" is the owner's, and this is an agent's shell.`,
      'Say what you need; the owner runs it in their own terminal.',
    )
  }
  const journal = Journal.read(folder.journalPath)
  const archive = async (): Promise<string> => {
    journal.close()
    return `The campaign is ended and archived in ${await folder.locked(() => folder.archive())}. Your files are as the agents left them.`
  }
  if (verb === 'end' && journal.damage?.code === 'STATE_DAMAGED') return archive()
  // A new line after a cut would take the place of the lines that doctor can still bring back.
  const mayBeCut = verb !== 'end' && !journal.damage && journal.skippedLines.length === 0
  const loss = mayBeCut && !runsElsewhere(journal.state?.driver) && lossOf(journal, folder, SavedFolder.of(folder))
  if (loss) throw loss
  const current = (): State => {
    if (journal.damage || !journal.state) throw journal.damage ?? noCampaign()
    return journal.state
  }
  const commit = async (rule: (state: State) => Event[]): Promise<void> => {
    // A running host keeps the spare copy itself.
    if (!runsElsewhere(current().driver)) extendSpare(folder, journal)
    journal.commit((state) => {
      const events = rule(state)
      if (verb !== 'pause' && (events.length > 0 || verb === 'end')) requireNoOtherDriver(state)
      return events
    })
    await journal.syncToDisk()
    await rebuildViews(folder, journal)
  }
  if (verb === 'end')
    return commit((state) => (state.ended ? [] : cancelCampaign(state, OWNER, 'The owner ended the campaign.'))).then(
      archive,
    )
  if (verb === 'budget') return commit((state) => changeBudget(state, OWNER, input)).then(() => budgetText(current()))
  if (verb === 'pause')
    return commit((state) => pause(state, OWNER, input || undefined)).then(
      () => 'Paused. Members stop before their next request.',
    )
  if (verb === 'resume')
    return commit((state) => unpause(state, OWNER, input || undefined)).then(() => `It is not paused now. ${CARRY_ON}`)

  if (verb === 'reassign' || verb === 'fail') {
    const order = verb === 'fail' ? readFailing(input) : readReassignment(input)
    return commit(order.rule).then(() => `${order.done} ${CARRY_ON}`)
  }

  const { decision, answer } = readAnswer(current(), input, verb === 'approve')
  requireNoOtherDriver(current())
  if (decision.kind === 'plan' && answer.approved && !current().approved) {
    await takeSnapshot(treeOf(folder, current()), decision.plan, current().foldCase, () =>
      answerDecision(current(), OWNER, answer),
    )
  }
  const changed = decision.kind === 'sign-off' ? await changedSinceAudit(folder.workspace, current()) : undefined
  await commit((state) => answerDecision(state, OWNER, answer, (changed?.length ?? 0) > 0))
  return `${answeredText(current(), decision, answer.approved)}${current().ended ? '' : ` ${CARRY_ON}`}`
}

function extendSpare(folder: StateFolder, journal: Journal): void {
  const saved = SavedFolder.of(folder)
  if (saved?.isFor(folder)) journal.extendCopy(saved.spare.journalPath)
}

function treeOf(folder: StateFolder, { foldCase }: State): Tree {
  const saved = SavedFolder.of(folder)
  if (saved) return new Tree(folder.workspace, saved.path, foldCase)
  throw new Refusal(
    'SNAPSHOT_MISSING',
    'The DSH home that this campaign began in is not here.',
    'Run dsh-teamwork end, and plan it anew.',
  )
}
