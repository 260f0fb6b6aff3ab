// Actions that show evidence, and give room to gather more.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { judges, offDuty, seesClaims } from '../../engine/team/actors.ts'
import { namedMilestone } from '../../engine/files/requests.ts'
import { panelOf } from '../../engine/milestones/verifiers.ts'
import { isCandidate, gateOf, isActive, milestonesOf } from '../../engine/state.ts'
import { counted, lines } from '../../base/text.ts'
import { evidenceText, NO_CAMPAIGN_TEXT, reportText } from '../../engine/views/report.ts'
import { candidateScan, measureGate } from '../../runtime/tasks/candidate-copies.ts'
import { changedSinceAudit, editsOf, peerEdits, scanTree, without } from '../../runtime/measure.ts'
import { makeCopy } from '../../workspace/scratch.ts'
import { action, ROOTS, sceneOf, VERIFIERS } from './define.ts'

export const report = action({
  name: 'report',
  summary: 'Show decisions, evidence, changed tests, breaches and spending, each labelled with how it is known.',
  callers: ['visitor', 'lead'],
  input: z.object({}),
  example: '{"action":"report"}',
  async run(_input, call) {
    const [{ campaign }, { state }] = [call, sceneOf(call)]
    if (!state) return NO_CAMPAIGN_TEXT
    return reportText(state, campaign.health, await changedSinceAudit(campaign.root, state, campaign.driver?.tree))
  },
})

export const check = action({
  name: 'check',
  summary: "Show a milestone's evidence and its verifiers. It runs nothing.",
  callers: [...ROOTS, 'author', ...VERIFIERS],
  input: z.object({ milestone: z.string().optional() }),
  example: '{"action":"check","milestone":"api"}',
  async run(input, call) {
    const [{ campaign, member }, { state }] = [call, sceneOf(call)]
    if (!state) return NO_CAMPAIGN_TEXT
    const id = input.milestone ?? member?.milestone ?? undefined
    const withClaims = seesClaims(state, member)
    const describe = async (name: string): Promise<string> => {
      const milestone = namedMilestone(state, name)
      const tree = milestone.status === 'working' ? campaign.driver?.tree : undefined
      const changes = ((tree && (await measureGate(tree, state, milestone))) ?? milestone.measured)?.changes ?? []
      return lines(
        evidenceText(milestone, withClaims),
        `  [derived] ${state.approved?.plan.mode} review of ${counted(changes.length, 'changed file')}: ${panelOf(state, milestone, changes).join(', ')}`,
      )
    }
    const shown: string[] = []
    for (const name of id === undefined || !state.approved ? state.milestones.keys() : [id])
      shown.push(await describe(name))
    return lines(...shown) || 'No plan is approved yet.'
  },
})

export const isolation = action({
  name: 'isolation',
  summary: 'Get a throwaway copy of the project, with no unaccepted edits but those that you review.',
  callers: [...ROOTS, 'author', ...VERIFIERS],
  input: z.object({}),
  example: '{"action":"isolation"}',
  async run(_input, call) {
    const [{ campaign, agent, member, audience }, { state }] = [call, sceneOf(call)]
    const { driver, standing } = campaign
    if (!state) return NO_CAMPAIGN_TEXT
    if (!state.approved || (state.ended && !member) || audience === 'visitor')
      return 'There is nothing to isolate: copies are for the team of a plan that is running. Read the workspace itself.'
    if (standing || !driver || state.ended) throw standing ?? offDuty()
    const { tree, scratchFolder } = driver
    const gate = gateOf(state, member?.milestone ?? null)
    const isVerifier = judges(campaign.actorOf(agent))
    const scan = await scanTree(tree, state)
    const edits = isVerifier
      ? peerEdits(tree, state, gate, scan)
      : milestonesOf(state)
          .filter(isActive)
          .flatMap((milestone) => editsOf(tree, state, milestone, scan))
    const holder = join(scratchFolder, `copy-${member?.id ?? 'lead'}`)
    await rm(holder, { recursive: true, force: true })
    const copy = await makeCopy(
      tree,
      isVerifier && gate.id !== null && isCandidate(gate)
        ? await candidateScan(tree, state, gate)
        : without(scan, edits),
      holder,
    )
    const holds = isVerifier
      ? "the work under review, without other milestones' unaccepted edits"
      : 'the project without any unaccepted edits'
    return `${copy} holds ${holds}. Run and change anything there; nothing in it counts as work, and your next copy replaces it.`
  },
})
