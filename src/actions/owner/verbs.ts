// What each of the owner's verbs does. One that src/engine/owner-verbs.ts names and this table lacks does not compile.
import { modelName, prose } from '../../base/fields.ts'
import { STATE_FOLDER } from '../../base/paths.ts'
import { redact } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { counted, lines, oneLine, present } from '../../base/text.ts'
import { isSameName } from '../../base/words.ts'
import { changeBudget } from '../../engine/budget/change.ts'
import { hasOwnPause, pause, unpause } from '../../engine/campaign/pausing.ts'
import { answerDecision } from '../../engine/decisions/answer.ts'
import { decisionDetail, decisionLabel, decisionLine, optionOf } from '../../engine/decisions/kinds.ts'
import { readAnswer } from '../../engine/decisions/read-answer.ts'
import { milestoneOfMember } from '../../engine/milestones/naming.ts'
import { failMilestone, reassign } from '../../engine/milestones/reassign.ts'
import { isActive } from '../../engine/milestones/status.ts'
import type { VerbName } from '../../engine/owner-verbs.ts'
import { milestonesOf } from '../../engine/state.ts'
import { OWNER } from '../../engine/team/actors.ts'
import { sendMessage } from '../../engine/team/messages.ts'
import { budgetText } from '../../engine/views/limits.ts'
import { progressLine } from '../../engine/views/progress.ts'
import { decide } from '../../runtime/decide.ts'
import { requireNoOtherDriver, type Rule } from '../../runtime/records.ts'
import { misuse, nameAndRest, outlook, type Desk, type Verb } from './desk.ts'
import { undoVerb } from './undo.ts'

export const VERBS: Record<VerbName, Verb> = {
  approve: (desk, input) => answer(desk, input, true),
  reject: (desk, input) => answer(desk, input, false),

  async pause(desk, input) {
    const member = soleName(desk, input, 'pause')
    desk.commit((state) => pause(state, OWNER, member))
    const who = member === undefined ? 'Members stop before their' : `${member} stops before its`
    return `Paused. ${who} next request. Carry on with ${desk.spell('resume', member ?? '')}.`
  },

  async resume(desk, input) {
    const member = soleName(desk, input, 'resume')
    const state = desk.current()
    const isLifting = unpause(state, OWNER, member).length > 0
    const pausedBy = member === undefined ? state.pause?.by : milestoneOfMember(state, member).pausedBy
    if (pausedBy === 'owner') await desk.confirm('Lift your pause?', progressLine(state))
    const wasDriven = desk.isDriven
    await desk.start()
    desk.commit((latest) => unpause(latest, OWNER, member))
    return `${resumedText(desk, member, isLifting, wasDriven)} ${outlook(desk)}`
  },

  async budget(desk, input) {
    const changes = changeBudget(desk.current(), OWNER, input)
    if (changes.length > 0)
      await carryOut(desk, (state) => changeBudget(state, OWNER, input), 'Change the budget?', input)
    return budgetText(desk.current())
  },

  async say(desk, input) {
    const { name, rest } = nameAndRest(desk.current(), input)
    const text = prose.safeParse(rest).data
    if (name === '' || text === undefined) {
      const cause = `Name a member, "lead" or "all", then give 1 to ${prose.maxLength} characters of text.`
      throw misuse(desk, cause, 'say', 'api Use UTC')
    }
    desk.commit((state) => {
      requireNoOtherDriver(state)
      return sendMessage(state, OWNER, name, redact(text))
    })
    return `Queued for ${name}. The status shows when it is read.`
  },

  async reassign(desk, input) {
    const { name, rest } = nameAndRest(desk.current(), input)
    if (name === '') throw misuse(desk, 'Name a milestone.', 'reassign', 'api')
    const model = rest === '' ? undefined : allowedModel(desk, name, rest)
    const worker = model === undefined ? 'a fresh worker' : `a fresh worker on ${model}`
    const done = `The next work on ${name} goes to ${worker}. The edits stay, and no attempt is spent.`
    await carryOut(desk, (state) => reassign(state, OWNER, name, model), `Hand ${name} to ${worker}?`, done)
    return `${done} ${outlook(desk)}`
  },

  async fail(desk, input) {
    const { name, rest } = nameAndRest(desk.current(), input)
    if (name === '') throw misuse(desk, 'Name a milestone.', 'fail', 'api We no longer need it')
    const why = rest === '' ? undefined : redact(oneLine(rest, 2_000))
    const done = `${name} is given up. Its edits are shelved, and what waits for it is skipped.`
    await carryOut(desk, (state) => failMilestone(state, OWNER, name, why), `Give ${name} up?`, done)
    return `${done} ${outlook(desk)}`
  },

  undo: undoVerb,

  async end(desk, input) {
    const state = desk.damage ? undefined : desk.current()
    if (isSameName(input, 'confirm')) {
      const place = await desk.archive()
      return `The campaign is ended${place ? ` and archived in ${place}` : ''}. Your files are as the agents left them.`
    }
    if (input !== '') throw misuse(desk, 'The only argument is "confirm".', 'end', 'confirm')
    const running = state ? milestonesOf(state).filter(isActive).length : 0
    return lines(
      `Nothing has changed yet. ${desk.spell('end', 'confirm')} ends the campaign and moves its records to ${STATE_FOLDER}/history/.`,
      state ? progressLine(state) : desk.damage?.message,
      running > 0 && `${counted(running, 'running milestone')} would be stopped, with the edits left in place.`,
    )
  },
}

