// Actions that show evidence, and give room to gather more.
import { join } from 'node:path'
import { z } from 'zod'
import { counted, lines } from '../../base/text.ts'
import { isReadDenied } from '../../engine/files/permissions.ts'
import { namedMilestone } from '../../engine/milestones/naming.ts'
import { verifiersOf } from '../../engine/milestones/verifiers.ts'
import { gateOf } from '../../engine/state.ts'
import { offDuty, seesClaims } from '../../engine/team/actors.ts'
import { copyCaveats } from '../../engine/views/copy-caveats.ts'
import { evidenceText, NO_CAMPAIGN_TEXT, reportText } from '../../engine/views/report.ts'
import { changedSinceAudit, withoutPeers } from '../../runtime/measure.ts'
import { worksiteOf } from '../../runtime/tasks/worksite.ts'
import { removeFolder } from '../../workspace/scratch-places.ts'
import { leftOutText, makeCopy } from '../../workspace/scratch.ts'
import { action, ROOTS, sceneOf, VERIFIERS } from './define.ts'

export const report = action({
  name: 'report',
  isReadOnly: true,
  summary: 'Show decisions, evidence, changed tests, breaches and spending, each labelled with how it is known.',
  callers: ['visitor', 'lead'],
  input: z.object({}),
  example: '{"action":"report"}',
  async run(_input, call) {
    const { campaign } = call
    const { state } = sceneOf(call)
    if (!state) return NO_CAMPAIGN_TEXT
    return reportText(state, campaign.health, await changedSinceAudit(campaign.root, state, campaign.driver?.tree))
  },
})

export const check = action({
  name: 'check',
  isReadOnly: true,
  summary: "Show a milestone's evidence and its verifiers. It runs nothing.",
  callers: [...ROOTS, 'author', ...VERIFIERS],
  input: z.object({ milestone: z.string().optional() }),
  example: '{"action":"check","milestone":"api"}',
  async run(input, call) {
    const { campaign, member } = call
    await campaign.driver?.sweeper.sweep('touched')
    const { state } = sceneOf(call)
    if (!state) return NO_CAMPAIGN_TEXT
    const id = input.milestone ?? member?.milestone ?? undefined
    const withClaims = seesClaims(state, member)
    const describe = async (name: string): Promise<string> => {
      const milestone = namedMilestone(state, name)
      const tree = milestone.status === 'working' ? campaign.driver?.tree : undefined
      const { measured } = tree ? await worksiteOf(milestone).measure(tree, state) : milestone
      const changes = measured?.changes ?? []
      const verifiers = verifiersOf(state, milestone, measured?.changes).join(', ') || 'nobody'
      return lines(
        evidenceText(state, milestone, withClaims),
        `  [derived] ${state.approved?.plan.mode} review of ${counted(changes.length, 'changed file')}: ${verifiers}`,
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
  isReadOnly: true,
  summary: 'Get a throwaway copy of the project, with no unaccepted edits but those that you review.',
  callers: [...ROOTS, 'author', ...VERIFIERS],
  input: z.object({}),
  example: '{"action":"isolation"}',
  async run(_input, call) {
    const { campaign, member, audience } = call
    const { state } = sceneOf(call)
    const { driver, haltReason } = campaign
    if (!state) return NO_CAMPAIGN_TEXT
    if (!state.approved || (state.ended && !member) || audience === 'visitor')
      return 'There is nothing to isolate: copies are for the team of a plan that is running. Read the workspace itself.'
    if (haltReason || !driver || state.ended) throw haltReason ?? offDuty()
    const { tree, scratch } = driver
    const { host, ceiling } = campaign.hostContext
    await scratch.ready(host.agent(state.lead) ?? call.agent)
    const isVerifier = member?.kind === 'verifier'
    const now = await driver.sweeper.walk()
    const scan = isVerifier
      ? worksiteOf(gateOf(state, member.milestone)).scanForReview(tree, campaign.current(), now)
      : withoutPeers(tree, campaign.current(), now)
    const holder = join(scratch.open(), `copy-${call.agent.id}`)
    await removeFolder(holder)
    const copy = await makeCopy(tree, scan, holder, { isDenied: (path) => isReadDenied(state, path, ceiling) })
    const holds = isVerifier
      ? "the work under review, without other milestones' unaccepted edits"
      : 'the project without any unaccepted edits'
    return lines(
      `${copy.path} holds ${holds}. Run and change anything there; nothing in it counts as work, and your next copy replaces it.`,
      leftOutText(copy.leftOut),
      copyCaveats(scan.files.keys()),
      scratch.caveat,
    )
  },
})
