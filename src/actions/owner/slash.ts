// The owner's slash commands.
import { OWNER } from '../../engine/team/actors.ts'
import { changeBudget } from '../../engine/budget/change.ts'
import { answerDecision } from '../../engine/decisions/answer.ts'
import type { FileChange } from '../../engine/events.ts'
import { sendMessage } from '../../engine/team/messages.ts'
import { milestoneOfMember, pause as pauseWork, unpause } from '../../engine/team/pausing.ts'
import { prose } from '../../engine/plan/schema.ts'
import { TIERS } from '../../engine/plan/presets.ts'
import { asRefusal, Refusal } from '../../base/refusal.ts'
import { estimateOf, looksTrivial, recommendTier, suggestPattern } from '../../engine/plan/suggest-preset.ts'
import { isActive, milestonesOf } from '../../engine/state.ts'
import { decisionDetail, decisionLine } from '../../engine/decisions/text.ts'
import { counted, fenced, lines, listed, paragraphs } from '../../base/text.ts'
import { budgetText, progressLine } from '../../engine/views/report.ts'
import type { Agent } from '../../host/types.ts'
import type { Campaign } from '../../runtime/campaign.ts'
import type { Campaigns } from '../../runtime/campaigns.ts'
import {
  decide,
  end,
  requireNoOtherDriver,
  requireVacant,
  resume as carryOn,
  takeOver,
} from '../../runtime/lifecycle.ts'
import { OPENING, ownerRequests } from '../../runtime/owner-messages.ts'
import { readSkill } from '../../runtime/playbook/load.ts'
import { previewUndo, undoMilestone } from './undo.ts'
import { redact } from '../../base/redact.ts'
import { answeredText, readAnswer } from './read-answer.ts'
import { readFailing, readReassignment, type Order } from './verbs.ts'
import { statusOf } from '../tool/views.ts'

interface Invocation {
  campaign: Campaign
  agent: Agent
  input: string
  signal: AbortSignal
}

interface Command {
  name: string
  description: string
  /** Without a hint the web UI sends a command typed with arguments to the model; with one, it wants two Enters. */
  hint?: string
  run(invocation: Invocation): string | Promise<string>
}

export const COMMANDS: readonly Command[] = [
  { name: 'teamwork', description: 'Hand a big job to a team of agents', hint: '<objective>', run: begin },
  {
    name: 'teamwork-status',
    description: 'Show the campaign and what waits for you',
    run: ({ campaign }) => statusOf(campaign),
  },
  {
    name: 'teamwork-approve',
    description: 'Approve a waiting decision',
    hint: '[id] [once | waive]',
    run: (call) => answer(call, true),
  },
  {
    name: 'teamwork-reject',
    description: 'Reject a waiting decision',
    hint: '[id] [why]',
    run: (call) => answer(call, false),
  },
  { name: 'teamwork-pause', description: 'Pause the campaign or one member', hint: '[member]', run: pause },
  { name: 'teamwork-resume', description: 'Carry on after a restart or a pause', hint: '[member]', run: resume },
  {
    name: 'teamwork-budget',
    description: 'Show or change the limits',
    hint: '[spawns=40 parallel=2 tokens=2m]',
    run: budget,
  },
  { name: 'teamwork-say', description: 'Leave a member a message', hint: '<member> <text>', run: say },
  {
    name: 'teamwork-reassign',
    description: 'Hand a milestone to a fresh worker, or another model',
    hint: '<id> [model]',
    run: (call) => carryOut(call, readReassignment(call.input, call.campaign.setting.ceiling)),
  },
  {
    name: 'teamwork-fail',
    description: 'Give a milestone up and shelve its edits',
    hint: '<id> [why]',
    run: (call) => carryOut(call, readFailing(call.input)),
  },
  { name: 'teamwork-undo', description: 'Reverse an accepted milestone', hint: '<id> [confirm]', run: undo },
  { name: 'teamwork-end', description: 'Stop the campaign and archive it', hint: '[confirm]', run: finish },
]

