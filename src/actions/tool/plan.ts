// The lead's actions on a plan: propose it, ask for its approval, and reopen what the last campaign left.
import { z } from 'zod'
import { shortName } from '../../base/fields.ts'
import { Refusal } from '../../base/refusal.ts'
import { lines, listed, oneLine, paragraphs } from '../../base/text.ts'
import { isRecord, parseJson } from '../../base/validation.ts'
import { requireOpen } from '../../engine/campaign/ending.ts'
import { noSuchDecision } from '../../engine/decisions/answer.ts'
import { approvesItself, reasonsForOwner } from '../../engine/decisions/auto-approval.ts'
import { pendingPlan, referenceTo } from '../../engine/decisions/queue.ts'
import type { PlanDecision } from '../../engine/events.ts'
import { correctedExample } from '../../engine/plan/example.ts'
import { unfinishedPlan } from '../../engine/plan/leftover.ts'
import { namedRole } from '../../engine/plan/playbook.ts'
import { proposePlan, wantsVetting } from '../../engine/plan/propose.ts'
import { planInput } from '../../engine/plan/schema.ts'
import { loosenedTerms } from '../../engine/plan/terms.ts'
import { OWNER } from '../../engine/team/actors.ts'
import { openAdvice } from '../../engine/team/advisers.ts'
import { SENTINEL } from '../../engine/team/roles.ts'
import { planText } from '../../engine/views/plan-text.ts'
import type { OwnerReply } from '../../host/host.ts'
import { decide } from '../../runtime/decide.ts'
import { open, requireVacant } from '../../runtime/lifecycle.ts'
import { Journal } from '../../store/journal/journal.ts'
import { adviceText, consult, queuedText } from './advisers.ts'
import { init, RUNNING } from './campaign.ts'
import { checkedPlan, requireDriving } from './checked-plan.ts'
import { action, type Action, type ActionCall } from './define.ts'
import { mistakesText } from './playbook.ts'

/** An orchestrator's draft, as the input that it gave. */
function draftNamed(key: unknown, { campaign }: ActionCall): Record<string, unknown> {
  const drafts = [...campaign.current().blackboard.values()].filter(({ category }) => category === 'draft')
  const named = drafts.find((entry) => entry.key === key)
  const draft = named && parseJson(named.value)
  if (isRecord(draft)) return draft
  const nextStep =
    drafts.length > 0
      ? `The drafts are ${listed(drafts.map((entry) => entry.key))}.`
      : 'Send milestones, or ask for drafts: {"action":"dispatch","role":"orchestrator","count":2}'
  throw new Refusal('BAD_INPUT', `There is no draft ${oneLine(JSON.stringify(key), 80)}.`, nextStep)
}

export const plan: Action = {
  name: 'plan',
  summary:
    'Propose the milestones. It replaces any earlier plan once approved; accepted work and unmentioned terms stay.',
  callers: ['lead'],
  input: planInput
    .partial({ milestones: true })
    .extend({ draft: shortName.optional().describe("An orchestrator's draft to start from") }),
  example: correctedExample(),
  async run({ draft, ...fields }, call) {
    const { campaign, agent } = call
    const input = draft === undefined ? fields : { ...draftNamed(draft, call), ...fields }
    const { plan: proposed, playbook } = checkedPlan(input, call)
    await requireDriving(call)
    if (wantsVetting(campaign.current(), proposed)) {
      const advice = await consult(call, [{ role: namedRole(playbook, SENTINEL), task: '' }], proposed)
      return lines(...advice.map((each) => adviceText(campaign.current(), each)), mistakesText(playbook))
    }
    campaign.commit((state) => proposePlan(state, campaign.actorOf(agent, state), proposed))
    const unchecked = proposed.milestones.filter(({ vacuous }) => vacuous).map(({ id }) => id)
    return lines(
      queuedText(campaign.current()),
      unchecked.length > 0 &&
        `The check of ${listed(unchecked)} cannot fail, so it counts as none. Send a real one if you can.`,
      mistakesText(playbook),
    )
  },
}

