// Opening a campaign, becoming its driver and archiving it: what a host does that is more than recording an event.
import { randomBytes } from 'node:crypto'
import { Refusal } from '../base/refusal.ts'
import { oneLine } from '../base/text.ts'
import { carriesLimit } from '../engine/budget/carry-over.ts'
import { endForOwner, requireOpen } from '../engine/campaign/ending.ts'
import { phaseOf } from '../engine/campaign/phases.ts'
import type { Event, EventOf } from '../engine/events.ts'
import { projectRoles, rolesHash } from '../engine/plan/playbook.ts'
import type { State } from '../engine/state.ts'
import type { Agent } from '../host/types.ts'
import { ownStart } from '../store/liveness.ts'
import { foldsCase } from '../workspace/paths.ts'
import type { Campaign } from './campaign.ts'
import { clearLeftovers } from './copies/retire.ts'
import { latestWords, ownerRequests } from './owner-messages.ts'
import { builtInRoles, loadPlaybook } from './playbook/load.ts'
import { requireNoOtherDriver, requireSnapshot } from './records.ts'

const END = '/teamwork-end confirm'

/** Throws unless a new campaign can begin here. */
export function requireVacant(campaign: Campaign): void {
  const obstacle = campaign.hostContext.obstacle() ?? campaign.departure ?? campaign.journal.damage
  if (obstacle) throw obstacle
  if (!campaign.hostContext.enabled)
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

const election = ({ hostContext }: Campaign, lead: Agent): Event => ({
  type: 'driver-elected',
  driver: { ...hostContext.identity, started: ownStart() },
  lead: lead.id,
})

type Opening = Pick<EventOf<'campaign-opened'>, 'objective' | 'request' | 'relayed'>

export async function open(campaign: Campaign, lead: Agent, opening: Opening, first: Event[] = []): Promise<void> {
  requireVacant(campaign)
  const opener = { lead: lead.id, isOrdered: ownerRequests.has(lead), isPrompted: latestWords.has(lead) }
  const followsLimit = carriesLimit(campaign.state, opener)
  if (campaign.state) await archive(campaign)
  const { folder, journal, hostContext } = campaign
  folder.prepare()
  const id = randomBytes(6).toString('hex')
  const created = journal.create([
    {
      type: 'campaign-opened',
      campaign: id,
      lead: lead.id,
      ...opening,
      ...(followsLimit && { followsLimit }),
      patches: true,
      foldCase: foldsCase(folder.path),
      saved: hostContext.host.savedContentFolder(id),
      projectRoles: rolesHash(projectRoles(loadPlaybook(campaign.root, hostContext.ceiling))),
    },
    { type: 'roles-loaded', roles: builtInRoles() },
    ...first,
    election(campaign, lead),
  ])
  if (created) campaign.drive()
  else await open(campaign, lead, opening, first)
}

/** Makes this host the driver. `lead` becomes the lead, as only a live root session can start members. */
export async function becomeDriver(campaign: Campaign, lead: Agent): Promise<void> {
  if (campaign.driver) return
  await campaign.release()
  const problem = campaign.hostContext.obstacle()
  if (problem) throw problem
  const elect = (state: State): Event[] => {
    requireOpen(state)
    requireNoOtherDriver(state)
    requireSnapshot(state, campaign.hostContext.host.savedContentFolder(state.id))
    // The plugin may have been upgraded since.
    const roles: Event = { type: 'roles-loaded', roles: builtInRoles() }
    return campaign.driver ? [] : [election(campaign, lead), roles]
  }
  if (campaign.commit(elect).length > 0) campaign.drive()
}

/** Ends the campaign for the owner, whatever shape it is in, and returns where it was archived. */
export async function end(campaign: Campaign): Promise<string | undefined> {
  if (!campaign.journal.damage) campaign.commit(endForOwner)
  return archive(campaign)
}

async function archive(campaign: Campaign): Promise<string | undefined> {
  // Members must be gone before the guards are.
  await campaign.release()
  await campaign.flush()
  if (campaign.journal.damage || campaign.state?.ended) await clearLeftovers(campaign.folder, campaign.state)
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
