// The actions that open a campaign, confirm its phase, cancel it and resume it.
import { z } from 'zod'
import { prose } from '../../base/fields.ts'
import { redact } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { lines, paragraphs } from '../../base/text.ts'
import { cancelCampaign, requireOpen } from '../../engine/campaign/ending.ts'
import { hasOwnPause, unpause } from '../../engine/campaign/pausing.ts'
import { phaseOf, PHASES, requirePhaseReached } from '../../engine/campaign/phases.ts'
import type { Event } from '../../engine/events.ts'
import { presetsInput } from '../../engine/plan/schema.ts'
import { milestonesOf } from '../../engine/state.ts'
import { becomeDriver, open } from '../../runtime/lifecycle.ts'
import { latestWords, ownerRequests } from '../../runtime/owner-messages.ts'
import { readSkill } from '../../runtime/playbook/load.ts'
import { requireNoOtherDriver } from '../../runtime/records.ts'
import { requireDriving } from './checked-plan.ts'
import { action } from './define.ts'

export const RUNNING = 'The engine is running the plan. End your turn; you are woken with the report.'

const SHELLS = {
  bash: 'bash',
  pwsh: 'PowerShell (pwsh), so write them for that',
  old: 'Windows PowerShell 5.1, which has no && or ||: join commands with ; and any that fails will fail the check. It may block scripts, so write npm.cmd, npx.cmd and pnpm.cmd',
}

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
    const objective = redact(written)
    const request = ownerRequests.get(agent)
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
      await open(campaign, agent, opening, [...chosen, ...words])
    }
    for (const kept of [ownerRequests, latestWords]) kept.delete(agent)
    // /teamwork has sent the skill already.
    const guide =
      request === undefined && !isRestated ? readSkill('teamwork').content : 'Next, look at the code: step 2.'
    const { host } = campaign.hostContext
    const shell = SHELLS[host.hasOldPowerShell ? 'old' : host.shell]
    return paragraphs(`The campaign is open, and you are its lead. Checks run in ${shell}.`, guide)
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