export const approve = action({
  name: 'approve',
  summary: 'Ask the owner to approve the plan. A yes starts the work.',
  callers: ['lead'],
  input: z.object({}),
  example: '{"action":"approve"}',
  async run(_input, call) {
    const { campaign, agent } = call
    await requireDriving(call)
    const state = campaign.current()
    const decision = pendingPlan(state)
    if (!decision) {
      if (state.decisions.size > 0)
        throw noSuchDecision(state, 'No plan is waiting, and the rest is for the owner alone.')
      if (openAdvice(state).some((advice) => advice.plan))
        throw new Refusal(
          'NO_DECISION',
          'The plan is still being vetted.',
          'End your turn; you are woken with the verdict.',
        )
      if (state.approved) return `The plan is approved already. ${RUNNING}`
      throw new Refusal('NO_DECISION', 'No plan is waiting.', `Send one first: ${correctedExample()}`)
    }
    let reply: OwnerReply = { kind: 'none' }
    if (approvesItself(state, decision.plan)) {
      await decide(campaign, campaign.actorOf(agent), { decision: decision.id, approved: true, via: 'auto' })
    } else {
      reply = await askWhileWaiting(call, decision)
      const answer = {
        decision: decision.id,
        approved: reply.kind === 'yes',
        via: 'dialog',
        why: reply.comment,
      } as const
      if (reply.kind !== 'none') await decide(campaign, OWNER, answer)
    }
    return outcomeOf(call, decision, reply)
  },
})

/** The dialog closes by itself if the owner answers with a command instead. */
async function askWhileWaiting({ campaign, agent, signal }: ActionCall, decision: PlanDecision): Promise<OwnerReply> {
  const over = new AbortController()
  const either = AbortSignal.any([signal, over.signal])
  const answeredElsewhere = async (): Promise<OwnerReply> => {
    while (campaign.state?.decisions.has(decision.id)) await campaign.changed(either)
    return { kind: 'none' }
  }
  const detail = planText(campaign.current(), decision)
  const loosened = loosenedTerms(campaign.current(), decision.plan)
  const warning =
    loosened.length > 0 ? 'This plan is looser than the one that you approved. Read it in full.' : undefined
  try {
    const asked = campaign.hostContext.host.askOwner(
      agent,
      `Approve plan revision ${decision.revision}?`,
      detail,
      either,
      warning,
    )
    return await Promise.race([asked, answeredElsewhere()])
  } finally {
    over.abort()
  }
}

function outcomeOf({ campaign, endTurn }: ActionCall, decision: PlanDecision, reply: OwnerReply): string {
  const state = campaign.current()
  if (state.approved?.revision === decision.revision) {
    endTurn()
    return `Plan revision ${decision.revision} is approved. ${RUNNING}`
  }
  requireOpen(state)
  if (!state.decisions.has(decision.id)) {
    // This result is the lead's report.
    if (!state.approved) campaign.commit(() => [{ type: 'report-sent' }])
    const why = state.rejection?.why
    return `The owner rejected the plan${why ? `: ${oneLine(why)}` : '.'}\nSend a better one, or ask what should change.`
  }
  const id = referenceTo(state, decision)
  return paragraphs(
    `Not approved: decision ${decision.id} still waits for the owner, and you cannot answer for them.`,
    state.driver?.approval === 'auto' &&
      `Automatic approval does not cover it, since ${reasonsForOwner(state, decision.plan).join(', and ')}.`,
    reply.comment !== undefined && `The owner wrote: ${oneLine(reply.comment)}`,
    planText(state, decision),
    `Show the owner this plan and end your turn. They answer with /teamwork-approve ${id} or /teamwork-reject ${id} [why].`,
  )
}

export const reopen = action({
  name: 'reopen',
  summary: 'Open a campaign whose plan is what the last one left unfinished.',
  callers: ['visitor', 'lead'],
  input: z.object({}),
  example: '{"action":"reopen"}',
  async run(_input, call) {
    const { campaign, agent } = call
    requireVacant(campaign)
    const earlier = new Journal(campaign.state ? campaign.folder.journalPath : campaign.folder.lastArchivedJournal())
    earlier.refresh()
    const { state } = earlier
    const left = state && unfinishedPlan(state)
    if (!state || !left)
      throw new Refusal(
        'NO_CAMPAIGN',
        'No earlier campaign here has unfinished milestones.',
        `Start anew: ${init.example}`,
      )
    await open(
      campaign,
      agent,
      { objective: state.objective, request: state.request, relayed: state.relayed },
      state.ownerWords.map((text) => ({ type: 'owner-spoke', text })),
    )
    return plan.run(left, call)
  },
})
