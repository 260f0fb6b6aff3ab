// Dispatching advisers, and the calls with which they finish.
import { z } from 'zod'
import { prose, shortName } from '../../base/fields.ts'
import { redact } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { clipped, fenced, lines, paragraphs } from '../../base/text.ts'
import { pendingPlan } from '../../engine/decisions/queue.ts'
import type { Plan, Role } from '../../engine/events.ts'
import { namedMilestone } from '../../engine/milestones/naming.ts'
import { verdictWord } from '../../engine/milestones/review.ts'
import { correctedExample } from '../../engine/plan/example.ts'
import { namedRole } from '../../engine/plan/playbook.ts'
import { milestoneInput, planInput } from '../../engine/plan/schema.ts'
import { known, memberOf, type Advice, type State } from '../../engine/state.ts'
import { adviceFails, adviceOf, askAdvice, giveAdvice, keyOf, MAX_SEND_BACKS } from '../../engine/team/advisers.ts'
import { loadPlaybook } from '../../runtime/playbook/load.ts'
import { action, type Action, type ActionCall } from './define.ts'
import { checkedPlan, requireDriving } from './checked-plan.ts'
import { judgementOf, verdictInput } from './submit-and-verify.ts'

const MAX_AT_ONCE = 8
const SHOWN_CHARACTERS = 6_000

/** Starts advisers and returns when all have finished. The lead spends nothing meanwhile. */
export async function consult(call: ActionCall, asked: { role: Role; task: string }[], plan?: Plan): Promise<Advice[]> {
  const { campaign, agent, signal } = call
  const events = campaign.commit((state) => askAdvice(state, campaign.actorOf(agent, state), asked, plan))
  const ids = events.flatMap((event) => (event.type === 'advice-asked' ? event.advice : []))
  const all = (): Advice[] => ids.map((id) => known(campaign.current().advice, id, 'advice'))
  const open = (): Advice[] => all().filter(({ outcome }) => !outcome)
  const goesOn = (): boolean => campaign.driver !== undefined && !campaign.haltReason && !campaign.current().ended
  while (open().length > 0 && goesOn() && !signal.aborted) await campaign.changed(signal).catch(() => undefined)
  // Stop ends the lead's turn, and advisers that nobody waits for would spend for nothing.
  for (const advice of signal.aborted && goesOn() ? open() : [])
    campaign.commit((state) => adviceFails(state, advice, "The lead's turn was stopped."))
  if (campaign.haltReason) throw campaign.haltReason
  // This result is the lead's report.
  if (!campaign.current().approved) campaign.commit(() => [{ type: 'report-sent' }])
  return all()
}

export function adviceText(state: State, advice: Advice): string {
  const { role, outcome, reason, posts } = advice
  const entries = [...new Set([...posts, keyOf(advice)])].flatMap((key) => state.blackboard.get(key) ?? [])
  const pick = JSON.stringify({ action: 'plan', draft: keyOf(advice) })
  return lines(
    outcome === undefined && `The campaign stopped before the ${role} had finished.`,
    outcome === 'failed' && `The ${role} did not finish. ${reason}`,
    ...entries.map(({ key, value }) =>
      lines(`The ${role} says, on the blackboard as ${JSON.stringify(key)}:`, fenced(clipped(value, SHOWN_CHARACTERS))),
    ),
    entries.at(-1)?.category === 'draft' && `To propose it: ${pick}. Fields that you add replace the draft's.`,
    outcome === 'sent-back' &&
      `The plan is sent back (${state.sendBacks} of at most ${MAX_SEND_BACKS} times), and the owner has not seen it. Send a better one.`,
    advice.plan && pendingPlan(state) && queuedText(state),
  )
}

export const queuedText = ({ revisions, decisionCount }: State): string =>
  `Plan revision ${revisions} is queued as decision ${decisionCount}. Show it to the owner: {"action":"approve"}.`

const task = prose.optional().describe('What to find out')

