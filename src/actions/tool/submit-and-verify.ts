// How authors hand work in and verifiers judge it. Both measure the files, and take no agent's word for them.
import { z } from 'zod'
import { prose } from '../../base/fields.ts'
import { redact } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { lines, listed } from '../../base/text.ts'
import { authoredBy, submitWork } from '../../engine/milestones/authors.ts'
import { giveVerdict, type Judgement } from '../../engine/milestones/review.ts'
import { unplannedFiles } from '../../engine/patches/patches.ts'
import { isCode } from '../../engine/proof/test-files.ts'
import { gateOf, type Breach } from '../../engine/state.ts'
import { offDuty, requireOnDuty } from '../../engine/team/actors.ts'
import type { Reach } from '../../runtime/authorship/sweeper.ts'
import { offers, takeSurprises } from '../../runtime/submission.ts'
import { worksiteOf } from '../../runtime/tasks/worksite.ts'
import type { Tree } from '../../workspace/tree.ts'
import { action, type Action, type ActionCall, type Audience } from './define.ts'

/** The driver's tree, once what others' commands did to it is on record. */
async function sweptTree({ campaign }: ActionCall, reach: Reach): Promise<Tree> {
  const { driver, haltReason } = campaign
  if (haltReason || !driver) throw haltReason ?? offDuty()
  await driver.sweeper.sweep(reach)
  // The sweep may have found a reason to pause.
  if (campaign.haltReason) throw campaign.haltReason
  return driver.tree
}

const warned = new WeakSet<object>()

export const submit = action({
  name: 'submit',
  summary: 'Hand in the milestone that you wrote. Ends your turn.',
  callers: ['author', 'lead'],
  input: z.object({
    summary: z.string().trim().max(200_000).optional().describe('What changed and why'),
    milestone: z.string().optional(),
  }),
  example: '{"action":"submit","summary":"what changed and why"}',
  async run(input, call) {
    const { campaign, agent } = call
    const summary = redact(input.summary ?? '')
    const own = authoredBy(campaign.current(), campaign.actorOf(agent), input.milestone)
    const tree = await sweptTree(call, 'everything')
    await campaign.driver?.copies.requireWhole(campaign.actorOf(agent))
    const found = await worksiteOf(own).measure(tree, campaign.current(), summary)
    const { measured } = found
    // What is not code may be a program's output, so it is mentioned once and then left behind.
    const strays = found.strays.filter((path) => isCode(path) || !warned.has(agent))
    if (strays.length > 0) {
      warned.add(agent)
      const cause = `${listed(strays)} changed in your copy, but is not yours to write, and would be neither checked nor applied.`
      throw new Refusal(
        'OUTSIDE_BOUNDARY',
        cause,
        `Keep to ${listed(own.spec.files)}, as far as your role allows. Put the rest back or remove it, then submit again.`,
      )
    }
    // After handing in, it would have no chance to restore a breach that it has not heard of.
    const unheard = campaign.takeNotices(agent)
    const concerns = ({ ambiguous, holder, suspects }: Breach): boolean =>
      !ambiguous && (holder === own.id || suspects.some((suspect) => suspect.agent === agent.id))
    if (unheard.includes('[BREACH]') && [...campaign.current().breaches.values()].some(concerns))
      throw new Refusal('CONTENT_CHANGED', unheard, 'Restore it or leave it, then submit again.')
    const surprises = call.audience === 'lead' ? [] : takeSurprises(campaign.current(), own, measured)
    if (surprises.length > 0) {
      offers.set(agent, summary)
      return lines(unheard, surprisesText(surprises))
    }
    offers.delete(agent)
    campaign.commit((state) => submitWork(state, campaign.actorOf(agent, state), summary, measured, own.id))
    call.endTurn()
    const unplanned = unplannedFiles(campaign.current(), own, measured)
    const beyond = unplanned.length > 0 ? ` The plan did not name ${listed(unplanned, 30)}.` : ''
    return `Submitted, with ${measured.changes.length} changed file(s).${beyond} If anything fails, you will be told.`
  },
})

function surprisesText(paths: string[]): string {
  const release = JSON.stringify({ action: 'release', file: paths[0] })
  return lines(
    `Your commands also changed ${listed(paths, 30)}, which the plan did not name. That is part of your change, and is reviewed with it.`,
    `If it belongs there, end your turn, and the work is submitted. If not, put it back first; if a file is not your commands' doing, say so with ${release}.`,
  )
}

/** Stands for a role's own words in the tool schema. */
export const VERDICT_WORDS = 'One of your verdict words'

const verdict = z.strictObject({
  role: z.string().optional().describe('May be left out'),
  result: z.string().describe(VERDICT_WORDS),
  reason: prose.optional().describe('What you found; for a failure, what must change'),
})
export const verdictInput = z.object({ milestone: z.string().optional(), verdicts: z.array(verdict).length(1) })

export function judgementOf({ milestone, verdicts: [given] }: z.infer<typeof verdictInput>): Judgement {
  return {
    milestone: milestone === '-' ? undefined : milestone,
    role: given?.role,
    result: given?.result ?? '',
    reason: given?.reason && redact(given.reason),
  }
}

function verdictAction(name: string, caller: Audience, subject: string, result: string): Action {
  return action({
    name,
    summary: `Give your one verdict on ${subject}. Ends your turn.`,
    callers: [caller],
    input: verdictInput,
    example: JSON.stringify({ action: name, verdicts: [{ result, reason: 'what you found' }] }),
    async run(input, call) {
      const { campaign, agent } = call
      const judgement = judgementOf(input)
      const member = requireOnDuty(campaign.current(), campaign.actorOf(agent), 'verifier')
      const gate = gateOf(campaign.current(), member.milestone)
      const { measured } = await worksiteOf(gate).measure(await sweptTree(call, 'sure'), campaign.current())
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

export const verify = verdictAction('verify', 'verifier', 'your milestone', 'SOUND')
export const final = verdictAction('final', 'final-auditor', 'the whole change', 'ACHIEVED')
