// Actions that show evidence, and give room to gather more.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { judges, memberBehind, offDuty } from '../engine/actors.ts'
import { namedMilestone } from '../engine/lease-rules.ts'
import { panelFor } from '../engine/panel.ts'
import { Refusal } from '../engine/refusal.ts'
import { ROLE_NAMES } from '../engine/roles.ts'
import { gateOf, isActive, milestonesOf } from '../engine/state.ts'
import { counted, lines } from '../engine/text/format.ts'
import { evidenceText, reportText } from '../engine/text/status.ts'
import { changedSinceAudit, editsOf, measure, peerEdits, scanTree, without } from '../runtime/measure.ts'
import { makeCopy } from '../workspace/scratch.ts'
import { action } from './action.ts'

export const report = action({
  name: 'report',
  summary: 'Show decisions, evidence, changed tests, breaches and spending, each labelled with how it is known.',
  callers: ['visitor', 'lead'],
  unlistedFor: 'visitor',
  input: z.object({}),
  example: '{"action":"report"}',
  async run(_input, { campaign }) {
    const state = campaign.current()
    return reportText(state, campaign.health, await changedSinceAudit(campaign.root, state, campaign.driver?.tree))
  },
})

export const check = action({
  name: 'check',
  summary: "Show a milestone's evidence, and who reviews a change of its size.",
  callers: ['lead', ...ROLE_NAMES],
  input: z.object({ milestone: z.string().optional() }),
  example: '{"action":"check","milestone":"api"}',
  async run(input, { campaign, agent }) {
    const state = campaign.current()
    const member = memberBehind(campaign.actorOf(agent))
    const id = input.milestone ?? member?.milestone ?? undefined
    const withClaims = !judges(campaign.actorOf(agent))
    const describe = async (name: string): Promise<string> => {
      const milestone = namedMilestone(state, name)
      const tree = milestone.status === 'working' ? campaign.driver?.tree : undefined
      const files = ((tree && (await measure(tree, state, milestone))) ?? milestone.measured)?.changes.length ?? 0
      const mode = state.approved?.plan.mode ?? state.mode
      return lines(
        evidenceText(milestone, withClaims),
        `  [derived] ${mode} review of ${counted(files, 'changed file')}: ${panelFor(mode, files).join(', ')}`,
      )
    }
    const shown: string[] = []
    for (const name of id === undefined ? state.milestones.keys() : [id]) shown.push(await describe(name))
    return lines(...shown) || 'No plan is approved yet.'
  },
})

export const isolation = action({
  name: 'isolation',
  summary:
    'Get a throwaway copy of the project: for a worker without any unaccepted edits, for a verifier with only the work under review.',
  callers: ['lead', ...ROLE_NAMES],
  input: z.object({}),
  example: '{"action":"isolation"}',
  async run(_input, { campaign, agent }) {
    const { driver, standing } = campaign
    const state = campaign.current()
    if (!state.approved)
      throw new Refusal(
        'GATE_CLOSED',
        'There is no snapshot before a plan is approved.',
        'Read the workspace itself; no worker has changed it.',
      )
    if (standing || !driver || state.ended) throw standing ?? offDuty()
    const { tree, scratchFolder } = driver
    const member = memberBehind(campaign.actorOf(agent))
    const isVerifier = judges(campaign.actorOf(agent))
    const scan = await scanTree(tree, state)
    const edits = isVerifier
      ? peerEdits(tree, state, gateOf(state, member?.milestone ?? null), scan)
      : milestonesOf(state)
          .filter(isActive)
          .flatMap((milestone) => editsOf(tree, state, milestone, scan))
    const holder = join(scratchFolder, `copy-${member?.id ?? 'lead'}`)
    await rm(holder, { recursive: true, force: true })
    const copy = await makeCopy(tree, without(scan, edits), holder)
    const holds = isVerifier
      ? "the work under review, without other milestones' unaccepted edits"
      : 'the project without any unaccepted edits'
    return `${copy} holds ${holds}. Run and change anything there; nothing in it counts as work, and your next copy replaces it.`
  },
})