export function installCommands(campaigns: Campaigns, tailorTool: (agent: Agent) => void): void {
  campaigns.setting.host.use('commands', (commands) => {
    for (const { name, description, hint, run } of COMMANDS) {
      commands.register({
        name,
        description,
        ...(hint !== undefined && { input: { hint } }),
        async handler({ agent, rawInput, signal }) {
          try {
            if (!campaigns.setting.host.isRoot(agent)) {
              throw new Refusal('NOT_ALLOWED', "This is a subagent's session.", 'Run the command in the main chat.')
            }
            return { kind: 'success', text: await run({ ...campaigns.require(agent), input: rawInput.trim(), signal }) }
          } catch (error) {
            return { kind: 'error', text: asRefusal(error).message }
          } finally {
            tailorTool(agent)
          }
        },
      })
    }
  })
}

function begin({ campaign, agent, input }: Invocation): string {
  const unquoted = /^(?:"([^"]*)"|'([^']*)'|“([^“”]*)”)$/.exec(input)?.slice(1).join('') ?? input
  const objective = prose.safeParse(unquoted).data
  if (objective === undefined) {
    const cause = `The objective must be 1 to ${prose.maxLength} characters long.`
    throw new Refusal(
      'BAD_INPUT',
      cause,
      'For example: /teamwork Add two-factor login. Put longer text in a file and name it.',
    )
  }
  requireVacant(campaign)
  ownerRequests.set(agent, objective)
  const [{ tier, reason }, { pattern }] = [recommendTier(objective), suggestPattern(objective)]
  const estimate = `It looks like a job for ${estimateOf(tier)} (tier ${tier}, ${TIERS[tier].name}, since ${reason}; pattern ${pattern}).`
  const trivial =
    looksTrivial(objective) &&
    'It also looks trivial: a campaign costs many times more than asking for it in the chat, so that is the better way.'
  const hint = lines(
    `A guess from its words alone, which the owner has seen too. ${estimate} Put a tier in the plan only if they want its extra review.`,
    trivial,
  )
  campaign.setting.host.prompt(agent, paragraphs(OPENING, fenced(objective), hint, readSkill('teamwork').content))
  return lines(
    'The lead will ask what it needs and draft a plan. Nothing is built until you approve it.',
    estimate,
    trivial,
  )
}

async function carryOut(invocation: Invocation, { rule, question, done }: Order): Promise<string> {
  const { campaign, agent } = invocation
  rule(campaign.current())
  await confirmIfInDoubt(invocation, question, done)
  await takeOver(campaign, agent)
  campaign.commit(rule)
  return done
}

async function answer(invocation: Invocation, approved: boolean): Promise<string> {
  const { campaign, agent, input } = invocation
  const state = campaign.current()
  const { decision, answer: given } = readAnswer(state, input, approved)
  answerDecision(state, OWNER, given)
  const detail = lines(decisionLine(state, decision), decisionDetail(state, decision))
  if (approved) await confirmIfInDoubt(invocation, `Approve decision ${decision.id}?`, detail)
  await takeOver(campaign, agent)
  await decide(campaign, OWNER, given)
  return answeredText(campaign.current(), decision, approved)
}

/** A command carries no sender, and an agent's shell can send one. While such a shell runs, only the dialog counts. */
async function confirmIfInDoubt(
  { campaign, agent, signal }: Invocation,
  question: string,
  detail: string,
): Promise<void> {
  const { host } = campaign.setting
  if (!host.isRunningAgentCode()) return
  const why = "An agent's command is running and could have sent this. Approve only if you typed it."
  // The host's dialog for approvals shows only the detail.
  if ((await host.askOwner(agent, question, paragraphs(question, why, detail), signal)).kind === 'yes') return
  const nextStep = 'Run it again and confirm in the dialog, or wait until no command, job or check is running.'
  throw new Refusal('UNCONFIRMED', "This came while an agent's command was running, and was not confirmed.", nextStep)
}

function pause({ campaign, input }: Invocation): string {
  campaign.current()
  campaign.commit((state) => pauseWork(state, OWNER, input || undefined))
  return `Paused: ${input || 'every member'} stops before its next request. Carry on with ${`/teamwork-resume ${input}`.trim()}.`
}

