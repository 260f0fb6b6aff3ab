import { z } from 'zod'
import { offDuty } from '../engine/actors.ts'
import type { Measurement } from '../engine/events.ts'
import { giveVerdict, requireDuty, submitWork, type Judgement } from '../engine/gate-rules.ts'
import { prose } from '../engine/plan.ts'
import { Refusal } from '../engine/refusal.ts'
import { ROLES, type Role } from '../engine/roles.ts'
import { gateOf } from '../engine/state.ts'
import { measure } from '../runtime/measure.ts'
import { redact } from '../store/redact.ts'
import { action, type Action, type ActionCall } from './action.ts'

/** The caller's milestone as it is on disk at this moment. */
function measureOwn({ campaign, agent }: ActionCall, role: Role, summary?: string): Promise<Measurement> {
  const state = campaign.current()
  const member = requireDuty(campaign.actorOf(agent), [role])
  if (!campaign.driver) throw offDuty()
  return measure(campaign.driver.tree, state, gateOf(state, member.milestone), summary)
}

export const submit = action({
  name: 'submit',
  summary: 'Hand in your milestone. The engine measures the change and runs the check. Ends your turn.',
  callers: ['worker'],
  input: z.object({ summary: z.string().trim().max(200_000).optional().describe('What changed and why') }),
  example: ROLES.worker.closingCall,
  async run(input, call) {
    const { campaign, agent } = call
    const summary = redact(input.summary ?? '')
    const measured = await measureOwn(call, 'worker', summary)
    campaign.commit((state) => submitWork(state, campaign.actorOf(agent, state), summary, measured))
    call.endTurn()
    return `Submitted, with ${measured.changes.length} changed file(s). If anything fails, you will be told.`
  },
})

function verdictAction(name: string, role: Role, subject: string): Action {
  const verdict = z.object({
    role: z.string().optional(),
    result: z.string().describe(ROLES[role].verdicts.join(' | ')),
    reason: prose.optional().describe('What you found; for a failure, what must change'),
  })
  return action({
    name,
    summary: `Give your one verdict on ${subject}. Ends your turn.`,
    callers: [role],
    input: z.object({ milestone: z.string().optional(), verdicts: z.array(verdict).length(1) }),
    example: ROLES[role].closingCall,
    async run({ milestone, verdicts: [given] }, call) {
      const { campaign, agent } = call
      const judgement: Judgement = {
        milestone: milestone === '-' ? undefined : milestone,
        role: given?.role,
        result: given?.result ?? '',
        reason: given?.reason && redact(given.reason),
      }
      const measured = await measureOwn(call, role)
      const [event] = campaign.commit((state) =>
        giveVerdict(state, campaign.actorOf(agent, state), judgement, measured),
      )
      if (event?.type === 'step-inconclusive') {
        throw new Refusal(
          'CONTENT_CHANGED',
          event.reason,
          'The verdict is void and the review starts again. End your turn.',
        )
      }
      call.endTurn()
      return 'Your verdict is recorded.'
    },
  })
}

export const verify = verdictAction('verify', 'critic', 'your milestone')
export const final = verdictAction('final', 'success-auditor', 'the whole change')
