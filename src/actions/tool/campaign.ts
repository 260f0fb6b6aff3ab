import { z } from 'zod'
import { prose, shortName } from '../../base/fields.ts'
import { redact } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { lines, listed, oneLine, paragraphs } from '../../base/text.ts'
import { isRecord, parseJson } from '../../base/validation.ts'
import { cancelCampaign, requireOpen } from '../../engine/campaign/ending.ts'
import { hasOwnPause, unpause } from '../../engine/campaign/pausing.ts'
import { phaseOf, PHASES, requirePhaseReached } from '../../engine/campaign/phases.ts'
import { noSuchDecision } from '../../engine/decisions/answer.ts'
import { approvesItself, reasonsForOwner } from '../../engine/decisions/auto-approval.ts'
import { pendingPlan, referenceTo } from '../../engine/decisions/queue.ts'
import type { Event, PlanDecision } from '../../engine/events.ts'
import { correctedExample } from '../../engine/plan/example.ts'
import { unfinishedPlan } from '../../engine/plan/leftover.ts'
import { namedRole } from '../../engine/plan/playbook.ts'
import { proposePlan, wantsVetting } from '../../engine/plan/propose.ts'
import { planInput, presetsInput } from '../../engine/plan/schema.ts'
import { milestonesOf } from '../../engine/state.ts'
import { OWNER } from '../../engine/team/actors.ts'
import { openAdvice } from '../../engine/team/advisers.ts'
import { SENTINEL } from '../../engine/team/roles.ts'
import { planText } from '../../engine/views/plan-text.ts'
import type { OwnerReply } from '../../host/host.ts'
import { decide } from '../../runtime/decide.ts'
import { becomeDriver, open, requireVacant } from '../../runtime/lifecycle.ts'
import { latestWords, ownerRequests } from '../../runtime/owner-messages.ts'
import { readSkill } from '../../runtime/playbook/load.ts'
import { requireNoOtherDriver } from '../../runtime/records.ts'
import { Journal } from '../../store/journal/journal.ts'
import { adviceText, consult, queuedText } from './advisers.ts'
import { action, type Action, type ActionCall } from './define.ts'
import { checkedPlan, requireDriving } from './checked-plan.ts'
import { mistakesText } from './playbook.ts'

const RUNNING = 'The engine is running the plan. End your turn; you are woken with the report.'

export const init = action({
  name: 'init',
  aliases: { integrity_mode: 'integrity', integrityMode: 'integrity' },
  summary: 'Open a campaign and become its lead.',
  callers: ['visitor', 'lead'],
  listedFor: ['visitor', 'lead'],
  input: z.object({ objective: prose.describe('The whole job, in the words of the user'), ...presetsInput.shape }),
  example: '{"action":"init","objective":"Add two-factor login"}',
  async run({ objective: written, ...presets }, call) {
    const { campaign, agent, audience } = call
    const [objective, request] = [redact(written), ownerRequests.get(agent)]
    const chosen: Event[] = Object.keys(presets).length > 0 ? [{ type: 'presets-chosen', presets }] : []
    const isRestated = audience === 'lead' && phaseOf(campaign.current()) === 'scoping'
    if (isRestated) {
      await requireDriving(call)
      campaign.commit(() => [{ type: 'objective-restated', objective }, ...chosen])
    } else {
      const said = latestWords.get(agent)
      const words: Event[] = said === undefined || said === written ? [] : [{ type: 'owner-spoke', text: redact(said) }]
      const opening = {
        objective,
        request: redact(request ?? objective),
        relayed: request === undefined && said !== written,
      }
      await open(campaign, agent, opening, [...chosen, ...words]).catch((error: unknown) => {
        const abandoned = error instanceof Refusal && error.code === 'CAMPAIGN_EXISTS' && !campaign.health.driven
        if (error instanceof Refusal && (abandoned || error.code === 'BAD_CONFIG' || error.code === 'DISABLED'))
          campaign.turnedAway.set(agent, error)
        throw error
      })
    }
    for (const kept of [ownerRequests, latestWords]) kept.delete(agent)
    // /teamwork has sent the skill already.
    const guide =
      request === undefined && !isRestated ? readSkill('teamwork').content : 'Next, look at the code: step 2.'
    return paragraphs('The campaign is open, and you are its lead.', guide)
  },
})

/** An orchestrator's draft, as the input that it gave. */
function draftNamed(key: unknown, { campaign }: ActionCall): Record<string, unknown> {
  const drafts = [...campaign.current().blackboard.values()].filter(({ category }) => category === 'draft')
  const draft = parseJson(drafts.find((entry) => entry.key === key)?.value ?? '')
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
    return lines(queuedText(campaign.current()), mistakesText(playbook))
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
  try {
    const asked = campaign.hostContext.host.askOwner(
      agent,
      `Approve plan revision ${decision.revision}?`,
      detail,
      either,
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

export const advance = action({
  name: 'advance',
  summary: 'Confirm that a phase is reached. Phases move by themselves, and no gate can be skipped.',
  callers: ['lead'],
  input: z.object({ phase: z.enum(PHASES) }),
  example: '{"action":"advance","phase":"executing"}',
  run({ phase }, { campaign }) {
    const state = campaign.current()
    requirePhaseReached(state, phase)
    if (campaign.haltReason) throw campaign.haltReason
    return lines(`The campaign is in ${phaseOf(state)}.`, state.approved && !state.ended && RUNNING)
  },
})

export const cancel = action({
  name: 'cancel',
  summary: 'Abort the campaign. Members stop, and all edits stay in the workspace.',
  callers: ['lead'],
  input: z.object({ reason: prose.optional() }),
  example: '{"action":"cancel","reason":"The user no longer wants it"}',
  async run({ reason }, { campaign, agent }) {
    const why = reason === undefined ? 'The lead cancelled it.' : `The lead cancelled it: ${redact(reason)}`
    campaign.commit((state) => {
      requireNoOtherDriver(state)
      return cancelCampaign(state, campaign.actorOf(agent, state), why)
    })
    await campaign.release()
    return 'The campaign is aborted. Its members have stopped, and their edits are still in the workspace.'
  },
})

export const resume = action({
  name: 'resume',
  summary: 'Carry on with a campaign after a restart or a pause.',
  callers: ['visitor', 'lead'],
  listedFor: ['visitor', 'lead'],
  input: z.object({ member: z.string().optional().describe('Named by its milestone') }),
  example: '{"action":"resume"}',
  async run({ member }, { campaign, agent }) {
    requireOpen(campaign.current())
    if (campaign.driver && campaign.current().lead !== agent.id) {
      throw new Refusal('NOT_ALLOWED', 'The campaign is running under another session.', 'See it: {"action":"status"}.')
    }
    const actor = campaign.actorOf(agent)
    // Tried first, so that the owner's pause also keeps this session from becoming the lead.
    unpause(campaign.current(), actor, member)
    await becomeDriver(campaign, agent)
    campaign.commit((latest) => unpause(latest, actor, member))
    const state = campaign.current()
    const isHeldBack = state.pause !== undefined || milestonesOf(state).some(hasOwnPause)
    const waiting = state.decisions.size > 0 || !state.approved || isHeldBack
    return `You lead this campaign. ${waiting ? 'See what it waits for: {"action":"status"}.' : RUNNING}`
  },
})