async function resume(invocation: Invocation): Promise<string> {
  const { campaign, agent, input } = invocation
  const [state, member] = [campaign.current(), input || undefined]
  const lifts = unpause(state, OWNER, member).length > 0
  if (campaign.driver && !lifts) return `It is running already. ${progressLine(state)}`
  if (lifts && (member === undefined ? state : milestoneOfMember(state, member)).pausedBy === 'owner')
    await confirmIfInDoubt(invocation, 'Lift your pause?', progressLine(state))
  await carryOn(campaign, agent, OWNER, member)
  return `Resumed. ${progressLine(campaign.current())}`
}

async function budget(invocation: Invocation): Promise<string> {
  const { campaign, agent, input } = invocation
  if (changeBudget(campaign.current(), OWNER, input).length > 0) {
    await confirmIfInDoubt(invocation, 'Change the budget?', input)
    await takeOver(campaign, agent)
    campaign.commit((state) => changeBudget(state, OWNER, input))
  }
  return budgetText(campaign.current())
}

function say({ campaign, input }: Invocation): string {
  const [, to = '', rest] = /^@?(\S+)\s+(.+)$/s.exec(input) ?? []
  const text = prose.safeParse(rest).data
  if (text === undefined)
    throw new Refusal(
      'BAD_INPUT',
      `Name a member, then give 1 to ${prose.maxLength} characters of text.`,
      'For example: /teamwork-say api Use UTC. Write to "all" to reach every worker.',
    )
  requireNoOtherDriver(campaign.current())
  campaign.commit((state) => sendMessage(state, OWNER, to, redact(text)))
  return `Queued for ${to}. /teamwork-status shows when it is read.`
}

async function undo(invocation: Invocation): Promise<string> {
  const { campaign, agent, input } = invocation
  const [, id, confirmed] = /^(\S+)(\s+confirm)?$/i.exec(input) ?? []
  if (id === undefined)
    throw new Refusal(
      'BAD_INPUT',
      'Name one milestone.',
      'For example: /teamwork-undo api. /teamwork-status lists them.',
    )
  const { edits, reopened, milestone } = await previewUndo(campaign, id)
  const files = (verb: string, chosen: FileChange[]): string | false =>
    chosen.length > 0 &&
    `${verb}: ${listed(
      chosen.map(({ path }) => path),
      100,
    )}`
  const effects = lines(
    files(
      'Put back as before',
      edits.filter(({ before }) => before !== null),
    ),
    files(
      'Removed',
      edits.filter(({ before }) => before === null),
    ),
    !!milestone.entangled?.length &&
      `Left as they are, since others edited them too: ${listed(milestone.entangled, 100)}`,
    reopened.length > 0 &&
      `Reopened, with their edits left in place: ${listed(
        reopened.map((each) => each.id),
        100,
      )}`,
  )
  if (!confirmed)
    return lines(
      `Nothing has changed yet. /teamwork-undo ${id} confirm would do this:`,
      effects || 'No file changes; the milestone is parked.',
    )
  await confirmIfInDoubt(invocation, `Undo ${id}?`, effects)
  const { folder, leftInPlace } = await undoMilestone(campaign, agent, id)
  return lines(
    `${id} is undone, and its edits are kept in ${folder}.`,
    effects,
    leftInPlace.length > 0 && `Could not be moved: ${listed(leftInPlace, 100)}`,
    !campaign.current().ended &&
      `It is parked: /teamwork-approve ${id} has it reworked from those edits, and /teamwork-reject ${id} drops it.`,
  )
}

async function finish({ campaign, input }: Invocation): Promise<string> {
  const { damage } = campaign.journal
  const state = damage?.code === 'STATE_DAMAGED' ? undefined : campaign.current()
  if (input.toLowerCase() === 'confirm') {
    const place = await end(campaign)
    return `The campaign is ended${place ? ` and archived in ${place}` : ''}. Your files are as the agents left them.`
  }
  if (input !== '') throw new Refusal('BAD_INPUT', 'The only argument is "confirm".', 'Run /teamwork-end confirm.')
  const running = state && !state.ended ? milestonesOf(state).filter(isActive).length : 0
  return lines(
    'Nothing has changed yet. /teamwork-end confirm ends the campaign and moves its records to .teamwork/history/.',
    state ? progressLine(state) : damage?.message,
    running > 0 && `${counted(running, 'running milestone')} would be stopped, with the edits left in place.`,
  )
}