export const dispatch = action({
  name: 'dispatch',
  aliases: { prompt: 'task', question: 'task', objective: 'task', text: 'task' },
  summary:
    'Start read-only advisers and wait for them: explorer, spec-miner, orchestrator (drafts a plan) or sentinel (vets the waiting plan).',
  callers: ['lead'],
  input: z.object({
    role: shortName.optional(),
    task,
    count: z.int().min(1).max(MAX_AT_ONCE).optional().describe('That many, each on its own'),
    advisers: z
      .array(z.strictObject({ role: shortName, task }))
      .min(1)
      .max(MAX_AT_ONCE)
      .optional()
      .describe('Several at once'),
    milestone: z.string().optional(),
  }),
  example: '{"action":"dispatch","role":"explorer","task":"Where are sessions created, and who calls that?"}',
  async run({ role, task: given, count = 1, advisers = [], milestone }, call): Promise<string> {
    const { campaign } = call
    const playbook = loadPlaybook(campaign.root, campaign.hostContext.ceiling)
    const wanted = [
      ...(role === undefined ? [] : Array.from({ length: count }, () => ({ role, task: given }))),
      ...advisers,
    ]
    const asked = wanted.map((each) => ({
      role: namedRole(playbook, each.role),
      task: redact(each.task ?? given ?? ''),
    }))
    const other = asked.find((each) => each.role.kind !== 'adviser')?.role
    if (milestone !== undefined && (other || asked.length === 0)) {
      const { id, status, worker } = namedMilestone(campaign.current(), milestone)
      return `The engine staffs milestones by itself. ${id} is ${status}${worker ? `, and its worker is ${worker}` : ''}. End your turn; you are woken with the report.`
    }
    if (other) {
      const field = other.kind === 'author' ? 'owner_role' : 'verified_by'
      throw new Refusal(
        'NOT_ALLOWED',
        `The ${other.name} is no adviser, so the engine starts it.`,
        `Name it in a milestone's "${field}".`,
      )
    }
    if (asked.length === 0) throw new Refusal('BAD_INPUT', 'role: missing.', `For example: ${dispatch.example}`)
    await requireDriving(call)
    const advice = await consult(call, asked)
    return paragraphs(...advice.map((each) => adviceText(campaign.current(), each)))
  },
})

function conclude(
  { campaign, agent, endTurn }: ActionCall,
  text: string,
  result?: (state: State) => string,
  isDraft = false,
): string {
  if (campaign.haltReason) throw campaign.haltReason
  campaign.commit((state) =>
    giveAdvice(state, adviceOf(state, campaign.actorOf(agent, state)), text, result?.(state), isDraft),
  )
  endTurn()
  return 'It is on the blackboard, and the lead has it.'
}

const submit = action({
  name: 'submit',
  summary: 'Hand in your findings. Ends your turn.',
  callers: ['adviser', 'planner'],
  input: z.object({ summary: prose }),
  example: '{"action":"submit","summary":"your findings"}',
  run: ({ summary }, call) => conclude(call, redact(summary)),
})

const verify = action({
  name: 'verify',
  summary: 'Give your one verdict. Ends your turn.',
  callers: ['vetter'],
  input: verdictInput,
  example: '{"action":"verify","verdicts":[{"result":"CLEARED","reason":"what you found"}]}',
  run(input, call) {
    const judgement = judgementOf(input)
    return conclude(call, judgement.reason ?? '', (state) =>
      verdictWord(state, memberOf(state, call.agent.id), judgement),
    )
  },
})

const draft: Action = {
  name: 'plan',
  summary: 'Hand in your plan, as a draft for the lead. Ends your turn.',
  callers: ['planner'],
  // It is shown the fields that most plans need, and may use them all.
  input: z.object({
    milestones: z.array(
      milestoneInput.pick({
        id: true,
        deliverable: true,
        files: true,
        acceptance: true,
        check: true,
        blocked_by: true,
      }),
    ),
    check: planInput.shape.check,
  }),
  accepts: planInput,
  example: correctedExample(),
  run(input, call) {
    checkedPlan(input, call)
    return conclude(call, redact(JSON.stringify(input)), undefined, true)
  },
}

export const adviserActions = [submit, verify, draft]