/** The rule is tried first, so that an order that would be refused asks nothing and starts nothing. */
async function carryOut(desk: Desk, rule: Rule, question: string, detail: string): Promise<void> {
  rule(desk.current())
  await desk.confirm(question, detail)
  await desk.start()
  desk.commit(rule)
}

async function answer(desk: Desk, input: string, approved: boolean): Promise<string> {
  const state = desk.current()
  const { decision, answer: typed } = readAnswer(state, input, approved)
  const given = { ...typed, why: typed.why && redact(typed.why) }
  answerDecision(state, OWNER, given)
  const isUnwaived = approved && !given.waive && optionOf(state, decision) === 'waive'
  const detail = lines(decisionLine(state, decision), decisionDetail(state, decision))
  if (approved) await desk.confirm(`Approve decision ${decision.id}?`, detail)
  await desk.start()
  await decide(desk, OWNER, given)
  return present([
    `${approved ? 'Approved' : 'Rejected'} decision ${decision.id} (${decisionLabel(decision)}).`,
    isUnwaived && 'The failure must still be mended.',
    outlook(desk),
  ]).join(' ')
}

function soleName(desk: Desk, input: string, verb: VerbName): string | undefined {
  if (input === '') return undefined
  const { name, rest } = nameAndRest(desk.current(), input)
  if (name === '' || rest !== '') throw misuse(desk, 'Name one member, or none for the whole campaign.', verb, 'api')
  return name
}

function resumedText(desk: Desk, member: string | undefined, isLifting: boolean, wasDriven: boolean): string {
  if (member !== undefined)
    return isLifting ? `The pause on ${member} is lifted.` : `${member} has no pause of its own.`
  if (desk.isDriven && (isLifting || !wasDriven)) return 'Resumed.'
  const isRunning = desk.isDriven && !milestonesOf(desk.current()).some(hasOwnPause)
  return isRunning ? 'It is running already.' : 'The campaign as a whole is not paused now.'
}

function allowedModel(desk: Desk, milestone: string, written: string): string {
  const model = modelName.safeParse(written.normalize('NFKC')).data
  if (model === undefined) {
    const cause = "A model is named by one word, its id at the lead's provider."
    throw misuse(desk, cause, 'reassign', `${oneLine(milestone, 64)} deepseek-v4-pro`)
  }
  const models = desk.ceiling?.roles?.models
  if (!models || models.includes(model)) return model
  const nextStep = `Leave the model out${models.map((each) => `, or name ${each}`).join('')}.`
  throw new Refusal('PERMISSION_DENIED', `This DSH's operator does not allow ${model}.`, nextStep)
}
