// The owner's verbs on the command line, for campaigns that run headless.
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { OWNER } from '../engine/actors.ts'
import { changeBudget } from '../engine/budget-change.ts'
import { answerDecision, cancelCampaign } from '../engine/campaign-rules.ts'
import type { Event } from '../engine/events.ts'
import { pause, unpause } from '../engine/pausing.ts'
import { noCampaign, Refusal } from '../engine/refusal.ts'
import type { State } from '../engine/state.ts'
import { budgetText } from '../engine/text/status.ts'
import { requireNoOtherDriver, takeSnapshot } from '../runtime/lifecycle.ts'
import { changedSinceAudit } from '../runtime/measure.ts'
import { StateFolder } from '../store/folder.ts'
import { Journal } from '../store/journal.ts'
import { updateViews } from '../store/views.ts'
import { Tree } from '../workspace/tree.ts'
import { answeredText, readAnswer } from './answers.ts'

const CARRY_ON = 'To carry on, run DSH here and ask it to resume the Teamwork campaign.'

export async function actAsOwner(folder: StateFolder, verb: string, input: string): Promise<string> {
  if (process.env.DSH_SHELL !== undefined || process.env.DSH_SESSION_ID !== undefined) {
    throw new Refusal(
      'OWNER_CHANNEL',
      `"${verb}" is the owner's, and this is an agent's shell.`,
      'Say what you need; the owner runs it in their own terminal.',
    )
  }
  const journal = new Journal(folder.journalPath)
  journal.refresh()
  const archive = async (): Promise<string> => {
    journal.close()
    return `The campaign is ended and archived in ${await folder.locked(() => folder.archive())}. Your files are as the agents left them.`
  }
  if (verb === 'end' && journal.damage?.code === 'STATE_DAMAGED') return archive()
  const current = (): State => {
    if (journal.damage || !journal.state) throw journal.damage ?? noCampaign()
    return journal.state
  }
  const commit = async (rule: (state: State) => Event[]): Promise<void> => {
    current()
    journal.commit((state) => {
      const events = rule(state)
      if (verb !== 'pause' && (events.length > 0 || verb === 'end')) requireNoOtherDriver(state)
      return events
    })
    await journal.syncToDisk()
    await folder.locked(() => updateViews(folder, current(), { driven: false, skippedLines: journal.skippedLines }))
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

/** The journal may have come with a cloned repository, so it must name a folder that a host made for this campaign. */
function treeOf(folder: StateFolder, { id, saved, foldCase }: State): Tree {
  if (basename(saved) === id && existsSync(new StateFolder(saved, 'state').journalPath))
    return new Tree(folder.workspace, saved, foldCase)
  throw new Refusal(
    'SNAPSHOT_MISSING',
    'The DSH home that this campaign began in is not here.',
    'Run dsh-teamwork end, and plan it anew.',
  )
}
