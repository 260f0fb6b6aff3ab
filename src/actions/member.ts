import { z } from 'zod'
import { offDuty } from '../engine/actors.ts'
import type { Measurement } from '../engine/events.ts'
import { authoredBy, requireDuty, submitWork } from '../engine/gate-rules.ts'
import { prose } from '../engine/plan.ts'
import { Refusal } from '../engine/refusal.ts'
import { giveVerdict, type Judgement } from '../engine/review.ts'
import { REVIEWERS, ROLES, type Role } from '../engine/roles.ts'
import { gateOf, type Breach, type Gate } from '../engine/state.ts'
import { measure } from '../runtime/measure.ts'
import { redact } from '../store/redact.ts'
import { action, type Action, type ActionCall } from './action.ts'

/** A gate's content as it is on disk at this moment. */
async function measureNow({ campaign }: ActionCall, gate: Gate, summary?: string): Promise<Measurement> {
  const { driver, standing } = campaign
  if (standing || !driver) throw standing ?? offDuty()
  await driver.sweeper.sweep(summary !== undefined)
  return measure(driver.tree, campaign.current(), gate, summary)
}

export const submit = action({
  name: 'submit',
  summary: 'Hand in a milestone that you wrote. The engine measures the change and runs the check. Ends your turn.',
  callers: ['worker', 'lead'],
  input: z.object({
    summary: z.string().trim().max(200_000).optional().describe('What changed and why'),
    milestone: z.string().optional(),
  }),
  example: ROLES.worker.closingCall,
  async run(input, call) {
    const { campaign, agent } = call
    const summary = redact(input.summary ?? '')
    const own = authoredBy(campaign.current(), campaign.actorOf(agent), input.milestone)
    const measured = await measureNow(call, own, summary)
    // After handing in, it would have no chance to restore a breach that it has not heard of.
    const unheard = campaign.takeNotices(agent)
    const concerns = ({ ambiguous, holder, suspects }: Breach): boolean =>
      !ambiguous && (holder === own.id || suspects.some((suspect) => suspect.agent === agent.id))
    if (unheard.includes('[BREACH]') && [...campaign.current().breaches.values()].some(concerns))
      throw new Refusal('CONTENT_CHANGED', unheard, 'Restore it or leave it, then submit again.')
    campaign.commit((state) => submitWork(state, campaign.actorOf(agent, state), summary, measured, own.id))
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
      const member = requireDuty(campaign.actorOf(agent), [role])
      const measured = await measureNow(call, gateOf(campaign.current(), member.milestone))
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

/** One for each role, so that each is shown only its own verdict words. */
export const verifyActions = REVIEWERS.map((role) => verdictAction('verify', role, 'your milestone'))
export const final = verdictAction('final', 'success-auditor', 'the whole change')
