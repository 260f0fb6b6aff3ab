// Opening, taking over, deciding and archiving: the moves that involve more than one event.
import { randomBytes } from 'node:crypto'
import { OWNER, requireOpen, type Actor } from '../engine/team/actors.ts'
import { answerDecision, cancelCampaign, type Answer } from '../engine/decisions/answer.ts'
import type { Event, EventOf, Plan } from '../engine/events.ts'
import { unpause } from '../engine/team/pausing.ts'
import { projectRoles, rolesHash } from '../engine/plan/playbook.ts'
import { Refusal } from '../base/refusal.ts'
import { scopeOf } from '../engine/files/path-set.ts'
import { phaseOf, type State } from '../engine/state.ts'
import { oneLine } from '../base/text.ts'
import type { Agent } from '../host/types.ts'
import { runsElsewhere } from '../store/liveness.ts'
import { breathe } from '../base/yielding.ts'
import { foldsCase } from '../workspace/paths.ts'
import { hasSnapshot, type Snapshot, type Tree } from '../workspace/tree.ts'
import type { Campaign } from './campaign.ts'
import { changedSinceAudit } from './measure.ts'
import { builtInRoles, loadPlaybook } from './playbook/load.ts'

const END = '/teamwork-end confirm'

/** Throws unless a new campaign can begin here. */
export function requireVacant(campaign: Campaign): void {
  const obstacle = campaign.setting.obstacle() ?? campaign.journal.damage
  if (obstacle) throw obstacle
  if (!campaign.setting.enabled)
    throw new Refusal(
      'DISABLED',
      'The operator has turned new campaigns off.',
      'Do the job without a team, or have them set enabled: true on the "teamwork" row.',
    )
  const { state } = campaign
  if (!state || state.ended) return
  const cause = `A campaign is already ${phaseOf(state)} here: ${JSON.stringify(oneLine(state.objective, 100))}.`
  const nextStep = campaign.health.driven
    ? `Let it finish. Its lead can end it with {"action":"cancel"}, and the owner with ${END}.`
    : `Take it over with {"action":"resume"}, then go on or {"action":"cancel"}. The owner can also run ${END}.`
  throw new Refusal('CAMPAIGN_EXISTS', cause, nextStep)
}

type Opening = Pick<EventOf<'campaign-opened'>, 'objective' | 'request' | 'relayed'>

export async function open(campaign: Campaign, lead: Agent, opening: Opening, first: Event[] = []): Promise<void> {
  requireVacant(campaign)
  if (campaign.state) await archive(campaign)
  const { folder, journal, setting } = campaign
  folder.prepare()
  const id = randomBytes(6).toString('hex')
  const created = journal.create([
    {
      type: 'campaign-opened',
      campaign: id,
      lead: lead.id,
      ...opening,
      foldCase: foldsCase(folder.path),
      saved: setting.host.savedContentFolder(id),
      projectRoles: rolesHash(projectRoles(loadPlaybook(campaign.root, setting.ceiling))),
    },
    { type: 'roles-loaded', roles: builtInRoles() },
    ...first,
    { type: 'driver-elected', driver: setting.identity, lead: lead.id },
  ])
  if (created) campaign.drive()
  else await open(campaign, lead, opening, first)
}

export function requireNoOtherDriver({ driver }: State): void {
  if (!runsElsewhere(driver)) return
  const nextStep = `Do it in that DSH, or close that one and try again. ${END} works from anywhere.`
  throw new Refusal('DRIVEN_ELSEWHERE', `Another DSH (process ${driver.pid}) is running this campaign.`, nextStep)
}

/** Returns its folder. This also keeps a journal that came with a cloned repository from passing for the owner's approval. */
export function requireSnapshot({ setting }: Campaign, state: State): string {
  const folder = setting.host.savedContentFolder(state.id)
  if (hasSnapshot(folder)) return folder
  const cause = "This DSH home does not hold the snapshot taken at this campaign's approval."
  const nextStep = `Use the DSH_HOME that it began with, or run ${END} (or move .teamwork/ away) and start anew.`
  throw new Refusal('SNAPSHOT_MISSING', cause, nextStep)
}

/** Makes this host the driver. `lead` becomes the lead, as only a live root session can start members. */
export async function takeOver(campaign: Campaign, lead: Agent): Promise<void> {
  if (campaign.driver) return
  await campaign.release()
  const { identity, obstacle } = campaign.setting
  const problem = obstacle()
  if (problem) throw problem
  const elect = (state: State): Event[] => {
    requireOpen(state)
    requireNoOtherDriver(state)
    if (state.approved) requireSnapshot(campaign, state)
    // The plugin may have been upgraded since.
    const roles: Event = { type: 'roles-loaded', roles: builtInRoles() }
    return campaign.driver ? [] : [{ type: 'driver-elected', driver: identity, lead: lead.id }, roles]
  }
  if (campaign.commit(elect).length > 0) campaign.drive()
}

/** Carries on after a restart or a pause. */
export async function resume(campaign: Campaign, lead: Agent, actor: Actor, member?: string): Promise<void> {
  unpause(campaign.current(), actor, member)
  await takeOver(campaign, lead)
  campaign.commit((state) => unpause(state, actor, member))
}

/** `confirm` throws if another approval has finished while the tree was read. */
export async function takeSnapshot(
  tree: Tree,
  { milestones }: Plan,
  foldCase: boolean,
  confirm: () => unknown,
): Promise<Snapshot> {
  const scan = await tree.survey(
    scopeOf(
      milestones.flatMap(({ files }) => files),
      foldCase,
    ).keys(),
  )
  await breathe()
  confirm()
  tree.keepSnapshot(scan)
  return scan
}

/** Records an answer. The first approval of a plan takes the snapshot, so a failure there approves nothing. */
export async function decide(campaign: Campaign, actor: Actor, answer: Answer): Promise<void> {
  const state = campaign.current()
  answerDecision(state, actor, answer)
  const decision = state.decisions.get(answer.decision)
  const tree = campaign.driver?.tree
  if (tree && decision?.kind === 'plan' && answer.approved && !state.approved) {
    const scan = await takeSnapshot(tree, decision.plan, state.foldCase, () =>
      answerDecision(campaign.current(), actor, answer),
    )
    campaign.driver?.sweeper.startFrom(scan)
  }
  const changed =
    tree && decision?.kind === 'sign-off' && answer.approved && (await changedSinceAudit(campaign.root, state, tree))
  campaign.commit((latest) => answerDecision(latest, actor, answer, Array.isArray(changed) && changed.length > 0))
}

/** Ends the campaign for the owner, whatever shape it is in, and returns where it was archived. */
export async function end(campaign: Campaign): Promise<string | undefined> {
  if (!campaign.journal.damage) {
    campaign.commit((state) => (state.ended ? [] : cancelCampaign(state, OWNER, 'The owner ended the campaign.')))
  }
  return archive(campaign)
}

async function archive(campaign: Campaign): Promise<string | undefined> {
  // Members must be gone before the guards are.
  await campaign.release()
  await campaign.flush()
  return campaign.folder.locked(() => {
    campaign.refresh()
    // Someone else may have archived it, and even opened the next one, while we waited.
    if (!campaign.journal.damage && !campaign.state?.ended) return undefined
    campaign.journal.forget()
    const place = campaign.folder.archive()
    campaign.announce()
    return place
  })
}
